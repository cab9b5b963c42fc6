// Serves the same routes with Node's http, Express or Fastify, and times its own work.
const { randomBytes } = require('node:crypto');
const fs = require('node:fs');
const http = require('node:http');
const { setTimeout: sleep } = require('node:timers/promises');
const { promisify } = require('node:util');
const zlib = require('node:zlib');

const spent = { addUp: 0, multiply: 0 };

function addUp(ms) {
  const start = performance.now();
  let sum = 0;
  while (performance.now() - start < ms) for (let i = 0; i < 5000; i++) sum += i;
  spent.addUp += performance.now() - start;
  return sum;
}

function multiply(ms) {
  const start = performance.now();
  let product = 1;
  while (performance.now() - start < ms) for (let i = 1; i < 5000; i++) product = (product * i) % 9973 || 1;
  spent.multiply += performance.now() - start;
  return product;
}

const handlers = {
  async '/sums/:n'() {
    addUp(2);
    await sleep(1);
    return addUp(2);
  },
  '/products/:n': () => new Promise((resolve) => fs.stat(__filename, () => setImmediate(() => resolve(multiply(6))))),
  async '/serial/:n'() {
    for (let i = 0; i < 5; i++) await sleep(10); // one by one
    return 0;
  },
  '/parallel/:n': async () => (await Promise.all(Array.from({ length: 5 }, () => sleep(50)))).length,
  '/zipped/:n': async () => (await promisify(zlib.gzip)(randomBytes(500_000))).length,
  '/spent/:n': () => spent,
};

const servers = {
  http: () => http.createServer(async (request, response) => {
    const handler = handlers[`/${request.url.split('/')[1]}/:n`];
    request.resume();
    response.end(JSON.stringify(handler ? await handler() : null));
  }),
  express() {
    const express = require(require.resolve('express', { paths: [`${__dirname}/../../../examples/store`] }));
    const app = express();
    for (const [pattern, handler] of Object.entries(handlers)) app.get(pattern, async (_, response) => response.json(await handler()));
    const router = express.Router().get('/:slug', (_, response) => response.json(0)).get('/:slug/broken', () => Promise.reject(new Error('planted')));
    return http.createServer(app.set('env', 'test').use('/users/:user/posts', router));
  },
  async fastify() {
    const app = require('fastify')();
    for (const [pattern, handler] of Object.entries(handlers)) app.get(pattern, async () => handler());
    app.register(async (posts) => posts.get('/:slug', async () => 0), { prefix: '/users/:user/posts' });
    await app.ready();
    return app.server;
  },
};

Promise.resolve(servers[process.argv[2]]()).then((server) =>
  server.listen(0, '127.0.0.1', () => console.log(JSON.stringify({ port: server.address().port }))));
