// Checks the state against the page. The address may be mistyped or meant for another page, so a view, thread or
// profile that this page lacks is replaced by the default.
import { selectionOf } from './analysis/selection.js';
import { allButApp } from './analysis/tree.js';
import { switchable } from './frame/controls.js';
import { viewNames } from './views/catalog.js';
import { flameKinds } from './views/flame.js';
import { GROUPINGS } from './views/table.js';

/** @param {string[]} known @param {string} name */
const oneOf = (known, name) => (known.includes(name) ? name : known[0]);

/**
 * Closes the open ends of a range at the clock's zero and at the profile's end.
 * @param {import('./data/profile.js').Profile} profile
 * @param {[number, number] | null} range
 * @returns {[number, number] | null}
 */
function closedRange({ hasTimes, start, end }, range) {
  if (!range || !hasTimes || !range.some(Number.isFinite)) return null;
  const [from, to] = range;
  return [Number.isFinite(from) ? from : Math.min(0, start, to), Number.isFinite(to) ? to : Math.max(end, from)];
}

/**
 * The index of the profile that the state asks for.
 * @param {import('./data/profiles.js').Profiles} profiles
 * @param {import('./state.js').Store} store
 */
export const sideOf = (profiles, { state }) => (profiles.roles[state.side] ? state.side : profiles.usual);

/**
 * @param {import('./data/types.js').Page} page
 * @param {import('./data/profiles.js').Profiles} profiles
 * @param {import('./data/profile.js').Profile} profile The one that sideOf() names.
 * @param {import('./state.js').Store} store
 * @returns {import('./ui/parts.js').Scene}
 */
export function sceneOf(page, profiles, profile, store) {
  const asked = store.state;
  const [view, search] = [oneOf(viewNames({ page, profile }), asked.view), asked.search.trim()];
  const state = {
    ...asked,
    side: sideOf(profiles, store),
    view,
    search,
    found: view === 'flame' && search === '' && profile.functions[asked.found] ? asked.found : -1,
    flame: oneOf(flameKinds({ page, profile }), asked.flame),
    by: oneOf(Object.keys(GROUPINGS), asked.by),
    thread: profile.threads.some(({ id }) => id === asked.thread) ? asked.thread : -1,
    route: profile.routes?.[asked.route] === undefined ? -1 : asked.route,
    hidden: asked.hidden === allButApp(profile) ? asked.hidden : asked.hidden & switchable({ profile }),
    range: closedRange(profile, asked.range),
    window: closedRange(profile, asked.window),
  };
  const query = state.found >= 0 ? state.found : search;
  return { page, profiles, profile, store, state, query, selection: selectionOf(profile, state) };
}
