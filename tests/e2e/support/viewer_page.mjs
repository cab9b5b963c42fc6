// Opens tickscope's pages in Chromium and in Firefox, and reads what they show.
import assert from 'node:assert/strict';
import { after } from 'node:test';
import { pathToFileURL } from 'node:url';

import { BROWSER_NAMES, launchNamedBrowser } from './viewer_browsers.mjs';

const browsers = await Promise.all(BROWSER_NAMES.map(async (name) => [name, await launchNamedBrowser(name)]));
after(() => Promise.all(browsers.map(([, browser]) => browser.close())));

/** Waits until the page has dealt with all input so far, and its view is complete. */
export const drawn = (page) => page.evaluate(async () => {
  do await new Promise((resolve) => setTimeout(resolve, 4));
  while (!globalThis.document.querySelector('main[aria-busy=false]') && !/could not/.test(globalThis.document.getElementById('loading')?.textContent));
});

/** Gives `use` the drawn page in each browser in turn, and then checks that it made no error and no request. */
export async function withViewer(file, { hash = '', viewport = { width: 1440, height: 900 } }, use) {
  for (const [name, browser] of browsers) {
    const page = await browser.newPage();
    const url = pathToFileURL(file).href;
    const faults = [];
    page.setDefaultTimeout(120_000);
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('pageerror', (error) => faults.push(error.stack ?? String(error)));
    page.on('dialog', (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
    page.on('request', (request) => request.url().split('#')[0] === url || /^(blob|data):/.test(request.url()) || faults.push(request.url()));
    // An error in the page may leave it busy for ever.
    const failed = new Promise((_, reject) => page.once('pageerror', reject));
    try {
      await page.setViewport(viewport);
      await Promise.race([failed, page.goto(url + hash).then(() => drawn(page)).then(() => use(page, name))]);
      assert.deepEqual(faults, []);
    } catch (error) {
      throw new Error(`in ${name}, at #${page.url().split('#')[1] ?? ''}`, { cause: error });
    } finally {
      await page.close();
    }
  }
}

/** Calls `read` in the page on each shown element that matches. Views that are not in front do not count. */
export const readAll = (page, selector, read, ...args) =>
  page.evaluate(`[...document.querySelectorAll(${JSON.stringify(selector)})].filter((element) => !element.closest('[hidden]'))
    .map((element) => (${read})(element, ...${JSON.stringify(args)}))`);

export const texts = (page, selector) => readAll(page, selector, (element) => element.textContent);
export const text = async (page, selector) => (await texts(page, selector))[0];
export const attribute = async (page, selector, name) => (await readAll(page, selector, (element, key) => element.getAttribute(key), name))[0];
export const boxOf = async (page, selector) => (await readAll(page, selector, (element) => element.getBoundingClientRect().toJSON()))[0];
export const shownText = (page, selector) => page.$eval(selector, (element) => element.innerText);

/** Clicks the first shown match of a selector that holds `words`, and waits for the page to follow. */
export async function follow(page, selector, words = '') {
  const target = await page.evaluateHandle((query, wanted) => [...globalThis.document.querySelectorAll(query)]
    .find((element) => !element.closest('[hidden]') && element.textContent.includes(wanted)), selector, words);
  assert.ok(target.asElement(), `no ${selector} holds "${words}"`);
  await target.click();
  await drawn(page);
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key).then(() => drawn(page));
}

/** Chooses in a picker, which keeps the focus as it does for a user. */
export async function choose(page, picker, value) {
  await page.focus(`select[aria-label=${picker}]`);
  await page.select(`select[aria-label=${picker}]`, String(value));
  await drawn(page);
}

export async function search(page, words) {
  await page.$eval('input[type=search]', (input) => input.select());
  await page.type('input[type=search]', words);
  await drawn(page);
}

export const stateOf = async (page) => Object.fromEntries(new URLSearchParams((await page.evaluate(() => globalThis.location.hash)).slice(1)));

/** Changes the address, as a user may, and waits for the page to follow. */
export const visit = (page, hash) => page.evaluate((target) => void (globalThis.location.hash = target), hash).then(() => drawn(page));

export const back = (page) => page.evaluate(() => new Promise((resolve) => {
  globalThis.addEventListener('popstate', () => resolve(), { once: true });
  globalThis.history.back();
})).then(() => drawn(page));

/** Drags over the timeline, between two shares of its width. */
export async function dragOverTimeline(page, from, to) {
  const { x, y, width } = await boxOf(page, '.track');
  await page.mouse.move(x + from * width, y + 8);
  await page.mouse.down();
  await page.mouse.move(x + to * width, y + 8, { steps: 2 });
  await page.mouse.up();
  await drawn(page);
}

/** Points at the flame graph's box in a row of those in sight, at a share of the width, and returns its tooltip. */
export async function flameBox(page, row, share) {
  const { x, y, width } = await boxOf(page, '.flame canvas');
  await page.mouse.move(x + share * width - 1, y + 20 * row + 10);
  await page.mouse.move(x + share * width, y + 20 * row + 10);
  await drawn(page);
  return text(page, '.tooltip');
}

/** Calls `read` while the view's sortable table has elements for all its rows, as it would in a very tall window. */
export async function withAllRows(page, read) {
  const setHeight = (height) => readAll(page, '.sortable', (table, value) => {
    table.parentElement.style.minHeight = value;
    table.parentElement.onscroll();
  }, height);
  await setHeight('1000000px');
  const result = await read();
  await setHeight('');
  return result;
}

const WEIGHTS = ['self', 'own', 'total'];

/** Every row of the table view, in a form and order that `topRows` shares. */
export async function tableRows(page) {
  const rows = await withAllRows(page, () => readAll(page, '.table .sortable tbody tr', (row, weights) => JSON.stringify([
    row.querySelector('.name bdi').title,
    ...weights.flatMap((name) => ['ticks', 'ms'].map((unit) => Number(row.querySelector(`.${name}`).dataset[unit]))),
  ]), WEIGHTS));
  return rows.sort();
}

export const topRows = ({ rows }) => rows.map((row) => JSON.stringify([row.name, ...WEIGHTS.flatMap((name) => [row[name], row[`${name}_ms`]])])).sort();
