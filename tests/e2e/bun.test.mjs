// Recording Bun: its command lines, its child processes and its restarts.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, binary, findProgram, output, scratchFolder, tickscopeJson } from './support/tickscope.mjs';

const bun = process.env.TICKSCOPE_BUN ?? findProgram('bun');
const needsBun = { skip: !bun && 'needs Bun on PATH or in TICKSCOPE_BUN' };

/** Code that spends 100 ms in a function of this name. */
const spin = (name) => `function ${name}() { for (const end = Date.now() + 100; Date.now() < end; ) for (let i = 0; i < 1e4; i++); } ${name}();`;

/** Options for a command in a new folder with these files. */
function project(files) {
  const cwd = scratchFolder();
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    fs.writeFileSync(path.join(cwd, name), text);
  }
  return { cwd, env: { ...process.env, PATH: `${path.dirname(bun)}:${process.env.PATH}`, DO_NOT_TRACK: '1' } };
}

function read(folder) {
  const files = new Map(tickscopeJson(['top', folder]).rows.map((row) => [row.name, path.basename(row.file ?? '')]));
  return { files, threads: tickscopeJson(['summary', folder]).threads.map((thread) => thread.name) };
}

function run(words, where) {
  const folder = path.join(scratchFolder(), 'run');
  const { status, stdout, stderr } = attempt(['run', '-o', folder, '--', bun, ...words.split(' ')], where);
  assert.equal(status, 0, stderr);
  return { stdout, ...read(folder) };
}

test('the script is recorded and sees its own arguments, however it is named', needsBun, () => {
  const script = `${spin('inScript')} console.log(JSON.stringify([process.execArgv, process.argv.slice(2)]));`;
  const scripts = { 'start.prod': 'bun jobs/index.ts' };
  const where = project({ 'jobs/index.ts': script, 'empty.js': '', 'package.json': JSON.stringify({ scripts }) });
  for (const [words, name] of [['--title shop jobs/index.ts run', 'index.ts'], ['run -r ./empty.js jobs test', 'jobs'],
    ['--smol run --cwd jobs index', 'index'], ['run start.prod', 'index.ts']]) {
    const { stdout, files, threads } = run(words, where);
    assert.deepEqual([threads, files.has('inScript')], [[`main ${name}`], true], words);
    assert.equal(stdout, output(bun, words.split(' '), where), words);
  }
  assert.ok(run('-p require("./jobs")', where).files.has('inScript'));
});

test('a tool of Bun runs unchanged, even beside a file of its name', needsBun, () => {
  const where = project({ 'build.js': 'console.log(1 + 1);' });
  assert.equal(attempt(['run', '--', bun, 'build', 'build.js'], where).stdout, output(bun, ['build', 'build.js'], where));
});

test('children are recorded, and messages reach them', needsBun, () => {
  const { stdout, files, threads } = run('parent.js', project({
    'parent.js': `Bun.spawnSync([process.execPath, 'spawned.js']);
      const child = require('node:child_process').fork('forked.js');
      child.on('message', (text) => { console.log(text); child.disconnect(); }).send('ping');`,
    'spawned.js': spin('inSpawned'),
    'forked.js': `${spin('inForked')} process.on('message', (text) => process.send(text + process.execArgv));`,
  }));
  assert.equal(stdout, 'ping\n');
  assert.deepEqual(threads, ['main parent.js', 'main spawned.js', 'main forked.js']);
  assert.ok(files.has('inSpawned') && files.has('inForked'));
});

for (const mode of ['test', 'test --isolate', 'test --parallel=2']) {
  test(`every file of \`bun ${mode}\` is recorded`, needsBun, () => {
    const testFile = (name) => `require('bun:test').test('it', () => { ${spin(name)} });`;
    const { files } = run(mode, project({ 'a.test.js': testFile('inA'), 'b.test.js': testFile('inB') }));
    assert.deepEqual([files.get('inA'), files.get('inB')], ['a.test.js', 'b.test.js']);
  });
}

for (const mode of ['--watch', '--hot']) {
  test(`every run of the script under ${mode} is there after Ctrl-C`, { ...needsBun, timeout: 60_000 }, async (t) => {
    const entry = (name) => `require('./${name}.js'); console.log('done');`;
    const where = project({ 'app.js': entry('first'), 'first.js': spin('inFirst'), 'second.js': spin('inSecond') });
    const folder = path.join(scratchFolder(), 'run');
    const tool = spawn(binary, ['run', '-o', folder, '--', bun, mode, '--no-clear-screen', 'app.js'], { ...where, stdio: ['ignore', 'pipe', 'ignore'] });
    t.after(() => tool.kill());
    const lines = createInterface(tool.stdout)[Symbol.asyncIterator]();
    const saved = () => fs.readdirSync(folder).map((name) => fs.readFileSync(path.join(folder, name), 'utf8')).join();
    const untilSaved = async (name) => {
      await lines.next();
      while (!saved().includes(name)) await sleep(20, null, { signal: t.signal });
    };
    await untilSaved('inFirst');
    fs.writeFileSync(path.join(where.cwd, 'app.js'), `${entry('second')} throw new Error('a fault that is yet to be fixed');`);
    await untilSaved('inSecond');
    tool.kill('SIGINT');
    await once(tool, 'close');
    const { files, threads } = read(folder);
    assert.deepEqual([threads, files.get('inFirst'), files.get('inSecond')], [['main app.js'], 'first.js', 'second.js']);
  });
}
