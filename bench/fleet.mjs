// What `merge` costs for each host of a fleet, and how its result grows with the hosts. A host is a
// recording of examples/store under load. Those in DIR are used, and the missing ones recorded.
// Usage: node bench/fleet.mjs BUILD DIR
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';

import { printTable } from './measure.mjs';

const HOSTS = 32;
const ROUNDS_OF_LOAD = '2';
const tickscope = path.resolve(process.argv[2], 'tickscope');
const folder = path.resolve(process.argv[3]);
const cwd = fileURLToPath(new URL('../examples/store', import.meta.url));

/** @param {string} run */
async function recordHost(run) {
  const server = spawn(tickscope, ['run', '-o', run, '--', process.execPath, 'server.js', '0'], { cwd, stdio: ['ignore', 'pipe', 'ignore'] });
  const { port } = JSON.parse(String((await once(server.stdout, 'data'))[0]));
  execFileSync(process.execPath, ['load.js', String(port), ROUNDS_OF_LOAD], { cwd });
  server.kill();
  await once(server, 'exit');
}

/** @param {string} title @param {string[]} inputs @param {string} output @returns {string[]} A row of the table. */
function merge(title, inputs, output) {
  const report = path.join(folder, 'time.txt');
  execFileSync('/usr/bin/time', ['-f', '%U %S %M', '-o', report, tickscope, 'merge', ...inputs, '--jobs', '1', '-o', output], { stdio: 'ignore' });
  const [user, system, kibibytes] = fs.readFileSync(report, 'utf8').split(' ').map(Number);
  const { ticks } = JSON.parse(execFileSync(tickscope, ['top', output, '--json', '--limit', '1'], { encoding: 'utf8', stdio: 'pipe' }));
  const stored = fs.readFileSync(output);
  return [title, `${ticks}`, `${(user + system).toFixed(2)} s`, `${((kibibytes * 1024) / 1e6).toFixed(0)} MB`,
    ...[stored, gunzipSync(stored)].map(({ length }) => `${(length / 1e3).toFixed(0)} kB`)];
}

fs.mkdirSync(folder, { recursive: true });
const runs = Array.from({ length: HOSTS }, (_, host) => path.join(folder, `host-${host}`));
for (const run of runs) if (!fs.existsSync(run)) await recordHost(run);

const rows = [1, 2, 4, 8, 16, HOSTS].map((count) => merge(`${count} hosts`, runs.slice(0, count), path.join(folder, 'hosts.pprof')));
const parts = Array.from({ length: 8 }, (_, part) => path.join(folder, `part-${part}.pprof`));
for (const part of parts) fs.copyFileSync(path.join(folder, 'hosts.pprof'), part);
rows.push(merge('8 of the last', parts, path.join(folder, 'parts.pprof')));
for (const count of [16, HOSTS]) rows.push(merge(`${count} hosts, --app`, [...runs.slice(0, count), '--app'], path.join(folder, 'app.pprof')));
printTable([['merged', 'ticks', 'CPU time', 'peak memory', 'size', 'unzipped'], ...rows]);
