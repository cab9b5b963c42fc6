// Version 1 of the sampler's log must open for ever: never change the fixture or these figures.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { attempt, projectRoot, scratchFile, tickscope, tickscopeJson } from './support/tickscope.mjs';

const frozen = path.join(projectRoot, 'tests/e2e/fixtures/sampler-v1.log');
const text = fs.readFileSync(frozen, 'utf8');
const opcodesOf = (report) => report.opcodes.map(({ name, ticks, in_call }) => [name, ticks, in_call]);

test('a version 1 log gives its blocks, instructions, lines and opcodes', () => {
  const report = tickscopeJson(['bytecode', frozen]);
  assert.deepEqual([report.ticks, report.placed, report.lost_samples, report.idle_ms], [12, 10, 3, 36]);
  assert.deepEqual(opcodesOf(report), [['POW', 5, 0], ['CALL', 3, 2], ['LOAD', 2, 1]]);
  assert.deepEqual(report.blocks.map(({ name, file, line, ticks }) => [name, file, line, ticks]),
    [['hot loop', 'my app.vm', 3, 9], ['(anonymous)', 'my app.vm', 1, 1]]);
  const [{ instructions, lines }] = report.blocks;
  assert.deepEqual(instructions.map((row) => [row.offset, row.text, row.line, row.ticks]),
    [[0, 'LOAD r0, "secret"', 4, 2], [3, 'POW r0', 5, 5], [6, 'CALL r1', 6, 2], [8, 'RET', 7, 0]]);
  assert.deepEqual(lines.map(({ line, ticks }) => [line, ticks]), [[5, 5], [4, 2], [6, 2]]);
  assert.match(tickscope([frozen]), /Frozen, VM 1/);
  assert.match(attempt(['top', frozen]).stderr, /3 samples were lost/);
});

test('a log that ends while the sampler waits has that time as unsampled', () => {
  const killed = scratchFile('killed.log', text.replace('profiler,end\n', 'tickscope-waiting,2000000\n'));
  const { stdout, stderr } = attempt([killed, '--json']);
  assert.ok(JSON.parse(stdout).unsampled_ms > 1900);
  assert.match(stderr, /the last 19\d\d ms have no stack/);
});

test('filters apply to the bytecode report', () => {
  assert.deepEqual(opcodesOf(tickscopeJson(['bytecode', frozen, '--range', '7,8'])), [['CALL', 2, 2]]);
  const { blocks } = tickscopeJson(['bytecode', frozen, '--hide', 'hot loop']);
  assert.deepEqual(blocks.map((block) => block.instructions.map((row) => row.ticks)), [[0, 10]]);
});

test('with fewer than ten samples it says so instead', () => {
  const report = tickscope(['bytecode', frozen, '--range', '1,9']);
  assert.match(report, /Fewer than 10 samples/);
  assert.doesNotMatch(report, /POW/);
});

test('logs add up, as files or joined', () => {
  for (const inputs of [[frozen, frozen], [scratchFile('two.log', text + text)]]) {
    const report = tickscopeJson(['bytecode', ...inputs]);
    assert.deepEqual([report.blocks.length, report.opcodes[0].ticks, report.lost_samples], [2, 10, 6]);
  }
});

test('rewrite keeps listings, and --no-source drops only their operands', () => {
  const rewritten = (...flags) => scratchFile('new.log', tickscope(['rewrite', frozen, ...flags]));
  assert.deepEqual(tickscopeJson(['bytecode', rewritten()]), tickscopeJson(['bytecode', frozen]));
  assert.deepEqual(opcodesOf(tickscopeJson(['bytecode', rewritten('--range', '7,8')])), [['CALL', 2, 2]]);
  const shareable = rewritten('--no-source');
  assert.doesNotMatch(fs.readFileSync(shareable, 'utf8'), /secret/);
  assert.deepEqual(tickscopeJson(['bytecode', shareable]).opcodes, tickscopeJson(['bytecode', frozen]).opcodes);
});

test('a newer minor version is read, and a newer major version refused', () => {
  const minor = text.replace('sampler,1,0,Frozen\\x2c VM 1', 'sampler,1,7,VM,more') + 'tickscope-future,1\n';
  assert.equal(tickscopeJson(['bytecode', scratchFile('minor.log', minor)]).placed, 10);
  const { status, stderr } = attempt(['top', scratchFile('major.log', text.replace('sampler,1', 'sampler,2'))]);
  assert.equal(status, 1);
  assert.match(stderr, /major\.log:1: .*version 2.*newer tickscope/);
});

test('a damaged listing is skipped with a note', () => {
  const { status, stderr } = attempt(['bytecode', scratchFile('bad.log', text.replace(',3,5,POW', ',0,5,POW'))]);
  assert.equal(status, 0);
  assert.match(stderr, /bad\.log:5: .*damaged/);
});
