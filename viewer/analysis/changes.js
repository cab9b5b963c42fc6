// The sizes of the changes in a comparison.

/** @typedef {import('../data/types.js').ComparisonRow} ComparisonRow */

/** @param {ComparisonRow[]} rows */
export const largestChange = (rows) => rows.reduce((most, row) => Math.max(most, Math.abs(row.after - row.before)), 1);

/**
 * The change in each function's own time, from -1 to 1, as a share of the largest change.
 * @param {ComparisonRow[]} rows
 * @param {number} side The profile whose function ids are the keys.
 */
export function changesOn(rows, side) {
  const largest = largestChange(rows);
  return new Map(rows.map((row) => [row.functions[side], (row.after - row.before) / largest]));
}
