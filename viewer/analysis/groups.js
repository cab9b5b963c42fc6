// The rows that functions are grouped into, and the functions that match a search.
import { remembered } from './weights.js';

/** @typedef {import('../data/profile.js').Profile} Profile */

/** The rows of the table when grouped by "function", "file" or "package", and the row of each function. */
export const groupsOf = remembered((/** @type {Profile} */ { functions, groups }, /** @type {string} */ by) => {
  const { rows, ofFunction } = groups[by] ?? { rows: functions, ofFunction: functions.keys() };
  return { rows, ofFunction: Int32Array.from(ofFunction) };
});

/** For each function, whether its name or file holds the text, in any case. */
export const matchesOf = remembered((/** @type {Profile} */ profile, /** @type {string} */ search) => {
  const holds = textMatcher(search);
  const inFile = profile.files.map((file) => holds(file.label));
  return Uint8Array.from(profile.functions, (fn) => Number(inFile[fn.file] || holds(fn.label) || holds(fn.name)));
});

/** @param {string} search */
export function textMatcher(search) {
  const wanted = search.toLowerCase();
  return (/** @type {string} */ text) => text.toLowerCase().includes(wanted);
}
