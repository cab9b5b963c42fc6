// The browsers in which tickscope's pages are tested. Playwright cannot drive a stock Firefox, so Puppeteer drives both.
import puppeteer from 'puppeteer-core';

import { CHROMIUM_FLAGS, findChromium } from './browser.mjs';
import { findProgram } from './tickscope.mjs';

const OPTIONS = {
  Chromium: () => ({ browser: 'chrome', executablePath: findChromium(), args: [...CHROMIUM_FLAGS, ...(process.getuid() === 0 ? ['--no-sandbox'] : [])] }),
  Firefox() {
    const executablePath = process.env.TICKSCOPE_FIREFOX ?? findProgram('firefox-esr') ?? findProgram('firefox');
    if (!executablePath) throw new Error('no firefox on PATH: run scripts/install-deps test, or set TICKSCOPE_FIREFOX');
    return { browser: 'firefox', executablePath, extraPrefsFirefox: { 'network.dns.disabled': true, 'general.smoothScroll': false } };
  },
};

export const BROWSER_NAMES = Object.keys(OPTIONS);

/** Starts a headless browser. Close it when done. */
export const launchNamedBrowser = (name) => puppeteer.launch({ ...OPTIONS[name](), timeout: 180_000 });
