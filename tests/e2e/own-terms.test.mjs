// --app, and the names that JavaScript has for V8's builtins.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { nodeMajor, testOfRecording } from './support/attach.mjs';
import { node, output, scratchFolder, sum, tickscope, tickscopeJson } from './support/tickscope.mjs';
import { goldenInput } from './support/viewer.mjs';

testOfRecording("each line of the app gets what it causes, in the words of JavaScript", () => {
  const cwd = scratchFolder();
  fs.mkdirSync(path.join(cwd, 'node_modules/shuffle'), { recursive: true });
  fs.writeFileSync(path.join(cwd, 'node_modules/shuffle/index.js'),
    'function mix(n) { let x = 1; while (n--) x = (x * 31 + n) % 9973; return x; }\nexports.shuffle = function shuffle(n) { return mix(n) + 1; };');
  fs.writeFileSync(path.join(cwd, 'app.js'), `const { shuffle } = require('shuffle');
    const text = JSON.stringify(Array.from({ length: 3000 }, (_, id) => ({ id, name: 'item' + id })));
    const jobs = [
      () => shuffle(1e5) + 1,
      () => JSON.parse(text).length,
      () => new Intl.NumberFormat('de', { style: 'currency', currency: 'EUR' }),
    ];
    for (const job of jobs) for (const end = Date.now() + 300; Date.now() < end;) job();`);
  tickscope(['run', '-o', 'recorded', '--', node, 'app.js'], { cwd });

  const { app_lines: lines } = tickscopeJson(['recorded'], { cwd });
  const callees = lines.filter((row) => row.callee).sort((a, b) => a.line - b.line).map(({ line, callee }) => [line, callee.readable_name, callee.package]);
  assert.deepEqual(callees, [[4, 'shuffle', 'shuffle'], [5, 'JSON.parse', null], [6, 'Intl.NumberFormat', null]]);
  const charged = tickscopeJson(['lines', 'recorded', '--app'], { cwd }).rows;
  for (const line of [4, 5, 6]) assert.ok(Math.abs(sum(charged.filter((row) => row.line === line).map((row) => row.own_ms)) - 300) < 75, JSON.stringify(charged));

  assert.doesNotMatch(tickscope(['top', 'recorded', '--limit', '0'], { cwd }), /Builtins?_JsonParse\b|compileForInternalLoader/);
  const { rows } = tickscopeJson(['top', 'recorded', '--focus', '^JSON\\.parse$'], { cwd });
  assert.match(rows.find((row) => row.readable_name === 'JSON.parse').name, /JsonParse/);
});

test('--app keeps all the time, and only the functions of the app', () => {
  const [all, app] = [[], ['--app']].map((options) => tickscopeJson(['top', goldenInput('shop'), ...options]));
  assert.equal(sum(app.rows.map((row) => row.self)), sum(all.rows.map((row) => row.self)));
  assert.deepEqual(app.rows.filter((row) => row.category !== 'app').map((row) => row.name), ['(outside the app)']);
  for (const row of all.rows.filter(({ category }) => category === 'app'))
    assert.equal(app.rows.find(({ name, line, column }) => name === row.name && line === row.line && column === row.column).total, row.total);
  for (const row of tickscopeJson([goldenInput('shop'), '--hide', 'RegExp|^\\^']).functions) assert.notEqual(row.mostly_in, row.name);
});

test('every spelling names a function that Node has', () => {
  const names = [...new Set(fs.readFileSync(node, 'latin1').match(/(?<=Builtins_)\w+/g))];
  const log = path.join(scratchFolder(), 'v8.log');
  const address = (i) => `0x${(0x10000 + 16 * i).toString(16)}`;
  fs.writeFileSync(log, ['v8-version,11,3,0,0,0', ...names.map((name, i) => `code-creation,Builtin,2,1,${address(i)},16,${name}`),
    ...names.map((_, i) => `tick,${address(i)},${1000 * (i + 1)},0,0x0,0`), ''].join('\n'));
  const spellings = tickscopeJson(['top', log]).rows.filter((row) => row.readable_name !== row.name).map((row) => row.readable_name);
  const code = `const TypedArray = Object.getPrototypeOf(Int8Array), Generator = Object.getPrototypeOf(function* () {});
    JSON.stringify(${JSON.stringify(spellings)}.filter((name) => { const [, owner, member] = name.match(/(.*)\\.(\\w+)$/) ?? [];
      return owner && !name.includes('[') ? !(member in eval(owner)) : typeof eval(name) !== 'function'; }))`;
  assert.ok(spellings.length > 200 && ['JSON.parse', 'RegExp.prototype.test', 'Intl.NumberFormat'].every((name) => spellings.includes(name)));
  assert.deepEqual(JSON.parse(output(node, [...(nodeMajor === 20 ? ['--harmony-rab-gsab-transfer'] : []), '-p', code])), []);
});
