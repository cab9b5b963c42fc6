// Drives the Chromium on PATH, or the one that TICKSCOPE_CHROMIUM names.
import { pathToFileURL } from 'node:url';

import { chromium } from 'playwright-core';

import { findProgram } from './tickscope.mjs';

export function findChromium() {
  const file = process.env.TICKSCOPE_CHROMIUM ?? findProgram('chromium') ?? findProgram('chromium-browser');
  if (!file) throw new Error('no chromium on PATH: run scripts/install-deps test, or set TICKSCOPE_CHROMIUM');
  return file;
}

/** With these, it asks the network for nothing of its own. */
export const CHROMIUM_FLAGS = ['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
  '--disable-component-update', '--disable-sync'];

/** Starts a headless browser. Close it when done. */
export const launchBrowser = () => chromium.launch({ executablePath: findChromium(), timeout: 180_000, args: CHROMIUM_FLAGS });

/**
 * Opens a file in a new page. `errors` collects console errors, uncaught exceptions and dialogs;
 * `requests` collects every URL that was asked for, but the file's own and what it holds (blob:,
 * data:). Options are those of Playwright's newPage.
 */
export async function openPage(browser, file, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
  page.setDefaultTimeout(120_000);
  const url = pathToFileURL(file).href;
  const errors = [];
  const requests = [];
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('pageerror', (error) => errors.push(error.stack ?? String(error)));
  page.on('dialog', (dialog) => {
    errors.push(`dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  page.on('request', (request) => {
    if (request.url().split('#')[0] !== url && !/^(blob|data):/.test(request.url())) requests.push(request.url());
  });
  await page.goto(url);
  return { page, errors, requests };
}
