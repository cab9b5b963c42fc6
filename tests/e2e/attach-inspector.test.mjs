// `tickscope attach --method inspector`, on processes that each test starts.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { binary, execute, findProgram, node, program, scratchFolder, tickscopeJson } from './support/tickscope.mjs';

const TARGET = program('attach-inspector-target.js');
const NOBODY = { uid: 65534, gid: 65534 };
const nobodyCanRun = process.getuid() === 0 &&
  execute('sh', ['-c', 'test -x "$0" && test -x "$1" && test -r "$2"', binary, node, TARGET], { ...NOBODY, cwd: '/' }).status === 0;

async function until(what, isDone) {
  for (const deadline = Date.now() + 15_000; !isDone(); await sleep(20)) assert.ok(Date.now() < deadline, `waited in vain for ${what}`);
}

/** Starts a process that is killed when the test ends. `said` collects both of its outputs. */
function start(t, [file, ...args], options) {
  const cwd = scratchFolder();
  if (options?.uid) fs.chownSync(cwd, options.uid, options.gid);
  const child = Object.assign(spawn(file, args, { cwd, ...options }), { cwd, said: '' });
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (child.said += text));
  child.on('close', () => (child.hasEnded = true));
  child.says = (pattern) => until(`${pattern}`, () => pattern.test(child.said)).catch((error) => assert.fail(`${error.message} in:\n${child.said}`));
  child.ends = () => until(`${file} to end`, () => child.hasEnded).then(() => child.exitCode);
  child.tell = (habit) => child.stdin.write(`${habit}\n`);
  t.after(() => child.kill('SIGKILL'));
  return child;
}

async function startTarget(t, habits, { flags = ['--inspect-port=0'], before = [], ...options } = {}) {
  const target = start(t, [...before, node, ...flags, TARGET, ...habits], options);
  await target.says(/ready/);
  return target;
}

const attach = (t, target, args = [], options) => start(t, [binary, 'attach', `${target.pid}`, '--method', 'inspector', ...args], options);

async function attachBriefly(t, target, options) {
  const tool = attach(t, target, ['--duration', '300ms'], options);
  assert.equal(await tool.ends(), 0, tool.said);
  return tool;
}

async function assertRefused(t, target, pattern, options) {
  const tool = attach(t, target, ['--duration', '300ms'], options);
  assert.equal(await tool.ends(), 1, tool.said);
  assert.match(tool.said, new RegExp(`process ${target.pid}: .*${pattern.source}`));
  assert.deepEqual(fs.readdirSync(tool.cwd), []);
  return tool;
}

async function assertRefusedUntouched(t, target, pattern, options) {
  assert.doesNotMatch((await assertRefused(t, target, pattern, options)).said, /sending SIGUSR1/);
  assert.doesNotMatch(target.said, /Debugger|inspector|signalled/);
  assert.ok(!target.hasEnded);
}

/** The ports on which a process listens. */
function portsOf(pid) {
  const links = fs.readdirSync(`/proc/${pid}/fd`).map((number) => {
    try { return fs.readlinkSync(`/proc/${pid}/fd/${number}`); } catch { return 'closed meanwhile'; }
  });
  const rows = fs.readFileSync(`/proc/${pid}/net/tcp`, 'utf8').split('\n').map((row) => row.trim().split(/\s+/));
  return rows.filter((row) => row[3] === '0A' && links.includes(`socket:[${row[9]}]`)).map((row) => parseInt(row[1].split(':')[1], 16));
}

/** A server of the test's own, which counts its connections. */
async function startDecoy(t) {
  const server = net.createServer((socket) => { server.contacts++; socket.destroy(); }).listen(0, '127.0.0.1');
  t.after(() => server.close());
  await once(server, 'listening');
  return Object.assign(server, { contacts: 0, port: server.address().port });
}

const profilesOf = (tool) => fs.readdirSync(tool.cwd, { recursive: true }).filter((name) => name.endsWith('.cpuprofile')).map((name) => path.join(tool.cwd, name));
const hasSaved = (tool, name, count = 1) => until(`${name} on disk`, () => profilesOf(tool).filter((file) => fs.readFileSync(file, 'utf8').includes(name)).length >= count);
const read = (tool, command, ...args) => tickscopeJson([command, fs.readdirSync(tool.cwd)[0], ...args], { cwd: tool.cwd });
const spinnersOf = (tool, ...args) => read(tool, 'top', '--limit', '0', ...args).rows.map((row) => row.name).filter((name) => name.startsWith('spin')).sort();

