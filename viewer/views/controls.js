// What surrounds the views: the title, the search, the pickers, the tabs and the switches.
import { timeBudgetOf } from '../analysis/time_budget.js';
import { allButApp } from '../analysis/tree.js';
import { rangeText } from '../state.js';
import { el, fill } from '../ui/dom.js';
import { link, swatch } from '../ui/parts.js';
import { formatAmount, formatCount, formatDuration, formatInstant, isTime } from '../ui/units.js';
import { onSide } from './comparison.js';

/** @typedef {import('../ui/parts.js').Scene} Scene */

const TAB_LABELS = {
  comparison: 'Comparison',
  summary: 'Summary',
  flame: 'Flame graph',
  table: 'Table',
  source: 'Source',
  bytecode: 'Bytecode',
  requests: 'Requests',
  imports: 'Imports',
};

/**
 * The categories that can be switched off, with their labels and keys.
 * @param {Scene} scene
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
 * The state that turns "Only my code" on or off. When it is on, all categories but the app's are hidden, as by --app.
 * @param {Scene} scene
 */
export function toggledApp({ profile, state }) {
  const others = allButApp(profile);
  return { hidden: state.hidden === others ? 0 : others, zoom: [] };
}

/**
 * The views that the page has the facts for. The first is the default.
 * @param {Pick<Scene, 'page' | 'profile'>} scene
 */
export const viewNames = ({ page, profile }) =>
  /** @type {(keyof TAB_LABELS)[]} */ (Object.keys(TAB_LABELS)).filter(
    (view) =>
      (view !== 'comparison' || page.comparison) &&
      (view !== 'bytecode' || profile.bytecode) &&
      ((view !== 'requests' && view !== 'imports') || profile.reports[view]),
  );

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

/** @param {Scene} scene */
function describeSelection(scene) {
  const {
    state: { range, window },
    profile,
    selection,
  } = scene;
  const { measure } = profile;
  if (!isTime(measure))
    return [el('span', 'totals', `${measure.name}: ${formatAmount(selection.total.amount, measure)}`)];
  const [start, end] = range ?? [profile.start, profile.end];
  const times = [
    `${formatDuration(selection.total.amount)} busy`,
    ...Object.entries(timeBudgetOf(selection)).map(([name, time]) => time > 0 && `${formatDuration(time)} ${name}`),
  ];
  const summed =
    selection.filter.thread < 0 && profile.threads.length > 1 ? `${profile.threads.length} threads together: ` : '';
  const step = Math.max(1, (end - start) / 20);
  return [
    profile.hasTimes &&
      el(
        'b',
        { title: range ? `--range ${rangeText(range)}` : undefined },
        range ? `${formatInstant(start, step)} to ${formatInstant(end, step)}` : formatDuration(end - start),
      ),
    el(
      'span',
      { class: 'totals', 'data-ticks': selection.total.ticks },
      `${summed}${times.filter(Boolean).join(', ')} · ${formatCount(selection.total.ticks, 'sample')}`,
    ),
    el('span', 'spring'),
    range && String(range) !== String(window) && link(scene, { window: range }, 'Zoom timeline'),
    window && link(scene, { window: null }, 'Whole timeline'),
    range
      ? link(scene, { range: null }, 'Clear selection')
      : el(
          'span',
          'dim',
          profile.hasTimes
            ? 'Drag over the timeline to select a range'
            : 'This profile has no times, and so no timeline',
        ),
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
      oninput: () => store.go({ search: this.search.value }, { amend: store.state.search !== '' }),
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
          onclick: () => store.go({ theme: otherTheme() }, { amend: true }),
        },
        el('span', 'theme-icon'),
      ),
      el('button', { class: 'button', title: 'Keys (?)', onclick: showHelp }, 'Keys'),
    );
    this.status = el('div', 'status');
    this.tabs = el('nav', 'tabs');
  }

  /** @param {Scene} scene */
  show(scene) {
    const { page, profile, state, store } = scene;
    const isComparison = state.view === 'comparison';
    document.title = `${profile.title} · tickscope`;
    fill(this.title, el('b', {}, profile.title), el('span', 'dim', profile.engines.join(' · ')));
    const threads = profile.threads.map(
      ({ id, label }) => /** @type {[number, string]} */ ([id, `Thread ${id}: ${label}`]),
    );
    fill(
      this.pickers,
      !isComparison && [
        page.profiles.length > 1 &&
          picker('Profile', [...page.profiles.entries()], state.side, (side) => store.go(onSide(side))),
        threads.length > 1 &&
          picker('Thread', [[-1, `All ${threads.length} threads`], ...threads], state.thread, (thread) =>
            store.go({ thread }),
          ),
      ],
    );
    if (this.search.value !== state.search) this.search.value = state.search;
    this.status.hidden = isComparison || profile.samples.time.length === 0;
    fill(this.status, describeSelection(scene));
    fill(
      this.tabs,
      viewNames(scene).map((view, i) =>
        link(scene, { view }, TAB_LABELS[view], {
          class: 'tab',
          'aria-current': view === state.view,
          'data-key': view,
          title: `Key ${i + 1}`,
        }),
      ),
      el('span', 'spring'),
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
            onchange: () => store.go({ hidden: state.hidden ^ (1 << category), zoom: [] }),
          }),
          swatch(scene, category),
          label,
        ),
      ),
    );
  }
}
