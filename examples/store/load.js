// Sends the store a fixed mix of requests. Usage: node load.js [PORT [ROUNDS]]
import { setTimeout as sleep } from 'node:timers/promises';

const [port = 3000, rounds = 3] = process.argv.slice(2).map(Number);

/** @param {string} path @param {object} [body] */
async function ask(path, body) {
  const options = body && { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(`http://127.0.0.1:${port}${path}`, options);
  if (!response.ok) throw new Error(`${path}: status ${response.status}`);
  await response.arrayBuffer();
}

/** @param {number} users @param {number} times @param {(i: number) => Promise<unknown>} visit */
const crowd = (users, times, visit) => Promise.all(Array.from({ length: users }, async (_, user) => {
  for (let i = 0; i < times; i++) await visit(user * times + i);
}));

for (let round = 0; round < rounds; round++) {
  await crowd(4, 75, (i) => ask(`/products?postcode=${10_000 + i}`));
  await crowd(10, 3, (i) => ask(`/orders/${round * 100 + i}`));
  await crowd(10, 1, () => ask('/login', { password: 'correct horse' }));
  await crowd(1, 10, (i) => ask('/signup', { email: i === 9 ? `${'a'.repeat(24)}!` : `user${i}@example.com` }));
  await sleep(50);
}
console.log(JSON.stringify({ requests: rounds * 350 }));
