import { setTimeout as sleep } from 'node:timers/promises';

/** Stands in for a database. @param {number} id */
async function fetchItem(id) {
  await sleep(8);
  return { id, price: 100 + (id % 37) * 25 };
}

/** @param {number} id */
export async function loadOrder(id) {
  const items = [];
  for (let position = 0; position < 12; position++) {
    items.push(await fetchItem(id + position));
  }
  return { id, items };
}
