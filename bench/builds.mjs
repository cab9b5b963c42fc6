// The builds in the npm package, beside the ordinary one. It exits with 1 if a bar is missed.
// Usage: node bench/builds.mjs BUILD LOGS, after `make package`.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

import { measure, printTable, verdict } from './measure.mjs';

const [build, logs] = process.argv.slice(2);
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'tickscope-bench-'));
process.on('exit', () => fs.rmSync(scratch, { recursive: true }));
execFileSync('sh', ['-c', 'tar -xzf "$0"/packages/*.tgz -C "$1"', build, scratch]);
const dist = `${scratch}/package/dist`;

/** Each with the most that it may take, as a multiple of the first. @type {[string, string[], number?][]} */
const BUILDS = [
  ['ordinary', [`${build}/tickscope`]],
  ['static', [`${dist}/linux-x64/tickscope`], 1.05],
  ['static, through the command', [`${dist}/bin/tickscope`]],
  ['WebAssembly', ['env', 'TICKSCOPE_WASM=1', `${dist}/bin/tickscope`], 6],
];
for (const command of ['report', 'summary']) {
  const costs = measure(BUILDS.map(([, words]) => [...words, command, `${logs}/large.log`]), 12);
  printTable([[`${command}, large log`, 'ms', 'MB', 'times', 'bar'], ...BUILDS.map(([name, , most], i) => {
    const ratio = costs[i].ms / costs[0].ms;
    return [name, costs[i].ms.toFixed(0), costs[i].megabytes.toFixed(0), ratio.toFixed(2), most ? verdict(ratio <= most) : ''];
  })]);
}

/** Pipes a log into the WebAssembly build, which repeats `lines` until it has `gigabytes`. @param {string} name @param {string} lines @param {number} gigabytes */
function stream(name, lines, gigabytes) {
  const script = '(cat "$1"; while cat "$2"; do :; done) | head -c "$3" | TICKSCOPE_WASM=1 /usr/bin/time -f "%e s, %M kB" "$0" report - --only-summary';
  fs.writeFileSync(`${scratch}/lines`, lines);
  const { status, stderr } = spawnSync('sh', ['-c', script, `${dist}/bin/tickscope`, `${logs}/large.log`, `${scratch}/lines`, String(gigabytes * 1e9)], { encoding: 'utf8' });
  console.log(`${name}: status ${status}, ${stderr.trim().split('\n').at(-1)}`);
  return { status, stderr };
}
const ticks = fs.readFileSync(`${logs}/large.log`, 'latin1').match(/^tick,.*\n/gm) ?? [];
console.log(verdict(stream("2 GB of the large log's ticks", ticks.join(''), 2).status === 0));
console.log(verdict(/out of memory.*4 GB/.test(stream('More ticks than fit', 'tick,0x1,9,0,0x0,0\n'.repeat(1e6), 4).stderr)));
