// Holds the figures in each view of an open page to the JSON of the command that answers the same question.
// A check gets the page, with its view in front; `ask`, which runs a command with the page's selection as options;
// and `pick`, which chooses from a list at random.
import assert from 'node:assert/strict';
import { formatAmount, formatDuration } from '../../../viewer/ui/units.js';
import { attribute, flameBox, follow, press, readAll, tableRows, text, texts, topRows, withAllRows } from './viewer_page.mjs';

const micros = (ms) => Math.round(ms * 1000);
const weightOf = (row, key) => [row[key], row[`${key}_ms`]];
const sorted = (rows) => rows.map((row) => JSON.stringify(row)).sort();

/** For each row, the text of `label` (or its title, if it has one), and the figures of the cells with these classes. */
const rowsOf = (page, selector, label, classes) => readAll(page, selector, (row, labelSelector, names) => {
  const element = row.querySelector(labelSelector);
  const figures = names.map((name) => row.querySelector(`.${name}`).dataset).flatMap(({ ticks, ms }) => (ticks ? [ticks, ms] : ms));
  return [element?.title || element?.textContent, ...figures.map(Number)];
}, label, classes);

/** A card lists the first few of the command's rows. Rows with equal figures may come in either order. */
function assertListsFirst(shown, all, what) {
  const figures = (rows) => rows.map((row) => row.slice(1, 3));
  assert.ok(shown.length >= Math.min(3, all.length), what);
  assert.deepEqual(figures(shown), figures(all.slice(0, shown.length)), what);
  for (const row of sorted(shown)) assert.ok(sorted(all).includes(row), `${what}: ${row}`);
}

export async function checkStatus(page, ask) {
  const summary = ask('summary');
  const rest = ['idle', 'unsampled', 'logging'].filter((name) => summary[`${name}_ms`] > 0).map((name) => `, ${formatDuration(micros(summary[`${name}_ms`]))} ${name}`);
  assert.equal((await text(page, '.status .totals')).replace(/^.* together: | · .*/g, ''), `${formatDuration(micros(summary.ticks_ms))} busy${rest.join('')}`);
  assert.equal(await attribute(page, '.status .totals', 'data-ticks'), String(summary.ticks));
  assert.equal(await attribute(page, '.status .wall', 'data-ms'), String(summary.wall_ms));
}

async function checkSummary(page, ask) {
  const summary = ask('summary');
  assert.deepEqual(sorted(await readAll(page, '.legend > span', (item) => [item.textContent.split(' ')[0], Number(item.dataset.ticks)])),
    sorted(summary.categories.filter((row) => row.self > 0).map((row) => [row.name, row.self])));
  assertListsFirst(await rowsOf(page, '.hot-functions tbody tr', 'a.name bdi', ['own', 'total']),
    summary.functions.map((row) => [row.name, ...weightOf(row, 'own'), ...weightOf(row, 'total')]), 'hot functions');
  const lines = await rowsOf(page, '.hot-lines tbody tr:not(.unplaced)', '.path', ['own']);
  assertListsFirst(lines.map(([place, ...figures]) => [Number(place.split(':').at(-1)), ...figures]),
    ask('lines').rows.filter((row) => row.own_ms > 0).map((row) => [row.line, ...weightOf(row, 'own')]), 'hot lines');
  assert.deepEqual((await readAll(page, '.stalls .duration', (cell) => Number(cell.dataset.ms))).slice(0, 3), summary.stalls.map((row) => row.duration_ms));
  assert.deepEqual((await texts(page, '.deopts td.figure')).slice(0, 3), summary.deopts.map((row) => `${row.count}×`));
}

/** Expects the widest box of a row of the flame graph to have the node's figures. */
async function assertWidestBox(page, row, node) {
  if (node?.total_ms > 0) assert.match(await flameBox(page, row, 0.002), new RegExp(`${formatDuration(micros(node.total_ms))} · .* · ${node.total.toLocaleString('en')} sample`));
}