async function interrupt(tool) {
  tool.kill('SIGINT');
  assert.equal(await tool.ends(), 0, tool.said);
}

test('it records the main thread and workers, old and new, and closes the port on Ctrl-C', async (t) => {
  const target = await startTarget(t, ['spin', 'worker', 'serve']);
  const portsBefore = portsOf(target.pid);
  const tool = attach(t, target);
  await hasSaved(tool, 'spinInFirstWorker');
  await hasSaved(tool, 'spinInMain');
  assert.equal(portsOf(target.pid).length, portsBefore.length + 1);
  const { started_ms } = JSON.parse(fs.readFileSync(path.join(path.dirname(profilesOf(tool)[0]), 'tickscope-run.jsonl'), 'utf8').split('\n')[0]);
  const askedMs = Date.now() - started_ms;
  target.tell('lateWorker');
  await hasSaved(tool, 'spinInLateWorker');
  const seenMs = Date.now() - started_ms;
  await interrupt(tool);

  assert.deepEqual(portsOf(target.pid), portsBefore);
  assert.doesNotMatch(target.said, /contacted/);
  assert.match(tool.said, /sending SIGUSR1.*any local user.*pause.*stderr[^]*outer function/);
  assert.deepEqual(read(tool, 'summary').threads.map((thread) => [thread.process, thread.name]),
    ['main', 'worker', 'worker'].map((kind) => [target.pid, `${kind} attach-inspector-target.js`]));
  assert.deepEqual(['0', '1', '2'].map((thread) => spinnersOf(tool, '--thread', thread)), [['spinInMain'], ['spinInFirstWorker'], ['spinInLateWorker']]);
  assert.deepEqual(spinnersOf(tool, '--range', `0ms,${askedMs}ms`), ['spinInFirstWorker', 'spinInMain']);
  assert.ok(spinnersOf(tool, '--range', `${askedMs}ms,${seenMs}ms`).includes('spinInLateWorker'));
  target.tell('sayPort');
  await target.says(/debugPort 0\n/);
});

test('it records a process that hangs in a loop, and can do so twice', async (t) => {
  const target = await startTarget(t, []);
  target.tell('hang');
  for (let round = 0; round < 2; round++) {
    assert.deepEqual(spinnersOf(await attachBriefly(t, target)), ['spinInMain']);
    assert.deepEqual(portsOf(target.pid), []);
  }
});

for (const ending of ['finish', 'exit']) {
  test(`a process that ends by "${ending}" keeps its last samples and its status`, async (t) => {
    const target = await startTarget(t, ['worker']);
    const tool = attach(t, target);
    await hasSaved(tool, 'spinInFirstWorker');
    target.tell(ending);
    assert.equal(await target.ends(), 7, target.said);
    assert.equal(await tool.ends(), 0, tool.said);
    assert.deepEqual(spinnersOf(tool), ['spinInFirstWorker', 'spinLastOfAll']);
  });
}

test('a process that profiles itself is recorded without complaints on its stderr', async (t) => {
  const target = await startTarget(t, ['spin', 'worker'], { flags: ['--inspect-port=0', '--cpu-prof'] });
  const tool = attach(t, target, ['--duration', '1s']);
  assert.equal(await tool.ends(), 0, tool.said);
  assert.deepEqual(['0', '1'].map((thread) => spinnersOf(tool, '--thread', thread)), [['spinInMain'], ['spinInFirstWorker']]);
  assert.doesNotMatch(target.said, /Profiler/);
});

test('--children records processes that all want one port', async (t) => {
  const placeholder = await startDecoy(t);
  await once(placeholder.close(), 'close');
  const target = await startTarget(t, ['spin', 'child'], { flags: [`--inspect-port=${placeholder.port}`] });
  const tool = attach(t, target, ['--children']);
  await hasSaved(tool, 'spinInMain', 2);
  target.tell('briefChild');
  target.tell('child');
  await hasSaved(tool, 'spinInMain', 3);
  await interrupt(tool);
  const pids = [...target.said.matchAll(/ready (\d+)/g)].map((match) => Number(match[1]));
  assert.deepEqual(read(tool, 'summary').threads.map((thread) => thread.process).sort(), [...pids].sort());
  assert.deepEqual(pids.flatMap(portsOf), []);
  assert.doesNotMatch(target.said, /already in use/);
  assert.equal(tool.said.match(/sending SIGUSR1/g).length, 3, 'the brief child is not signalled');
  target.tell('sayPort');
  await target.says(new RegExp(`debugPort ${placeholder.port}\n`));
});

