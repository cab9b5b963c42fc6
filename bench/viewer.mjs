// The viewer's size, its time from log to interactive page beside cpupro's, and its time to redraw.
// Usage: node bench/viewer.mjs BUILD LOGS, a folder with large.log and huge.log.
// Installs cpupro from npm into BUILD/cpupro if it is not there.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { median, printTable, timeOnce } from './measure.mjs';

/** @typedef {import('../tests/node_modules/playwright-core/index.js').Page} Page */

const CPUPRO = 'cpupro@0.7.0';
const ROUNDS = Number(process.env.ROUNDS ?? 7);
const [build, folder] = process.argv.slice(2);
const { launchBrowser } = await import(new URL('../tests/e2e/support/browser.mjs', import.meta.url).href);

/** @param {string} log @returns {string} The page. */
function writePage(log) {
  const file = path.resolve(build, `${log}.html`);
  timeOnce([path.resolve(build, 'tickscope'), 'html', path.join(folder, log), '-o', file]);
  return file;
}

function installCpupro() {
  const prefix = path.resolve(build, 'cpupro');
  const app = path.join(prefix, 'node_modules/cpupro/build/app.html');
  if (!fs.existsSync(app)) timeOnce(['npm', 'install', '--prefix', prefix, '--no-audit', '--no-fund', '--ignore-scripts', CPUPRO]);
  return app;
}

/** @template T @param {(page: Page) => Promise<T>} use */
async function inNewPage(use) {
  /** @type {Page} */
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(600_000);
  await page.waitForTimeout(1000);  // The browser is still closing the last tab and setting up this one.
  try {
    return await use(page);
  } finally {
    await page.close();
  }
}

/** Waits until the next frame has been drawn. @param {Page} page */
const painted = (page) => page.evaluate('new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))');

/** Waits for an element and then a frame. Playwright's own wait looks only every half second. @param {Page} page @param {string} selector */
const shown = (page, selector) => page.evaluate(`new Promise((resolve) => {
  const has = (root) => root.querySelector('${selector}') || [...root.querySelectorAll('body > *')].some((host) => host.shadowRoot && has(host.shadowRoot));
  const look = () => (has(document) ? requestAnimationFrame(() => setTimeout(resolve)) : setTimeout(look, 10));
  look();
})`);

/** @param {Page} page @param {string} file @param {string} hash */
async function openViewer(page, file, hash = '') {
  await page.goto(pathToFileURL(file).href + hash);
  await shown(page, 'main[aria-busy=false]');
}

/** Includes writing the page. @param {Page} page */
async function timeTickscope(page) {
  const start = performance.now();
  await openViewer(page, writePage('large.log'));
  return performance.now() - start;
}

/**
 * The log is opened in cpupro's own page, which spares it writing a report. Its clock stands while
 * the file is chosen.
 * @param {Page} page @param {string} app
 */
async function timeCpupro(page, app) {
  let start = performance.now();
  await page.goto(pathToFileURL(app).href);
  const opening = performance.now() - start;
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.getByText(/open file/i).first().click()]);
  start = performance.now();
  await chooser.setFiles(path.join(folder, 'large.log'));
  await shown(page, '.view-table-row');
  const reading = performance.now() - start;
  return { whole: opening + reading, reading };
}

/** From the end of a drag over most of the timeline to the frame that shows its result. @param {Page} page */
async function timeRedraws(page) {
  const { x, y, width } = await page.locator('.track').boundingBox() ?? { x: 0, y: 0, width: 0 };
  const times = [];
  for (let drag = 1; drag <= 5; drag++) {
    await page.mouse.move(x + width * 0.02 * drag, y + 8);
    await page.mouse.down();
    const start = performance.now();
    await page.mouse.move(x + width * (1 - 0.02 * drag), y + 8);
    await page.mouse.up();
    await painted(page);
    times.push(performance.now() - start);
  }
  return times;
}

const ms = (/** @type {number} */ time) => `${time.toFixed(0)} ms`;
const megabytes = (/** @type {string} */ file) => `${(fs.statSync(file).size / 1e6).toFixed(2)} MB`;
const cpupro = installCpupro();
const browser = await launchBrowser();
try {
  const [ours, theirs] = [/** @type {number[]} */ ([]), /** @type {{whole: number, reading: number}[]} */ ([])];
  for (let round = 0; round < ROUNDS; round++) {
    ours.push(await inNewPage(timeTickscope));
    theirs.push(await inNewPage((page) => timeCpupro(page, cpupro)));
  }
  const row = (/** @type {string} */ label, /** @type {number[]} */ times) => [label, ms(median(times)), (median(times) / median(ours)).toFixed(1)];
  printTable([['large.log to interactive page, from an empty tab', 'time', 'time / tickscope'], row('tickscope html', ours),
    row(CPUPRO, theirs.map(({ whole }) => whole)), row('  without opening its own page', theirs.map(({ reading }) => reading))]);

  const huge = writePage('huge.log');
  printTable([['page of', 'size'], ['large.log', megabytes(writePage('large.log'))], ['huge.log', megabytes(huge)]]);

  const rows = [['range selection on huge.log', 'median', 'slowest']];
  for (const view of ['summary', 'summary&hidden=32', 'flame', 'flame&flame=inverted', 'flame&flame=around', 'flame&flame=time', 'table',
    'table&pick=20', 'source', 'stalls']) {
    const times = await inNewPage((page) => openViewer(page, huge, `#view=${view}`).then(() => timeRedraws(page)));
    rows.push([view.replace('&flame=', ', ').replace(/&pick.*/, ' with callers').replace(/&hidden.*/, ', no native frames'), ms(median(times)), ms(Math.max(...times))]);
  }
  printTable(rows);
} finally {
  await browser.close();
}