async function checkFlameGraphs(page, ask) {
  for (const [kind, ...options] of [['Merged'], ['Inverted', '--bottom-up']]) {
    await follow(page, '.flame .segmented a', kind);
    const tree = ask('tree', '--depth', '1', ...options);
    if (tree.roots[0].total_ms > 0.01 * tree.ticks_ms) await assertWidestBox(page, 1, tree.roots[0]);
  }
}

async function checkTable(page, ask, pick) {
  for (const [by, label] of [pick([['file', 'Files'], ['package', 'Packages']]), ['function', 'Functions']]) {
    await follow(page, '.table .segmented a', label);
    assert.deepEqual(await tableRows(page), topRows(ask('top', '--by', by)), by);
  }
  // --root takes a name, so the function must be the only one that answers to it.
  const { rows } = ask('top', '--by', 'function');
  const isAlone = (row) => /^\w+$/.test(row.name) && !rows.some((other) => other !== row && (other.name === row.name || other.readable_name === row.name));
  const chosen = pick(rows.toSorted((a, b) => b.total - a.total).slice(0, 60).filter(isAlone));
  if (!chosen) return;
  await withAllRows(page, () => readAll(page, `.table .sortable bdi[title="${chosen.name}"]`, (name) => name.click()));
  assert.deepEqual(await rowsOf(page, '.table .details > table', 'td', ['self', 'own', 'total']), [['self', ...['self', 'own', 'total'].flatMap((key) => weightOf(chosen, key))]]);
  for (const [list, ...options] of [['callees'], ['callers', '--bottom-up']]) {
    const { children } = ask('tree', '--root', chosen.name, '--depth', '2', ...options).roots[0];
    assertListsFirst(await rowsOf(page, `.table .${list} tr`, 'bdi', ['total']), children.map((node) => [node.name, ...weightOf(node, 'total')]), `${list} of ${chosen.name}`);
  }
  await follow(page, '.details .find');
  assert.equal(await attribute(page, '.flame .hint', 'data-ticks'), String(chosen.total));
  await press(page, 'Escape', 'Escape');
}

async function checkSource(page, ask) {
  const files = ask('top', '--by', 'file').rows;
  const listed = await rowsOf(page, '.source .file', '.path', ['own', 'total']);
  for (const [label, , , ticks, ms] of listed.filter((row) => row[3] > 0))
    assert.ok(files.some((row) => row.name.endsWith(label) && row.total === ticks && row.total_ms === ms), label);
  const [open] = await texts(page, '.source .file[aria-current] .path');
  const expected = ask('lines').rows.filter((row) => row.file.endsWith(open));
  const inSight = await readAll(page, '.line[data-line]', (line) => [Number(line.dataset.line), Number(line.querySelector('.own').dataset.ticks ?? 0)]);
  assert.deepEqual(inSight, inSight.map(([line]) => [line, expected.find((row) => row.line === line)?.own ?? 0]), open);
}

async function checkBytecode(page, ask) {
  const { blocks, opcodes } = ask.withoutSwitches('bytecode');
  const ticksIn = (table) => readAll(page, `${table} td.own`, (cell) => Number(cell.dataset.ticks));
  assert.deepEqual(await ticksIn('.blocks'), blocks.slice(0, 100).map((block) => block.ticks));
  assert.deepEqual(await ticksIn('.opcodes'), opcodes.map((opcode) => opcode.ticks));
  if (blocks.length > 0 && blocks[0].ticks_ms !== blocks[1]?.ticks_ms)
    assert.deepEqual((await ticksIn('.instructions')).filter(Boolean), blocks[0].instructions.map((row) => row.ticks).filter(Boolean));
}

async function checkStalls(page, ask) {
  const shown = await withAllRows(page, () => rowsOf(page, '.all-stalls tbody tr', '.name', ['start', 'duration']));
  const { rows } = ask('stalls');
  assert.deepEqual(shown.map((row) => row.slice(1)), rows.map((row) => [row.start_ms, row.duration_ms]));
  shown.forEach(([cause], i) => {
    const last = cause.split(' › ').at(-1);
    const isUnexplained = cause.startsWith('Cause unknown here') && rows[i].selected !== rows[i].ticks;
    assert.ok(isUnexplained || last.includes(rows[i].readable_name), `${cause} is not ${rows[i].readable_name}`);
  });
}

