// Sums total time: the weight of the samples that have a given function, line or call anywhere on their stack.
import { sumInStretches } from './stretches.js';
import { Cursor } from './tree.js';

/**
 * @typedef {import('./selection.js').Selection} Selection
 * @typedef {object} Stacks
 * @property {Int32Array} parent Each node's parent, in a tree of stacks.
 * @property {Int32Array} keys The key that each node counts for, or a negative number for none.
 * @property {Int32Array} leaves Each selected sample's node.
 */

/**
 * Adds to each key the weight that goes by between its first frame entering the stack and its last one leaving.
 * @param {Selection} selection
 * @param {Stacks} stacks
 * @param {Int32Array} open Counts the frames of each key on the stack. All are 0 before and after the call.
 * @param {number} from
 * @param {number} to
 * @param {import('./weights.js').Weights} totals
 */
function addStacks({ amount, ticks }, { parent, keys, leaves }, open, from, to, totals) {
  const cursor = new Cursor(parent);
  let amountPassed = 0;
  let ticksPassed = 0;
  for (let i = from; i <= to; i++) {
    cursor.moveTo(i < to ? leaves[i] : 0);
    for (let k = 0; k < cursor.leftCount; k++) {
      const key = keys[cursor.left[k]];
      if (key >= 0 && --open[key] === 0) totals.add(key, amountPassed, ticksPassed);
    }
    for (let k = 0; k < cursor.enteredCount; k++) {
      const key = keys[cursor.entered[k]];
      if (key >= 0 && open[key]++ === 0) totals.add(key, -amountPassed, -ticksPassed);
    }
    if (i === to) break;
    amountPassed += amount[i];
    ticksPassed += ticks[i];
  }
}

/**
 * For each key, the weight of the samples that have a frame with that key. Recursion counts once.
 * @param {Selection} selection
 * @param {string} question Identifies the keys; see sumInStretches().
 * @param {Stacks} stacks
 * @param {number} keyCount
 */
export function weightOnStack(selection, question, stacks, keyCount) {
  const open = new Int32Array(keyCount);
  return sumInStretches(selection, question, keyCount, (from, to, totals) =>
    addStacks(selection, stacks, open, from, to, totals),
  );
}
