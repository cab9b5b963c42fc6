// What --heap and --requests cost examples/store, in CPU time for each request. It exits with 1 if a bar is missed.
// Usage: node bench/store.mjs BUILD. TICKSCOPE_NODE names the Node that is profiled.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

import { median, percentMore, printTable, verdict } from './measure.mjs';

const tickscope = path.resolve(process.argv[2], 'tickscope');
const node = process.env.TICKSCOPE_NODE ?? process.execPath;
const cwd = fileURLToPath(new URL('../examples/store', import.meta.url));

/** The second recording with no option shows how much is noise. @type {Record<string, string[]>} */
const OPTIONS = { 'no option': [], 'no option, again': [], '--heap': ['--heap'], '--requests': ['--requests'] };

/** @param {string[]} options */
async function recordStore(options) {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'tickscope-bench-'));
  const child = spawn(tickscope, ['run', '-o', `${scratch}/run`, ...options, '--', node, 'server.js', '0'], { cwd, stdio: ['ignore', 'pipe', 'ignore'] });
  const { port } = JSON.parse(String((await once(child.stdout, 'data'))[0]));
  const pid = JSON.parse(fs.readFileSync(`${scratch}/run/tickscope-run.jsonl`, 'utf8').split('\n')[1]).process;
  return {
    port,
    /** Of all the server's threads, in nanoseconds. */
    cpu: () => fs.readdirSync(`/proc/${pid}/task`).reduce((sum, id) => sum + parseInt(fs.readFileSync(`/proc/${pid}/task/${id}/schedstat`, 'utf8'), 10), 0),
    async stop() {
      child.kill();
      await once(child, 'exit');
      fs.rmSync(scratch, { recursive: true });
    },
  };
}

/** @param {number} port @param {string} target @param {string | undefined} body @param {number} times */
async function repeat(port, target, body, times) {
  const agent = new http.Agent({ keepAlive: true });
  const options = { host: '127.0.0.1', port, path: target, agent, method: body ? 'POST' : 'GET', headers: { 'content-type': 'application/json' } };
  await Promise.all(Array.from({ length: 4 }, async () => {
    for (let i = 0; i < times / 4; i++) await once((await once(http.request(options).end(body), 'response'))[0].resume(), 'end');
  }));
  agent.destroy();
}

/**
 * Each load with its rounds. The bar is for the whole mix, and the others are the hardest route for each option.
 * @type {Record<string, [number, (port: number) => Promise<unknown>]>}
 */
const LOADS = {
  'load.js': [4, (port) => promisify(execFile)(process.execPath, ['load.js', String(port), '1'], { cwd })],
  'most garbage': [16, (port) => repeat(port, '/products?postcode=1', undefined, 60)],
  'least work': [24, (port) => repeat(port, '/signup', '{"email":"a@example.com"}', 200)],
};

/** For each load and option, its CPU time over that of the first option in the same round. @type {number[][][]} */
const ratios = Object.keys(LOADS).map(() => Object.keys(OPTIONS).map(() => []));
// Processes differ by chance, so several sets of them are measured. Each round begins with another server.
for (let set = 0; set < 3; set++) {
  const servers = await Promise.all(Object.values(OPTIONS).map(recordStore));
  await Promise.all(servers.map(({ port }) => LOADS['load.js'][1](port)));
  for (const [row, [rounds, load]] of Object.values(LOADS).entries()) {
    for (let round = 0; round < rounds; round++) {
      const used = servers.map(() => 0);
      for (const turn of servers.keys()) {
        const column = (round + turn) % servers.length;
        const before = servers[column].cpu();
        await load(servers[column].port);
        used[column] = servers[column].cpu() - before;
      }
      used.forEach((cpu, column) => ratios[row][column].push(cpu / used[0]));
    }
  }
  await Promise.all(servers.map((server) => server.stop()));
}

printTable([['more CPU for each request', ...Object.keys(LOADS), 'load.js at most 10%'],
  ...Object.keys(OPTIONS).map((name, column) =>
    [name, ...ratios.map((row) => percentMore(median(row[column]))), verdict(median(ratios[0][column]) <= 1.1)]).slice(1)]);
