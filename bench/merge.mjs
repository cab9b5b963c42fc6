// Peak memory for a folder of 1, 50 and 500 logs. It should follow the merged profile, in which a
// further run of the same program is little more than its samples, and not the size of the logs.
// Usage: node bench/merge.mjs BUILD
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { measure, printTable } from './measure.mjs';

const RECORDED = 5;
const tickscope = path.resolve(process.argv[2] ?? 'build', 'tickscope');
const program = fileURLToPath(new URL('../tests/e2e/programs/word-index.js', import.meta.url));
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'tickscope-merge-'));

/** @param {number} index @returns {string} The log's path. */
function record(index) {
  execFileSync(process.execPath, ['--prof', '--no-logfile-per-isolate', `--logfile=${index}.log`, program], { cwd: scratch });
  return path.join(scratch, `${index}.log`);
}

/** @param {string[]} logs @param {number} count @returns {string[]} A row of the table. */
function mergeCopies(logs, count) {
  const folder = fs.mkdtempSync(path.join(scratch, 'copies-'));
  let bytes = 0;
  for (let index = 0; index < count; index++) {
    const log = logs[index % logs.length];
    fs.linkSync(log, path.join(folder, `${index}.log`));
    bytes += fs.statSync(log).size;
  }
  const top = [tickscope, 'top', folder, '--json', '--limit', '1'];
  const { ticks } = JSON.parse(execFileSync(top[0], top.slice(1), { encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'] }));
  const [{ ms, megabytes }] = measure([top], 1);
  return [`${count}`, `${(bytes / 1e6).toFixed(1)} MB`, `${ticks}`, `${megabytes.toFixed(1)} MB`, `${ms.toFixed(0)} ms`];
}

try {
  const logs = Array.from({ length: RECORDED }, (_, index) => record(index));
  printTable([['logs', 'size', 'ticks', 'peak memory', 'time'], ...[1, 50, 500].map((count) => mergeCopies(logs, count))]);
} finally {
  fs.rmSync(scratch, { recursive: true });
}
