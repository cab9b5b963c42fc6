// The keys that work anywhere on the page, and the help that lists all keys.
import { selectionWith } from '../analysis/selection.js';
import { notableStalls } from '../analysis/stalls.js';
import { el } from '../ui/dom.js';
import { atSourceOf } from '../ui/parts.js';
import { viewNames } from '../views/catalog.js';
import { flameKinds } from '../views/flame.js';
import { atStall } from '../views/stalls.js';
import { otherTheme, switchesOf, toggledApp, toggledSwitch } from './controls.js';

/** @typedef {import('../state.js').State} State */

const KEY_HELP = {
  Anywhere: [
    ['1 2 3 …', 'Go to a view'],
    ['/', 'Search'],
    ['Esc', 'Clear the search, the zoom, the details, the range, then the thread and route'],
    ['i d c', 'Show or hide Node internals, dependencies, native code'],
    ['m', 'Only my code, or all'],
    ['s', 'Open the source of the chosen function'],
    ['l', 'Go to the longest stall, and then to the next'],
    ['t', 'Light or dark'],
    ['?', 'This help'],
  ],
  Timeline: [
    ['r', 'Go to the timeline'],
    ['+ -', 'Narrow or widen the range'],
    ['← →', 'Move the range'],
    ['z', 'Zoom the timeline to the range, and back'],
  ],
  'Flame graph and table': [
    ['← ↑ → ↓', 'Move between boxes or rows'],
    ['Enter', 'Zoom to the box, or open the row'],
    ['f', 'Next kind of flame graph'],
    ['a', 'The flame graph around the chosen function'],
    ['n p', 'Next or previous match in the flame graph'],
  ],
  Source: [['n p', 'Next or previous hot line, or match of the search']],
};

export function createHelp() {
  const dialog = el('dialog', { 'aria-label': 'Keys', onclick: (event) => event.target === dialog && dialog.close() });
  dialog.append(
    el(
      'div',
      {},
      el('header', {}, el('h2', {}, 'Keys'), el('button', { class: 'button', onclick: () => dialog.close() }, 'Close')),
      Object.entries(KEY_HELP).flatMap(([title, keys]) => [
        el('h3', {}, title),
        el(
          'dl',
          {},
          keys.flatMap(([names, effect]) => [
            el(
              'dt',
              {},
              names.split(' ').map((name) => (name === '…' ? name : el('kbd', {}, name))),
            ),
            el('dd', {}, effect),
          ]),
        ),
      ]),
    ),
  );
  return dialog;
}

/**
 * What Esc does: it clears the search, or else the zoom, or else the details, and so on.
 * @param {State} state
 * @returns {Partial<State>}
 */
function escapeFrom(state) {
  if (state.search || state.found >= 0) return { search: '', found: -1 };
  if (state.view === 'flame' && state.zoom.length > 0) return { zoom: [] };
  if (['flame', 'table'].includes(state.view) && state.pick >= 0) return { pick: -1 };
  return state.range || state.window ? { range: null, window: null } : { thread: -1, route: -1 };
}

/**
 * The state that shows the longest stall, or the one after it if a stall is selected. It is null if there are none.
 * @param {import('../ui/parts.js').Scene} scene
 */
export function atNextStall(scene) {
  const { range, thread } = scene.state;
  const stalls = notableStalls(selectionWith(scene.selection, { range: null, thread: -1 }));
  const at = stalls.findIndex(
    (stall) =>
      String(range) === String([stall.start, stall.start + stall.duration]) && [-1, stall.thread].includes(thread),
  );
  return stalls.length > 0 ? atStall(scene, stalls[(at + 1) % stalls.length]) : null;
}

/**
 * The change of state that a key asks for, if any.
 * @param {import('../ui/parts.js').Scene} scene
 * @param {string} key
 * @returns {Partial<State> | null}
 */
export function changeForKey(scene, key) {
  const { state } = scene;
  const view = viewNames(scene)['1234567890'.indexOf(key)];
  const category = switchesOf(scene).find(([, , shortcut]) => shortcut === key)?.[0];
  const kinds = flameKinds(scene);
  if (view) return { view };
  if (category !== undefined) return toggledSwitch(scene, category);
  switch (key) {
    case 'Escape':
      return escapeFrom(state);
    case 'm':
      return toggledApp(scene);
    case 'l':
      return atNextStall(scene);
    case 'a':
      return { view: 'flame', flame: 'around', zoom: [] };
    case 't':
      return { theme: otherTheme() };
    case 'z':
      return { window: String(state.window) === String(state.range) ? null : state.range };
    case 's':
      return state.by === 'function' && scene.profile.functions[state.pick] ? atSourceOf(scene, state.pick) : null;
    case 'f':
      return state.view === 'flame'
        ? { flame: kinds[(kinds.indexOf(state.flame) + 1) % kinds.length], zoom: [] }
        : { view: 'flame' };
    default:
      return null;
  }
}

/**
 * Scrolls as a key would if the focus were in `scroller`. Returns false for a key that does not scroll.
 * @param {Element} scroller
 * @param {string} key
 */
export function scrollForKey(scroller, key) {
  const [page, all] = [0.9 * scroller.clientHeight, scroller.scrollHeight];
  const distance = { PageDown: page, PageUp: -page, ArrowDown: 40, ArrowUp: -40, End: all, Home: -all }[key];
  if (distance) scroller.scrollTop += distance;
  return Boolean(distance);
}
