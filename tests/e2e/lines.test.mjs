// A program with a known hot line, run by a real engine as it is, after tsc and after esbuild.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { buildSync } from 'esbuild';

import {
  attempt, findProgram, output, program, projectRoot, record, scratchFile, scratchFolder, sum, tickscope,
  tickscopeJson,
} from './support/tickscope.mjs';

const source = fs.readFileSync(program('hot_line.ts'), 'utf8');
const hotLine = source.split('\n').findIndex((line) => line.endsWith('// HOT')) + 1;

// On a loaded machine a background compiler can be late, and Maglev's code has no positions.
const tierFlags = ['--no-concurrent-recompilation'];
const profile = (script) => record([...tierFlags, script]);

function assertHotLineFirst(t, log, file, ...flags) {
  const lines = tickscopeJson(['lines', log, ...flags]);
  const [first] = lines.rows;
  assert.deepEqual([first.file.replace('file://', ''), first.line, first.name], [file, hotLine, 'scramble']);
  assert.match(first.text, /HOT$/);
  assert.equal(sum(lines.rows.map((row) => row.own)) + lines.unplaced + lines.outside_scripts, lines.ticks);
  const percent = (ticks) => `${Math.round((100 * ticks) / lines.ticks)}%`;
  t.diagnostic(`hot line ${percent(first.own)}, unplaced ${percent(lines.unplaced)} of ${lines.ticks} ticks`);
}

function bundle(options) {
  const entry = scratchFile('app.ts', source);
  const outfile = path.join(path.dirname(entry), 'dist/app.min.js');
  buildSync({ entryPoints: [entry], outfile, bundle: true, minify: true, charset: 'utf8', sourcemap: true, ...options });
  return { entry, outfile };
}

test('an inlined hot line comes first', (t) => {
  const script = scratchFile('app.js', source.replace(/^type .*/m, ''));
  const log = profile(script);
  assertHotLineFirst(t, log, script);

  const hottest = (...flags) => tickscopeJson(['top', log, '--sort', 'own', ...flags]).rows[0].name;
  assert.equal(hottest(), 'scramble');
  assert.notEqual(hottest('--no-inline'), 'scramble', 'the engine must have inlined it');
  assert.match(tickscope(['tree', log, '--root', 'checksum']), /scramble/);
  assert.match(tickscope(['summary', log]), new RegExp(`Hot lines.*\\n.*app\\.js:${hotLine} .*for \\(let round`));
  assert.equal(tickscopeJson(['summary', log]).lines[0].line, hotLine);

  fs.rmSync(script);
  assert.match(tickscope(['lines', log, '--function', 'scramble']), /function scramble.*\n.*\n.*% .*round.*\n.*\n.*}\n$/);
  const [listing] = tickscopeJson(['lines', log, '--function', 'checksum']).functions;
  assert.match(listing.lines.reduce((a, b) => (b.total > a.total ? b : a)).text, /scramble\(index\)/);
  assert.match(attempt(['lines', log, '--function', 'nothing']).stderr, /no sampled JavaScript function/);
});

test('after tsc, with the original read from disk', (t) => {
  const entry = scratchFile('app.ts', source);
  const cwd = path.dirname(entry);
  const tsc = path.join(projectRoot, 'tests/node_modules/typescript/bin/tsc');
  output(process.execPath, [tsc, '--sourceMap', '--noCheck', '--lib', 'es5', '--outDir', 'dist', 'app.ts'], { cwd });
  const log = profile(path.join(cwd, 'dist/app.js'));
  assertHotLineFirst(t, log, entry);

  assert.doesNotMatch(tickscope(['report', log]), /app\.ts/);
  const report = tickscope(['report', log, '--source-map', path.join(cwd, 'dist/app.js.map')]);
  assert.match(report, /app\.ts:12:\d+ -> \w+: \W*checksum/);

  assert.doesNotMatch(attempt([log]).stderr, /saved after/);
  fs.appendFileSync(entry, '// Edited.\n');
  for (const command of ['summary', 'lines']) assert.match(attempt([command, log]).stderr, /app\.ts: saved after the profile was recorded/);

  const moved = path.join(scratchFolder(), 'moved');
  fs.renameSync(cwd, moved);
  assertHotLineFirst(t, log, entry, '--path-map', `${cwd}=${moved}`);
  const lost = attempt(['lines', log, '--json']);
  assert.match(JSON.parse(lost.stdout).rows[0].file, /dist\/app\.js$/);
  assert.equal(lost.stderr.match(/app\.js\.map is missing/g).length, 1);
});

test('after esbuild with minification', (t) => {
  const { entry, outfile } = bundle();
  const log = profile(outfile);
  fs.rmSync(entry);
  assertHotLineFirst(t, log, entry);
  const [generated] = tickscopeJson(['lines', log, '--no-source-maps']).rows;
  assert.equal(generated.file, outfile);
  assert.notEqual(generated.name, 'scramble');

  fs.writeFileSync(entry, `console.log('a later build');\n${source}`);
  buildSync({ entryPoints: [entry], outfile, bundle: true, minify: true, sourcemap: true });
  const stale = attempt(['lines', log, '--json']);
  assert.equal(JSON.parse(stale.stdout).rows[0].file, outfile);
  assert.match(stale.stderr, /another build/);
});

test('an ES module with an inline map needs no file', (t) => {
  const { entry, outfile } = bundle({ sourcemap: 'inline', format: 'esm' });
  const module = outfile.replace(/js$/, 'mjs');
  fs.renameSync(outfile, module);
  const log = profile(module);
  fs.rmSync(path.dirname(entry), { recursive: true });
  assertHotLineFirst(t, log, entry);
});

const deno = findProgram('deno');
test('TypeScript run by Deno', { skip: !deno && 'no deno on PATH' }, (t) => {
  const entry = scratchFile('app.ts', source);
  const cwd = path.dirname(entry);
  const flags = ['--prof', '--no-logfile-per-isolate', '--logfile=v8.log', ...tierFlags];
  Object.assign(process.env, { DENO_DIR: scratchFolder(), DENO_NO_UPDATE_CHECK: '1' });
  output(deno, ['run', `--v8-flags=${flags}`, entry], { cwd });
  assertHotLineFirst(t, path.join(cwd, 'v8.log'), entry);
  fs.rmSync(process.env.DENO_DIR, { recursive: true });
  assert.match(attempt(['lines', 'v8.log'], { cwd }).stderr, /Deno's cache has no source map/);
});
