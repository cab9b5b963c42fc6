// Ties the rows of a comparison to the functions of the runs that the page holds.
import { remembered } from './weights.js';

/**
 * @typedef {import('../data/profile.js').Profile} Profile
 * @typedef {import('../data/types.js').ComparisonRow} ComparisonRow
 */

/** @param {string} name @param {string} path */
const nameInFile = (name, path) => `${path.split(/[/\\]/).pop()}\n${name}`;

const functionsByName = remembered((/** @type {Profile} */ { functions, files }) => {
  /** @type {Map<string, number[]>} */
  const byName = new Map();
  functions.forEach((fn, id) => {
    const key = nameInFile(fn.name, files[fn.file].path);
    byName
      .set(key, byName.get(key) ?? [])
      .get(key)
      ?.push(id);
  });
  return byName;
});

/**
 * A row has the place of the later side. In the earlier one, the function may have another folder
 * and line: it is taken to be the only one of that name in a file of that name. -1 if there is none.
 * @param {Profile} profile @param {ComparisonRow} row
 */
export function functionOfRow(profile, row) {
  const candidates = functionsByName(profile).get(nameInFile(row.name, row.path)) ?? [];
  const inPlace = candidates.filter(
    (id) => profile.functions[id].line === row.line && profile.functions[id].column === row.column,
  );
  return (
    inPlace.find((id) => profile.files[profile.functions[id].file].path === row.path) ??
    inPlace[0] ??
    (candidates.length === 1 ? candidates[0] : -1)
  );
}

/**
 * For each function, the change in its own time from -1 to 1, as a share of the largest.
 * @param {Profile} profile @param {ComparisonRow[]} rows
 */
export function changesIn(profile, rows) {
  const largest = largestChange(rows);
  const changes = new Float64Array(profile.functions.length);
  for (const row of rows) {
    const fn = functionOfRow(profile, row);
    if (fn >= 0) changes[fn] += (row.after - row.before) / largest;
  }
  return changes;
}

/** @param {ComparisonRow[]} rows */
export const largestChange = (rows) => rows.reduce((most, row) => Math.max(most, Math.abs(row.after - row.before)), 1);
