// Opens tickscope's pages, and reads what they show.
import assert from 'node:assert/strict';
import path from 'node:path';
import zlib from 'node:zlib';

import { openPage } from './browser.mjs';
import { projectRoot, scratchFolder, tickscope } from './tickscope.mjs';

export const goldenInput = (name) => path.join(projectRoot, 'tests/golden/inputs', name);

/** Runs a command with -o X.html, and returns that file. */
export function writePage(args) {
  const file = path.join(scratchFolder(), 'page.html');
  tickscope([...args, '-o', file]);
  return file;
}

/** The unpacked bytes of each block in a page's HTML, by id. */
export const blocksOf = (html) => new Map([...html.matchAll(/octet-stream" id="([\w-]+)">([^<]*)</g)]
  .map(([, id, base64]) => [id, zlib.inflateRawSync(Buffer.from(base64, 'base64'))]));

export const drawn = (page) => page.waitForSelector('main[aria-busy=false]', { state: 'attached' });

export const texts = (page, selector) => page.locator(selector).allTextContents();

/** Clicks the first match of a selector, and waits for the page to follow. */
export const follow = (page, selector) => page.locator(selector).first().click().then(() => drawn(page));

/** Gives `use` the drawn page, and then checks that it made no error and no request. */
export async function withViewer(browser, file, options, use) {
  const { page, errors, requests } = await openPage(browser, file, options);
  try {
    await drawn(page);
    await use(page);
  } finally {
    await page.close();
    assert.deepEqual({ errors, requests }, { errors: [], requests: [] });
  }
}

export const stateOf = async (page) => Object.fromEntries(new URLSearchParams((await page.evaluate(() => globalThis.location.hash)).slice(1)));

/** Changes the address, as a user may, and waits for the page to follow. */
export async function visit(page, hash) {
  await page.evaluate((target) => new Promise((resolve) => {
    globalThis.addEventListener('hashchange', resolve, { once: true });
    globalThis.location.hash = target;
  }), hash);
  await drawn(page);
}

/** Drags over the timeline, between two shares of its width. */
export async function dragOverTimeline(page, from, to) {
  const { x, y, width } = await page.locator('.track').boundingBox();
  await page.mouse.move(x + from * width, y + 8);
  await page.mouse.down();
  await page.mouse.move(x + to * width, y + 8, { steps: 2 });
  await page.mouse.up();
  await drawn(page);
}

const WEIGHTS = ['self', 'own', 'total'];

/** Every row of the table view, in a form and order that `topRows` shares. */
export async function tableRows(page) {
  if (await page.locator('.table .more').isVisible()) await page.locator('.table .more').dispatchEvent('click');
  const rows = await page.$$eval('.table .sortable tbody tr', (all, weights) => all.map((row) => [
    row.querySelector('.name bdi').title,
    ...weights.flatMap((name) => ['ticks', 'ms'].map((unit) => Number(row.querySelector(`.${name}`).dataset[unit]))),
  ]), WEIGHTS);
  return rows.map((row) => JSON.stringify(row)).sort();
}

export const topRows = ({ rows }) => rows.map((row) => JSON.stringify([row.name, ...WEIGHTS.flatMap((name) => [row[name], row[`${name}_ms`]])])).sort();
