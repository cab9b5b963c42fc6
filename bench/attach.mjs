// What sampling from outside costs a program, at 1 kHz. It exits with 1 if a bar is missed.
// Usage: node bench/attach.mjs BUILD [cost|pause|run|rounds|memory...]
// TICKSCOPE_NODE names the Node that is profiled. `memory` takes ten minutes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import readline from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

import { median, percentMore, printTable, verdict } from './measure.mjs';

const [build, ...wanted] = process.argv.slice(2);
const tickscope = path.resolve(build, 'tickscope');
const node = process.env.TICKSCOPE_NODE ?? process.execPath;
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'tickscope-bench-'));
/** @type {import('node:child_process').ChildProcess[]} */
const children = [];
process.on('exit', () => {
  for (const child of children) child.kill();
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

/** @param {string} name */
const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const newFolder = () => path.join(scratch, `run-${children.length}`);

/** @param {string[]} command */
function start([program, ...args]) {
  const child = spawn(program, args, { cwd: scratch });
  children.push(child);
  const lines = readline.createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return { child, ended: once(child, 'exit'), nextLine: async () => String((await lines.next()).value) };
}

/**
 * Starts recording a process, and waits until tickscope says that it does.
 * @param {number | undefined} pid
 * @param {string} method
 */
async function attach(pid, method) {
  const folder = newFolder();
  const { child, ended } = start([tickscope, 'attach', String(pid), '--method', method, '-o', folder]);
  const [said] = await once(child.stderr, 'data');
  if (!String(said).includes('recording into')) throw new Error(String(said));
  child.stderr.resume();
  const detach = async () => {
    child.kill('SIGINT');
    const [status] = await ended;
    if (status !== 0) throw new Error(`attach ended with ${status}`);
    fs.rmSync(folder, { recursive: true });
  };
  return { pid: child.pid, detach };
}

// Linux rearms a timer or a breakpoint whenever a sampled thread sleeps and wakes. So both extremes are
// measured: a server that sleeps after almost every request, and one that always has more to do.
const LOADS = ['waking', 'saturated'];

/**
 * @param {string[]} prefix What comes before the server's script on its command line.
 * @param {string} kind One of LOADS.
 */
async function startServer(prefix, kind) {
  const { child, ended, nextLine } = start([...prefix, here('http-server.cjs')]);
  child.stderr.resume();
  const port = Number(await nextLine());
  const agent = new http.Agent({ keepAlive: true });
  const counts = { answered: 0, lost: 0 };

  /** @param {string} route @returns {Promise<string>} */
  const get = (route) => new Promise((resolve, reject) => {
    http.get({ host: '127.0.0.1', port, path: route, agent, timeout: 10_000 }, (response) => {
      let body = '';
      response.on('data', (part) => (body += part)).on('end', () => resolve(body)).on('error', reject);
    }).on('error', reject).on('timeout', () => reject(new Error('no answer')));
  });

  /** Keeps eight requests in flight. @param {() => boolean} goesOn */
  const load = (goesOn) => Promise.all(Array.from({ length: 8 }, async () => {
    while (goesOn()) {
      const items = await get(`/items?limit=${2000 + (counts.answered % 3000)}`).then(JSON.parse).catch(() => []);
      ++counts[items.length === 20 ? 'answered' : 'lost'];
    }
  }));

  /** Bare sockets ask faster than the server can answer. @param {() => boolean} goesOn */
  const saturate = (goesOn) => Promise.all(Array.from({ length: 32 }, async () => {
    const socket = net.connect(port, '127.0.0.1');
    const ask = () => socket.write(`GET /items?limit=${2000 + (counts.answered % 3000)} HTTP/1.1\r\nHost: localhost\r\n\r\n`);
    socket.on('data', (/** @type {Buffer} */ part) => {
      if (part.at(-1) !== ']'.charCodeAt(0)) return;
      ++counts.answered;
      if (goesOn()) ask();
      else socket.destroy();
    });
    ask();
    await once(socket, 'close');
  }));

  /** The server's CPU time for each request, in microseconds. @param {number} ms */
  async function cpuPerRequest(ms) {
    const [before, answered, end] = [Number(await get('/cpu')), counts.answered, performance.now() + ms];
    await (kind === 'saturated' ? saturate : load)(() => performance.now() < end);
    return (Number(await get('/cpu')) - before) / (counts.answered - answered);
  }

  async function stop() {
    agent.destroy();
    child.kill();
    await ended;
  }
  await cpuPerRequest(2000);
  return { pid: child.pid, counts, load, cpuPerRequest, stop };
}

/** The CPU time of a process's main thread, in microseconds. @param {number | undefined} pid */
const cpuOf = (pid) => Number(fs.readFileSync(`/proc/${pid}/schedstat`, 'utf8').split(' ')[0]) / 1000;

/** One server, measured with and without tickscope in turn. */
async function cost() {
  for (const kind of LOADS) await costUnder(kind);
}

/** @param {string} kind */
async function costUnder(kind) {
  const server = await startServer([node], kind);
  const rows = [[`CPU for each request, ${kind}`, 'alone', 'attached', 'more', 'at most 5%', 'tickscope itself']];
  for (const method of ['perf', 'ptrace']) {
    const rounds = [];
    for (let round = 0; round < 31; ++round) {
      const alone = await server.cpuPerRequest(500);
      const sampler = await attach(server.pid, method);
      await server.cpuPerRequest(100);
      const before = cpuOf(sampler.pid);
      const attached = await server.cpuPerRequest(500);
      rounds.push({ alone, attached, own: (cpuOf(sampler.pid) - before) / 5000 });
      await sampler.detach();
    }
    const ratio = median(rounds.map((round) => round.attached / round.alone));
    rows.push([method, `${median(rounds.map((round) => round.alone)).toFixed(1)} µs`, `${median(rounds.map((round) => round.attached)).toFixed(1)} µs`,
      percentMore(ratio), method === 'perf' ? verdict(ratio <= 1.05) : '', `${median(rounds.map((round) => round.own)).toFixed(0)}% of a core`]);
  }
  printTable(rows);
  await server.stop();
}

/** The longest pause in each of many rounds, which include attaching and detaching. */
async function pause() {
  const { child, nextLine } = start([node, here('pauses.cjs')]);
  /** @param {string | undefined} method */
  async function longestPause(method) {
    child.stdin.write('700\n');
    if (method) {
      const sampler = await attach(child.pid, method);
      await sleep(400);
      await sampler.detach();
    }
    return Number(await nextLine());
  }
  await longestPause(undefined);
  const methods = [undefined, 'perf', 'ptrace'];
  /** @type {number[][]} */
  const pauses = methods.map(() => []);
  for (let round = 0; round < 21; ++round) {
    for (const [index, method] of methods.entries()) pauses[index].push(await longestPause(method));
  }
  printTable([['longest pause of a round', 'median', 'worst', 'median at most 1 ms'], ...methods.map((method, index) => [
    method ?? 'alone', `${median(pauses[index]).toFixed(2)} ms`, `${Math.max(...pauses[index]).toFixed(2)} ms`,
    method === 'perf' ? verdict(median(pauses[index]) <= 1) : ''])]);
  child.kill();
}

/** Processes differ by chance, so several pairs of them are measured, each in turn. */
async function run() {
  for (const kind of LOADS) await runUnder(kind);
}

/** @param {string} kind */
async function runUnder(kind) {
  const ratios = [];
  for (let pair = 0; pair < 5; ++pair) {
    const plain = await startServer([node, '--prof'], kind);
    const recorded = await startServer([tickscope, 'run', '-o', newFolder(), '--', node], kind);
    for (let round = 0; round < 9; ++round) ratios.push((await recorded.cpuPerRequest(500)) / (await plain.cpuPerRequest(500)));
    await Promise.all([plain.stop(), recorded.stop()]);
  }
  printTable([[`CPU for each request, ${kind}`, 'more than --prof', 'at most 5%'], ['tickscope run', percentMore(median(ratios)), verdict(median(ratios) <= 1.05)]]);
}

async function rounds() {
  const server = await startServer([node], 'waking');
  const rows = [['200 rounds under load', 'answered', 'lost', 'none lost']];
  for (const method of ['perf', 'ptrace']) {
    Object.assign(server.counts, { answered: 0, lost: 0 });
    let isDone = false;
    const load = server.load(() => !isDone);
    for (let round = 0; round < 200; ++round) {
      const sampler = await attach(server.pid, method);
      await sleep(20 + (round % 50));
      await sampler.detach();
    }
    isDone = true;
    await load;
    rows.push([method, String(server.counts.answered), String(server.counts.lost), verdict(server.counts.lost === 0)]);
  }
  printTable(rows);
  await server.stop();
}

/** The compiler makes new stacks and new code all the time, which is the hardest case. */
async function memory() {
  const { child } = start([node, here('check-types.cjs'), '700']);
  await sleep(1000);
  const sampler = await attach(child.pid, 'perf');
  const peaks = [];
  for (let minute = 0; minute < 10; ++minute) {
    await sleep(60_000);
    peaks.push(Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${sampler.pid}/status`, 'utf8'))?.[1]) / 1000);
  }
  printTable([['peak memory by minute', ...peaks.map((_, minute) => String(minute + 1)), 'at most 10% above minute 3'],
    ['MB', ...peaks.map((peak) => peak.toFixed(0)), verdict(peaks[9] <= 1.1 * peaks[2])]]);
  await sampler.detach();
  child.kill();
}

for (const part of [cost, pause, run, rounds, memory]) {
  if (wanted.length === 0 || wanted.includes(part.name)) await part();
}
