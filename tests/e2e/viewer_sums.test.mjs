// Some analyses exist in both C++ and JavaScript, since the page must sum whatever the user selects.
// These tests run the viewer's modules in Node on a page's data, and hold the figures to the commands' JSON.
import assert from 'node:assert/strict';
import test from 'node:test';
import { bottomUpTree, topDownTree } from '../../viewer/analysis/call_trees.js';
import { deoptSites, repeatedDeopts } from '../../viewer/analysis/deopts.js';
import { categoryWeights, causeOf, hotFunctions } from '../../viewer/analysis/findings.js';
import { groupsOf } from '../../viewer/analysis/groups.js';
import { matchesOf } from '../../viewer/analysis/search.js';
import { selectionOf } from '../../viewer/analysis/selection.js';
import { stallsIn } from '../../viewer/analysis/stalls.js';
import { timeBudgetOf } from '../../viewer/analysis/time_budget.js';
import { neighboursOf, ownByLine, totalsOf } from '../../viewer/analysis/totals.js';
import { loadProfile } from '../../viewer/data/profile.js';
import { formatAmount } from '../../viewer/ui/units.js';
import { MadeUpLog } from './support/made-up-log.mjs';
import { scratchFile, tickscope, tickscopeJson } from './support/tickscope.mjs';
import { blocksOf, goldenInput } from './support/viewer.mjs';

async function profileOf(inputs) {
  const blocks = blocksOf(tickscope(['html', ...inputs, '-o', '-']));
  return loadProfile(0, async (id) => blocks.get(id));
}

const micros = (ms) => Math.round(ms * 1000);
const figures = ({ amount, ticks }) => [ticks, amount];
const figuresOf = (row, key) => [row[key], micros(row[`${key}_ms`])];
const identity = ({ name, line, column }) => `${name}:${line || 0}:${column || 0}`;
const assertSameRows = (actual, expected) => assert.deepEqual(...[actual, expected].map((rows) => rows.map((row) => JSON.stringify(row)).sort()));
const WEIGHTS = ['self', 'own', 'total'];

