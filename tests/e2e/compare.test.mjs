// `compare`. bench/compare.mjs measures how often its verdict is right.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { testOfRecording, until, user } from './support/attach.mjs';
import { attempt, binary, node, scratchFile, scratchFolder, tickscopeJson } from './support/tickscope.mjs';

const script = scratchFile('work.js', `
  const [where, ms, log] = process.argv.slice(2);
  if (log) require('fs').appendFileSync(log, ms);
  const cpuMs = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;
  const end = cpuMs() + Number(ms);
  function crunch() { while (cpuMs() < end) for (let i = 0; i < 1e5; i++) globalThis.sink = i; }
  function hash() { if (cpuMs() < end) require('crypto').pbkdf2('a', 'b', 10000, 64, 'sha512', hash); }
  ({ main: crunch, pool: hash })[where]();
  console.log('not for the user');`);
const work = (...args) => [node, script, ...args].join(' ');

testOfRecording('a slowdown gives status 3 and its function, and the kept runs give the same verdict', () => {
  const kept = path.join(scratchFolder(), 'runs');
  const { status, stdout } = attempt(['compare', work('main', 50), work('main', 250), '--runs', '4', '--fail-if-slower', '5%', '-o', kept, '--json']);
  const result = JSON.parse(stdout);
  assert.deepEqual([status, result.verdict, result.rows[0].name, result.before_runs_ms.length], [3, 'slower', 'crunch', 4]);
  assert.ok(Math.abs(result.after_ms - result.before_ms - 200) < 60, stdout);
  assert.ok(Math.abs(result.rows[0].after_ms - 250) < 75 && result.rows.some((row) => row.name === '(not sampled)'), stdout);
  assert.deepEqual(tickscopeJson(['diff', `${kept}/before`, '--vs', `${kept}/after`, '--paired']), result);
  assert.match(attempt(['compare', 'true', 'true', '-o', kept]).stderr, /already holds runs/);
});

testOfRecording('work in the pool or in another program counts, and a wait does not', () => {
  const compare = (before, after) => tickscopeJson(['compare', before, after, '--runs', '4']);
  const inPool = compare(work('main', 0), work('pool', 250));
  assert.deepEqual([inPool.verdict, inPool.rows[0].name], ['slower', '(thread pool)']);
  const inShell = compare(`node ${script} main 0; i=0; while [ $i -lt 200000 ]; do i=$((i+1)); done`, `node ${script} main 0; sleep 0.3`);
  assert.deepEqual([inShell.verdict, inShell.rows[0].name], ['faster', '(other processes)']);
});

test('the commands take turns, their output is not shown, and nothing is left behind', () => {
  const [log, cwd, TMPDIR] = [scratchFile('order', ''), scratchFolder(), scratchFolder()];
  const { status, stdout, stderr } = attempt(['compare', work('main', 1, log), work('main', 2, log), '--runs', '3'], { cwd, env: { ...process.env, TMPDIR } });
  assert.deepEqual([status, fs.readFileSync(log, 'utf8'), fs.readdirSync(cwd), fs.readdirSync(TMPDIR)], [0, '122112', [], []]);
  assert.doesNotMatch(stdout + stderr, /not for the user/);
});

test('a command that fails is status 1, with its last words', () => {
  const { status, stderr } = attempt(['compare', work('main', 1), `${node} -e 'console.log("last words"); process.exit(5)'`]);
  assert.equal(status, 1);
  assert.match(stderr, /\| last words\n.*failed with status 5/s);
  assert.match(attempt(['compare', 'true', 'true']).stderr, /nothing was recorded/);
  for (const args of [['node a.js'], ['a', 'b', '--runs', '0'], ['', 'b']]) assert.equal(attempt(['compare', ...args]).status, 2);
});

test('Ctrl-C ends it without a verdict', async () => {
  const [log, TMPDIR] = [scratchFile('order', ''), scratchFolder()];
  const compare = user.launch([binary, 'compare', work('main', 100, log), work('main', 100, log)], { env: { ...process.env, TMPDIR } });
  await until(() => fs.readFileSync(log, 'utf8').length > 3, 'the second run');
  process.kill(-compare.pid, 'SIGINT');
  assert.deepEqual([await compare.ended, compare.stdout, fs.readdirSync(TMPDIR)], ['SIGINT', '', []]);
});
