// Scripts that name themselves, have offsets or lie in accented folders, run by a real Node. The
// truth is what V8's own stack traces say.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { transformSync } from 'esbuild';

import {
  attempt, node, output, program, scratchFile, scratchFolder, tickscope, tickscopeJson,
} from './support/tickscope.mjs';

// These flags leave the tiers whose code has positions on every Node.
const tierFlags = ['--no-concurrent-recompilation', '--no-sparkplug', '--no-maglev'];

/** Runs a script under --prof in its own folder. Returns the log's path and what was printed. */
function profile(script, flags = []) {
  const log = path.join(scratchFolder(), 'v8.log');
  const args = ['--prof', '--no-logfile-per-isolate', `--logfile=${log}`, ...tierFlags, ...flags, script];
  return { log, printed: output(node, args, { cwd: path.dirname(log) }) };
}

const rowsOf = (command, input) => tickscopeJson([command, input, '--limit', '0']).rows;

test('made scripts have the files and lines of their stack traces', () => {
  const { log, printed } = profile(program('made-scripts.js'));
  const preprocessed = scratchFile('v8.json', tickscope(['report', '--preprocess', log]));
  for (const input of [log, preprocessed]) {
    const [functions, lines] = ['top', 'lines'].map((command) => rowsOf(command, input));
    for (const { name, file, line } of JSON.parse(printed)) {
      const [start, hot] = [functions, lines].map((rows) => rows.find((row) => row.name === name));
      assert.deepEqual([start.file, start.line, hot.file, hot.line], [file, line - 2, file, line], name);
      assert.match(hot.text, /^for \(let i/, name);
    }
  }
});

const typeScript = `interface Order {
  items: number;
}

export function total(order: Order): number {
  let sum = 0;
  for (let i = 0; i < order.items; i++) sum = (sum + i) % 9973;
  return sum;
}
`;

/** Writes a TypeScript file, and a loader that runs it compiled and wrapped as a test runner would. */
function compiledInMemory() {
  const file = scratchFile('order.ts', typeScript);
  const { code } = transformSync(typeScript, { loader: 'ts', format: 'cjs', sourcemap: 'inline', sourcefile: 'order.ts' });
  const head = '(module) => {{';
  const loader = scratchFile('loader.js', `const made = {};
    require('vm').runInThisContext(${JSON.stringify(`${head}${code}\n}}`)},
      { filename: ${JSON.stringify(file)}, columnOffset: ${-head.length} })(made);
    for (const end = Date.now() + 200; Date.now() < end;) made.exports.total({ items: 1e6 });`);
  return { file, loader };
}

test('code that was compiled in memory is shown in its original', () => {
  const { file, loader } = compiledInMemory();
  const result = attempt(['lines', profile(loader).log, '--json']);
  const hot = JSON.parse(result.stdout).rows.find((row) => row.name === 'total');
  assert.deepEqual([hot.file, hot.line], [file, 7]);
  assert.doesNotMatch(result.stderr, /order\.ts/);
});

test('a .cpuprofile of such code quotes nothing from the original, and says why', () => {
  const cwd = scratchFolder();
  output(node, ['--cpu-prof', '--cpu-prof-name=a.cpuprofile', ...tierFlags, compiledInMemory().loader], { cwd });
  const result = attempt(['lines', 'a.cpuprofile', '--json'], { cwd });
  assert.equal(JSON.parse(result.stdout).rows.find((row) => row.name === 'total').text, null);
  assert.match(result.stderr, /order\.ts: the profile's line numbers are not those of this file/);
  assert.doesNotMatch(result.stderr, /loader\.js/);
});

test('an ES module in an accented folder is shown and chosen by its plain name', () => {
  const script = path.join(scratchFolder(), 'données 日本/été.mjs');
  fs.mkdirSync(path.dirname(script));
  fs.writeFileSync(script, `function répéter(count) {
    let sum = 0;
    for (let i = 0; i < count; i++) sum = (sum + i) % 9973;
    return sum;
  }
  for (const end = Date.now() + 200; Date.now() < end;) répéter(1e6);`);
  const cwd = path.dirname(path.dirname(script));
  const listing = tickscope(['lines', profile(script).log, '--function', 'été.mjs:1', '--focus', 'données'], { cwd });
  assert.match(listing, /^répéter +données 日本\/été\.mjs:1$/m);
  assert.match(listing, /% .* 3 +for \(let i/);
});
