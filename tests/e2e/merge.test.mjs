// `merge`: its sums are those of its inputs, and it never counts a part of a profile.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { gunzipSync, gzipSync } from 'node:zlib';

import { runEveryCommand } from './support/every-command.mjs';
import { pprofTop } from './support/go.mjs';
import { MadeUpLog } from './support/made-up-log.mjs';
import { assertSameTop, inOrder } from './support/sums.mjs';
import { attempt, node, program, projectRoot, record, scratchFile, scratchFolder, sum, tickscope, tickscopeJson } from './support/tickscope.mjs';

const golden = (name) => path.join(projectRoot, 'tests/golden/inputs', name);
const newPath = (name) => path.join(scratchFolder(), name);

function merged(...words) {
  const file = newPath('merged.pprof');
  tickscope(['merge', ...words, '-o', file]);
  return file;
}

/** A log in which `work` runs for so many milliseconds. */
function logOf(ms) {
  const log = new MadeUpLog();
  log.ticks(ms, [log.js('work', log.script('/app/a.js', 'function work() {}')).address + 4]);
  return log.save();
}

const attached = path.join(projectRoot, 'tests/e2e/fixtures/attach-v1');
const run = newPath('run');
tickscope(['run', '-o', run, '--', node, program('word-index.js')]);
const inputs = [run, record([program('word-index.js')]), attached,
  ...['shop', 'cafe', 'timers.log', 'mapped.log', 'oldest.log', 'sampler.log', 'shop.cpuprofile', 'cart.pprof', 'cart.folded',
    'preprocessed.json', 'jsc.json'].map(golden)];
const all = merged(...inputs);

test('a merged profile has the totals of its inputs, also when merged in steps', () => {
  const inSteps = merged(merged(...inputs.slice(0, 5)), merged(...inputs.slice(5, -1)), inputs.at(-1));
  for (const file of [all, inSteps]) {
    for (const by of ['function', 'category', 'package']) {
      const top = assertSameTop(file, inputs, ['--by', by]);
      assert.equal(top.profiles, inputs.length);
      assert.ok(top.idle_ms > 0);
    }
  }
  assertSameTop(all, inputs, ['--state', 'gc']);
  assertSameTop(all, inputs, ['--app']);
});

test('lines keep their weights, and their marks of doubt', () => {
  const rowsOf = (paths) => tickscopeJson(['lines', ...paths]).rows.filter((row) => row.line !== null);
  const figures = (rows) => inOrder(rows.map((row) => [row.file, row.line, row.name, row.own_ms, row.approximate_ms, row.inferred_gc_ms]));
  const expected = rowsOf(inputs);
  assert.ok(expected.some((row) => row.approximate_ms > 0) && expected.some((row) => row.inferred_gc_ms > 0));
  assert.deepEqual(figures(rowsOf([all])), figures(expected));
});

test('its size does not grow with the number of profiles', () => {
  const sizeOf = (count) => gunzipSync(fs.readFileSync(merged(...Array.from({ length: count }, () => logOf(200))))).length;
  assert.ok(sizeOf(50) < sizeOf(1) + 8);
});

test('every command reads it, or says what it lacks', () => {
  runEveryCommand(all);
  assert.match(tickscope(['summary', all]), new RegExp(`sum of ${inputs.length} profiles`));
  for (const words of [['stalls'], ['timeline'], ['imports'], ['top', '--range', '1,2']]) {
    const { status, stderr } = attempt([...words, all]);
    assert.equal(status, 1);
    assert.match(stderr, /no times/);
  }
  assert.match(attempt(['top', all, '--state', 'logging']).stderr, /does not keep their time/);
});

test('it advises no way of recording for what merging drops', () => {
  const file = merged(logOf(5));
  for (const command of ['requests', 'deopts', 'ics']) assert.match(attempt([command, file]).stderr, /keeps only stacks/, command);
});

test('it does not guess why merged code is unknown', () => {
  assert.match(attempt(['top', merged(golden('shop'))]).stderr, /unknown code: it had no name in the profiles that were merged/);
});

test("Go's pprof reads it", () => {
  const flat = [...pprofTop(all, '-sample_index=samples').values()].map(([ticks]) => ticks);
  assert.equal(sum(flat), tickscopeJson(['top', ...inputs]).ticks);
});

test('diff compares the mean of the profiles, however many each side has', () => {
  const hosts = (count, ms) => merged(...Array.from({ length: count }, () => logOf(ms)));
  const same = tickscopeJson(['diff', hosts(2, 100), '--vs', hosts(20, 100)]);
  assert.deepEqual([same.verdict, same.before_ms, same.after_ms], ['unchanged', 100, 100]);
  assert.match(same.warnings[0], /mean of its profiles \(2 before, 20 after\)/);
  const slower = tickscopeJson(['diff', hosts(20, 100), '--vs', hosts(2, 300)]);
  assert.deepEqual([slower.verdict, slower.rows[0].name, slower.rows[0].before_ms, slower.rows[0].after_ms], ['slower', 'work', 100, 300]);
});

