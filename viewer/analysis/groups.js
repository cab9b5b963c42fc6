// The rows that functions are grouped into.
import { remembered } from './weights.js';

/** @typedef {import('../data/profile.js').Profile} Profile */

/** The rows of the table when grouped by "function", "file" or "package", and the row of each function. */
export const groupsOf = remembered((/** @type {Profile} */ { functions, groups }, /** @type {string} */ by) => {
  const { rows, ofFunction } = groups[by] ?? { rows: functions, ofFunction: functions.keys() };
  return { rows, ofFunction: Int32Array.from(ofFunction) };
});
