// --markdown, as a Markdown parser reads it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import MarkdownIt from 'markdown-it';
import { attempt, scratchFile, tickscope, tickscopeJson } from './support/tickscope.mjs';
import { goldenInput } from './support/viewer.mjs';

const parse = (args) => new MarkdownIt({ html: true }).parse(tickscope([...args, '--markdown']), {});

/** The text of each cell, by row. */
function rowsOf(tokens) {
  const rows = [];
  tokens.forEach((token, i) => {
    if (token.type === 'tr_open') rows.push([]);
    if (token.type === 'td_open') rows.at(-1).push(tokens[i + 1].children.map((child) => child.content).join(''));
  });
  return rows.filter((row) => row.length > 0);
}

const NAMES = ['a|b', '`tick`', '<img src=x>', '[link](https://example.invalid)', '*bold*_x_', '@someone #1', '```', '&amp', 'x'.repeat(300), '日本語'];
const awkward = scratchFile('awkward.folded', NAMES.map((name, i) => `main;${name} ${100 - i}\n`).join(''));

test('names come out whole, and as text', () => {
  const rows = rowsOf(parse(['top', awkward]));
  assert.deepEqual(rows.slice(0, NAMES.length).map((row) => row[6]), NAMES);
  for (const args of [['summary'], ['top'], ['tree'], ['tree', '--flat'], ['diff', awkward, '--vs']]) {
    const kinds = parse([...args, awkward]).flatMap((token) => [token, ...token.children ?? []]).map((token) => token.type);
    assert.deepEqual(kinds.filter((kind) => /html|link|image|^em_/.test(kind)), [], args.join(' '));
  }
});

test('each command with a table gives one, with the rows of its JSON', () => {
  const shop = goldenInput('shop');
  for (const args of [['top'], ['lines'], ['deopts'], ['ics'], ['diff', goldenInput('shop-slower'), '--vs']]) {
    const line = [...args, shop, '--limit', '0'];
    const cells = rowsOf(parse(line)).flat().join('\n');
    const { rows } = tickscopeJson(line);
    assert.ok(rows.length > 0);
    for (const row of rows.filter(({ name, kind }) => name && kind !== 'native'))
      assert.ok(cells.includes(row.readable_name ?? row.name), `${args[0]}: ${row.name}`);
    assert.doesNotMatch(cells, /…/);
  }
});

test('a tree and the next commands are fenced', () => {
  const fenced = (command) => parse([command, goldenInput('shop')]).filter((token) => token.type === 'fence').map((token) => token.content);
  assert.match(fenced('tree')[0], /checkOut/);
  assert.deepEqual(fenced('summary').at(-1).trim().split('\n'), tickscopeJson([goldenInput('shop')]).next);
});

test('it is refused together with --json', () => {
  assert.equal(attempt(['top', awkward, '--markdown', '--json']).status, 2);
});
