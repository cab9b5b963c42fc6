import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { attempt, binary, execute, findProgram, node, output, program, projectRoot, scratchFolder, tickscopeJson } from './support/tickscope.mjs';

const PATH = `${path.dirname(node)}:${process.env.PATH}`;
const busy = 'function busy() { for (let i = 0, x = 0; i < 5e7; i++) x = (x + i) | 0; } busy();';

/** Options for a command in a new folder with these files, whose name needs quoting everywhere. */
function project(files = {}, env = {}) {
  const cwd = path.join(scratchFolder(), 'my app, 100%t');
  fs.mkdirSync(cwd);
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(cwd, name), text, { mode: 0o755 });
  const inherited = { ...process.env };
  delete inherited.NODE_TEST_CONTEXT;
  return { cwd, env: { ...inherited, PATH, TMPDIR: scratchFolder(), npm_config_update_notifier: 'false', ...env } };
}

function run(command, where) {
  const result = attempt(['run', '-o', 'out', '--', ...command], where);
  assert.equal(result.status, 0, result.stdout + result.stderr);
  return result;
}

const functionsIn = (where) => tickscopeJson(['top', 'out'], where).rows.map((row) => row.name);
const threadsIn = (where, input = 'out') => tickscopeJson(['summary', input], where).threads;

test('streams, arguments, environment and status are the program\'s, and only the run\'s folder is left', () => {
  const where = project({
    'own.js': 'globalThis.preloaded = true',
    'app.js': `${fs.readFileSync(program('many-shapes.js'))}
      const { argv, execArgv, env } = process;
      console.log(JSON.stringify([require('fs').readFileSync(0, 'utf8'), argv.slice(2), execArgv, env.NODE_OPTIONS, env['A-B'], preloaded]));
      console.error('own complaint');
      process.exitCode = 42;`,
  }, { NODE_OPTIONS: '--require ./own.js', 'A-B': 'kept' });
  const command = [node, '--no-warnings', 'app.js', '--help', 'a b', ''];
  const plain = execute(command[0], command.slice(1), { ...where, input: 'fed' });
  const recorded = attempt(['run', '--', ...command], { ...where, input: 'fed' });
  assert.match(plain.stdout, /"fed".*"kept",true/);
  assert.equal(recorded.stdout, plain.stdout);
  assert.equal(recorded.status, 42);
  assert.match(recorded.stderr, /^own complaint\n[^]*Hot functions[^]*recorded in tickscope-\d{8}-\d{6}\n/);
  assert.match(fs.readdirSync(where.cwd).sort().join(' '), /^app.js own.js tickscope-[\d-]+$/);
  assert.deepEqual(fs.readdirSync(where.env.TMPDIR), []);
});

test('a program that a signal kills takes tickscope with it, after the summary', () => {
  const { signal, stderr } = attempt(['run', '--', node, '-e', `${busy} process.kill(process.pid, 'SIGKILL')`], project());
  assert.equal(signal, 'SIGKILL');
  assert.match(stderr, /Hot functions[^]*recorded in/);
});

test('a command that cannot start, or runs no JavaScript, leaves nothing and says why', () => {
  const where = project({ 'lost.sh': '#!/no/such/shell\n' });
  fs.writeFileSync(path.join(where.cwd, 'app.js'), '');
  for (const [words, status, message] of [
    [['--', 'no-such-program'], 127, /no-such-program: command not found/],
    [['--', './lost.sh'], 127, /not found/],
    [['--', './app.js'], 126, /app.js: cannot be run/],
    [['--', 'sh', '-c', 'exit 5'], 5, /nothing was recorded/],
    [[], 2, /no command to record/],
    [[node, 'app.js', '--limit', '3'], 2, /put -- before the command/],
    [['--interval', '0', '--', node, 'app.js'], 2, /--interval cannot be '0'/],
  ]) {
    const result = attempt(['run', ...words], where);
    assert.equal(result.status, status, result.stderr);
    assert.match(result.stderr, message);
  }
  assert.deepEqual(fs.readdirSync(where.cwd).sort(), ['app.js', 'lost.sh']);
  assert.deepEqual(fs.readdirSync(where.env.TMPDIR), []);
});

