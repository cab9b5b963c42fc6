// The times of programs that mostly wait, against those programs' own clocks.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, binary, findProgram, node, output, program, scratchFile, scratchFolder, sum, tickscope, tickscopeJson } from './support/tickscope.mjs';

const SPIN = `function spin(ms) {
  const start = performance.now();
  for (let sum = 0; performance.now() - start < ms;) for (let i = 0; i < 2e3; i++) sum = (sum + i) % 9973;
  return performance.now() - start;
}`;

/** Records a script, and returns its folder and the JSON that it printed. */
function recordScript(source, flags = [], args = []) {
  const folder = scratchFolder();
  const { stdout, status } = attempt(['run', '-o', folder, '--', node, ...flags, scratchFile('app.js', `${SPIN}\n${source}`), ...args], { cwd: scratchFolder() });
  return { folder, status, truth: stdout && JSON.parse(stdout) };
}

function assertNear(got, truth, tolerance, what) {
  assert.ok(Math.abs(got - truth) <= tolerance * truth, `${what}: ${got}, but the program measured ${truth}`);
}

function assertPartsAddUp({ threads }) {
  for (const { ticks_ms, idle_ms, unsampled_ms, logging_ms, wall_ms } of threads) {
    assert.equal(sum([ticks_ms, idle_ms, unsampled_ms, logging_ms]).toFixed(3), wall_ms.toFixed(3));
  }
}

// A machine that starves the sampler spoils one recording. A fault of the tool would spoil all three.
function testOfRecording(name, check, options = {}) {
  test(name, { timeout: 120_000, ...options }, async (t) => {
    for (let tries = 1; tries < 3; tries++) {
      try {
        return await check(t);
      } catch (error) {
        t.diagnostic(`recording ${tries}: ${error.message}`);
      }
    }
    return check(t);
  });
}

const stallsOf = (folder, ...words) => tickscopeJson(['stalls', folder, ...words]).rows.filter((row) => !row.startup);

