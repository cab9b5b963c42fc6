// `report` beside the tool that it replaces, and native names beside binutils.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { attempt, node, output, program, record, scratchFile, sum, tickscope, tickscopeJson } from './support/tickscope.mjs';

const log = record([program('word-index.js')]);
const lines = fs.readFileSync(log, 'utf8').split('\n');
const top = tickscopeJson(['top', log]);

// Node's tool is right when it has no library to place.
const withoutLibraries = scratchFile('v8.log', lines.filter((line) => !/^(shared-library|new,CodeRange)/.test(line)).join('\n'));

for (const flags of [[], ['-g'], ['-c', '-o', '--ignore-unknown'], ['--range=50,300', '--distortion=9000', '--call-graph-size=1'],
  ['--separate-ic=false', '--separate-builtins=0', '--separate-bytecodes=1']]) {
  test(`report ${flags.join(' ')} prints the bytes of node --prof-process`, () => {
    assert.equal(tickscope(['report', ...flags, withoutLibraries]), output(node, ['--prof-process', ...flags, withoutLibraries]));
  });
}

test('report --preprocess holds the ticks, code and functions of node --prof-process', () => {
  const ours = JSON.parse(tickscope(['report', '--preprocess', withoutLibraries]));
  const theirs = JSON.parse(output(node, ['--prof-process', '--preprocess', withoutLibraries]));
  assert.deepEqual(ours.ticks, theirs.ticks);
  assert.deepEqual(ours.code, theirs.code);
  assert.deepEqual(ours.functions, theirs.functions);
  assert.deepEqual(ours.scripts.map((script) => script?.source), theirs.scripts.map((script) => script?.source));
});

test('report --preprocess names baseline code as the tool of the log\'s own Node does', () => {
  const kindIn = (version) => JSON.parse(tickscope(['report', '--preprocess', scratchFile('v8.log',
    `v8-version,${version},0,0,0\ncode-creation,JS,10,1,0x1000,64,f a.js:1:1,0x9000,^\ntick,0x1001,5,0,0x0,0\n`)])).code[0].kind;
  assert.deepEqual([kindIn('10,2'), kindIn('11,3')], ['Baseline', 'Sparkplug']);
});

test('nearly every tick has a name, and none is lost', () => {
  const ticks = lines.filter((line) => line.startsWith('tick,'));
  assert.equal(top.ticks, ticks.length);
  assert.equal(sum(top.rows.map((row) => row.self)), ticks.length);
  const unknown = sum(top.rows.filter((row) => row.kind === 'unknown').map((row) => row.self));
  assert.ok(unknown - ticks.filter((line) => line.startsWith('tick,0x0,')).length <= 0.02 * ticks.length, `${unknown} unknown`);
  for (const name of ['makeText', 'countWords', 'compress']) assert.ok(top.rows.some((row) => row.name === name && row.kind === 'js'), name);
  assert.ok(top.rows.some((row) => row.kind === 'builtin' && row.self > 0));
});

test('native names are those that binutils finds at the same addresses', () => {
  const mappings = lines.filter((line) => line.startsWith('shared-library,')).map((line) => line.split(','));
  const [, file, start, end] = mappings.filter((fields) => path.basename(fields[1]).includes('node')).sort((a, b) => (b[3] - b[2]) - (a[3] - a[2]))[0];
  const [, offset, address] = output('readelf', ['-lW', file]).match(/LOAD +(\w+) (\w+) .* R E /);
  const bias = Number(start) + Number(offset) - Number(address);
  const listed = new Set((output('nm', ['-C', file]) || output('nm', ['-CD', '--without-symbol-versions', file])).split('\n').map((line) => `${parseInt(line, 16) + bias} ${line.slice(19)}`));
  const ours = tickscopeJson(['symbols', log]).rows.filter((row) => Number(row.start) >= Number(start) && Number(row.start) < Number(end));
  const agreed = ours.filter((row) => listed.has(`${Number(row.start)} ${row.name}`));
  assert.ok(ours.length > 20 && agreed.length >= 0.98 * ours.length, `${agreed.length} of ${ours.length}`);
});

test('a map carries names to a machine without the binaries', () => {
  const moved = scratchFile('v8.log', lines.map((line) => line.replace(/^shared-library,\//, 'shared-library,/elsewhere/')).join('\n'));
  const bare = attempt(['top', moved, '--json']);
  assert.equal(bare.status, 0);
  assert.equal(bare.stderr.split('\n').filter((line) => line.includes('--symbols')).length, 1);
  assert.ok(JSON.parse(bare.stdout).rows.every((row) => row.kind !== 'native'));

  const map = scratchFile('v8.map', tickscope(['symbols', log]));
  const totals = (rows) => rows.map((row) => `${row.name} ${row.self} ${row.total}`).sort();
  assert.deepEqual(totals(tickscopeJson(['top', moved, '--symbols', map]).rows), totals(top.rows));
});

test('rewrite --range then top equals top --range, and Node reads the result', () => {
  const part = path.join(path.dirname(log), 'part.log');
  tickscope(['rewrite', log, '--range', '200,400', '-o', part]);
  assert.ok(fs.statSync(part).size < fs.statSync(log).size / 2);
  const { ticks, rows } = tickscopeJson(['top', log, '--range', '200,400']);
  assert.deepEqual(tickscopeJson(['top', part]).rows, rows);
  assert.match(output(node, ['--prof-process', '--only-summary', part]), new RegExp(`\\(${ticks} ticks`));
});