// Each check gets a selection, and a function that runs a command with the same filter.
const CHECKS = {
  'sums by function, file and package'(selection, ask) {
    for (const by of ['function', 'file', 'package']) {
      const [totals, { rows }] = [totalsOf(selection, by), groupsOf(selection.profile, by)];
      assertSameRows(
        totals.total.sampled().map((id) => [identity(rows[id]), WEIGHTS.map((key) => figures(totals[key].at(id)))]),
        ask('top', '--by', by).rows.map((row) => [identity(row), WEIGHTS.map((key) => figuresOf(row, key))]));
    }
  },

  'sums by line'(selection, ask) {
    const { files, lines } = selection.profile;
    const { own, unplaced } = ownByLine(selection);
    const expected = ask('lines');
    assertSameRows(own.sampled().map((id) => [files[lines.file[id]].path, lines.number[id], figures(own.at(id))]),
      expected.rows.map((row) => [row.file, row.line, figuresOf(row, 'own')]));
    assert.deepEqual(figures(unplaced.sum(unplaced.sampled())), figuresOf(expected, 'unplaced'));
  },

  'the summary'(selection, ask) {
    const { profile } = selection;
    const summary = ask('summary', '--limit', '0');
    assert.deepEqual(figures(selection.total), figuresOf(summary, 'ticks'));
    assert.deepEqual(timeBudgetOf(selection), { idle: micros(summary.idle_ms), unsampled: micros(summary.unsampled_ms), logging: micros(summary.logging_ms) });
    const categories = categoryWeights(selection);
    assert.deepEqual(summary.categories.map(({ name }) => figures(categories.at(profile.rules.categories[name]))),
      summary.categories.map((row) => figuresOf(row, 'self')));
    const nameOf = (fn) => profile.functions[fn]?.name ?? null;
    assert.deepEqual(
      hotFunctions(selection, profile.functions.length, matchesOf(profile, ''))
        .map((fn) => [identity(profile.functions[fn]), nameOf(causeOf(selection, fn).mostlyIn), nameOf(causeOf(selection, fn).appCaller)]),
      summary.functions.map((row) => [identity(row), row.mostly_in, row.app_caller]));
    assert.deepEqual(repeatedDeopts(selection).slice(0, 3).map((site) => [site.line, site.reason, site.count]),
      summary.deopts.map((row) => [row.line, row.reason, row.count]));
  },

  'call trees'(selection, ask) {
    const { functions } = selection.profile;
    const flatten = (branch, path) => branch.children(() => true).flatMap((child) => {
      const longer = `${path};${identity(functions[child.fn])}`;
      return [[longer, figures(child)], ...flatten(child, longer)];
    });
    const flattenJson = (nodes, path) => nodes.flatMap((node) => {
      const longer = `${path};${identity(node)}`;
      return [[longer, figuresOf(node, 'total')], ...flattenJson(node.children, longer)];
    });
    assertSameRows(flatten(topDownTree(selection), ''), flattenJson(ask('tree').roots, ''));
    assertSameRows(flatten(bottomUpTree(selection), ''), flattenJson(ask('tree', '--bottom-up').roots, ''));
  },

  'callers and callees of recursive functions'(selection, ask) {
    const { functions } = selection.profile;
    for (const name of ['fib', 'isEven']) {
      const fn = functions.findIndex((other) => other.name === name);
      const { callers, callees } = neighboursOf(selection, 'function', fn);
      for (const [neighbours, ...options] of [[callees], [callers, '--bottom-up']]) {
        const isSampled = totalsOf(selection, 'function').total.ticks[fn] > 0;
        const children = isSampled ? ask('tree', '--root', name, '--depth', '2', ...options).roots[0].children : [];
        assertSameRows(neighbours.map(({ id, weight }) => [identity(functions[id]), figures(weight)]),
          children.map((node) => [identity(node), figuresOf(node, 'total')]));
      }
    }
  },

  stalls(selection, ask) {
    const { functions } = selection.profile;
    assert.deepEqual(
      stallsIn(selection).map((stall) => [stall.thread, stall.start, stall.duration, stall.gc, stall.isWait, stall.ownShare.toFixed(6),
        stall.stack.map((fn) => functions[fn].name)]),
      ask('stalls').rows.map((row) => [row.thread, micros(row.start_ms), micros(row.duration_ms), micros(row.gc_ms), row.waiting_ms > row.ticks_ms / 2,
        (row.name === '(unsampled)' ? 1 : row.own_ms / row.ticks_ms).toFixed(6), row.stack]));
  },

  deoptimisations(selection, ask) {
    assertSameRows(deoptSites(selection).map((site) => [site.line, site.kind, site.reason, site.count, site.repeats > 1 && !site.isHarmless]),
      ask('deopts').rows.map((row) => [row.line, row.kind, row.reason, row.count, row.repeated]));
  },
};

/** A range is in microseconds, or null for all. A thread of -1 stands for all. */
function checkSelections(name, inputs, profile, filters) {
  for (const [range, thread] of filters) {
    const options = [...(range ? ['--range', range.map((time) => time / 1000).join()] : []), ...(thread < 0 ? [] : ['--thread', String(thread)])];
    test([name, ...options].join(' '), async (t) => {
      const selection = selectionOf(profile, { range, thread, hidden: 0 });
      for (const [title, check] of Object.entries(CHECKS)) {
        await t.test(title, () => check(selection, (...command) => tickscopeJson([...command, ...inputs, ...options])));
      }
    });
  }
}

/** A thread with recursion, collections, deoptimisations, a sleep in Atomics.wait and a long silence. */
function madeUpThread(scale) {
  const log = new MadeUpLog();
  const script = log.script('/app/app.js', ['main', 'fib', 'isEven', 'isOdd', 'sleep'].map((name) => `function ${name}() {}`).join('\n'));
  const code = ['main', 'fib', 'isEven', 'isOdd', 'sleep'].map((name) => log.js(name, script, `function ${name}`));
  const [main, fib, isEven, isOdd, sleep] = code.map((fn) => fn.at());
  const internal = log.js('emit', log.script('node:events', 'function emit() {}'));
  const [collect, futex, poll] = ['Scavenge', 'Futex', 'Poll'].map((name) => log.native('Builtin', name));
  log.ticks(40 * scale, [fib, fib, fib, main]);
  log.ticks(45, [collect], 1);
  log.ticks(30, [isOdd, isEven, isOdd, isEven, main]);
  for (let i = 0; i < 4; i++) {
    log.deopt(code[1], '/app/app.js:2:1', 'wrong map');
    log.deopt(internal, 'node:events:1:1', 'not a Smi');
    for (let version = 0; version < 2; version++) log.deopt(code[2], '/app/app.js:3:1', 'code dependencies', 'dependency-change');
    log.ticks(7, [fib, isEven, isOdd, isEven, main]);
  }
  log.ticks(90, [futex, sleep, main], 7);
  log.now += 80_000;
  log.ticks(20, [fib, main]);
  log.wait(40, poll);
  log.ticks(60, [isEven, main]);
  return log.save();
}

