// The small pieces that the views share.
import { ownByLine } from '../analysis/totals.js';
import { shareOf } from '../analysis/weights.js';
import { el } from './dom.js';
import { formatAmount, formatPercent, formatSamples } from './units.js';

/**
 * @typedef {import('../state.js').State} State
 * @typedef {import('../analysis/weights.js').Weight} Weight
 * @typedef {import('./dom.js').Child} Child
 *
 * @typedef {object} Scene All that a view needs to draw itself.
 * @property {import('../data/types.js').Page} page
 * @property {import('../data/profile.js').Profile} profile The one of the page's profiles that is chosen.
 * @property {import('../analysis/selection.js').Selection} selection
 * @property {import('../state.js').Store} store
 * @property {State} state The store's state, with defaults in place of what the profile lacks.
 *
 * @typedef {{element: HTMLElement, show: (scene: Scene) => void | Promise<void>, leave?: () => void}} View
 */

/**
 * A link to another state of the page.
 * @param {Scene} scene
 * @param {Partial<State>} changes
 * @param {Child | Child[]} content
 * @param {Record<string, string | boolean | undefined>} [attributes]
 */
export function link({ store }, changes, content, attributes) {
  const onclick = (/** @type {MouseEvent} */ event) => {
    event.stopPropagation();
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    store.go(changes);
  };
  return el('a', { href: store.href(changes), onclick, ...attributes }, content);
}

/**
 * A row of joined links, of which one is marked as the current choice.
 * @param {Scene} scene
 * @param {[label: string, isCurrent: boolean, changes: Partial<State>][]} choices
 */
export function segmented(scene, choices) {
  return el(
    'span',
    'segmented',
    choices.map(([label, isCurrent, changes]) =>
      link(scene, changes, label, { 'aria-current': isCurrent, 'data-key': label }),
    ),
  );
}

/** @param {Scene} scene @param {number} category */
export function swatch({ page }, category) {
  const element = el('span', { class: 'swatch', title: page.categories[category].name });
  element.style.background = page.categories[category].color;
  return element;
}

/**
 * A name, preceded by a swatch of its category's colour.
 * @param {Scene} scene
 * @param {{label: string, name?: string, category: number}} what
 */
export const named = (scene, what) => [swatch(scene, what.category), el('bdi', { title: what.name }, what.label)];

/**
 * A function's label for use where its place is not shown. An anonymous function gets its file and line.
 * @param {import('../data/types.js').Group} what
 */
export const telling = ({ label, place, isAnonymous }) =>
  isAnonymous && place ? `${label} ${place.split(/[/\\]/).pop()}` : label;

/**
 * A path that loses its start, not its end, if it is too long.
 * @param {string} text
 */
export const pathText = (text) => el('span', { class: 'path', title: text }, el('bdi', {}, text));

/**
 * A table cell with an amount, its share of the selection, and a bar.
 * @param {Scene} scene
 * @param {Weight} weight
 * @param {string} name
 */
export function weightCell({ selection, profile: { measure } }, weight, name) {
  const share = shareOf(weight, selection.total);
  const cell = el(
    'td',
    {
      class: `weight ${name}`,
      title: formatSamples(weight.ticks, measure),
      'data-ticks': weight.ticks,
      'data-ms': weight.amount / 1000,
    },
    weight.ticks > 0 && [
      el('span', 'time', formatAmount(weight.amount, measure)),
      el('span', 'share', formatPercent(share)),
    ],
  );
  cell.style.setProperty('--share', `${share * 100}%`);
  return cell;
}

/** @param {Scene} scene @param {Weight} weight */
export const describeWeight = ({ selection, profile: { measure } }, weight) =>
  [
    formatAmount(weight.amount, measure),
    formatPercent(shareOf(weight, selection.total)),
    formatSamples(weight.ticks, measure),
  ]
    .filter(Boolean)
    .join(' · ');

/**
 * The state that opens a line of a file.
 * @param {number} file
 * @param {number} line
 */
export const atLine = (file, line) => ({ view: 'source', file, line, search: '' });

/**
 * The state that opens a function's hottest line, or else its first line. It is null if no line is known.
 * @param {Scene} scene
 * @param {number} fn
 */
export function atSourceOf({ profile, selection }, fn) {
  const hottest = ownByLine(selection).hottestOfFunction[fn];
  if (hottest >= 0) return atLine(profile.lines.file[hottest], profile.lines.number[hottest]);
  const { file, line } = profile.functions[fn];
  return profile.isScripted[fn] && file > 0 && line > 0 ? atLine(file, line) : null;
}

/**
 * The state that opens a function's row and details.
 * @param {number} fn
 */
export const atFunction = (fn) => ({ view: 'table', by: 'function', pick: fn });

/** @param {string} text */
export const emptyNote = (text) => el('p', 'empty', text);

/**
 * A remark in a toolbar. A narrow window may cut it, so its tooltip repeats it.
 * @param {string} text
 */
export const hintText = (text) => el('span', { class: 'hint', title: text }, text);
