// The rows of a file's listing: its lines, and below them notes on deoptimisations and on time without a line.
import { deoptSites } from '../analysis/deopts.js';
import { ownByLine, totalByLine, totalsOf } from '../analysis/totals.js';
import { remembered, shareOf } from '../analysis/weights.js';
import { el } from '../ui/dom.js';
import { highlight } from '../ui/highlight.js';
import { atFunction, link } from '../ui/parts.js';
import { formatAmount, formatCount, formatPercent, formatSamples } from '../ui/units.js';

/**
 * @typedef {import('../ui/parts.js').Scene} Scene
 * @typedef {import('../analysis/weights.js').Weight} Weight
 * @typedef {{className: string, own?: Weight, total?: Weight, content: () => import('../ui/dom.js').Child[]}} Note
 * @typedef {ReturnType<typeof listingOf>} Listing
 */

/** A longer line is taken for minified code: it is cut, and its hot functions are listed. */
const LONGEST_LINE = 500;
const MOST_FUNCTIONS_OF_A_LINE = 100;

const hasLongLine = remembered((/** @type {string[]} */ text) => text.some((line) => line.length > LONGEST_LINE));

/** @param {Scene} scene @param {number} file @param {string[]} text */
function notesOf(scene, file, text) {
  /** @type {Map<number, Note[]>} */
  const notes = new Map();
  const add = (/** @type {number} */ line, /** @type {Note} */ note) =>
    notes.set(line, [...(notes.get(line) ?? []), note]);
  const pill = (/** @type {number} */ line, /** @type {string} */ words) => [
    text[line - 1]?.match(/^\s{0,40}/)?.[0],
    el('span', 'pill', words),
  ];
  for (const site of deoptSites(scene.selection)) {
    if (site.file !== file || site.line === 0) continue;
    const words = [`Deoptimised ${site.count === 1 ? 'once' : `${site.count} times`}`, site.reason, site.kind];
    add(site.line, {
      className: site.isHarmless ? 'deopt harmless' : 'deopt',
      content: () => pill(site.line, words.filter(Boolean).join(' · ')),
    });
  }
  const { functions } = scene.profile;
  const { unplaced } = ownByLine(scene.selection);
  for (const id of unplaced.sampled()) {
    const { file: other, line, label } = functions[id];
    if (other !== file || line === 0 || text[line - 1]?.length > LONGEST_LINE) continue;
    add(line, {
      className: 'unplaced',
      own: unplaced.at(id),
      content: () => pill(line, `Somewhere in ${label}: the engine gave no line`),
    });
  }
  if (!hasLongLine(text)) return notes;
  const isInLongLine = (/** @type {number} */ id) =>
    functions[id].file === file && text[functions[id].line - 1]?.length > LONGEST_LINE;
  if (!functions.some((_, id) => isInLongLine(id))) return notes;
  const { own, total } = totalsOf(scene.selection, 'function');
  for (const id of own.ranked(isInLongLine)) {
    const fn = functions[id];
    const line = text[fn.line - 1];
    if ((notes.get(fn.line)?.length ?? 0) >= MOST_FUNCTIONS_OF_A_LINE) continue;
    const from = Math.max(0, fn.column - 1);
    add(fn.line, {
      className: 'excerpt',
      own: own.at(id),
      total: total.at(id),
      content: () => [
        link(scene, atFunction(id), `${fn.label}, column ${fn.column}`, { class: 'pill' }),
        ' ',
        ...highlight(line.slice(from, from + 200)),
      ],
    });
  }
  return notes;
}

/**
 * Orders the lines and their notes. A positive row is a line's number; any other is a negated index into
 * `notesInOrder`.
 * @param {number} lineCount The number of lines in the text.
 * @param {Iterable<number>} sampled The sampled lines, which may lie beyond the end of the text.
 * @param {Map<number, Note[]>} notes
 */
function rowsOf(lineCount, sampled, notes) {
  const special = [
    ...new Set([...[...sampled].filter((number) => number > lineCount), ...notes.keys(), lineCount]),
  ].sort((a, b) => a - b);
  const notesInOrder = special.flatMap((number) => notes.get(number) ?? []);
  const rows = new Int32Array(lineCount + special.filter((number) => number > lineCount).length + notesInOrder.length);
  let [row, next, note] = [0, 1, 0];
  for (const number of special) {
    if (number > lineCount) next = number;
    while (next <= number) rows[row++] = next++;
    for (let left = notes.get(number)?.length ?? 0; left > 0; left--) rows[row++] = -note++;
  }
  return { rows, notesInOrder };
}

/** @param {Scene} scene @param {number} file @param {string[]} text Empty if the page lacks it. */
export function listingOf(scene, file, text) {
  const { lines } = scene.profile;
  const { own } = ownByLine(scene.selection);
  const total = totalByLine(scene.selection);
  /**
   * The sampled lines' ids by their numbers.
   * @type {Map<number, number>}
   */
  const sampled = new Map();
  lines.file.forEach((other, id) => other === file && total.ticks[id] > 0 && sampled.set(lines.number[id], id));
  const notes = notesOf(scene, file, text);
  const hot = own.ranked((id) => lines.file[id] === file);
  return {
    ...rowsOf(text.length, sampled.keys(), notes),
    text,
    sampled,
    hot: hot.map((id) => lines.number[id]),
    most: own.at(hot[0] ?? 0),
    own,
    total,
    notes,
  };
}

/** @param {Scene} scene @param {Weight | undefined} weight @param {string} name */
function gutterFigure(scene, weight, name) {
  if (!weight?.ticks) return el('span', name);
  return el(
    'span',
    { class: name, title: formatSamples(weight.ticks, scene.profile.measure), 'data-ticks': weight.ticks },
    el('span', 'time', formatAmount(weight.amount, scene.profile.measure)),
    el('span', 'share', formatPercent(shareOf(weight, scene.selection.total))),
  );
}

/** @param {Scene} scene @param {Listing} listing @param {number} number */
function lineContent({ profile, selection, state }, { text, sampled }, number) {
  const line = text[number - 1];
  if (line === undefined) {
    const fn = profile.functions[ownByLine(selection).fn[sampled.get(number) ?? -1]];
    return [el('span', 'comment', fn ? `in ${fn.label}` : '')];
  }
  const rest = line.length - LONGEST_LINE;
  return [
    ...highlight(line.slice(0, LONGEST_LINE), state.search),
    rest > 0 && el('span', 'comment', ` … ${formatCount(rest, 'more character')}`),
  ];
}

/** @param {Scene} scene @param {Listing} listing @param {number | Note} row */
export function listingRow(scene, listing, row) {
  const isLine = typeof row === 'number';
  const id = isLine ? listing.sampled.get(row) : undefined;
  const { own, total } = isLine
    ? id === undefined
      ? {}
      : { own: listing.own.at(id), total: listing.total.at(id) }
    : row;
  const element = el(
    'div',
    {
      class: isLine ? `line${row === listing.hot[0] ? ' hottest' : ''}` : `line ${row.className}`,
      'data-line': isLine && row,
      'aria-current': row === scene.state.line,
    },
    el(
      'span',
      'gutter',
      gutterFigure(scene, total, 'total'),
      gutterFigure(scene, own, 'own'),
      isLine ? link(scene, { line: row }, String(row), { class: 'number', tabindex: '-1' }) : el('span', 'number'),
    ),
    el('code', {}, isLine ? lineContent(scene, listing, row) : row.content()),
  );
  if (own?.ticks) element.style.setProperty('--heat', String(Math.min(1, shareOf(own, listing.most)) ** 0.7));
  return element;
}
