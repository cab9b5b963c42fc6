// `tickscope attach` and `tickscope dump` on WebAssembly, in processes that each test starts.
import assert from 'node:assert/strict';
import path from 'node:path';
import { nodeMajor, testOfRecording, until, user } from './support/attach.mjs';
import { sum } from './support/tickscope.mjs';

const LIFTOFF = ['--no-wasm-tier-up', '--no-wasm-dynamic-tiering'];
const TURBOFAN = ['--no-liftoff'];

/** Records the target while it does a job for 1.5 s. Returns the recording's folder and the job's result. */
async function recordJob(target, job) {
  const folder = path.join(user.folder(), 'recording');
  const recorder = user.launch([user.tickscope, 'attach', target.pid, '-o', folder]);
  await until(() => recorder.stderr.includes('recording into'), 'the recording to start');
  const result = await target.ask(job, 1500);
  recorder.signal('SIGINT');
  assert.equal(await recorder.ended, 0, recorder.stderr);
  return { folder, result };
}

testOfRecording('attach splits the time between two WebAssembly functions as the program measures it', async () => {
  const { folder, result } = await recordJob(await user.startProgram('wasm-jobs.js'), 'split');
  const rows = user.json('top', folder).rows.filter((row) => row.kind === 'wasm');
  // The first is named by the name section, though it is exported too, and the second by its export.
  assert.deepEqual(rows.map((row) => row.name), ['heavy', 'light']);
  const share = rows[0].self / (rows[0].self + rows[1].self);
  assert.ok(Math.abs(share - result) < 0.08, `${share} sampled, ${result} measured`);
});

// Each function that `calls` reaches, by its caller.
const CALLERS = { chatter: 'calls', grow: 'calls', tiny: 'chatter', fill: 'chatter', 'wasm-function[3]': 'chatter', callback: 'wasm-function[3]' };

for (const [tier, flags] of [['baseline', LIFTOFF], ['optimized', TURBOFAN]]) {
  testOfRecording(`attach keeps every caller while ${tier} WebAssembly makes short calls`, async () => {
    const { folder } = await recordJob(await user.startProgram('wasm-jobs.js', flags), 'calls');
    const samples = user.text('export', folder, '--format', 'ndjson', '--thread', 0).trim().split('\n').map((line) => JSON.parse(line));
    const stacks = samples.map((sample) => sample.stack).filter((stack) => stack.includes('calls'));
    assert.ok(stacks.length > 100, `${stacks.length} samples`);

    const isWrong = (stack) => stack.some((name, i) =>
      name === '(unreadable)' || name === '(WebAssembly)' || (Object.hasOwn(CALLERS, name) && stack[i - 1] !== CALLERS[name]));
    const wrong = stacks.filter(isWrong).map((stack) => stack.slice(stack.indexOf('calls')).join(';'));
    assert.ok(wrong.length <= stacks.length / 100, wrong.join('\n'));
    for (const name of ['callback', '(WebAssembly wrapper)']) assert.ok(stacks.some((stack) => stack.at(-1) === name), name);

    const rows = user.json('top', folder, '--by', 'tier').rows.filter((row) => row.kind === 'wasm');
    assert.deepEqual([...new Set(rows.map((row) => row.tier))], [tier]);
    assert.ok(sum(rows.map((row) => row.own)) > stacks.length / 3);
  });
}

// V8 soon optimises `forever`, but cannot replace the Liftoff code of a call that never returns.
testOfRecording('dump follows calls from JavaScript to WebAssembly and back, into code that was since replaced', async () => {
  const target = await user.startProgram('wasm-jobs.js');
  assert.equal(await target.ask('hang'), 'trapped');
  const stack = user.json('dump', target.pid).threads[0].stack.slice(0, 5);
  assert.deepEqual(stack.map(({ kind, name }) => `${kind} ${name}`),
    ['wasm forever', 'js callback', 'wasm wasm-function[3]', 'wasm chatter', 'js hang']);
});

testOfRecording('dump shows a WebAssembly function that was inlined into its caller', async () => {
  const target = await user.startProgram('wasm-jobs.js', ['--wasm-sync-tier-up']);
  await target.ask('calls', 300);
  assert.equal(await target.ask('hang'), 'trapped');
  const stack = user.json('dump', target.pid).threads[0].stack;
  const caller = stack.findIndex((frame) => frame.name === 'callback') + 1;
  assert.deepEqual(stack.slice(caller, caller + 2).map(({ name, inlined }) => [name, inlined]), [['wasm-function[3]', true], ['chatter', false]]);
}, { skip: nodeMajor < 24 && 'V8 inlines these calls from Node 24' });
