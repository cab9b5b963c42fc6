// The stored format of `attach`. The fixture is version 1, and must never change.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { attempt, projectRoot, scratchFile, tickscopeJson } from './support/tickscope.mjs';

const folder = path.join(projectRoot, 'tests/e2e/fixtures/attach-v1');
const text = fs.readFileSync(path.join(folder, 'profile-7-1700000000010.7.samples'), 'utf8');
const linesOf = (input) => tickscopeJson(['lines', input]).rows.map((row) => [row.name, row.line, row.own_ms, row.text]);
const expected = [['price', 5, 3, 'return JSON.parse(text);'], ['handle', 2, 1, 'return price();']];

test('a folder in version 1 gives its names, lines, text and times', () => {
  assert.deepEqual(linesOf(folder), expected);
  const [thread] = tickscopeJson(['summary', folder]).threads;
  assert.deepEqual([thread.name, thread.wall_ms, thread.ticks_ms, thread.idle_ms], ['main app.js', 10, 4, 6]);
  assert.deepEqual(tickscopeJson(['top', folder, '--no-inline']).rows.filter((row) => row.kind === 'js').map((row) => row.name), ['handle']);
});

test('a sample file is read alone, however it was saved', () => {
  const variants = [text.replaceAll('\n', '\r\n'), text.replaceAll('\n', '\r'), `\ufeff${text}`, `\n${text.replaceAll('\n', '\n\n')}`,
    text.trimEnd(), Buffer.from(`\ufeff${text}`, 'utf16le'), gzipSync(text)];
  for (const variant of variants) assert.deepEqual(linesOf(scratchFile('a.samples', variant)), expected);
});

test('a later version is refused with the remedy', () => {
  const { status, stderr } = attempt(['top', scratchFile('a.samples', text.replace('"version":1', '"version":2'))]);
  assert.equal(status, 1);
  assert.match(stderr, /a\.samples.*version 2.*update tickscope/);
});

test('a damaged line is named, and --strict refuses it', () => {
  const file = scratchFile('a.samples', text.replace('"after":[0,0,0,0]', '"after":[0,0,'));
  assert.match(attempt(['top', file]).stderr, /a\.samples.*line 2/);
  assert.equal(attempt(['top', file, '--strict']).status, 1);
});
