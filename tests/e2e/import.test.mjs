// Files that the real tools write, read by every command.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { runEveryCommand } from './support/every-command.mjs';
import { go, pprofTop } from './support/go.mjs';
import { attempt, findProgram, node, output, program, record, scratchFile, scratchFolder, sum, tickscope, tickscopeJson } from './support/tickscope.mjs';

const workload = program('word-index.js');
const rowOf = (top, name) => top.rows.find((row) => row.name === name);

function checkCpuprofile(engine) {
  const cwd = scratchFolder();
  output(engine, ['--cpu-prof', '--cpu-prof-name=a.cpuprofile', workload], { cwd });
  const file = path.join(cwd, 'a.cpuprofile');
  const { nodes, samples } = JSON.parse(fs.readFileSync(file, 'utf8'));
  const ids = nodes.filter(({ callFrame }) => callFrame.functionName === 'makeText').map(({ id }) => id);
  const top = tickscopeJson(['top', file]);
  assert.equal(top.ticks, samples.length);
  assert.equal(top.rows.filter((row) => row.name === 'makeText').length, 1);
  assert.equal(rowOf(top, 'makeText').self, samples.filter((id) => ids.includes(id)).length);
  return { file, top };
}

test('node --cpu-prof', () => {
  const { file, top } = checkCpuprofile(node);
  assert.equal(rowOf(top, 'makeText').line, 5);
  const lines = tickscopeJson(['lines', file]).rows.filter((row) => row.name === 'makeText');
  assert.ok(lines.length > 0 && lines.every(({ line }) => line >= 5 && line <= 12), JSON.stringify(lines));
  runEveryCommand(file);
});

test('bun --cpu-prof', { skip: !findProgram('bun') && 'no bun on PATH' }, () => {
  runEveryCommand(checkCpuprofile(findProgram('bun')).file);
});

test('--preprocess, from Node and from report', () => {
  const log = record([workload]);
  const original = tickscopeJson(['top', log]);
  const ours = scratchFile('ours.json', tickscope(['report', '--preprocess', log]));
  const nodes = scratchFile('node.json', output(node, ['--prof-process', '--preprocess', log]));
  for (const file of [ours, nodes]) {
    const top = tickscopeJson(['top', file, '--no-gc-callers']);
    assert.equal(top.ticks, original.ticks);
    assert.equal(rowOf(top, 'makeText').total, rowOf(tickscopeJson(['top', log, '--no-gc-callers']), 'makeText').total);
  }
  const hotLines = (file) => tickscopeJson(['lines', file]).rows.filter((row) => row.name === 'makeText').map((row) => row.line).sort();
  assert.deepEqual(hotLines(ours), hotLines(log));
  runEveryCommand(ours);
});

test("Go's CPU and heap profiles agree with its pprof", () => {
  const cwd = scratchFolder();
  output(go, ['run', program('profiled.go')], { cwd, env: { ...process.env, GOCACHE: path.join(cwd, 'cache') } });
  for (const [name, options] of [['cpu.pprof', ['-sample_index=samples']], ['heap.pprof', ['-unit=B']]]) {
    const theirs = pprofTop(path.join(cwd, name), ...options);
    const top = tickscopeJson(['top', path.join(cwd, name)]);
    assert.ok(theirs.has('main.spin'));
    assert.equal(top.ticks, sum([...theirs.values()].map(([flat]) => flat)));
    assert.deepEqual([rowOf(top, 'main.spin').self, rowOf(top, 'main.spin').total], theirs.get('main.spin'));
  }
  const cpu = path.join(cwd, 'cpu.pprof');
  const mix = rowOf(tickscopeJson(['top', cpu]), 'main.mix');
  assert.equal(mix.self_ms, mix.self * 10);
  assert.equal(rowOf(tickscopeJson(['top', cpu, '--no-inline']), 'main.mix'), undefined);
  assert.match(attempt(['top', path.join(cwd, 'heap.pprof')]).stdout, /^inuse_space: [\d.]+ [kM]B\n/);
  runEveryCommand(cpu);

  const cut = attempt(['top', scratchFile('cut.pprof', fs.readFileSync(cpu).subarray(0, -30))]);
  assert.equal(cut.status, 1);
  assert.match(cut.stderr, /^tickscope: \S+cut\.pprof: after byte \d+: the pprof data is cut short; .*\n$/);
});

test('folded stacks', () => {
  const file = scratchFile('stacks.txt', 'main;parse 30\nmain;print 10\n');
  assert.equal(rowOf(tickscopeJson(['top', file]), 'main').total, 40);
  assert.match(attempt(['top', file, '--range', '1,2']).stderr, /no times/);
  runEveryCommand(file);
});
