// Divides the samples into stretches of a fixed length and caches the sums of each, so that a new range has to read
// only the samples at its two ends. bench/viewer.mjs measures the redraws that this speeds up.
import { remembered, Weights } from './weights.js';

/** @typedef {import('./selection.js').Selection} Selection */

const STRETCH_SAMPLES = 2048;

/** The cache for one tree and question. A stretch's sums are stored as triples of an id, its amount and its ticks. */
const keptSums = remembered(
  /** @type {(tree: Selection['tree'], question: string) => Float64Array[]} */ (() => []),
  16,
);

/**
 * Moves the weights to triples, and leaves them 0.
 * @param {Weights} weights
 */
function takeTriples(weights) {
  const ids = weights.sampled();
  const triples = new Float64Array(3 * ids.length);
  ids.forEach((id, row) => {
    triples[3 * row] = id;
    triples[3 * row + 1] = weights.amount[id];
    triples[3 * row + 2] = weights.ticks[id];
    weights.amount[id] = weights.ticks[id] = 0;
  });
  return triples;
}

/** @param {Float64Array} triples @param {Weights} weights */
function addTriples(triples, weights) {
  for (let at = 0; at < triples.length; at += 3) weights.add(triples[at] | 0, triples[at + 1], triples[at + 2]);
}

/**
 * @param {Selection} selection
 * @param {string} question The key in the cache. For one tree, it must determine what `addRows` computes.
 * @param {number} idCount
 * @param {(from: number, to: number, weights: Weights) => void} addRows Adds up some of the selection's rows.
 */
export function sumInStretches({ tree, count, sample, orphans }, question, idCount, addRows) {
  const [totals, scratch] = [new Weights(idCount), new Weights(idCount)];
  const sums = keptSums(tree, question);
  const stretchOf = (/** @type {number} */ row) => Math.floor(sample[row] / STRETCH_SAMPLES);
  const withOrphans = new Set(orphans.map(stretchOf));
  for (let from = 0, to = 0; from < count; from = to) {
    const stretch = stretchOf(from);
    to = Math.min(count, from + STRETCH_SAMPLES);
    while (stretchOf(to - 1) !== stretch) to--;
    if (to - from < STRETCH_SAMPLES || withOrphans.has(stretch)) {
      addRows(from, to, totals);
      continue;
    }
    if (!sums[stretch]) {
      addRows(from, to, scratch);
      sums[stretch] = takeTriples(scratch);
    }
    addTriples(sums[stretch], totals);
  }
  return totals;
}
