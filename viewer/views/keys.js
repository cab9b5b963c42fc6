// The keys that work anywhere on the page, and the help that lists all keys.
import { el } from '../ui/dom.js';
import { atSourceOf } from '../ui/parts.js';
import { otherTheme, switchesOf, toggledApp, viewNames } from './controls.js';
import { flameKinds } from './flame.js';

/** @typedef {import('../state.js').State} State */

const KEY_HELP = {
  Anywhere: [
    ['1 2 3 …', 'Go to a view'],
    ['/', 'Search'],
    ['Esc', 'Clear the search, the zoom, the details, then the range'],
    ['i d c', 'Show or hide Node internals, dependencies, native code'],
    ['m', 'Only my code, or all'],
    ['s', 'Open the source of the chosen function'],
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
 * What Esc does: it clears the search, or else the zoom, or else the details, or else the range.
 * @param {State} state
 * @returns {Partial<State>}
 */
function escapeFrom(state) {
  if (state.search) return { search: '' };
  if (state.view === 'flame' && state.zoom.length > 0) return { zoom: [] };
  if (['flame', 'table'].includes(state.view) && state.pick >= 0) return { pick: -1 };
  return { range: null, window: null };
}

/**
 * The change of state that a key asks for, if any.
 * @param {import('../ui/parts.js').Scene} scene
 * @param {string} key
 * @returns {Partial<State> | null}
 */
export function changeForKey(scene, key) {
  const { state } = scene;
  const view = viewNames(scene)[Number(key) - 1];
  const category = switchesOf(scene).find(([, , shortcut]) => shortcut === key)?.[0];
  const kinds = flameKinds(scene);
  if (view) return { view };
  if (category !== undefined) return { hidden: state.hidden ^ (1 << category), zoom: [] };
  switch (key) {
    case 'Escape':
      return escapeFrom(state);
    case 'm':
      return toggledApp(scene);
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
