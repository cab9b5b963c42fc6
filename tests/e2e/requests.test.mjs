// `run --requests`, `requests` and --route, against a server that times itself.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { testOfRecording } from './support/attach.mjs';
import { ask, crowd, recordServer } from './support/servers.mjs';
import { attempt, program, tickscopeJson } from './support/tickscope.mjs';
import { goldenInput } from './support/viewer.mjs';

const script = program('routes-server.js');
const serialLine = fs.readFileSync(script, 'utf8').split('\n').findIndex((line) => line.includes('one by one')) + 1;
const routesOf = (folder) => Object.fromEntries(tickscopeJson(['requests', folder]).rows.map((row) => [row.route, row]));

const KINDS = [['http', [], ':id'], ['http', ['--log-only'], ':id'], ['express', [], ':n'], ['fastify', [], ':n']];
for (const [kind, options, id] of KINDS) {
  testOfRecording(`interleaved requests get their own work and waits: ${[kind, ...options].join(' ')}`, async () => {
    const server = await recordServer(['--requests', ...options], [script, kind]);
    await Promise.all(['sums', 'products'].map((name) => crowd(3, 20, (i) => ask(server.port, `/${name}/${i}`))));
    await Promise.all(['serial', 'parallel'].map((name) => crowd(2, 3, (i) => ask(server.port, `/${name}/${i}`))));
    await crowd(1, 3, (i) => ask(server.port, `/zipped/${i}`));
    const spent = JSON.parse(await ask(server.port, '/spent/0'));
    await server.stop();

    // The log alone tells some ticks' times too late, and a note says so.
    const slack = attempt(['requests', server.folder]).stderr.includes('without exact stacks') ? 0.25 : 0.1;
    const routes = routesOf(server.folder);
    for (const [name, own, other] of [['sums', 'addUp', 'multiply'], ['products', 'multiply', 'addUp']]) {
      const route = routes[`GET /${name}/${id}`];
      assert.deepEqual([route.requests, route.name], [60, own]);
      // A framework adds its own work to the handler's.
      assert.ok(route.busy_ms >= spent[own] && route.busy_ms < 1.6 * spent[own], `${route.busy_ms} ms for ${spent[own]}`);
      const { rows } = tickscopeJson(['top', server.folder, '--route', name]);
      const total = (wanted) => rows.find((row) => row.name === wanted)?.total_ms ?? 0;
      const all = tickscopeJson(['top', server.folder]).rows.find((row) => row.name === own).total_ms;
      assert.ok(total(own) > (1 - slack) * all && total(other) < slack / 2 * all, `${total(own)} of ${all} ms, and ${total(other)} of another's`);
    }
    const [serial, parallel] = [routes[`GET /serial/${id}`], routes[`GET /parallel/${id}`]];
    for (const route of [serial, parallel])
      assert.ok(route.mostly_waits && route.p50_ms > 45 && route.p50_ms < 75 && route.waiting_ms > 6 * 43, JSON.stringify(route));
    assert.deepEqual([serial.waits_in_a_row, serial.waits_at.line, parallel.waits_in_a_row], [5, serialLine, 1]);
    assert.equal(routes[`GET /zipped/${id}`].waits_in_a_row, 1);
  });
}

test('a nested router gives its pattern, also when its handler fails', async () => {
  for (const [kind, expected] of [['express', ['GET /users/:id/posts/:slug', 'GET /users/:id/posts/:slug/broken']],
    ['fastify', ['GET /users/:id/posts/hello/broken', 'GET /users/:user/posts/:slug']]]) {
    const server = await recordServer(['--requests'], [script, kind]);
    for (const target of ['/users/7/posts/hello', '/users/8/posts/again', '/users/9/posts/hello/broken']) await ask(server.port, target);
    await server.stop();
    assert.deepEqual(Object.keys(routesOf(server.folder)).sort(), expected);
  }
});

test('no query, header, body or id is stored, and the routes are bounded', async () => {
  const server = await recordServer(['--requests'], [script, 'http']);
  const secret = ['hunter', 'two'].join('');
  await ask(server.port, `/account?password=${secret}`, { headers: { authorization: secret }, body: secret });
  await ask(server.port, `http://user:${secret}@example.invalid/account#${secret}`);
  for (const id of [`${secret}@example.invalid`, `${secret}1234`, '3f2b8c1e-9a4d-4e6f-8b7a-1c2d3e4f5a6b', '17']) await ask(server.port, `/v2/users/${id}`);
  const word = (i) => i.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
  await crowd(4, 400, (i) => ask(server.port, `/${word(i % 40)}/${word(i % 41)}/${word(i)}`));
  await server.stop();

  const routes = routesOf(server.folder);
  assert.deepEqual(['POST /account', 'GET /account', 'GET /v2/users/:id'].map((name) => routes[name]?.requests), [1, 1, 4]);
  assert.ok(Object.keys(routes).length <= 201 && 'GET (other)' in routes);
  assert.equal(Object.values(routes).reduce((sum, route) => sum + route.requests, 0), 1606);
  for (const name of fs.readdirSync(server.folder)) assert.ok(!fs.readFileSync(path.join(server.folder, name), 'latin1').includes(secret), name);
});

test('a recording without requests says how to get them', () => {
  for (const args of [['requests'], ['top', '--route', 'x']]) {
    const { status, stderr } = attempt([...args, goldenInput('shop')]);
    assert.equal(status, 1);
    assert.match(stderr, /run --requests/);
  }
});
