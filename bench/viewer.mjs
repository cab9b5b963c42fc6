// The viewer's size, its time from log to interactive page beside cpupro's, and its time to redraw.
// Usage: node bench/viewer.mjs BUILD LOGS, a folder with large.log and huge.log.
// Installs cpupro from npm into BUILD/cpupro if it is not there.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { median, printTable, timeOnce } from './measure.mjs';

/** @typedef {import('../tests/node_modules/playwright-core/index.js').Page} Page */

const CPUPRO = 'cpupro@0.7.0';
const ROUNDS = Number(process.env.ROUNDS ?? 3);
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
  try {
    return await use(page);
  } finally {
    await page.close();
  }
}

/** Waits until the next frame has been drawn. @param {Page} page */
const painted = (page) => page.evaluate('new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))');

/** @param {Page} page @param {string} file @param {string} hash */
async function openViewer(page, file, hash = '') {
  await page.goto(pathToFileURL(file).href + hash);
  await page.waitForSelector('main[aria-busy=false]');
  await painted(page);
}

/** Includes writing the page. @param {Page} page */
async function timeTickscope(page) {
  const start = performance.now();
  await openViewer(page, writePage('large.log'));
  return performance.now() - start;
}

/**
 * The log is opened in cpupro's own page, which spares it writing a report, and the clock starts
 * only once that page is up.
 * @param {Page} page @param {string} app
 */
async function timeCpupro(page, app) {
  await page.goto(pathToFileURL(app).href);
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.getByText(/open file/i).first().click()]);
  const start = performance.now();
  await chooser.setFiles(path.join(folder, 'large.log'));
  await page.locator('.view-table-row').first().waitFor({ state: 'attached' });
  await painted(page);
  return performance.now() - start;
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
  const [ours, theirs] = /** @type {number[][]} */ ([[], []]);
  for (let round = 0; round < ROUNDS; round++) {
    ours.push(await inNewPage(timeTickscope));
    theirs.push(await inNewPage((page) => timeCpupro(page, cpupro)));
  }
  printTable([['large.log to interactive page', 'time', 'time / tickscope'], ['tickscope html', ms(median(ours)), '1.0'],
    [CPUPRO, ms(median(theirs)), (median(theirs) / median(ours)).toFixed(1)]]);

  const huge = writePage('huge.log');
  printTable([['page of', 'size'], ['large.log', megabytes(writePage('large.log'))], ['huge.log', megabytes(huge)]]);

  const rows = [['range selection on huge.log', 'median', 'slowest']];
  for (const view of ['summary', 'flame', 'flame&flame=inverted', 'flame&flame=time', 'table', 'table&pick=20', 'source']) {
    const times = await inNewPage((page) => openViewer(page, huge, `#view=${view}`).then(() => timeRedraws(page)));
    rows.push([view.replace('&flame=', ', ').replace(/&pick.*/, ' with callers'), ms(median(times)), ms(Math.max(...times))]);
  }
  printTable(rows);
} finally {
  await browser.close();
}