// These mostly wait, so they run side by side.
describe('when something goes wrong', { concurrency: 3 }, () => {
  test('a kill of the process keeps what was saved', async (t) => {
    const target = await startTarget(t, ['spin']);
    const tool = attach(t, target);
    await hasSaved(tool, 'spinInMain');
    target.kill('SIGKILL');
    assert.equal(await tool.ends(), 0, tool.said);
    assert.match(tool.said, /last samples are lost/);
    assert.deepEqual(spinnersOf(tool), ['spinInMain']);
  });

  test('a kill of tickscope keeps what was saved, and the port is closed all the same', async (t) => {
    const target = await startTarget(t, ['spin', 'worker']);
    const tool = attach(t, target);
    await hasSaved(tool, 'spinInMain');
    await hasSaved(tool, 'spinInFirstWorker');
    assert.equal(portsOf(target.pid).length, 1);
    tool.kill('SIGKILL');
    await until('the port to close', () => portsOf(target.pid).length === 0);
    assert.deepEqual(spinnersOf(tool), ['spinInFirstWorker', 'spinInMain']);
    target.tell('exit');
    assert.equal(await target.ends(), 7);
  });

  test('a folder that vanishes ends the recording, and the port is closed', async (t) => {
    const target = await startTarget(t, ['spin']);
    const tool = attach(t, target);
    await hasSaved(tool, 'spinInMain');
    fs.renameSync(path.dirname(profilesOf(tool)[0]), path.join(tool.cwd, 'elsewhere'));
    assert.equal(await tool.ends(), 1, tool.said);
    assert.deepEqual(portsOf(target.pid), []);
  });

  test('a port that opens after tickscope gave up is closed', async (t) => {
    const target = await startTarget(t, []);
    target.tell('block');
    await target.says(/blocked/);
    await assertRefused(t, target, /did not open.*blocked in native code/);
    fs.writeFileSync(path.join(target.cwd, 'go'), '');
    await target.says(/Debugger listening[^]*Debugger attached/);
    await until('the port to close', () => portsOf(target.pid).length === 0);
  });

  test('a port that cannot be closed at the end is reported, and closed later', async (t) => {
    const target = await startTarget(t, ['spin']);
    const tool = attach(t, target);
    await hasSaved(tool, 'spinInMain');
    target.tell('block');
    await target.says(/blocked/);
    await interrupt(tool);
    assert.match(tool.said, new RegExp(`port ${portsOf(target.pid)[0]} is still open`));
    fs.writeFileSync(path.join(target.cwd, 'go'), '');
    await until('the port to close', () => portsOf(target.pid).length === 0);
    target.tell('exit');
    assert.equal(await target.ends(), 7);
  });

  for (const habit of ['feignHugeMessage', 'feignBrokenMessage']) {
    test(`a false inspector is left after ${habit}`, async (t) => {
      const target = await startTarget(t, [habit]);
      await target.says(/serving/);
      await assertRefused(t, target, /its inspector broke off/);
    });
  }

  test("a program's own SIGUSR1 listener is named as a cause", async (t) => {
    const target = await startTarget(t, ['listenForSignal', 'serve']);
    await assertRefused(t, target, /own SIGUSR1 listener/);
    assert.deepEqual(target.said.match(/own listener|contacted/g), ['own listener']);
  });
});

