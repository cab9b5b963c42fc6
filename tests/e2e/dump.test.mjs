// `tickscope dump` on processes that hang on a known line.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { testOfRecording, user } from './support/attach.mjs';
import { TIER_FLAGS, WORK, lineOf, needsPtrace } from './support/planted.mjs';

async function startHanging(job, how, flags = []) {
  const target = await user.startProgram(WORK, flags);
  await target.ask('match', 10);
  await target.ask(job, how);
  await sleep(200);
  return target;
}

/** That a thread's innermost frames in the script are `name`, on this line, and its caller. */
function assertHangsIn(thread, script, name, comment) {
  const frames = thread.stack.filter(({ file }) => file === script).slice(0, 2).map((frame) => [frame.name, frame.line]);
  assert.deepEqual(frames, [[name, lineOf(comment)], ['hang', lineOf('the hang')]]);
}

const HANGS = [
  ['a loop', 'spinForever', 'the endless loop', /busy/],
  ['a runaway regular expression', 'backtrack', 'the match', /\^\(a\+\)\+b\$/],
  ['a blocking call', 'runChild', 'the blocking call', /execFileSync/],
  ['Atomics.wait', 'nap', 'the wait', /blocked in Atomics\.wait/],
];

for (const [what, name, comment, saying] of HANGS) {
  testOfRecording(`a hang in ${what}`, async () => {
    const target = await startHanging('hang', name);
    const { threads } = user.json('dump', target.pid);
    assert.deepEqual(threads.map((thread) => thread.name), ['main']);
    assertHangsIn(threads[0], target.script, name, comment);
    const text = user.text('dump', target.pid);
    assert.match(text, saying);
    assert.match(text, new RegExp(`${name} .*planted-work\\.js:${lineOf(comment)}\\b.*\\n +hang `));
    assert.match(fs.readFileSync(`/proc/${target.pid}/status`, 'utf8'), /^State:\s+[RS][^]*^TracerPid:\s+0$/m);
  }, { ...needsPtrace, tries: 1 });

  testOfRecording(`a worker that hangs in ${what} comes after the idle main thread`, async () => {
    const target = await startHanging('hangInWorker', name);
    const { threads } = user.json('dump', target.pid);
    assert.deepEqual(threads.map((thread) => thread.name.split(' ')[0]), ['main', 'worker']);
    assert.deepEqual(threads[0].stack, []);
    assertHangsIn(threads[1], target.script, name, comment);
  }, { ...needsPtrace, tries: 1 });
}

for (const tier of ['interpreted', 'baseline']) {
  testOfRecording(`a loop in ${tier} code has the same stack every time`, async () => {
    const target = await startHanging('hang', 'spinForever', TIER_FLAGS[tier]);
    for (let i = 0; i < 8; i++) assertHangsIn(user.json('dump', target.pid).threads[0], target.script, 'spinForever', 'the endless loop');
  }, { ...needsPtrace, tries: 1 });
}

testOfRecording('a regular expression that runs away the first time it is used is named too', async () => {
  const target = await user.startProgram(WORK);
  await target.ask('hang', 'backtrack');
  await sleep(200);
  const [thread] = user.json('dump', target.pid).threads;
  assertHangsIn(thread, target.script, 'backtrack', 'the match');
  assert.deepEqual([thread.stack[0].name, thread.stack[0].kind], ['^(a+)+b$', 'regexp']);
}, { ...needsPtrace, tries: 1 });

testOfRecording('an idle process and its idle worker have no stack, and go on', async () => {
  const target = await user.startProgram(WORK);
  await target.ask('hash', 1); // The pool's threads run no JavaScript, so they are not shown.
  await target.ask('startWorker', 'resting');
  await sleep(200);
  const { threads } = user.json('dump', target.pid);
  assert.deepEqual(threads.map(({ name, state, stack }) => [name.split(' ')[0], state, stack]), [['main', 'idle', []], ['worker', 'idle', []]]);
  assert.match(user.text('dump', target.pid), /^main: idle/);
  assert.ok(await target.ask('inWorker', 'resting', 1) > 0);
}, needsPtrace);

testOfRecording('a frame has a function\'s keys, and its line is the running one', async () => {
  const target = await startHanging('hang', 'nap');
  const { schema, threads: [{ stack }] } = user.json('dump', target.pid);
  assert.equal(schema, 1);
  for (const frame of stack) assert.deepEqual(['name', 'file', 'line', 'column', 'kind', 'category'].filter((key) => !(key in frame)), []);
  const { name, file, line, kind, category, function_line } = stack[0];
  assert.deepEqual([name, file, line, kind, category, function_line], ['nap', target.script, lineOf('the wait'), 'js', 'app', lineOf('the wait') - 1]);
  assert.match(stack.at(-1).file, /^node:/);
}, needsPtrace);