async function checkThreads(page, ask) {
  const shown = await withAllRows(page, () => rowsOf(page, '.threads tbody tr[data-key]', '.name', ['total', 'idle']));
  assert.deepEqual(sorted(shown.map(([label, ...figures]) => [parseInt(label, 10), ...figures])),
    sorted(ask.ofAllThreads('summary').threads.map((row) => [row.thread, ...weightOf(row, 'ticks'), row.idle_ms])));
  const summary = ask('summary');
  const figure = async (selector) => Number(await attribute(page, selector, 'data-ms') ?? NaN);
  assert.deepEqual(await Promise.all(['total', 'pool', 'helpers', 'sampler'].map((part) => figure(`.cpu-${part}`))),
    ['cpu_ms', 'pool_ms', 'helpers_ms', 'sampler_ms'].map((key) => summary[key] ?? NaN));
  assert.equal(await figure('.full-pool'), summary.pool_full_ms >= 200 ? summary.pool_full_ms : NaN);
}

async function checkRequests(page, ask) {
  const mean = (ms, count) => Math.floor(micros(ms) / count) / 1000;
  const { rows } = ask.ofAllRoutes('requests');
  assert.deepEqual(await rowsOf(page, '.requests tr[data-key]', '.name', ['p50', 'p99', 'busy', 'waiting']),
    rows.map((row) => [row.route, row.p50_ms, row.p99_ms, mean(row.busy_ms, row.requests), mean(row.waiting_ms, row.requests)]));
  assert.deepEqual(await readAll(page, '.requests tr[data-key]', (row) => [row.querySelector('.count').textContent, row.querySelector('.lead bdi')?.title ?? null]),
    rows.map((row) => [row.requests.toLocaleString('en'), row.name]));
}

async function checkMemory(page, ask) {
  for (const [index, measure] of ['allocated', 'live'].entries()) {
    const summary = ask.withOnlySwitches('summary', '--measure', measure);
    assert.ok((await text(page, '.memory h1')).includes(`${formatAmount(summary.ticks_bytes, { unit: 'bytes' })} ${index ? 'still held' : 'allocated'}`));
    assertListsFirst(await rowsOf(page, `.memory .card:nth-child(${index + 1}) tbody tr`, 'a.name bdi', ['own', 'total']),
      summary.functions.map((row) => [row.name, row.own, row.own_bytes / 1000, row.total, row.total_bytes / 1000]), measure);
  }
}

async function checkImports(page, ask) {
  const shown = await readAll(page, '.imports table:first-of-type tbody tr', (row) => [...row.cells].slice(0, 2).map((cell) => cell.textContent));
  const { rows } = ask.ofWholePage('imports');
  assert.deepEqual(shown.slice(0, rows.length), rows.map((row) => [row.total_ms, row.self_ms].map((ms) => formatDuration(micros(ms)))));
}

export async function checkComparison(page, ask) {
  const shown = await withAllRows(page, () => readAll(page, '.comparison tbody tr', (row) => [row.querySelector('.name bdi').title, Boolean(row.querySelector('.noise')),
    ...['.before', '.after'].map((cell) => Math.round(1000 * row.querySelector(cell).dataset.ms))]));
  assert.deepEqual(sorted(shown), sorted(ask('diff').rows.map((row) => [row.name, !row.beyond_noise, micros(row.before_ms), micros(row.after_ms)])));
}

/** The checks of the views that show nothing if the selection has no samples, and of the others. */
export const CHECKS_OF_SAMPLES = { summary: checkSummary, flame: checkFlameGraphs, table: checkTable, source: checkSource, bytecode: checkBytecode };
export const OTHER_CHECKS = { stalls: checkStalls, threads: checkThreads, requests: checkRequests, memory: checkMemory, imports: checkImports };
