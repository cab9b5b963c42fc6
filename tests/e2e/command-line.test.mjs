// Inputs, outputs, exit statuses and help.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { attempt, binary, execute, findProgram, output, program, projectRoot, record, scratchFile, scratchFolder, tickscope, tickscopeJson } from './support/tickscope.mjs';

const log = record([path.join(projectRoot, 'examples/slow-shop.js')]);
const { ticks } = tickscopeJson(['top', log]);

test('the summary fits one screen and names the planted faults', () => {
  const summary = tickscope([log]);
  const lines = summary.trimEnd().split('\n');
  assert.ok(lines.length <= 42 && lines.every((line) => [...line].length <= 100), summary);
  for (const name of ['cloneCatalog', 'validateEmail', 'priceCart']) assert.match(summary, new RegExp(name));
  assert.ok(!summary.includes('\x1b'));
});

test('a copy of the binary names native code, through --target or --path-map', () => {
  const text = fs.readFileSync(log, 'latin1');
  const [, original] = text.match(/^shared-library,([^,]*\/(?:lib)?node[^/,]*),/m);
  const moved = scratchFile('v8.log', Buffer.from(text.replaceAll(`,${original},`, `,/image/${path.basename(original)},`), 'latin1'));
  const symbols = (...words) => tickscopeJson(['symbols', ...words]).rows;
  const all = symbols(log);
  assert.ok(symbols(moved).length < all.length);
  assert.deepEqual(symbols(moved, '--path-map', `/image=${path.dirname(original)}`), all);
  const inCopy = (...flags) => tickscopeJson(['top', moved, ...flags]).rows.filter((row) => row.file?.startsWith('/image/')).length;
  assert.ok(inCopy('--target', path.dirname(original)) > inCopy());
});

test('report keeps the meaning that a negative time has in V8\'s tool, and says so', () => {
  const { status, stderr } = attempt(['report', log, '--range=-100,']);
  assert.deepEqual([status, /does not count back/.test(stderr)], [0, true]);
});

test('every command has help with examples', () => {
  const names = [...tickscope(['--help']).split('Commands:')[1].split('\n\n')[0].matchAll(/^ {2}(\w+)/gm)].map((match) => match[1]);
  assert.ok(names.includes('report'));
  for (const name of names) assert.match(tickscope([name, '--help']), /Examples:\n.*tickscope/, name);
});

test('a missing, empty or foreign file gets one line and status 1', () => {
  const foreign = [program('word-index.js'), path.join(projectRoot, 'LICENSE'), binary];
  for (const file of ['/no/such.log', scratchFile('empty.log', ''), scratchFolder(), ...foreign]) {
    const { status, stdout, stderr } = attempt(['top', file]);
    assert.deepEqual([status, stdout, stderr.trimEnd().split('\n').length], [1, '', 1], stderr);
    assert.ok(stderr.includes(file), stderr);
  }
});

test('wrong usage is status 2, with a hint', () => {
  for (const [args, hint] of [[['tpo'], /'top'/], [['top', '--limt', '3'], /--limit/], [['top', log, '--by', 'x'], /package/],
    [['top', log, '--range', '-2s,'], /from the start/], [['rewrite', log, '--range', ',-1'], /from the start/],
    [['top', log, '--range', '5,1'], /START/], [['top', log, '--focus', '('], /regular/], [['top', log, '--limit'], /needs a value/]]) {
    const { status, stderr } = attempt(args);
    assert.equal(status, 2, args.join(' '));
    assert.match(stderr, hint);
  }
});

test('standard input may be plain, gzip or zstd', () => {
  for (const filter of ['cat', 'gzip -c', 'zstd -qc']) {
    assert.equal(JSON.parse(output('sh', ['-c', `${filter} "$1" | "$2" top - --json`, 'sh', log, binary])).ticks, ticks, filter);
  }
});

test('with no input the newest run is read, with its workers as threads', () => {
  const cwd = scratchFolder();
  fs.copyFileSync(log, path.join(cwd, 'isolate-0x1-1-v8.log'));
  fs.utimesSync(path.join(cwd, 'isolate-0x1-1-v8.log'), 1, 1);
  output(process.execPath, ['--prof', '-e', 'new (require("worker_threads").Worker)("for (let i = 0; i < 5e7; i++);", { eval: true })'], { cwd });
  const { stdout, stderr } = attempt(['--json'], { cwd });
  const { threads } = JSON.parse(stdout);
  assert.equal(threads.length, 2);
  assert.ok(threads.every((thread) => thread.process > 1 && stderr.includes(thread.input)), stderr);
  assert.equal(tickscopeJson(['top', '--thread', '1'], { cwd }).ticks, threads[1].ticks);
  assert.equal(tickscopeJson(['top', cwd, '--process', '1']).ticks, ticks);
});

test('an output is written whole or not at all, and never over an input', () => {
  const folder = scratchFolder();
  fs.symlinkSync(log, path.join(folder, 'link'));
  for (const command of ['top', 'rewrite']) assert.equal(attempt([command, log, '-o', path.join(folder, 'link')]).status, 1);
  assert.equal(attempt(['rewrite', log, '--compress', '-o', path.join(folder, 'new')]).status, 1);
  assert.deepEqual(fs.readdirSync(folder), ['link']);
  assert.equal(tickscopeJson(['top', log]).ticks, ticks);
  assert.equal(attempt(['top', log, '-o', '/dev/full']).status, 1);
});

test('a terminal gets colour and, on long work, a progress bar', { skip: !findProgram('script') && 'needs script(1)' }, () => {
  const onTerminal = (command, env) =>
    execute('script', ['-qec', command, '/dev/null'], { env: { ...process.env, TERM: 'xterm', NO_COLOR: '', ...env } }).stdout;
  const slowly = `(head -c 600000 '${log}'; sleep 1; tail -c +600001 '${log}') | '${binary}' top -`;
  const shown = onTerminal(slowly);
  assert.ok(shown.includes('Reading ') && shown.includes('\x1b[1;36m'), shown);
  assert.ok(!onTerminal(`'${binary}' top '${log}'`, { NO_COLOR: '1' }).includes('\x1b[0m'));
});
