// A recorded program does what it would have done alone, however its surroundings fail.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { attempt, binary, execute, node, scratchFolder, tickscopeJson } from './support/tickscope.mjs';

const DEOPTIMISE = `function deoptimise() {
  for (let round = 0; round < 6; round++) {
    const total = new Function('item', 'let sum = ' + round + '; for (let i = 0; i < 1e6; i++) sum += item.price; return sum;');
    for (const item of [{ price: 1 }, { price: 2 }, { price: 3 }, { tax: 0, price: 0.5 }]) total(item);
  }
}`;
const PRELUDE = `const fs = require('fs'), { Worker } = require('worker_threads'), { once } = require('events'); ${DEOPTIMISE}
  const runWorker = async (source = '1') => (await once(new Worker(source, { eval: true }), 'exit'))[0];
  const runChild = () => require('child_process').execFileSync(process.execPath, ['-p', '6 * 7'], { encoding: 'utf8' }).trim();
  function afterwards() { for (const end = Date.now() + 150; Date.now() < end;); }`;

/** Records the body of an async function into `out`. `limits` are shell commands to run first. */
function recordBody(body, { limits = ':', launcher = [], temporaryMode = 0o755 } = {}) {
  const [cwd, TMPDIR] = [scratchFolder(), scratchFolder()];
  fs.chmodSync(cwd, 0o755);
  fs.chmodSync(TMPDIR, temporaryMode);
  fs.writeFileSync(path.join(cwd, 'app.js'), `${PRELUDE}\n(async () => { ${body} })();`);
  const command = [...launcher, 'sh', '-c', `${limits} && exec "$@"`, 'sh', binary, 'run', '-o', 'out', '--', node, 'app.js'];
  return { cwd, ...execute(command[0], command.slice(1), { cwd, env: { ...process.env, TMPDIR }, timeout: 60_000 }) };
}

function assertPrinted({ status, stdout, stderr }, expected) {
  assert.deepEqual([status, stdout.slice(0, 200)], [0, expected], stderr);
}

const wasSampled = ({ cwd }, name) => tickscopeJson(['top', 'out'], { cwd }).rows.some((row) => row.name === name && row.total > 20);

test('a program that listens for SIGPROF hears no ticks, and still hears other signals', () => {
  const result = recordBody(`
    const leave = () => process.exit(9);
    process.on('SIGPROF', leave);
    afterwards();
    const alive = setTimeout(() => {}, 30_000);
    setImmediate(() => process.kill(process.pid, 'SIGHUP'));
    await once(process, 'SIGHUP');
    process.off('SIGPROF', leave);
    afterwards();
    clearTimeout(alive);
    console.log('done');`);
  assertPrinted(result, 'done\n');
  assert.ok(wasSampled(result, 'afterwards'));
});

test('a program that has run out of descriptors may deoptimise', () => {
  assertPrinted(recordBody(`
    const held = [];
    try { for (;;) held.push(fs.openSync(__filename)); } catch {}
    deoptimise();
    await new Promise((go) => setTimeout(go, 100));
    held.forEach((descriptor) => fs.closeSync(descriptor));
    console.log('done');`, { limits: 'ulimit -n 100' }), 'done\n');
});

test('a worker that starts with few descriptors left never logs to stdout', () => {
  const result = recordBody(`
    console.log('start');
    for (let spare = 12; spare >= 6; spare--) {
      const held = [];
      try { for (;;) held.push(fs.openSync(__filename)); } catch {}
      held.splice(0, spare).forEach((descriptor) => fs.closeSync(descriptor));
      await runWorker().catch(() => {});
      held.forEach((descriptor) => fs.closeSync(descriptor));
    }
    afterwards();`, { limits: 'ulimit -n 100' });
  assertPrinted(result, 'start\n');
  assert.match(result.stderr, /a worker is missing.*EMFILE/);
  assert.ok(wasSampled(result, 'afterwards'));
});

test('many workers that just fit the limit on descriptors all start, and are all recorded', () => {
  const result = recordBody('console.log(await Promise.all(Array.from({ length: 8 }, () => runWorker())).then(String))', { limits: 'ulimit -n 100' });
  assertPrinted(result, '0,0,0,0,0,0,0,0\n');
  assert.equal(tickscopeJson(['summary', 'out'], { cwd: result.cwd }).threads.length, 9);
});

test('the run\'s folder may be removed', () => {
  const result = recordBody(`
    fs.rmSync('out', { recursive: true });
    const nested = "new (require('worker_threads').Worker)('1', { eval: true })";
    console.log(await Promise.all([runWorker(), runWorker(nested), runWorker()]), runChild());`);
  assertPrinted(result, '[ 0, 0, 0 ] 42\n');
  assert.match(result.stderr, /out: the folder was removed/);
  assert.deepEqual(fs.readdirSync(result.cwd), ['app.js']);
});

