// The controls around the views: the title, the search, the pickers, the tabs and the switches.
import { runsIn } from '../analysis/runs.js';
import { weightByThread } from '../analysis/time_budget.js';
import { allButApp } from '../analysis/tree.js';
import { remembered } from '../analysis/weights.js';
import { el, fill } from '../ui/dom.js';
import { link, onSide, swatch, threadLabel } from '../ui/parts.js';
import { formatAmount } from '../ui/units.js';
import { VIEW_KINDS, viewNames } from '../views/catalog.js';

/** @typedef {import('../ui/parts.js').Scene} Scene */

/**
 * The categories that can be switched off, with their labels and keys.
 * @param {Pick<Scene, 'profile'>} scene
 * @returns {[number, string, string][]}
 */
export function switchesOf({ profile }) {
  const { runtime, dependency, native } = profile.rules.categories;
  return [
    [runtime, 'Node internals', 'i'],
    [dependency, 'Dependencies', 'd'],
    [native, 'Native', 'c'],
  ];
}

/**
 * The mask of the categories that the switches can hide.
 * @param {Pick<Scene, 'profile'>} scene
 */
export const switchable = (scene) => switchesOf(scene).reduce((mask, [category]) => mask | (1 << category), 0);

/**
 * The state that flips one switch. It ends "Only my code".
 * @param {Scene} scene
 * @param {number} category
 */
export const toggledSwitch = (scene, category) => ({
  hidden: (scene.state.hidden & switchable(scene)) ^ (1 << category),
  zoom: [],
});

/**
 * The state that turns "Only my code" on or off. When it is on, all categories but the app's are hidden, as by --app.
 * @param {Scene} scene
 */
export function toggledApp({ profile, state }) {
  const others = allButApp(profile);
  return { hidden: state.hidden === others ? 0 : others, zoom: [] };
}

export const otherTheme = () => (document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark');

/**
 * @param {string} label
 * @param {[number, string][]} choices
 * @param {number} current
 * @param {(value: number) => void} choose
 */
function picker(label, choices, current, choose) {
  return el(
    'select',
    { 'aria-label': label, 'data-key': label, onchange: (event) => choose(Number(event.target.value)) },
    choices.map(([value, text]) => el('option', { value, selected: value === current }, text)),
  );
}

/** Each thread's id and label, the busiest first. */
const choicesOfThreads = remembered((/** @type {Scene['profile']} */ profile) => {
  const weights = weightByThread({ profile, runs: runsIn(profile.samples, [-Infinity, Infinity], -1) });
  return profile.threads
    .map(({ id }) => id)
    .sort((a, b) => weights.compare(a, b))
    .map(
      (id) =>
        /** @type {[number, string]} */ ([
          id,
          `${threadLabel({ profile }, id)} (${formatAmount(weights.amount[id], profile.measure)})`,
        ]),
    );
});

/** @param {Scene} scene */
function pickersOf(scene) {
  const { profiles, profile, state, store } = scene;
  const { threads, routes } = profile;
  return [
    profiles.roles.length > 1 && picker('Profile', profiles.choices, state.side, (side) => store.go(onSide(side))),
    threads.length > 1 &&
      picker('Thread', [[-1, `All ${threads.length} threads`], ...choicesOfThreads(profile)], state.thread, (thread) =>
        store.go({ thread }),
      ),
    routes &&
      routes.length > 0 &&
      picker('Route', [[-1, 'All work'], ...routes.entries()], state.route, (route) => store.go({ route })),
  ];
}

export class Controls {
  /** @param {import('../state.js').Store} store @param {() => void} showHelp */
  constructor(store, showHelp) {
    this.title = el('div', 'title');
    this.pickers = el('div', 'pickers');
    this.search = el('input', {
      type: 'search',
      placeholder: 'Search  /',
      'aria-label': 'Search names and files',
      spellcheck: 'false',
      oninput: () => store.go({ search: this.search.value, found: -1 }, { amend: store.state.search !== '' }),
    });
    this.header = el(
      'header',
      'top',
      this.title,
      this.pickers,
      this.search,
      el(
        'button',
        {
          class: 'button',
          title: 'Light or dark (t)',
          'aria-label': 'Light or dark',
          onclick: () => store.go({ theme: otherTheme() }),
        },
        el('span', 'theme-icon'),
      ),
      el('button', { class: 'button', title: 'Keys (?)', onclick: showHelp }, 'Keys'),
    );
    this.tabs = el('nav', 'tabs');
    this.switches = el('div', 'switches');
    this.bar = el('div', 'tab-bar', this.tabs, this.switches);
  }

  focusSearch() {
    this.search.focus();
    this.search.select();
  }

  /** @param {Scene} scene */
  show(scene) {
    const { page, profile, state, store } = scene;
    document.title = `${profile.title}${page.filter && ' (filtered)'} · tickscope`;
    fill(this.title, el('b', {}, profile.title), el('span', 'dim', profile.engines.join(' · ')));
    fill(this.pickers, state.view !== 'comparison' && pickersOf(scene));
    if (this.search.value !== store.state.search) this.search.value = store.state.search;
    fill(
      this.tabs,
      viewNames(scene).map((view, i) =>
        link(scene, { view }, VIEW_KINDS[view].label, {
          class: 'tab',
          'aria-current': view === state.view,
          'data-key': view,
          title: `Key ${(i + 1) % 10}`,
        }),
      ),
    );
    const tab = /** @type {HTMLElement} */ (this.tabs.querySelector('[aria-current]'));
    this.tabs.scrollLeft = tab.offsetLeft - (this.tabs.clientWidth - tab.offsetWidth) / 2;
    fill(
      this.switches,
      el(
        'label',
        { title: "Keep only the app's frames, and charge all else to the line that called it (m)" },
        el('input', {
          type: 'checkbox',
          'data-key': 'Only my code',
          checked: toggledApp(scene).hidden === 0,
          onchange: () => store.go(toggledApp(scene)),
        }),
        'Only my code',
      ),
      switchesOf(scene).map(([category, label, key]) =>
        el(
          'label',
          { title: `Show these frames; when off, they count for their callers (${key})` },
          el('input', {
            type: 'checkbox',
            'data-key': label,
            checked: !((state.hidden >> category) & 1),
            onchange: () => store.go(toggledSwitch(scene, category)),
          }),
          swatch(scene, category),
          label,
        ),
      ),
    );
  }
}