test('a profile with any damage stops the work, or is listed and left out whole', () => {
  const log = fs.readFileSync(golden('timers.log'));
  const runWith = (pattern, change) => {
    const folder = newPath('run');
    fs.cpSync(golden('shop'), folder, { recursive: true });
    const file = path.join(folder, fs.readdirSync(folder).find((name) => pattern.test(name)));
    fs.writeFileSync(file, change(fs.readFileSync(file, 'utf8')));
    return folder;
  };
  const damaged = new Map([
    [scratchFile('empty.log', ''), /empty/],
    [scratchFile('cut.log', log.subarray(0, -20)), /cut short/],
    [scratchFile('cut.log.gz', gzipSync(log).subarray(0, -200)), /cut short/],
    [scratchFile('tail.log', log.subarray(log.indexOf('\ntick,') + 1)), /head of the log is missing/],
    [scratchFile('head.log', log.subarray(0, log.indexOf('\ntick,') + 1)), /no ticks/],
    [scratchFile('spoilt.log', `${log}tick,zzz\n`), /damaged record/],
    [scratchFile('cut.cpuprofile', fs.readFileSync(golden('shop.cpuprofile')).subarray(0, 5000)), /cut\.cpuprofile/],
    [runWith(/^isolate-0x7f/, () => 'not a log\n'), /isolate-0x7f/],
    [runWith(/^tickscope-run/, (text) => text.replace(/.*\n$/, '')), /its end is missing/],
    [scratchFile('cut.samples', fs.readFileSync(path.join(attached, 'profile-7-1700000000010.7.samples')).subarray(0, -10)), /its end is missing/],
    [runWith(/^tickscope-run/, (text) => text.replace(/"version": ?1/, '"version":99')), /update tickscope/],
  ]);
  const file = newPath('merged.pprof');
  for (const [input, reason] of damaged) {
    const { status, stderr } = attempt(['merge', golden('cafe'), input, '-o', file]);
    assert.deepEqual([status, fs.existsSync(file)], [1, false], input);
    assert.match(stderr, reason);
  }
  const { profiles, skipped } = tickscopeJson(['merge', golden('cafe'), ...damaged.keys(), '--skip-damaged', '-o', file]);
  assert.deepEqual(skipped.map((row) => row.input).sort(), [...damaged.keys()].sort());
  for (const { input, reason } of skipped) assert.match(reason, damaged.get(input));
  assert.equal(profiles, 1);
  assertSameTop(file, [golden('cafe')]);
});

test('profiles of another measure are skipped only when one is chosen', () => {
  const words = ['merge', golden('heap.pprof'), golden('cafe'), '--skip-damaged', '-o', newPath('merged.pprof')];
  assert.match(attempt(words).stderr, /choose one with --measure/);
  assert.deepEqual(tickscopeJson([...words, '--measure', 'time']).skipped.map((row) => row.input), [golden('heap.pprof')]);
});

test('a damaged run among the runs of a folder is never passed over', () => {
  const folder = scratchFolder();
  for (const name of ['1', '2']) fs.cpSync(golden('shop'), path.join(folder, name), { recursive: true });
  const runFile = path.join(folder, '2', fs.readdirSync(golden('shop')).find((name) => name.startsWith('tickscope-run')));
  fs.writeFileSync(runFile, fs.readFileSync(runFile, 'utf8').replace(/"version": ?1/, '"version":99'));
  const words = ['merge', folder, '-o', newPath('merged.pprof')];
  assert.equal(attempt(words).status, 1);
  const { profiles, skipped } = tickscopeJson([...words, '--skip-damaged']);
  assert.deepEqual([profiles, skipped.map((row) => row.input)], [1, [path.join(folder, '2')]]);
});

test('diff still warns of a crash that was merged', () => {
  const crashed = newPath('run');
  attempt(['run', '-o', crashed, '--', node, '-e', 'for (const end = Date.now() + 200; Date.now() < end;); throw new Error()']);
  const warnsOfCrash = (after) => tickscopeJson(['diff', merged(run), '--vs', after]).warnings.some((text) => /die of an exception/.test(text));
  assert.deepEqual([merged(run), merged(merged(crashed), run)].map(warnsOfCrash), [false, true]);
});

test('a fault of the machine or of an option is never called damage', () => {
  const file = newPath('merged.pprof');
  for (const [words, message] of [
    [[newPath('unmounted.log'), '-o', file], /cannot read/],
    [['--symbols', newPath('absent.map'), '-o', file], /absent\.map/],
    [['-o', '/dev/full'], /cannot write/],
  ]) {
    const { status, stdout, stderr } = attempt(['merge', golden('cafe'), '--skip-damaged', ...words]);
    assert.deepEqual([status, stdout, fs.existsSync(file)], [1, '', false]);
    assert.match(stderr, message);
  }
});

test('it never overwrites an input', () => {
  const [first, second] = [logOf(5), logOf(5)];
  const before = fs.readFileSync(second);
  assert.match(attempt(['merge', first, second, '--skip-damaged', '-o', second]).stderr, /never overwritten/);
  assert.deepEqual(fs.readFileSync(second), before);
});

test('the stored totals of version 1 are read, and those of a later version refused', () => {
  const fixture = path.join(projectRoot, 'tests/e2e/fixtures/merged-v1.pprof');
  const { profiles, ticks, ticks_ms, idle_ms, unsampled_ms, logging_ms } = tickscopeJson(['top', fixture]);
  assert.deepEqual([profiles, ticks, ticks_ms, idle_ms, unsampled_ms, logging_ms], [3, 182, 160.816, 6, 1.684, 33.237]);
  const later = gunzipSync(fs.readFileSync(fixture)).toString('latin1').replace('version=1', 'version=2');
  assert.match(attempt(['top', scratchFile('later.pprof', Buffer.from(later, 'latin1'))]).stderr, /newer version/);
});
