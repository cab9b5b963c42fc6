// The small pieces that the views share.
import { ownByLine } from '../analysis/totals.js';
import { shareOf } from '../analysis/weights.js';
import { el } from './dom.js';
import { formatAmount, formatDuration, formatPercent, formatSamples } from './units.js';

/**
 * @typedef {import('../state.js').State} State
 * @typedef {import('../analysis/weights.js').Weight} Weight
 * @typedef {import('./dom.js').Child} Child
 *
 * @typedef {object} Scene All that a view needs to draw itself.
 * @property {import('../data/types.js').Page} page
 * @property {import('../data/profiles.js').Profiles} profiles
 * @property {import('../data/profile.js').Profile} profile The one of the page's profiles that is chosen.
 * @property {import('../analysis/selection.js').Selection} selection
 * @property {import('../state.js').Store} store
 * @property {State} state The store's state, with defaults in place of what the profile lacks.
 * @property {import('../analysis/search.js').Query} query What the user is looking for. It is empty for everything.
 * @property {Partial<State>} [onLink] Changes that every link makes besides its own.
 *
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {(scene: Scene) => void | Promise<void>} show
 * @property {() => void} [leave]
 * @property {(direction: number) => void} [step] Goes to the next or the previous match.
 */

/**
 * A link to another state of the page.
 * @param {Scene} scene
 * @param {Partial<State>} changes
 * @param {Child | Child[]} content
 * @param {Record<string, string | boolean | undefined>} [attributes]
 */
export function link({ store, onLink }, changes, content, attributes) {
  changes = { ...onLink, ...changes };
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

/**
 * A table cell with a length of time.
 * @param {number} micros
 * @param {string} name
 */
export const timeCell = (micros, name) =>
  el('td', { class: `figure ${name}`, 'data-ms': micros / 1000 }, formatDuration(micros));

/**
 * A thread's number, which --thread takes, and its name. Its process is named unless it is the first.
 * @param {Pick<Scene, 'profile'>} scene
 * @param {number} id
 */
export function threadLabel({ profile: { threads } }, id) {
  const { name, process } = threads.find((thread) => thread.id === id) ?? threads[0];
  return `${id} ${name}${process > 0 && process !== threads[0].process ? `, process ${process}` : ''}`;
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
export const atFunction = (fn) => ({ view: 'table', by: 'function', pick: fn, search: '' });

/**
 * The state that selects a stall, on its own thread.
 * @param {Scene} scene
 * @param {import('../data/types.js').Stall} stall
 * @returns {Partial<State>}
 */
export const duringStall = ({ profile }, { start, duration, thread }) => ({
  range: [start, start + duration],
  thread: profile.threads.length > 1 ? thread : -1,
});

/**
 * The state that shows another of the page's profiles. It resets ids and times, which differ between profiles.
 * @param {number} side
 * @returns {Partial<State>}
 */
export const onSide = (side) => ({
  side,
  range: null,
  window: null,
  thread: -1,
  route: -1,
  found: -1,
  zoom: [],
  pick: -1,
  file: -1,
  line: 0,
  block: -1,
});

/**
 * A link to a function's details.
 * @param {Scene} scene
 * @param {number} fn
 * @param {Partial<State>} [changes] What else the link selects.
 */
export function functionLink(scene, fn, changes) {
  const what = scene.profile.functions[fn];
  return link(scene, { ...atFunction(fn), ...changes }, named(scene, { ...what, label: telling(what) }), {
    class: 'name',
    title: what.place,
  });
}

export const NO_MATCH = 'Nothing matches the search.';

/** @param {string} text */
export const emptyNote = (text) => el('p', 'empty', text);

/**
 * A remark in a toolbar. A narrow window may cut it, so its tooltip repeats it.
 * @param {string} text
 */
export const hintText = (text) => el('span', { class: 'hint', title: text }, text);
