// What `tickscope run` costs a program beyond plain `node --prof`, in instructions.
// Usage: node bench/run-overhead.mjs BUILD [NODE]. Needs Valgrind. Fails if a cost is above 5%.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { printTable } from './measure.mjs';

const [build, node = process.execPath] = process.argv.slice(2);
const tickscope = path.resolve(build, 'tickscope');
const mostOverhead = 0.05;

// Valgrind slows a program about fifty times, so this gives as many ticks as the default does without it.
const intervalUs = 50_000;
// Compiling and collecting on the main thread makes the counts repeatable.
const steady = ['--single-threaded', '--hash-seed=1', '--random-seed=1'];

const workloads = {
  'start-up alone': '',
  'hot loops that deoptimise': `
    for (let n = 0; n < 20; n++) {
      const total = new Function('item', 'let sum = ' + n + '; for (let i = 0; i < 1e5; i++) sum += item.price % 7; return sum');
      for (let shape = 0; shape < 8; shape++) total({ ['field' + shape]: 1, price: shape });
    }`,
  'callbacks and JSON': `
    let left = 30000;
    (function next() {
      JSON.parse(JSON.stringify({ at: Date.now(), left }));
      if (left-- > 0) setImmediate(next);
    })();`,
};

/**
 * Runs a command in a new folder that holds `source` as app.js.
 * @param {string[]} command
 * @param {string} source
 * @returns {number} The instructions of all its Node processes. Reading the logs afterwards is not counted.
 */
function countInstructions(command, source, tries = 8) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'tickscope-bench-'));
  fs.writeFileSync(path.join(cwd, 'app.js'), source);
  const options = ['--tool=cachegrind', '--cache-sim=no', '--trace-children=yes', `--cachegrind-out-file=${cwd}/counts.%p`];
  const { status, stderr, error } = spawnSync('valgrind', [...options, ...command], { cwd, encoding: 'utf8' });
  // Valgrind 3.19 now and then fails to grow the stack for V8's SIGPROF, with or without tickscope.
  if (status !== 0 && stderr?.includes("Can't extend stack") && tries > 1) {
    fs.rmSync(cwd, { recursive: true });
    return countInstructions(command, source, tries - 1);
  }
  if (status !== 0) throw new Error(`valgrind ${command.join(' ')} failed: ${error ?? stderr}`);
  const counts = fs.readdirSync(cwd).filter((name) => name.startsWith('counts.'))
    .map((name) => fs.readFileSync(path.join(cwd, name), 'utf8'))
    .filter((text) => text.includes(`cmd: ${node} `))
    .map((text) => Number(text.match(/^summary: (\d+)/m)?.[1]));
  fs.rmSync(cwd, { recursive: true });
  if (counts.length === 0) throw new Error(`${command.join(' ')} started no ${node}`);
  return counts.reduce((a, b) => a + b);
}

const rows = [['millions of instructions', 'node --prof', 'tickscope run', 'more']];
for (const [name, source] of Object.entries(workloads)) {
  const plain = countInstructions([node, '--prof', `--prof-sampling-interval=${intervalUs}`, ...steady, 'app.js'], source);
  const recorded = countInstructions([tickscope, 'run', '--interval', `${intervalUs}us`, '--', node, ...steady, 'app.js'], source);
  const overhead = recorded / plain - 1;
  rows.push([name, (plain / 1e6).toFixed(0), (recorded / 1e6).toFixed(0), `${(100 * overhead).toFixed(1)}%`]);
  if (!(overhead <= mostOverhead)) process.exitCode = 1;
}
printTable(rows);
