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
const stretchSums = remembered(() => /** @type {number[][]} */ ([]));

/**
 * @param {Selection} selection @param {Stacks} stacks @param {Int32Array} keys @param {number} keyCount
 * @param {number} from @param {number} to
 */
function sumStretch({ time, ticks }, { parent, leaves }, keys, keyCount, from, to) {
  const totals = new Weights(keyCount);
  const open = new Int32Array(keyCount);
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
  const sums = [];
  for (let key = 0; key < keyCount; key++) if (totals.ticks[key] > 0) sums.push(key, totals.time[key], totals.ticks[key]);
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
  const { count, sample, path, profile: { samples } } = selection;
  const totals = new Weights(keyCount);
  const known = stretchSums(keys);
  for (let from = 0, to = 0; from < count; from = to) {
    const stretch = Math.floor(sample[from] / STRETCH_SAMPLES);
    let unchanged = 0;
    for (; to < count && sample[to] < (stretch + 1) * STRETCH_SAMPLES; to++) if (path[to] === samples.path[sample[to]]) unchanged++;
    const compute = () => sumStretch(selection, stacks, keys, keyCount, from, to);
    const sums = unchanged === STRETCH_SAMPLES ? (known[stretch] ??= compute()) : compute();
    for (let at = 0; at < sums.length; at += 3) totals.add(sums[at], sums[at + 1], sums[at + 2]);
  }
  return totals;
}
