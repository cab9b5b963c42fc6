// Records HTTP servers that print their port as JSON, and asks them things.
import assert from 'node:assert/strict';
import http from 'node:http';
import path from 'node:path';
import { user } from './attach.mjs';
import { binary, node, scratchFolder } from './tickscope.mjs';

/** Starts `tickscope run OPTIONS -- node ARGS`. The result also has `port`, `folder` and `stop`. */
export async function recordServer(options, args, launchOptions) {
  const folder = path.join(scratchFolder(), 'run');
  const server = await user.start([binary, 'run', '-o', folder, ...options, '--', node, ...args], launchOptions);
  /** Does what Ctrl-C does on a terminal. */
  const stop = async () => {
    process.kill(-server.pid, 'SIGINT');
    assert.equal(await server.ended, 'SIGINT', server.stderr);
  };
  return Object.assign(server, { port: server.ready.port, folder, stop });
}

const agent = new http.Agent({ keepAlive: true, timeout: 1000 });

/** Resolves to the response's body. */
export const ask = (port, target, { body, ...options } = {}) => new Promise((resolve, reject) => {
  http.request({ host: '127.0.0.1', port, path: target, agent, method: body ? 'POST' : 'GET', ...options }, (response) => {
    let text = '';
    response.on('data', (part) => (text += part)).on('end', () => resolve(text));
  }).on('error', reject).end(body);
});

/** Has `users` clients call `visit` at once, each `times` times. */
export const crowd = (users, times, visit) => Promise.all(Array.from({ length: users }, async (_, client) => {
  for (let i = 0; i < times; i++) await visit(client * times + i);
}));
