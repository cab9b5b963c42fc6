// The state is all that the user has chosen. It is kept in the address, so Back, reloading and links work.

const DEFAULT_STATE = {
  view: '',
  /** The index of the profile that is shown. By default it is the first, or the later side of a comparison. */
  side: -1,
  /** The selected range in microseconds, with both ends included. An open end is infinite. */
  range: /** @type {[number, number] | null} */ (null),
  /** The part of the timeline that is shown. */
  window: /** @type {[number, number] | null} */ (null),
  thread: -1,
  route: -1,
  /** The categories whose frames are switched off, with one bit for each. */
  hidden: 0,
  search: '',
  /** The one function that the flame graph lights, in place of the matches of a search. */
  found: -1,
  flame: 'merged',
  zoom: /** @type {number[]} */ ([]),
  by: 'function',
  /** The order of each view's table, such as "table:-own,stalls:start". */
  sort: '',
  /** The function, file or package whose details are open. */
  pick: -1,
  file: -1,
  line: 0,
  block: -1,
  theme: '',
};

/** @typedef {typeof DEFAULT_STATE} State */

/** @type {Record<string, number>} */
const MICROS_IN_UNIT = { us: 1, ms: 1e3, s: 1e6, m: 6e7, h: 3.6e9 };

/**
 * Reads a range in any form that --range takes, such as "100,400" or "1.5s,".
 * @param {string} text
 * @returns {[number, number] | null}
 */
export function parseRange(text) {
  const ends = text.split(',').map((end, index) => {
    if (['', 'auto'].includes(end.trim())) return index === 0 ? -Infinity : Infinity;
    const [, number, unit = 'ms'] = /^\s*([\d.]+(?:e[+-]?\d+)?)\s*(us|ms|s|m|h)?\s*$/.exec(end) ?? [];
    return Math.round(Number(number) * MICROS_IN_UNIT[unit]);
  });
  return ends.length === 2 && ends[0] <= ends[1] ? [ends[0], ends[1]] : null;
}

/**
 * Writes a range in the form that --range takes.
 * @param {[number, number]} range
 */
export const rangeText = (range) => range.map((time) => (Number.isFinite(time) ? time / 1000 : '')).join(',');

/**
 * Moves a zoomed timeline as little as possible to show all of a range, and widens it if it must.
 * @param {Pick<State, 'window' | 'range'>} state
 * @returns {State['window']}
 */
function windowAround({ window, range }) {
  if (!window || !range) return window;
  if (range[1] - range[0] >= window[1] - window[0]) return range;
  const shift = Math.min(0, range[0] - window[0]) + Math.max(0, range[1] - window[1]);
  return [window[0] + shift, window[1] + shift];
}

/**
 * Moves a range by `shift` times its length, and scales it by `factor` about the point `pivot`, which runs from 0 at
 * its start to 1 at its end. The result stays within the profile.
 * @param {{start: number, end: number}} profile
 * @param {[number, number]} range
 * @param {{shift?: number, factor?: number, pivot?: number}} change
 * @returns {[number, number]}
 */
export function changedRange(profile, [start, end], { shift = 0, factor = 1, pivot = 0.5 }) {
  const length = Math.min(profile.end - profile.start, Math.max(2, (end - start) * factor));
  const from = Math.max(
    profile.start,
    Math.min(profile.end - length, start + pivot * (end - start - length) + shift * length),
  );
  return [Math.round(from), Math.round(from + length)];
}

/**
 * Reads the state from an address. A malformed value is replaced by its default.
 * @param {string} hash
 * @returns {State}
 */
export function parseState(hash) {
  const state = /** @type {Record<string, unknown>} */ ({ ...DEFAULT_STATE });
  for (const [key, text] of new URLSearchParams(hash.slice(1))) {
    if (key === 'range' || key === 'window') state[key] = parseRange(text);
    else if (key === 'zoom') state[key] = text.split('.').map(Number);
    else if (typeof state[key] === 'string') state[key] = text;
    else if (typeof state[key] === 'number' && /^\d{1,9}$/.test(text)) state[key] = Number(text);
  }
  return /** @type {State} */ (state);
}

/** @param {State} state */
export function hashOf(state) {
  const query = new URLSearchParams();
  for (const key of /** @type {(keyof State)[]} */ (Object.keys(DEFAULT_STATE))) {
    const value = state[key];
    if (String(value) === String(DEFAULT_STATE[key])) continue;
    if (key === 'zoom') query.set(key, state.zoom.join('.'));
    else query.set(key, Array.isArray(value) ? rangeText([value[0], value[1]]) : String(value));
  }
  return `#${query.toString().replaceAll('%2C', ',').replaceAll('%3A', ':')}`;
}

/** Holds the state, and calls `onChange` after each change, including Back and Forward. */
export class Store {
  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    this.state = DEFAULT_STATE;
    /** A range in the address that could not be read, until the next change. */
    this.unreadRange = '';
    this.readAddress();
    addEventListener('popstate', () => {
      this.readAddress();
      onChange();
    });
  }

  /** The theme is no step in the history. Only an address that the user has just entered can change it. */
  readAddress() {
    const state = parseState(location.hash);
    const isEntered = history.state === null;
    this.unreadRange = state.range ? '' : (new URLSearchParams(location.hash.slice(1)).get('range') ?? '');
    this.state = this.changed({ ...state, theme: (isEntered && state.theme) || this.state.theme || state.theme });
    this.record(hashOf(this.state), true);
  }

  /** @param {Partial<State>} changes @returns {State} */
  changed(changes) {
    const state = { ...this.state, ...changes };
    return changes.range ? { ...state, window: windowAround(state) } : state;
  }

  /**
   * Changes the state but not the address, as is needed during a drag.
   * @param {Partial<State>} changes
   */
  preview(changes) {
    this.state = this.changed(changes);
    this.unreadRange = '';
    this.onChange();
  }

  /**
   * Changes the state and adds an entry to the browser's history. With `amend`, it replaces the last entry.
   * @param {Partial<State>} changes
   */
  go(changes, { amend = 'theme' in changes } = {}) {
    this.record(this.href(changes), amend);
    this.preview(changes);
  }

  /** Adds the previewed state to the browser's history. */
  keep() {
    this.record(this.href({}), false);
  }

  /** @param {string} hash @param {boolean} amend */
  record(hash, amend) {
    try {
      if (amend || hash !== (location.hash || '#')) history[amend ? 'replaceState' : 'pushState']('visited', '', hash);
    } catch {
      // Sandboxed frames have no history, and Safari limits its rate. The view still follows.
    }
  }

  /** @param {Partial<State>} changes */
  href(changes) {
    return hashOf(this.changed(changes));
  }
}