describe('which ports it touches', { concurrency: 2 }, () => {
  for (const [how, habits, flags] of [['a flag', [], ['--inspect=0']], ['the program', ['openInspector'], ['--inspect-port=0']]]) {
    test(`an inspector that ${how} opened is used, and stays open`, async (t) => {
      const target = await startTarget(t, ['spin', 'serve', ...habits], { flags });
      const portsBefore = portsOf(target.pid);
      const tool = await attachBriefly(t, target);
      assert.match(tool.said, /already open/);
      assert.deepEqual(spinnersOf(tool), ['spinInMain']);
      await sleep(600); // A guardian that was wrongly left at work would act in this time.
      assert.deepEqual(portsOf(target.pid), portsBefore);
      assert.doesNotMatch(target.said, /contacted/);
    });
  }

  test("a worker's server is left alone", async (t) => {
    const target = await startTarget(t, ['serveInWorker']);
    await target.says(/serving/);
    await attachBriefly(t, target);
    assert.doesNotMatch(target.said, /contacted/);
  });

  test('a port that another process has taken is left alone', async (t) => {
    const decoy = await startDecoy(t);
    const target = await startTarget(t, [], { flags: [], env: { ...process.env, NODE_OPTIONS: `--inspect-port=${decoy.port}` } });
    await assertRefusedUntouched(t, target, new RegExp(`port ${decoy.port}, which is taken`));
    assert.equal(decoy.contacts, 0);
  });

  const canUnshare = findProgram('unshare') && findProgram('ip') && findProgram('setpriv') && execute('unshare', ['-n', 'true']).status === 0;
  test('in another network namespace it connects there, or says why it cannot', { skip: !canUnshare && 'needs the right to `unshare -n`, and ip and setpriv' }, async (t) => {
    const decoy = await startDecoy(t);
    const flags = [`--inspect-port=${decoy.port}`];
    const target = await startTarget(t, ['spin'], { flags, before: ['unshare', '-n', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'] });
    assert.deepEqual(spinnersOf(await attachBriefly(t, target)), ['spinInMain']);
    assert.deepEqual(portsOf(target.pid), []);
    await assertRefusedUntouched(t, await startTarget(t, [], { flags, before: ['unshare', '-n'] }), /loopback interface.* is down/);
    const before = ['unshare', '-n', 'setpriv', `--reuid=${NOBODY.uid}`, `--regid=${NOBODY.gid}`, '--clear-groups'];
    if (nobodyCanRun) await assertRefusedUntouched(t, await startTarget(t, [], { flags, before }), /another network namespace/, NOBODY);
    else t.diagnostic('skipped the part with an ordinary user, who cannot run this build');
    assert.equal(decoy.contacts, 0);
  });
});

describe('which processes it signals', { concurrency: 2 }, () => {
  test('not one that is only named node, though it catches the signal', async (t) => {
    const impostor = path.join(scratchFolder(), 'node');
    fs.copyFileSync(findProgram('sh'), impostor);
    const target = start(t, [impostor, '-c', 'trap "echo signalled" USR1; echo ready; read line']);
    await target.says(/ready/);
    await assertRefusedUntouched(t, target, /is not Node/);
  });

  test('not a Node that the signal would kill', async (t) => {
    await assertRefusedUntouched(t, await startTarget(t, ['dropHandler']), /does not catch SIGUSR1/);
  });

  const knows = (flag) => execute(node, [flag, '-e', '']).status === 0;
  const permission = knows('--permission') ? '--permission' : '--experimental-permission';
  for (const flags of [['--disable-sigusr1'], [permission, '--allow-fs-read=*'], ['--heapsnapshot-signal=SIGUSR1'], ['--inspect-publish-uid=stderr']]) {
    test(`not one with ${flags[0]}`, { skip: !knows(flags[0]) && 'this Node lacks the flag' }, async (t) => {
      const target = await startTarget(t, [], { flags: ['--inspect-port=0', ...flags] });
      await assertRefusedUntouched(t, target, new RegExp(flags[0].split('=')[0]));
    });
  }

  test('not one whose inspector would listen beyond loopback', async (t) => {
    await assertRefusedUntouched(t, await startTarget(t, [], { flags: ['--inspect-port', '0.0.0.0:0'] }), /other machines/);
  });

  test("an ordinary user's own, and no one else's", { skip: !nobodyCanRun && 'needs root, and a build that others can run' }, async (t) => {
    const own = await startTarget(t, ['spin'], NOBODY);
    assert.deepEqual(spinnersOf(await attachBriefly(t, own, NOBODY)), ['spinInMain']);
    assert.deepEqual(portsOf(own.pid), []);
    await assertRefusedUntouched(t, await startTarget(t, []), /may not see which ports/, NOBODY);
  });
});