const shop = [goldenInput('shop'), '--symbols', goldenInput('native.map')];
const shopProfile = await profileOf(shop);
const collections = shopProfile.samples.time.filter((_, i) => shopProfile.samples.barePath[i] !== 0).sort();
checkSelections('a real recording', shop, shopProfile, [
  [null, -1], [null, 1], [[250_000, 420_000], -1], [[400_000, 595_000], 0],
  // These start at a collection, which so loses the callers that it borrowed, and end at another.
  [[collections[0], collections.at(-1)], -1], [[collections.at(-3), 700_000], -1],
]);

const madeUp = [madeUpThread(1), madeUpThread(2)];
checkSelections('two made-up threads', madeUp, await profileOf(madeUp), [
  [null, -1], [[50_000, 120_000], -1], [[41_000, 100_000], 0], [[115_500, 124_000], 0], [[130_000, 230_000], 0],
  [[240_000, 300_000], 0], [[200_000, 420_000], -1],
]);

const mergedFile = scratchFile('merged.pprof', '');
tickscope(['merge', ...madeUp, '-o', mergedFile]);
test('a merged profile, which has idle time but no timeline', async (t) => {
  const selection = selectionOf(await profileOf([mergedFile]), { range: null, thread: -1, hidden: 0 });
  assert.ok(timeBudgetOf(selection).idle > 0);
  for (const title of ['sums by function, file and package', 'the summary', 'call trees']) {
    await t.test(title, () => CHECKS[title](selection, (...command) => tickscopeJson([...command, mergedFile])));
  }
});

test('amounts are written as the commands write them', () => {
  // Each of these is at a change of unit or of decimals, or is a tie between two roundings.
  const amounts = [1, 250, 750, 999, 1000, 1125, 9949, 9950, 9995, 10_250, 10_500, 11_500, 99_950, 999_499, 999_500, 1_125_000, 9_995_000, 10_250_000];
  const written = (input) => tickscope(['top', input, '--limit', '0']).split('\n')
    .flatMap((line) => line.match(/^ *([\d.,]+(?: m?s| [kM]?B)?) .* f(\d+)\b/)?.slice(1).join(' for ') ?? []).sort();
  for (const [unit, type] of [['micros', ['cpu', 'microseconds']], ['bytes', ['space', 'bytes']], ['count', ['objects', 'count']]]) {
    assert.deepEqual(amounts.map((amount) => `${formatAmount(amount, { unit })} for ${amount}`).sort(), written(pprofOf(type, amounts)));
  }
});

/** A pprof file with one sample of each amount, in a function named after it. */
function pprofOf(type, amounts) {
  const varint = (value) => (value < 128 ? [value] : [(value % 128) + 128, ...varint(Math.floor(value / 128))]);
  const number = (field, value) => [field << 3, ...varint(value)];
  const nested = (field, ...parts) => [(field << 3) | 2, ...varint(parts.flat().length), ...parts.flat()];
  return scratchFile('amounts.pprof', Buffer.from([
    ...nested(1, number(1, 1), number(2, 2)),
    ...amounts.flatMap((amount, i) => [
      ...nested(2, number(1, i + 1), number(2, amount)),
      ...nested(4, number(1, i + 1), nested(4, number(1, i + 1))),
      ...nested(5, number(1, i + 1), number(2, i + 3)),
    ]),
    ...['', ...type, ...amounts.map((amount) => `f${amount}`)].flatMap((text) => nested(6, [...Buffer.from(text)])),
  ]));
}