test('without a folder, threads that start workers at the same time never log to stdout', () => {
  assertPrinted(recordBody(`
    fs.rmSync('out', { recursive: true });
    const chain = "(function next(left) { if (left) new (require('worker_threads').Worker)('1', { eval: true }).on('exit', () => next(left - 1)); })(12)";
    console.log(await Promise.all([chain, chain, chain].map(runWorker)));`), '[ 0, 0, 0 ]\n');
});

test('the temporary folder may be swept', () => {
  const result = recordBody(`
    for (const name of fs.readdirSync(process.env.TMPDIR)) fs.rmSync(process.env.TMPDIR + '/' + name, { recursive: true });
    deoptimise();
    console.log(runChild(), await runWorker('process.exitCode = process.execArgv.length'), runChild());
    afterwards();`);
  assertPrinted(result, '42 0 42\n');
  assert.equal(tickscopeJson(['summary', 'out'], { cwd: result.cwd }).threads.length, 2);
  assert.ok(wasSampled(result, 'afterwards'));
});

test('the program may give up its rights', { skip: process.getuid() !== 0 && 'needs root' }, () => {
  const result = recordBody(`
    process.setgid(65534);
    process.setuid(65534);
    console.log(await runWorker(), runChild());
    await new Promise((go) => setTimeout(go, 50));
    afterwards();
    await new Promise((go) => setTimeout(go, 50));`, { limits: 'umask 077', temporaryMode: 0o700 });
  assertPrinted(result, '0 42\n');
  assert.match(result.stderr, /a worker is missing.*EACCES/);
  assert.ok(wasSampled(result, 'afterwards'));
  assert.ok(tickscopeJson(['summary', 'out'], { cwd: result.cwd }).loop_delay.max_ms > 130);
});

test('the recorder keeps neither a program nor a worker alive, and shows in neither', () => {
  assertPrinted(recordBody(`
    let ends = 0;
    process.on('beforeExit', () => ends++).on('exit', () => console.log(ends, process.getActiveResourcesInfo().filter((name) => /Time|Imm/.test(name))));
    await runWorker('setTimeout(() => {}, 60)');
    await Promise.all([0, 1, 2, 5, 20, 60].map((ms) => new Promise((go) => {
      const worker = new Worker('setInterval(() => {}, 5)', { eval: true }).on('online', () => setTimeout(() => worker.terminate().then(go), ms));
    })));
    const count = () => fs.readdirSync('/proc/self/fd').length, before = count();
    for (let i = 0; i < 3; i++) await once(new Worker('1', { eval: true, trackUnmanagedFds: false }), 'exit');
    Object.create(process).execPath = 'other';
    console.log(count() - before, 'performance' in new (require('events'))(), process.execPath === 'other');
    process.execPath = 'mine';
    console.log(process.execPath);`), '0 false false\nmine\n1 []\n');
});

test('a limit on file size is named as the cause, and stops nothing', () => {
  const result = recordBody('afterwards(); console.log("done")', { limits: 'ulimit -f 600' });
  assertPrinted(result, 'done\n');
  assert.match(result.stderr, /no more room for the logs.*ulimit -f/);
  assert.doesNotMatch(result.stderr, /killed/);
  assert.match(attempt(['top', 'out'], { cwd: result.cwd }).stderr, /no more room for the logs/);
});

test('a run that cannot write its first line leaves nothing behind', () => {
  const { cwd, status, stdout, stderr } = recordBody('console.log("ran")', { limits: 'ulimit -f 0' });
  assert.deepEqual([status, stdout, fs.readdirSync(cwd)], [1, '', ['app.js']]);
  assert.match(stderr, /cannot write/);
});

const canMount = execute('sh', ['-c', `unshare -Urm mount -t tmpfs tmpfs ${scratchFolder()}`]).status === 0;

test('a disk that was full for a while is named as the cause', { skip: !canMount && 'needs a mount namespace' }, () => {
  const result = recordBody(`
    try { fs.writeFileSync('out/filler', Buffer.alloc(9e6)); } catch {}
    for (let i = 0; i < 4; i++) afterwards();
    fs.rmSync('out/filler');
    console.log('done');`, { launcher: ['unshare', '-Urm'], limits: 'mkdir out && mount -t tmpfs -o size=8m tmpfs out' });
  assertPrinted(result, 'done\n');
  assert.match(result.stderr, /no more room for the logs \(No space left on device\)/);
});
