// Holds each command's output against the files in expected/. UPDATE_GOLDENS=1 rewrites them.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';

import { attempt, scratchFolder, tickscope } from '../e2e/support/tickscope.mjs';
import { cases, wordsOf } from './cases.mjs';

const here = fileURLToPath(new URL('.', import.meta.url));

/** JSON with sorted keys, since their order is no part of the contract, and a line for each row. */
function canonicalJson(value, depth = 0) {
  // The last digits of exp() and its kin differ between C libraries and processors.
  if (typeof value === 'number' && !Number.isInteger(value)) return String(Number(value.toPrecision(12)));
  if (value === null || typeof value !== 'object') return JSON.stringify(value);
  const isList = Array.isArray(value);
  const parts = isList
    ? value.map((item) => canonicalJson(item, depth + 1))
    : Object.keys(value).sort().map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key], depth + 1)}`);
  const breaksLines = depth === 0 || (isList && value.some((item) => typeof item === 'object'));
  const indent = breaksLines ? `\n${' '.repeat(depth + 1)}` : '';
  return `${isList ? '[' : '{'}${parts.map((part) => indent + part).join(',')}${isList ? ']' : '}'}`;
}

/** Short text stays as it is. Binary or long output is known by its size and digest. */
function readable(bytes, longest = 12_000) {
  const isCompressed = bytes[0] === 0x1f && bytes[1] === 0x8b;
  const plain = isCompressed ? gunzipSync(bytes) : bytes;
  if (!isCompressed && plain.length < longest) return plain.toString();
  return `(${plain.length} bytes, SHA-256 ${createHash('sha256').update(plain).digest('hex')})\n`;
}

/** What one command line printed and wrote, as a section of a golden file. */
function transcript(command, line) {
  const folder = scratchFolder();
  const words = wordsOf(command, line).map((word) => (word.startsWith('out.') ? path.join(folder, word) : word));
  const { status, stdout, stderr } = attempt(words, { cwd: path.join(here, 'inputs'), encoding: 'buffer' });
  const isJson = status === 0 && words.includes('--json');
  const parts = [`$ tickscope ${command} ${line}\n`,
    isJson ? readable(Buffer.from(`${canonicalJson(JSON.parse(stdout))}\n`), command === 'summary' ? Infinity : undefined) : readable(stdout)];
  // A page holds the viewer's code, so the viewer's own tests check it.
  for (const name of fs.readdirSync(folder).filter((file) => !file.endsWith('.html')))
    parts.push(`[${name}]\n${readable(fs.readFileSync(path.join(folder, name)))}`);
  if (stderr.length > 0) parts.push(`[stderr]\n${stderr}`);
  if (status !== 0) parts.push(`[status ${status}]\n`);
  return parts.join('').replaceAll(`${folder}${path.sep}`, '');
}

for (const [command, lines] of Object.entries(cases)) {
  test(`${command} prints what expected/${command}.txt holds`, () => {
    const file = path.join(here, 'expected', `${command}.txt`);
    const actual = lines.map((line) => transcript(command, line)).join('\n');
    if (process.env.UPDATE_GOLDENS === '1') fs.writeFileSync(file, actual);
    const sections = (text) => text.split(/^(?=\$ tickscope )/m).map((section) => section.split('\n'));
    assert.deepEqual(sections(actual), sections(fs.readFileSync(file, 'utf8')));
  });
}

test('every command has cases', () => {
  const listed = tickscope(['--help']).split('Commands:\n')[1].split('\n\n')[0].match(/^ {2}\w+/gm);
  assert.deepEqual(Object.keys(cases).sort(), listed.map((name) => name.trim()).sort());
});
