// The comparison that goes with the switches, and the sizes of its changes.
import { remembered } from './weights.js';

/** @typedef {import('../data/types.js').Comparison} Comparison */

/** Only a change of this share of the whole is drawn at full strength, even if it is the largest. */
const STRIKING_SHARE = 0.1;

/**
 * A comparison is of JavaScript functions, so there is none for hidden native frames alone. A page that was made with
 * --app has only one.
 * @param {import('../data/types.js').Page} page
 * @param {import('./selection.js').Selection} selection
 */
export function comparisonOf({ comparisons }, { filter: { hidden }, profile }) {
  const withHidden = (/** @type {number} */ mask) => comparisons.find((comparison) => comparison.hidden === mask);
  return withHidden(hidden) ?? withHidden(hidden & ~(1 << profile.rules.categories.native)) ?? comparisons[0];
}

/** The change that is drawn at full strength. */
export const fullChange = remembered((/** @type {Comparison} */ { rows, total }) =>
  rows.reduce((most, row) => Math.max(most, Math.abs(row.after - row.before)), Math.max(1, STRIKING_SHARE * total)),
);

/** The rows by the identity that their functions have in the runs of one role. */
export const rowsByIdentity = remembered(
  (/** @type {Comparison} */ { rows }, /** @type {string} */ role) =>
    new Map(rows.filter((row) => row.identity[role] >= 0).map((row) => [row.identity[role], row])),
);
