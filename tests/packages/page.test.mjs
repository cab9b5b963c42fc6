// The page that opens dropped files, in Chromium and in Firefox.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { attempt, scratchFile, scratchFolder, tickscopeJson } from '../e2e/support/tickscope.mjs';
import { goldenInput } from '../e2e/support/viewer.mjs';
import { BROWSER_NAMES, launchNamedBrowser } from '../e2e/support/viewer_browsers.mjs';
import { packageFile } from './support.mjs';

const address = pathToFileURL(packageFile('.html')).href;

for (const name of BROWSER_NAMES) {
  const browser = await launchNamedBrowser(name);

  /** Opens the page and has `give` hand it files. Returns the page once it shows a profile or an error. */
  async function opened(give) {
    const page = await browser.newPage();
    const faults = [];
    page.on('pageerror', (error) => faults.push(String(error)));
    page.on('request', (request) => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()));
    await page.goto(address);
    await give(page);
    await page.waitForFunction(() => globalThis.document.querySelector('main[aria-busy=false], #messages:not(:empty)'), { polling: 100 });
    assert.deepEqual(faults, []);
    return page;
  }
  const picked = (...files) => opened(async (page) => (await page.$('#files')).uploadFile(...files));
  const textOf = (page, selector) => page.$eval(selector, (element) => element.textContent);
  const ticksOf = (page) => page.$eval('[data-ticks]', (element) => Number(element.dataset.ticks));

  describe(name, () => {
    after(() => browser.close());

    test("the files of a run give the command's figures and notes, and the views work", async () => {
      const folder = goldenInput('cafe');
      const page = await picked(...fs.readdirSync(folder).map((file) => path.join(folder, file)));
      assert.equal(await ticksOf(page), tickscopeJson(['top', folder]).ticks);
      assert.match(await textOf(page, '.notes'), /inlined function's allocations/);
      await page.$eval('[data-key=requests]', (tab) => tab.click());
      await page.waitForFunction(() => globalThis.document.querySelector('[data-key=requests][aria-current=true]'), { polling: 100 });
      assert.match(await textOf(page, '.requests'), /waits 4 times in a row/);
    });

    test('a dropped file is read, with progress', async () => {
      const bytes = gzipSync(fs.readFileSync(goldenInput('shop.cpuprofile')));
      const page = await opened((fresh) => fresh.evaluate((list) => {
        const { document, DataTransfer, DragEvent, MutationObserver } = globalThis;
        const status = document.querySelector('[role=status]');
        globalThis.statuses = [];
        new MutationObserver(() => globalThis.statuses.push(status.textContent)).observe(status, { childList: true });
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(list)], '-odd name.gz'));
        document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
      }, [...bytes]));
      assert.equal(await ticksOf(page), tickscopeJson(['top', goldenInput('shop.cpuprofile')]).ticks);
      assert.match((await page.evaluate(() => globalThis.statuses)).join(), /^Read 0 of .*Making the page$/);
    });

    test('a source map is applied', async () => {
      const callFrame = { functionName: 'a', url: 'https://example.invalid/bundle.js', lineNumber: 0, columnNumber: 0 };
      const nodes = [{ id: 1, callFrame: { functionName: '(root)' }, children: [2] }, { id: 2, callFrame }];
      const map = { version: 3, file: 'bundle.js', sources: ['cart.ts'], sourcesContent: ['function totalOf() {}'], names: [], mappings: 'AAAA' };
      const page = await picked(scratchFile('a.cpuprofile', JSON.stringify({ nodes, samples: [2, 2], timeDeltas: [1000, 1000] })),
        scratchFile('bundle.js.map', JSON.stringify(map)));
      assert.match(await textOf(page, '.hot-functions'), /cart\.ts/);
    });

    test("a file that is no profile gets the command's error", async () => {
      const file = scratchFile('<b>notes.txt', 'Buy milk.\n');
      const page = await picked(file);
      assert.equal(await textOf(page, '#messages'), attempt(['html', path.basename(file)], { cwd: path.dirname(file) }).stderr);
    });

    test('a folder is read', { skip: name === 'Firefox' && "Firefox's automation cannot choose a folder" }, async () => {
      const folder = path.join(scratchFolder(), 'my run');
      fs.cpSync(goldenInput('shop'), folder, { recursive: true });
      const page = await opened(async (fresh) => (await fresh.$('#folder')).uploadFile(folder));
      assert.equal(await ticksOf(page), tickscopeJson(['top', folder]).ticks);
    });
  });
}