test('runs are kept apart, and the newest is found, be it a folder or a loose log', () => {
  const where = project({ 'first.js': '', 'second.js': '', 'loose.js': '' });
  run([node, 'first.js'], where);
  const refused = attempt(['run', '-o', 'out', '--', node, '-p', '"ran"'], where);
  assert.deepEqual([refused.status, refused.stdout], [1, '']);
  assert.match(refused.stderr, /out: already holds a recording/);
  output(node, ['--prof', 'loose.js'], where);
  assert.match(attempt([], where).stderr, /reading isolate-/);
  attempt(['run', '--interval', '250us', '--', node, 'second.js'], where);
  const { threads } = tickscopeJson([], where);
  assert.deepEqual(threads.map((thread) => thread.name), ['main second.js']);
  assert.match(fs.readFileSync(path.join(where.cwd, threads[0].input), 'utf8'), /^profiler,begin,250$/m);
  assert.deepEqual(threadsIn(where).map((thread) => thread.name), ['main first.js']);
});

const knowsThreadNames = output(node, ['-p', "'threadName' in require('worker_threads')"]).trim() === 'true';
test('a worker has the name that the program gave it', { skip: !knowsThreadNames && 'needs Node 22.20 or 24.6' }, () => {
  const where = project();
  run([node, program('threaded-work.js'), '300'], where);
  assert.deepEqual(threadsIn(where).map((thread) => thread.name), ['main threaded-work.js', 'worker thumbnails (threaded-work.js)']);
});

test('workers and children are recorded however they are started, on one clock', () => {
  const where = project();
  run([node, program('family.js')], where);
  const threads = threadsIn(where);
  assert.deepEqual(threads.map((thread) => thread.name.replace(' family.js', '')), ['main', 'worker', 'worker', 'main', 'main', 'main', 'main']);
  assert.equal(new Set(threads.map((thread) => thread.process)).size, 5);
  const names = functionsIn(where);
  for (const name of ['inWorker', 'inWorkerWithArgv', 'inFork', 'inSpawnByName', 'inSpawnByPath', 'inShell']) assert.ok(names.includes(name), name);

  // The last child began after the first had ended. Only the run's common clock can show that.
  const lines = fs.readFileSync(path.join(where.cwd, 'out/tickscope-run.jsonl'), 'utf8').trim().split('\n').map(JSON.parse);
  const lastStart = lines.findLast((line) => line.process).started_ms - lines[0].started_ms;
  const hasTicks = (range) => tickscopeJson(['summary', 'out', '--range', range], where).threads.map((thread) => thread.ticks > 0);
  assert.deepEqual(hasTicks(`,${lastStart}`).slice(3), [true, true, true, false]);
  assert.deepEqual(hasTicks(`${lastStart},`).slice(3), [false, false, false, true]);
});

