// `run --heap` and `attach --heap`, against a program whose allocations are known.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { testOfRecording, until, user } from './support/attach.mjs';
import { recordServer } from './support/servers.mjs';
import { attempt, binary, node, program, scratchFolder, tickscope, tickscopeJson } from './support/tickscope.mjs';
import { goldenInput } from './support/viewer.mjs';

const NOT_INLINED = ['--no-turbo-inlining', '--no-maglev'];
const startAllocator = (flags = NOT_INLINED, options = []) => recordServer(['--heap', ...options], [...flags, program('allocator.js')]);

/** A sample stands for 262 kB, so the allowance is four standard deviations of their number. */
function assertMegabytes(folder, measure, expected) {
  const top = tickscopeJson(['top', folder, '--measure', measure]);
  assert.equal(top.unit, 'bytes');
  for (const [name, megabytes] of Object.entries(expected)) {
    const found = (top.rows.find((row) => row.name === name)?.own_bytes ?? 0) / 1e6;
    assert.ok(Math.abs(found - megabytes) <= 0.6 + 4 * Math.sqrt(megabytes * 0.262), `${name}: ${found} MB ${measure}, not ${megabytes}`);
  }
}

function assertLeakingRun(folder) {
  assertMegabytes(folder, 'allocated', { buildTable: 20, makeGarbage: 400, fillCache: 80, leak: 40 });
  assertMegabytes(folder, 'live', { buildTable: 20, makeGarbage: 0, fillCache: 20, leak: 40 });
  const summary = tickscopeJson([folder]);
  assert.deepEqual([summary.allocators[0].name, summary.holders[0].name, summary.heap_growth?.name], ['makeGarbage', 'leak', 'leak']);
}

testOfRecording('Ctrl-C keeps the samples, which tell garbage, a table and a cache from a leak', async () => {
  const [leaking, sound] = [await startAllocator(), await startAllocator()];
  for (const run of [leaking, sound]) {
    await run.ask('work', run === leaking);
    await run.stop();
  }
  assertLeakingRun(leaking.folder);
  assert.match(leaking.stderr, /inlined function's allocations to its caller/);
  assert.equal(tickscopeJson([sound.folder]).heap_growth, null);

  const live = ['--measure', 'live'];
  assert.equal(tickscopeJson(['diff', sound.folder, '--vs', leaking.folder, ...live]).rows[0].name, 'leak');
  assert.equal(tickscopeJson(['tree', leaking.folder, '--bottom-up', '--app', ...live]).roots[0].name, 'leak');
  assert.match(tickscope(['flame', leaking.folder, '-o', '-', ...live]), /leak[^<]*\d MB/);
  const exported = path.join(scratchFolder(), 'live.pprof');
  tickscope(['export', leaking.folder, '--format', 'pprof', '-o', exported, ...live]);
  assertMegabytes(exported, 'live', { makeGarbage: 0, leak: 40 });
});

testOfRecording('a leak is found also when V8 inlines its function', async () => {
  const run = await startAllocator([]);
  await run.ask('work', true);
  await run.stop();
  assert.match(tickscopeJson([run.folder]).heap_growth?.name, /^(leak|work)$/);
});

testOfRecording("a worker's allocations are sampled", async () => {
  const run = await startAllocator();
  await run.ask('workInWorker');
  run.tell('exit');
  assert.equal(await run.ended, 0);
  assertLeakingRun(run.folder);
  // The worker's script is collected before its samples are saved.
  const { file, line } = tickscopeJson([run.folder]).heap_growth;
  assert.match(fs.readFileSync(file, 'utf8').split('\n')[line - 1], /^function leak/);
});

testOfRecording('attach --heap samples a running process, which lives on', async () => {
  const target = await user.startProgram('allocator.js', [...NOT_INLINED, '--inspect-port=0']);
  for (const method of ['auto', 'inspector']) {
    const folder = path.join(user.folder(), 'run');
    const recorder = user.launch([user.tickscope, 'attach', target.pid, '--heap', '--method', method, '-o', folder]);
    await until(() => recorder.stderr.includes('recording into'), 'the recording');
    await target.ask('ping');
    await target.ask('work', true);
    recorder.signal('SIGINT');
    assert.equal(await recorder.ended, 0, recorder.stderr);
    assertLeakingRun(folder);
    assert.equal(await target.ask('ping'), 'pong');
  }
});

test('Ctrl-C still ends a stuck program, and a note says what was lost', async () => {
  const run = await startAllocator();
  await run.ask('work', false);
  await run.ask('hang');
  await run.stop();
  assert.match(run.stderr, /saved no heap samples/);
});

test("a program's own handler of Ctrl-C takes its time", async () => {
  const run = await startAllocator();
  await run.ask('stopGracefully');
  await run.ask('work', true);
  process.kill(-run.pid, 'SIGINT');
  assert.equal(await run.ended, 7);
  assert.equal(tickscopeJson([run.folder]).allocators[0].name, 'makeGarbage');
});

test('the output and the status of a program are its own', () => {
  const code = 'console.log(process.execArgv.length, process.listenerCount("SIGTERM")); setTimeout(() => { throw new Error("planted"); }, 20)';
  const { status, stdout } = user.execute([binary, 'run', '--heap', '--requests', '--', node, '-e', code]);
  assert.deepEqual([status, stdout], [1, '2 0\n']);
});

test('without its option, neither feature loads any code', () => {
  const loadedBy = (options) => {
    const cwd = scratchFolder();
    tickscope(['run', '-o', 'recorded', ...options, '--', node, '-e', '0'], { cwd });
    const log = fs.readdirSync(`${cwd}/recorded`).find((name) => name.endsWith('.log'));
    return ['before_end', 'heap_sampler', 'requests'].filter((name) => fs.readFileSync(`${cwd}/recorded/${log}`, 'latin1').includes(`/${name}.cjs:`));
  };
  assert.deepEqual([[], ['--heap'], ['--requests']].map(loadedBy), [[], ['before_end', 'heap_sampler'], ['before_end', 'requests']]);
});

test('a measure that was not recorded is refused, with the remedy', () => {
  for (const [input, measure, remedy] of [['shop', 'live', /--heap/], ['shop.cpuprofile', 'allocated', /--heap/], ['heap.pprof', 'time', /leave that out/]]) {
    const { status, stderr } = attempt(['top', goldenInput(input), '--measure', measure]);
    assert.equal(status, 1);
    assert.match(stderr, remedy);
  }
});
