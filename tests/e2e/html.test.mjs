import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { MadeUpLog } from './support/made-up-log.mjs';
import { attempt, scratchFile, scratchFolder, tickscope, tickscopeJson } from './support/tickscope.mjs';
import { blocksOf } from './support/viewer.mjs';

const made = new MadeUpLog();
// Long enough to be stored in several pieces.
const text = `function work() { return 'private words'; }\n${Array.from({ length: 200_000 }, (_, line) => `// ${1e6 + line}\n`).join('')}`;
made.ticks(5, [made.js('work', made.script('/app/app.js', text)).at()]);
made.ticks(5, [made.js('other', made.script('/app/other.js', 'function other() {}')).at()]);
const log = made.save();

/** All that a page holds, unpacked. */
const contentsOf = (html) => [...blocksOf(html).values()].join('') + html;

test('html says when source is in, and --no-source leaves it out', () => {
  const whole = attempt(['html', log, '-o', '-']);
  assert.match(whole.stderr, /holds the source text of 2 files \(2\.2 MB\)/);
  assert.ok(contentsOf(whole.stdout).includes(text));
  const bare = attempt(['html', log, '-o', '-', '--no-source']);
  assert.match(bare.stderr, /holds no source text/);
  assert.ok(!contentsOf(bare.stdout).includes('private words'));
});

test('what a filter drops is not in the page', () => {
  assert.doesNotMatch(contentsOf(tickscope(['html', log, '-o', '-', '--focus', 'other'])), /private words|\/app\/app\.js/);
});

test('the page forbids the network, and is the same on any number of threads', () => {
  const html = tickscope(['html', log, '-o', '-', '--jobs', '1']);
  assert.match(html, /Content-Security-Policy" content="default-src 'none'; script-src 'sha256-[^' ]+';/);
  assert.ok(html === tickscope(['html', log, '-o', '-', '--jobs', '5']));
});

test('the page is ASCII, which a browser decodes fastest', () => {
  assert.doesNotMatch(tickscope(['html', log, '-o', '-']), /[^\n -~]/);
});

test('the default name replaces an earlier page, and nothing else', () => {
  const cwd = scratchFolder();
  fs.copyFileSync(log, path.join(cwd, 'tickscope.html'));
  for (let i = 0; i < 2; i++) assert.equal(tickscopeJson(['html', 'tickscope.html'], { cwd }).output, 'tickscope-2.html');
  assert.equal(attempt(['html', 'tickscope.html', '-o', 'tickscope.html'], { cwd }).status, 1);
  assert.deepEqual(fs.readFileSync(path.join(cwd, 'tickscope.html')), fs.readFileSync(log));
  assert.deepEqual(fs.readdirSync(cwd).sort(), ['tickscope-2.html', 'tickscope.html']);
});

test('--open starts $BROWSER on the page, or says that it cannot', async () => {
  const cwd = scratchFolder();
  const browser = scratchFile('browser', '#!/bin/sh\nmv "$1" opened\n');
  fs.chmodSync(browser, 0o755);
  tickscope(['html', log, '--open'], { cwd, env: { ...process.env, BROWSER: browser } });
  for (let waits = 0; waits < 3000 && !fs.existsSync(path.join(cwd, 'opened')); waits++) await sleep(20);
  assert.deepEqual(fs.readdirSync(cwd), ['opened']);
  const missing = attempt(['html', log, '--open'], { cwd, env: { ...process.env, BROWSER: `${browser}-missing` } });
  assert.equal(missing.status, 0);
  assert.match(missing.stderr, /cannot start .*open the page by hand/);
  assert.equal(attempt(['html', log, '--open', '-o', '-']).status, 2);
});
