// Loads the page, and draws the frame and the view again whenever the state changes.
import { readTextBlock } from './data/blocks.js';
import { Profiles } from './data/profiles.js';
import { Controls } from './frame/controls.js';
import { atNextStall, changeForKey, createHelp, scrollForKey } from './frame/keys.js';
import { filterNotice, noteList, showCaveats } from './frame/notices.js';
import { describeSelection } from './frame/status.js';
import { Timeline } from './frame/timeline.js';
import { sceneOf, sideOf } from './scene.js';
import { Store } from './state.js';
import { el, fill, hideTooltip } from './ui/dom.js';
import { emptyNote } from './ui/parts.js';
import { VIEW_KINDS } from './views/catalog.js';

/**
 * @typedef {import('./ui/parts.js').Scene} Scene
 * @typedef {import('./ui/parts.js').View} View
 * @typedef {import('./data/types.js').Page} Page
 */

/** @returns {View} */
function createEmptyView() {
  const element = el('div', 'summary scroller');
  const show = (/** @type {Scene} */ { profile }) =>
    fill(
      element,
      emptyNote(
        profile.samples.time.length > 0 ? 'No sample was taken in this selection.' : 'This profile has no samples.',
      ),
    );
  return { element, show };
}

class App {
  /**
   * @param {Page} page
   * @param {Profiles} profiles
   * @param {import('./data/profile.js').Profile} profile The usual one.
   */
  constructor(page, profiles, profile) {
    this.page = page;
    this.profiles = profiles;
    this.loaded = { side: profiles.usual, profile };
    this.store = new Store(() => this.draw());
    this.help = createHelp();
    this.controls = new Controls(this.store, () => this.help.showModal());
    this.lastDrawMs = 0;
    this.drawCount = 0;
    /** @type {Scene | undefined} */
    this.scene = undefined;
    this.timeline = new Timeline(() => this.lastDrawMs);
    this.status = el('div', 'status');
    this.caveats = el('p', 'caveats');
    this.empty = createEmptyView();
    this.view = this.empty;
    this.views = Object.fromEntries(Object.entries(VIEW_KINDS).map(([name, { create }]) => [name, create()]));
    this.main = el(
      'main',
      {},
      this.allViews.map((view) => view.element),
    );
    this.prefersDark = matchMedia('(prefers-color-scheme: dark)');
    const frame = [
      this.shortcuts(profile.stalls.length > 0),
      this.controls.header,
      filterNotice(page),
      noteList(page, profile.samples.time.length === 0),
      this.timeline.element,
      this.status,
      this.controls.bar,
      this.caveats,
    ];
    document.body.append(...frame.filter((part) => part !== false), this.main, this.help);
    this.prefersDark.addEventListener('change', () => this.draw());
    addEventListener('resize', () => this.draw());
    addEventListener('keydown', (event) => this.onKey(event));
  }

  get allViews() {
    return [...Object.values(this.views), this.empty];
  }

  /**
   * The first stops of the Tab key. They show only while they have the focus.
   * @param {boolean} hasStalls
   */
  shortcuts(hasStalls) {
    const toStall = () => this.goAndFocus((this.scene && atNextStall(this.scene)) ?? {});
    return el(
      'div',
      'shortcuts',
      hasStalls && el('button', { class: 'button', onclick: toStall }, 'Go to the longest stall'),
      el('button', { class: 'button', onclick: () => this.focusView() }, 'Skip to the view'),
    );
  }

  /** `main` is aria-busy until the view is complete, source text included. */
  async draw() {
    const [count, side] = [++this.drawCount, sideOf(this.profiles, this.store)];
    this.main.ariaBusy = 'true';
    if (side !== this.loaded.side) {
      const profile = await this.profiles.load(side);
      if (count !== this.drawCount) return;
      this.loaded = { side, profile };
    }
    const started = performance.now();
    const scene = (this.scene = sceneOf(this.page, this.profiles, this.loaded.profile, this.store));
    const { theme, view: name } = scene.state;
    document.documentElement.dataset.theme =
      theme === 'dark' || (theme !== 'light' && this.prefersDark.matches) ? 'dark' : 'light';
    this.view = scene.selection.count === 0 && VIEW_KINDS[name].needsSamples ? this.empty : this.views[name];
    const losesFocus = this.view.element.hidden && this.main.contains(document.activeElement);
    for (const other of this.allViews) {
      other.element.hidden = other !== this.view;
      if (other !== this.view) other.leave?.();
    }
    hideTooltip();
    this.controls.show(scene);
    this.status.hidden = name === 'comparison' || scene.profile.samples.time.length === 0;
    fill(this.status, describeSelection(scene));
    showCaveats(scene, this.caveats);
    this.timeline.show(scene);
    await this.view.show(scene);
    this.lastDrawMs = performance.now() - started;
    if (losesFocus) this.focusView();
    if (count === this.drawCount) this.main.ariaBusy = 'false';
  }

  focusView() {
    /** @type {HTMLElement | null} */ (this.view.element.querySelector('[tabindex="0"], h1 a'))?.focus({
      preventScroll: true,
    });
  }

  /** @param {Partial<import('./state.js').State>} change */
  goAndFocus(change) {
    this.store.go(change);
    this.focusView();
  }

  /** @param {KeyboardEvent} event */
  onSearchKey({ key, shiftKey }) {
    if (key === 'Enter' && this.view.step) return this.view.step(shiftKey ? -1 : 1);
    if (key === 'Enter' || key === 'Escape') this.controls.search.blur();
    if (key === 'Escape') this.store.go({ search: '' });
    if (key === 'Enter') this.focusView();
  }

  /**
   * Returns whether the key means something.
   * @param {Scene} scene
   * @param {KeyboardEvent} event
   */
  runShortcut(scene, { key, target }) {
    const change = changeForKey(scene, key);
    const scroller = this.view.element.querySelector('.scroller') ?? this.view.element;
    if (change?.view) this.goAndFocus(change);
    else if (change) this.store.go(change);
    else if (key === '/') this.controls.focusSearch();
    else if (key === '?') this.help.showModal();
    else if (key === 'r') this.timeline.track.focus();
    else if (this.view.step && (key === 'n' || key === 'p')) this.view.step(key === 'n' ? 1 : -1);
    // A picker keeps its arrows. But it must not jump to the choice that starts with a letter.
    else if (target instanceof HTMLSelectElement && !key.startsWith('Page')) return /^\S$/.test(key);
    else return !(target instanceof Element && target.closest('.scroller, aside')) && scrollForKey(scroller, key);
    return true;
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || this.help.open || !this.scene)
      return;
    if (event.target === this.controls.search) this.onSearchKey(event);
    else if (this.runShortcut(this.scene, event)) event.preventDefault();
  }
}

const loadingNote = /** @type {HTMLElement} */ (document.getElementById('loading'));
try {
  /** @type {Page} */
  const page = JSON.parse(await readTextBlock('page'));
  const profiles = new Profiles(page.roles);
  const profile = await profiles.load(profiles.usual);
  loadingNote.hidden = true;
  await new App(page, profiles, profile).draw();
} catch (error) {
  loadingNote.hidden = false;
  loadingNote.textContent = `This page could not be read (${error}). The file may be damaged, or the browser older than 2023.`;
  throw error;
}
