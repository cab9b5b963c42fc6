// Holds a merged profile against the profiles that went into it.
import assert from 'node:assert/strict';

import { tickscopeJson } from './tickscope.mjs';

/** Rows in an order that does not depend on how ties were ranked. */
export const inOrder = (rows) => rows.map((row) => JSON.stringify(row)).sort();

/** Asserts that `top` gives every figure of `inputs` for `merged`. Returns the JSON for `merged`. */
export function assertSameTop(merged, inputs, options = []) {
  const [actual, expected] = [[merged], inputs].map((paths) => tickscopeJson(['top', ...paths, ...options]));
  assert.ok(expected.rows.length > 0);
  assert.deepEqual({ ...actual, rows: inOrder(actual.rows) }, { ...expected, rows: inOrder(expected.rows), profiles: actual.profiles });
  return actual;
}