test('npm test with node --test is recorded without npm, also when npm started tickscope', () => {
  const where = project({
    'package.json': JSON.stringify({ scripts: { test: 'node --test', profile: `"${binary}" run -o out -- npm test` } }),
    'a.test.js': `require('node:test')('a', () => { ${busy} });`,
  });
  const { status, stderr } = execute('npm', ['run', 'profile'], where);
  assert.equal(status, 0, stderr);
  assert.match(stderr, /npm's own process is left out/);
  assert.deepEqual(threadsIn(where).map((thread) => thread.name), ['main [test runner]', 'main a.test.js']);
  assert.ok(functionsIn(where).includes('busy'));
});

test('npx runs a local tool, and npm by itself is not left out', () => {
  const where = project({ 'package.json': '{}' });
  fs.mkdirSync(path.join(where.cwd, 'node_modules/.bin'), { recursive: true });
  fs.writeFileSync(path.join(where.cwd, 'node_modules/.bin/tool'), `#!/usr/bin/env node\n${busy}`, { mode: 0o755 });
  run(['npx', '--offline', '--no', 'tool'], where);
  assert.deepEqual(threadsIn(where).map((thread) => thread.name), ['main tool']);
  const alone = project();
  assert.doesNotMatch(run(['npm', '--version'], alone).stderr, /left out/);
  assert.equal(threadsIn(alone)[0].name, 'main npm');
});

test('a wrapper that starts Node by its path, as Yarn writes for itself, is seen through', () => {
  const where = project({ 'app.js': `${busy} console.log(process.argv[2])`, wrapper: `#!/bin/sh\n\nexec "${node}" "app.js" "$@"\n` });
  assert.equal(run(['./wrapper', 'a word'], where).stdout, 'a word\n');
  assert.ok(functionsIn(where).includes('busy'));
});

test('--all-lines gives lines to code that would stay in the baseline tier', () => {
  const where = project({ 'app.js': `const text = JSON.stringify(Array.from({ length: 2000 }, (_, id) => ({ id })));
    function parse() {
      return JSON.parse(text);
    }
    for (const end = Date.now() + 600; Date.now() < end;) parse();` });
  assert.equal(attempt(['run', '--all-lines', '-o', 'out', '--', node, '--no-opt', 'app.js'], where).status, 0);
  const { rows: [hottest], unplaced } = tickscopeJson(['lines', 'out', '--focus', '^parse$'], where);
  assert.deepEqual([hottest.line, unplaced], [3, 0]);
});

test('the summary of a run is titled by what was started', () => {
  const where = project({ 'tool.js': "require('./work.js')", 'work.js': `setTimeout(() => { ${busy} });` });
  assert.match(run([node, 'tool.js'], where).stderr, /^\ntool\.js {3}/);
});

test('the summary of a run notes a source file that was saved after it was sampled', () => {
  const where = project({
    'app.js': `${busy}\n//# sourceMappingURL=app.js.map`,
    'app.js.map': JSON.stringify({ version: 3, sources: ['app.ts'], names: [], mappings: 'AAAA' }),
    'app.ts': busy,
  });
  const tomorrow = new Date(Date.now() + 86_400_000);
  fs.utimesSync(path.join(where.cwd, 'app.ts'), tomorrow, tomorrow);
  assert.match(run([node, 'app.js'], where).stderr, /app\.ts: saved after the profile was recorded/);
});

test('a script that names Node by its path, and a version manager that looks on PATH again', () => {
  const where = project({ tool: `#!${node}\n${busy}` });
  run(['./tool'], where);
  assert.ok(functionsIn(where).includes('busy'));

  const manager = scratchFolder();
  fs.writeFileSync(path.join(manager, 'node'), `#!/bin/sh
    for folder in $(echo "$PATH" | tr : ' '); do
      [ "$folder" != ${manager} ] && [ -x "$folder/node" ] && exec "$folder/node" "$@"
    done`, { mode: 0o755 });
  const managed = project({ 'app.js': `${busy} console.log(process.execArgv)` }, { PATH: `${manager}:${PATH}` });
  assert.equal(run(['sh', '-c', 'node app.js'], managed).stdout, '[]\n');
  assert.ok(functionsIn(managed).includes('busy'));
});

// This server is slow to stop, so a signal that is delivered twice shows in its output.
const server = `${busy}
  const server = require('http').createServer().listen(0, '127.0.0.1', () => console.log('ready'));
  if (process.argv[2]) process.on(process.argv[2], (name) => { console.log(name); setTimeout(() => server.close(), 300); });`;

/** Starts a command in a process group of its own, and calls `stop` when the server listens. */
async function stopServer(t, command, stop) {
  const where = project({ 'server.js': server });
  const child = spawn(command[0], command.slice(1), { ...where, detached: true });
  t.after(() => child.exitCode === null && child.signalCode === null && process.kill(-child.pid, 'SIGKILL'));
  const seen = { stdout: '', stderr: '' };
  for (const name of Object.keys(seen)) child[name].on('data', (data) => { seen[name] += data; });
  await once(child.stdout, 'data');
  stop(child);
  const [status, signal] = await once(child, 'close');
  assert.ok(functionsIn(where).includes('busy'));
  return { ...seen, status, signal };
}

const recording = [binary, 'run', '-o', 'out', '--'];
const patience = { timeout: 120_000 };

for (const [name, signal, toGroup] of [['alone', 'SIGINT', false], ['alone', 'SIGTERM', false], ['with its group', 'SIGINT', true]]) {
  test(`${signal} for tickscope ${name} reaches the server once`, patience, async (t) => {
    const result = await stopServer(t, [...recording, node, 'server.js', signal], (child) => process.kill(toGroup ? -child.pid : child.pid, signal));
    assert.deepEqual([result.stdout, result.status], [`ready\n${signal}\n`, 0]);
    assert.match(result.stderr, /Hot functions/);
  });
}

for (const signal of ['SIGINT', 'SIGTERM']) {
  test(`${signal} stops a server that a shell started`, patience, async (t) => {
    const result = await stopServer(t, [...recording, 'sh', '-c', 'node server.js; echo went on'], (child) => child.kill(signal));
    assert.deepEqual([result.stdout, result.signal], ['ready\n', signal]);
    assert.doesNotMatch(result.stderr, /running/);
  });
}

test('Ctrl-C on a terminal stops a server once and gives the summary', { ...patience, skip: !findProgram('script') && 'needs script(1)' }, async (t) => {
  const line = `exec ${[...recording, node, 'server.js', 'SIGINT'].map((word) => `'${word}'`).join(' ')}`;
  const { stdout, status } = await stopServer(t, ['script', '-qec', line, '/dev/null'], (child) => child.stdin.write('\x03'));
  assert.equal(status, 0);
  assert.equal(stdout.match(/SIGINT/g).length, 1);
  assert.match(stdout, /Hot functions/);
});

test('a daemon is left running, and can still start children', patience, async () => {
  const where = project({
    'app.js': `const { spawn, spawnSync } = require('child_process');
      if (!process.argv[2]) spawn(process.execPath, [__filename, 'daemon'], { detached: true, stdio: [3, 3, 'ignore'] }).unref();
      else process.stdin.once('data', () => { process.stdout.write(spawnSync(process.execPath, ['-p', '6 * 7']).stdout); process.exit(); });`,
  });
  const child = spawn(binary, ['run', '--', node, 'app.js'], { ...where, stdio: ['ignore', 'ignore', 'pipe', 'pipe'] });
  let stderr = '';
  child.stderr.on('data', (data) => { stderr += data; });
  await Promise.all([once(child, 'exit'), once(child.stderr, 'end')]);
  child.stdio[3].write('go');
  assert.equal(String((await once(child.stdio[3], 'data'))[0]), '42\n');
  await once(child.stdio[3].resume(), 'end');
  assert.match(stderr, /left a process running/);
});

const deno = process.env.TICKSCOPE_DENO ?? findProgram('deno');

test('Deno is recorded, with the user\'s own V8 flags', { skip: !deno && 'needs Deno on PATH or in TICKSCOPE_DENO' }, () => {
  const where = project({ 'app.ts': `${busy} const kind: string = typeof (globalThis as any).gc; console.log(kind);` }, { DENO_DIR: scratchFolder(), DENO_NO_UPDATE_CHECK: '1' });
  assert.equal(run([deno, 'run', '--v8-flags=--expose-gc', 'app.ts'], where).stdout, 'function\n');
  assert.equal(threadsIn(where)[0].name, 'main app.ts');
  assert.ok(functionsIn(where).includes('busy'));
});

test('rewrite takes a range on the run\'s clock, as every command does', () => {
  const stored = path.join(projectRoot, 'tests/e2e/fixtures/run-v1');
  const part = path.join(scratchFolder(), 'part.log');
  output(binary, ['rewrite', stored, '--range', '300,', '-o', part]);
  assert.deepEqual(tickscopeJson(['summary', part]).threads.map(({ ticks }) => ticks), [0, 1, 2]);
});

test('a folder in version 1 of the format is read, and a later version is refused', () => {
  const stored = path.join(projectRoot, 'tests/e2e/fixtures/run-v1');
  const summary = tickscopeJson(['summary', stored, '--range', '300,']);
  assert.deepEqual(summary.threads.map(({ process: id, name, ticks }) => [id, name, ticks]), [
    [200, 'main app.js', 0], [200, 'worker resize.js', 1], [30, 'main child.js', 2],
  ]);
  const later = scratchFolder();
  fs.cpSync(stored, later, { recursive: true });
  const file = path.join(later, 'tickscope-run.jsonl');
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('"version":1', '"version":2'));
  const { status, stderr } = attempt([later]);
  assert.equal(status, 1);
  assert.match(stderr, /tickscope-run.jsonl: .*version 2.*update tickscope/);
});
