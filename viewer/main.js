// Loads the page's profiles, and draws the views again whenever the state changes.
import { selectionOf } from './analysis/selection.js';
import { readBlock, readTextBlock } from './data/blocks.js';
import { loadProfile } from './data/profile.js';
import { Store } from './state.js';
import { el, fill, hideTooltip } from './ui/dom.js';
import { emptyNote } from './ui/parts.js';
import { createBytecodeView } from './views/bytecode.js';
import { createComparisonView } from './views/comparison.js';
import { Controls, viewNames } from './views/controls.js';
import { flameKinds, FlameView } from './views/flame.js';
import { changeForKey, createHelp } from './views/keys.js';
import { createReportView } from './views/report.js';
import { SourceView } from './views/source.js';
import { createSummaryView, noteList } from './views/summary.js';
import { createTableView, GROUPINGS } from './views/table.js';
import { Timeline } from './views/timeline.js';

/**
 * @typedef {import('./ui/parts.js').Scene} Scene
 * @typedef {import('./data/profile.js').Profile} Profile
 * @typedef {import('./data/types.js').Page} Page
 */

/**
 * Checks the state against the page. The address may be mistyped or meant for another page, so a view, thread or
 * profile that this page lacks is replaced by the default.
 * @param {Page} page
 * @param {Profile[]} profiles
 * @param {Store} store
 * @returns {Scene}
 */
function sceneOf(page, profiles, store) {
  const asked = store.state;
  const side = profiles[asked.side] ? asked.side : page.comparison ? 1 : 0;
  const profile = profiles[side];
  const oneOf = (/** @type {string[]} */ known, /** @type {string} */ name) => (known.includes(name) ? name : known[0]);
  const view = oneOf(viewNames({ page, profile }), asked.view);
  const state = {
    ...asked,
    side,
    view,
    flame: oneOf(flameKinds({ page, profile }), asked.flame),
    by: oneOf(Object.keys(GROUPINGS), asked.by),
    thread: profile.threads.some(({ id }) => id === asked.thread) ? asked.thread : -1,
    range: profile.hasTimes ? asked.range : null,
  };
  return { page, profile, store, state, selection: selectionOf(profile, state) };
}

/** @returns {import('./ui/parts.js').View} */
function createEmptyView() {
  const element = el('div', 'summary scroller');
  const show = (/** @type {Scene} */ { profile, page }) =>
    profile.samples.time.length > 0
      ? fill(element, emptyNote('No sample was taken in this selection.'))
      : fill(element, el('h1', {}, 'This profile has no samples.'), noteList(page));
  return { element, show };
}

class App {
  /** @param {Page} page @param {Profile[]} profiles */
  constructor(page, profiles) {
    this.page = page;
    this.profiles = profiles;
    this.store = new Store(() => this.draw());
    this.help = createHelp();
    this.controls = new Controls(this.store, () => this.help.showModal());
    this.lastDrawMs = 0;
    this.drawCount = 0;
    this.timeline = new Timeline(() => this.lastDrawMs);
    this.source = new SourceView();
    /** @type {Record<string, import('./ui/parts.js').View>} */
    this.views = {
      comparison: createComparisonView(),
      summary: createSummaryView(),
      flame: new FlameView(),
      table: createTableView(),
      source: this.source,
      bytecode: createBytecodeView(),
      requests: createReportView('requests'),
      imports: createReportView('imports'),
      empty: createEmptyView(),
    };
    this.main = el(
      'main',
      {},
      Object.values(this.views).map((view) => view.element),
    );
    this.prefersDark = matchMedia('(prefers-color-scheme: dark)');
    document.body.append(
      this.controls.header,
      this.timeline.element,
      this.controls.status,
      this.controls.tabs,
      this.main,
      this.help,
    );
    this.prefersDark.addEventListener('change', () => this.draw());
    addEventListener('resize', () => this.draw());
    addEventListener('keydown', (event) => this.onKey(event));
  }

  /** `main` is aria-busy until the view is complete, source text included. */
  async draw() {
    const [started, count] = [performance.now(), ++this.drawCount];
    const scene = sceneOf(this.page, this.profiles, this.store);
    const { theme, view: name } = scene.state;
    document.documentElement.dataset.theme =
      theme === 'dark' || (theme !== 'light' && this.prefersDark.matches) ? 'dark' : 'light';
    const needsSamples = !['comparison', 'requests', 'imports'].includes(name);
    const view = this.views[scene.selection.count === 0 && needsSamples ? 'empty' : name];
    const losesFocus = view.element.hidden && this.main.contains(document.activeElement);
    for (const other of Object.values(this.views)) {
      other.element.hidden = other !== view;
      if (other !== view) other.leave?.();
    }
    this.main.ariaBusy = 'true';
    hideTooltip();
    this.controls.show(scene);
    this.timeline.show(scene);
    const complete = view.show(scene);
    this.lastDrawMs = performance.now() - started;
    await complete;
    if (losesFocus) this.focusView();
    if (count === this.drawCount) this.main.ariaBusy = 'false';
  }

  focusView() {
    /** @type {HTMLElement | null} */ (
      this.main.querySelector(':scope > :not([hidden]) :is([tabindex="0"], h1 a)')
    )?.focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const { key, target } = event;
    if (
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      event.defaultPrevented ||
      this.help.open ||
      target instanceof HTMLSelectElement
    )
      return;
    const scene = sceneOf(this.page, this.profiles, this.store);
    const inSource = scene.state.view === 'source';
    if (target === this.controls.search) {
      if (key === 'Enter' && inSource) this.source.step(event.shiftKey ? -1 : 1);
      else if (key === 'Enter' || key === 'Escape') this.controls.search.blur();
      if (key === 'Escape') this.store.go({ search: '' });
      if (key === 'Enter' && !inSource) this.focusView();
      return;
    }
    const change = changeForKey(scene, key);
    if (change) this.store.go(change);
    else if (key === '/') this.controls.search.select();
    else if (key === '?') this.help.showModal();
    else if (key === 'r') this.timeline.track.focus();
    else if (inSource && (key === 'n' || key === 'p')) this.source.step(key === 'n' ? 1 : -1);
    else return;
    event.preventDefault();
    if (key === '/') this.controls.search.focus();
    if (change?.view) this.focusView();
  }
}

const loadingNote = /** @type {HTMLElement} */ (document.getElementById('loading'));
try {
  /** @type {Page} */
  const page = JSON.parse(await readTextBlock('page'));
  const profiles = await Promise.all(page.profiles.map((_, index) => loadProfile(index, readBlock)));
  loadingNote.hidden = true;
  await new App(page, profiles).draw();
} catch (error) {
  loadingNote.hidden = false;
  loadingNote.textContent = `This page could not be read (${error}). The file may be damaged, or the browser older than 2023.`;
  throw error;
}
