// What a second job saves, on the huge log and on a folder of small ones, and the serial share that follows from it.
// Usage: node bench/jobs.mjs BUILD LOGS, a folder with small.log and huge.log.
import fs from 'node:fs';
import path from 'node:path';
import { measure, printTable, verdict } from './measure.mjs';

const LOGS_IN_FOLDER = 2000;
const MOST_WITH_TWO_JOBS = 0.62;
const [build, logs] = process.argv.slice(2);
const tickscope = path.resolve(build, 'tickscope');

/** @param {string} title @param {string[]} words @param {number} rounds @returns {string[]} A row of the table. */
function compareJobs(title, words, rounds) {
  const [one, two] = measure(['1', '2'].map((jobs) => [tickscope, ...words, '--jobs', jobs]), rounds);
  const ratio = two.ms / one.ms;
  // Amdahl's law: ratio = serial + (1 - serial) / 2.
  const serial = 2 * ratio - 1;
  return [title, `${one.ms.toFixed(0)} ms`, `${two.ms.toFixed(0)} ms`, ratio.toFixed(2), verdict(ratio <= MOST_WITH_TWO_JOBS), `${(100 * serial).toFixed(0)}%`];
}

const folder = fs.mkdtempSync(path.join(build, 'jobs-'));
try {
  // Hard links save the disk 3 GB. Each is still read and replayed.
  const first = path.join(folder, 'isolate-0x1-0-v8.log');
  fs.copyFileSync(path.join(logs, 'small.log'), first);
  for (let pid = 1; pid < LOGS_IN_FOLDER; pid++) fs.linkSync(first, path.join(folder, `isolate-0x1-${pid}-v8.log`));
  printTable([['', 'one job', 'two jobs', 'ratio', `at most ${MOST_WITH_TWO_JOBS}`, 'serial share'],
    compareJobs('report, huge log', ['report', path.join(logs, 'huge.log')], 12),
    compareJobs(`top, ${LOGS_IN_FOLDER} logs`, ['top', folder], 4)]);
} finally {
  fs.rmSync(folder, { recursive: true });
}