/** Sends bursts of requests, and then Ctrl-C after a quiet second. Returns the server's figures. */
async function loadServer(t, command, cwd) {
  const child = spawn(command[0], command.slice(1), { cwd, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  t.after(() => child.exitCode === null && child.signalCode === null && process.kill(-child.pid, 'SIGKILL'));
  const port = Number(await once(child.stdout, 'data'));
  const agent = new http.Agent({ keepAlive: true });
  const get = async (url) => {
    const [response] = await once(http.get({ host: '127.0.0.1', port, path: url, agent }), 'response');
    return JSON.parse(Buffer.concat(await response.toArray()));
  };
  for (let burst = 0; burst < 50; burst++) {
    for (let i = 0; i < 12; i++) await get('/short').then(() => sleep(i % 3));
    await get(burst === 25 ? '/block' : '/medium');
    await sleep(burst % 7 * 8);
  }
  const truth = await get('/truth');
  agent.destroy();
  await sleep(1000);
  process.kill(-child.pid, 'SIGINT');
  await once(child, 'close');
  return truth;
}

/** Of the handlers in `mayBeMissed`, only that they are not given more time than they took. */
function assertHandlersAreTrue(input, truth, mayBeMissed = []) {
  const { rows } = tickscopeJson(['top', input]);
  for (const [name, ms] of Object.entries(truth.spent)) {
    const got = rows.find((row) => row.name === name)?.total_ms ?? 0;
    if (got > ms || !mayBeMissed.includes(name)) assertNear(got, ms, 0.25, name);
  }
  // Where the sampler misses requests, it may join some, but it must then say that it is in doubt.
  const [stall, ...others] = stallsOf(input).filter((row) => mayBeMissed.length === 0 || !row.may_be_sliced);
  assert.deepEqual([stall.stack.includes('block'), others], [true, []]);
  assertNear(stall.duration_ms, truth.spent.block, 0.15, 'the stall');
}

testOfRecording('a server under light, bursty load that is stopped by Ctrl-C', async (t) => {
  const folder = scratchFolder();
  const truth = await loadServer(t, [binary, 'run', '-o', folder, '--', node, program('bursty-server.js')]);
  assertHandlersAreTrue(folder, truth);
  const summary = tickscopeJson([folder]);
  assertPartsAddUp(summary);
  assertNear(summary.wall_ms, truth.wall + 1000, 0.05, 'wall time');
  assertNear(summary.idle_ms, truth.idle + 1000, 0.1, 'idle time');
  assertNear(summary.cpu_ms, truth.cpu, 0.15, 'CPU time');
  assertNear(summary.loop_delay.max_ms, truth.spent.block, 0.15, 'the longest delay');
  assert.ok(summary.loop_delay.p99_ms < 30, `p99 is ${summary.loop_delay.p99_ms}`);
  assert.doesNotMatch(tickscope([folder]), /thread pool/);
});

testOfRecording('the same server under plain --prof', async (t) => {
  const cwd = scratchFolder();
  const truth = await loadServer(t, [node, '--prof', '--no-logfile-per-isolate', '--logfile=v8.log', program('bursty-server.js')], cwd);
  // Without the recorder's help, a sampler that shares the server's processor misses short requests.
  assertHandlersAreTrue(path.join(cwd, 'v8.log'), truth, ['short', 'medium']);
  const summary = tickscopeJson([path.join(cwd, 'v8.log')]);
  assertPartsAddUp(summary);
  assert.deepEqual([summary.cpu_ms, summary.pool_ms, summary.loop_delay], [null, null, null]);
});

testOfRecording('TLS handshakes are busy time, although no callback runs', () => {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => path.join(scratchFolder(), name));
  output('openssl', ['req', '-x509', '-newkey', 'rsa:3072', '-nodes', '-subj', '/CN=localhost', '-keyout', key, '-out', cert]);
  const { folder, truth } = recordScript(`
    const tls = require('tls'), [key, cert] = process.argv.slice(2).map((file) => require('fs').readFileSync(file));
    const server = tls.createServer({ key, cert }, (socket) => socket.end()).listen(0, '127.0.0.1', () => connect(200));
    function connect(left) {
      if (left === 0) return server.close(() => console.log(performance.nodeTiming.idleTime));
      tls.connect({ host: '127.0.0.1', port: server.address().port, ca: cert, servername: 'localhost' })
        .resume().on('close', () => setTimeout(connect, 3, left - 1));
    }`, [], [key, cert]);
  assertNear(tickscopeJson([folder]).idle_ms, truth, 0.2, 'idle time');
}, { skip: !findProgram('openssl') && 'needs openssl' });

testOfRecording('the time in which V8 logs scripts is not charged to the code that loads them', () => {
  // V8 skips a comment far faster than it writes it to the log.
  const { folder, truth } = recordScript(`
    const comment = '/*' + 'word '.repeat(1e5) + '*/', start = performance.now();
    (function load() { for (let i = 0; i < 20; i++) require('vm').runInThisContext(comment + i, i + '.js'); })();
    const loading = performance.now() - start;
    (function save() {
      const fs = require('fs'), file = fs.openSync('out', 'w'), block = Buffer.alloc(1 << 20);
      while (performance.now() - start < loading + 200) fs.writeSync(file, block, 0, block.length, 0);
    })();
    console.log(loading);`);
  const { rows } = tickscopeJson(['top', folder]);
  const totalOf = (name) => rows.find((row) => row.name === name)?.total_ms ?? 0;
  assert.ok(totalOf('load') < truth / 3, `load has ${totalOf('load')} ms of ${truth}`);
  assertNear(totalOf('save'), 200, 0.25, 'the program\'s own writing');
  assertPartsAddUp(tickscopeJson([folder]));
});

testOfRecording('slices are no stall, whatever yields between them, and a chain of jobs is one', () => {
  const { folder, truth } = recordScript(`
    const yields = [(go) => setImmediate(go), (go) => setTimeout(go), (go) => require('fs').stat('.', go)];
    async function sliced() {
      for (const yieldBy of yields) for (let i = 0; i < 100; i++) await new Promise((go) => yieldBy(go, spin(3)));
      for (let i = 0; i < 100; i++) await require('timers/promises').setImmediate(spin(3));
    }
    async function chained() {
      const start = performance.now();
      while (performance.now() - start < 300) await new Promise((go) => process.nextTick(go, spin(0.05)));
      console.log(performance.now() - start);
    }
    spin(process.stdout.fd); // Their first use loads modules, which would lengthen the chain's stall.
    setTimeout(() => sliced().then(() => setTimeout(chained, 50)), 50);`);
  const stalls = stallsOf(folder);
  assert.equal(stalls.length, 1, JSON.stringify(stalls));
  assertNear(stalls[0].duration_ms, truth, 0.1, 'the chain');
});

testOfRecording('Atomics.wait is idle time, and a stall on the main thread', () => {
  const { folder, truth } = recordScript(`
    const { Worker, isMainThread } = require('worker_threads');
    function nap(ms) { const start = performance.now(); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms); return performance.now() - start; }
    if (isMainThread) new Worker(__filename).on('exit', () => setTimeout(() => console.log(nap(400)), 20));
    else setTimeout(nap, 20, 700);`);
  const summary = tickscopeJson([folder]);
  assertPartsAddUp(summary);
  assert.ok(summary.threads[0].idle_ms > 1050 && summary.threads[1].idle_ms > 680, JSON.stringify(summary.threads));
  assert.ok(tickscopeJson(['top', folder]).rows.find((row) => row.name === 'nap').total_ms < 50);
  const naps = summary.stalls.filter((row) => row.name === 'nap');
  assert.deepEqual(naps.map((row) => row.thread), [0]);
  assertNear(naps[0].waiting_ms, truth, 0.15, 'the wait');
  assert.deepEqual(stallsOf(folder).filter((row) => row.name === 'nap').map((row) => row.thread), [1, 0]);
});

for (const [how, flags] of [['--cpu-prof', ['--cpu-prof']], ['the inspector', []]]) {
  testOfRecording(`time in which ${how} silences the log is not idle`, () => {
    const { folder, truth } = recordScript(`
      const session = process.execArgv.length ? null : new (require('inspector').Session)();
      session?.connect();
      session?.post('Profiler.enable');
      session?.post('Profiler.start');
      (function round(left) {
        if (left > 0) return setTimeout(() => round(left - 1, spin(40)), 60);
        session?.disconnect();
        console.log(performance.nodeTiming.idleTime);
      })(12);`, flags);
    const { stdout, stderr } = attempt([folder, '--json']);
    assertPartsAddUp(JSON.parse(stdout));
    assertNear(JSON.parse(stdout).idle_ms, truth, 0.25, 'idle time');
    assert.match(stderr, /another CPU profiler/);
    assert.deepEqual(stallsOf(folder, '--min', '90ms'), []);
  });
}

testOfRecording('the pool\'s CPU time is told from a worker\'s, and may be resized by the program', () => {
  const { folder, truth } = recordScript(`
    process.env.UV_THREADPOOL_SIZE = 2;
    process.title = 'renamed';
    const cpu = () => { const { user, system } = process.cpuUsage(); return (user + system) / 1000; };
    const hash = require('util').promisify(require('crypto').pbkdf2);
    const worker = new (require('worker_threads').Worker)('for (const end = Date.now() + 600; Date.now() < end;);', { eval: true, execArgv: [] });
    hash('a', 'b', 1, 8, 'sha1');
    worker.on('exit', async () => {
      const before = cpu();
      while (cpu() - before < 1200) await Promise.all([1, 2].map(() => hash('a', 'b', 1e5, 64, 'sha512')));
      console.log(cpu() - before);
    });`);
  assertNear(tickscopeJson([folder]).pool_ms, truth, 0.15, 'the pool');
  assert.match(tickscope([folder]), /\(pool [\d.]+ s.*\n.*The thread pool took \d+%/);
});

test('diff warns of a crash and of other flags, and does not call the crash faster', () => {
  const source = 'spin(30); if (process.argv[2]) throw new Error(); spin(900);';
  const [whole, crashed] = [recordScript(source), recordScript(source, ['--max-old-space-size=500'], ['crash'])];
  const diff = tickscopeJson(['diff', whole.folder, '--vs', crashed.folder]);
  assert.deepEqual([diff.verdict, diff.before_exit_statuses, diff.after_exit_statuses], ['inconclusive', [0], [1]]);
  assert.match(tickscope(['diff', whole.folder, '--vs', crashed.folder]), /exit status 1.*\n.* before; --max-old-space-size=500.* after/);
  assert.deepEqual(tickscopeJson(['diff', whole.folder, '--vs', whole.folder]).warnings, []);
});

test('diff sees a crash that the command\'s exit status hides, but not an exception that is handled', () => {
  const recordChild = (source) => recordScript(`spin(30); require('child_process').spawnSync(process.execPath, ['-e', ${JSON.stringify(source)}]);`).folder;
  const handled = recordChild('process.on("uncaughtException", () => {}); throw 1');
  assert.deepEqual(tickscopeJson(['diff', recordChild('0'), '--vs', handled]).warnings, []);
  assert.match(tickscopeJson(['diff', handled, '--vs', recordChild('throw 1')]).warnings.join(), /after had a process or worker die/);
});
