// Total time: the weight that goes by while something is on the stack.
import { Cursor } from './tree.js';
import { remembered, Weights } from './weights.js';

/**
 * @typedef {import('./selection.js').Selection} Selection
 * @typedef {{parent: Int32Array, leaves: Int32Array}} Stacks A prefix tree, and each selected sample's node.
 */

/**
 * The sums of each stretch of this many samples are kept, so that a new range walks only the stacks
 * at its two ends. See the redraws in bench/viewer.mjs.
 */
const STRETCH_SAMPLES = 2048;

/** For an array of keys: by stretch, triples of a key, its time and its ticks. */
const stretchSums = remembered(() => /** @type {Float64Array[]} */ ([]));

/**
 * @param {Selection} selection @param {Stacks} stacks @param {Int32Array} keys
 * @param {{totals: Weights, open: Int32Array}} scratch By key. All 0, before and after.
 * @param {number} from @param {number} to
 */
function sumStretch({ time, ticks }, { parent, leaves }, keys, { totals, open }, from, to) {
  const cursor = new Cursor(parent);
  let timePassed = 0;
  let ticksPassed = 0;
  for (let i = from; i <= to; i++) {
    cursor.moveTo(i < to ? leaves[i] : 0);
    for (let k = 0; k < cursor.leftCount; k++) {
      const key = keys[cursor.left[k]];
      if (key >= 0 && --open[key] === 0) totals.add(key, timePassed, ticksPassed);
    }
    for (let k = 0; k < cursor.enteredCount; k++) {
      const key = keys[cursor.entered[k]];
      if (key >= 0 && open[key]++ === 0) totals.add(key, -timePassed, -ticksPassed);
    }
    if (i === to) break;
    timePassed += time[i];
    ticksPassed += ticks[i];
  }
  const sampled = totals.sampled();
  const sums = new Float64Array(3 * sampled.length);
  sampled.forEach((key, row) => {
    sums[3 * row] = key;
    sums[3 * row + 1] = totals.time[key];
    sums[3 * row + 2] = totals.ticks[key];
    totals.time[key] = totals.ticks[key] = 0;
  });
  return sums;
}

/**
 * For each key, the weight of the samples that have a frame with that key. Recursion counts once.
 * @param {Selection} selection
 * @param {Stacks} stacks
 * @param {Int32Array} keys Each node's; negative for none. Passing the same array again is quick.
 * @param {number} keyCount
 */
export function weightOnStack(selection, stacks, keys, keyCount) {
  const totals = new Weights(keyCount);
  const scratch = { totals: new Weights(keyCount), open: new Int32Array(keyCount) };
  const known = stretchSums(keys);
  const stretchOf = (/** @type {number} */ i) => Math.floor(selection.sample[i] / STRETCH_SAMPLES);
  const withOrphans = new Set(selection.orphans.map(stretchOf));
  for (let from = 0, to = 0; from < selection.count; from = to) {
    const stretch = stretchOf(from);
    to = Math.min(selection.count, from + STRETCH_SAMPLES);
    while (stretchOf(to - 1) !== stretch) to--;
    const compute = () => sumStretch(selection, stacks, keys, scratch, from, to);
    const sums = to - from === STRETCH_SAMPLES && !withOrphans.has(stretch) ? (known[stretch] ??= compute()) : compute();
    for (let at = 0; at < sums.length; at += 3) totals.add(sums[at] | 0, sums[at + 1], sums[at + 2]);
  }
  return totals;
}
