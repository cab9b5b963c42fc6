// The stalls in a selection, as `tickscope stalls --range` lists them. The page is sent every stall with its cause, so
// only those that the range cuts need to be explained again. The switches that hide frames do not apply.
import { firstAfter } from './runs.js';
import { touches } from './selection.js';
import { heavierFirst, remembered, shareOf, Weights } from './weights.js';

/**
 * @typedef {import('./selection.js').Selection} Selection
 * @typedef {import('../data/types.js').Stall} Stall
 * @typedef {import('./weights.js').Weight} Weight
 */

/** For each path, the prefix that ends in its owner, or the path itself if it has none; and that prefix's function. */
const blameOfEachPath = remembered((/** @type {Selection['profile']} */ { paths, locations, isScripted }) => {
  const [prefix, fn] = [new Int32Array(paths.parent.length), new Int32Array(paths.parent.length)];
  for (let path = 1; path < prefix.length; path++) {
    const [parent, leaf] = [paths.parent[path], locations.fn[paths.location[path]]];
    const isOwnedByCaller = !isScripted[leaf] && parent > 0 && isScripted[fn[parent]];
    prefix[path] = isOwnedByCaller ? prefix[parent] : path;
    fn[path] = isOwnedByCaller ? fn[parent] : leaf;
  }
  return { prefix, fn };
});

/**
 * The selection's rows that lie in a stall, as pairs of a first row and an end.
 * @param {Selection} selection
 * @param {Stall} stall
 */
function rowsOfStall({ profile, runs }, { thread, firstTick, start, duration }) {
  const spans = [];
  let row = 0;
  for (const run of runs) {
    const rowAfter = (/** @type {number} */ time) => row + firstAfter(profile.samples.time, run, time) - run.from;
    if (run.thread === thread) spans.push([rowAfter(firstTick - 1), rowAfter(start + duration)]);
    row += run.to - run.from;
  }
  return spans;
}

/**
 * Adds up the weight with which some rows block the loop.
 * @param {Selection} selection
 * @param {number[][]} spans
 */
function weighStall({ profile, sample, path, amount, ticks }, spans) {
  const { blocksLoop, waiting, category } = profile.samples;
  const blamed = blameOfEachPath(profile).fn;
  const gcCategory = profile.rules.categories.gc;
  const own = new Weights(profile.functions.length);
  let [gc, waited] = [0, 0];
  for (const [from, to] of spans) {
    for (let i = from; i < to; i++) {
      if (!blocksLoop[sample[i]]) continue;
      own.add(blamed[path[i]], waiting[sample[i]] || amount[i], ticks[i]);
      waited += waiting[sample[i]];
      if (category[sample[i]] === gcCategory) gc += amount[i];
    }
  }
  return { own, gc, waited, total: own.sum(own.sampled()) };
}

/**
 * The functions on the heaviest path to `fn`, outermost first.
 * @param {Selection} selection
 * @param {number[][]} spans
 * @param {number} fn
 */
function heaviestStackOf({ profile, sample, path, amount, ticks }, spans, fn) {
  const { samples, paths, locations } = profile;
  const blame = blameOfEachPath(profile);
  /** @type {Map<number, Weight>} */
  const weights = new Map();
  for (const [from, to] of spans) {
    for (let i = from; i < to; i++) {
      if (blame.fn[path[i]] !== fn || !samples.blocksLoop[sample[i]]) continue;
      let weight = weights.get(blame.prefix[path[i]]);
      if (!weight) weights.set(blame.prefix[path[i]], (weight = { amount: 0, ticks: 0 }));
      weight.amount += samples.waiting[sample[i]] || amount[i];
      weight.ticks += ticks[i];
    }
  }
  const stack = [];
  const [heaviest] = [...weights].reduce((best, other) => (heavierFirst(other[1], best[1]) < 0 ? other : best));
  for (let at = heaviest; at > 0; at = paths.parent[at]) stack.push(locations.fn[paths.location[at]]);
  return stack.reverse();
}

/** @param {Selection['profile']} profile @param {Stall} stall */
function hasKnownCause({ gaps, rules }, { thread, start, duration }) {
  let silent = 0;
  for (let i = 0; i < gaps.start.length; i++) {
    if (gaps.thread[i] !== thread || !gaps.isSilent[i]) continue;
    silent += Math.max(
      0,
      Math.min(start + duration, gaps.start[i] + gaps.duration[i]) - Math.max(start, gaps.start[i]),
    );
  }
  return 10 * silent <= rules.mostSilentTenths * duration;
}

/**
 * The part of a stall in the selection's range, or none if that is no stall.
 * @param {Selection} selection
 * @param {Stall} whole
 * @returns {Stall | []}
 */
function clipStall(selection, whole) {
  const { profile, filter, orphans } = selection;
  const { rules, isScripted } = profile;
  if (!filter.range) return whole;
  const start = Math.max(whole.start, filter.range[0]);
  const duration = Math.min(whole.start + whole.duration, filter.range[1]) - start;
  if (duration < rules.minStall) return [];
  const part = { ...whole, start, duration };
  const spans = rowsOfStall(selection, part);
  const losesCallers = orphans.some((row) => spans.some(([from, to]) => row >= from && row < to));
  if (duration === whole.duration && whole.firstTick >= filter.range[0] && !losesCallers) return whole;

  const { own, gc, waited, total } = weighStall(selection, spans);
  const isKnown = hasKnownCause(profile, part);
  if (total.ticks === 0 && (isKnown || !rules.keepsSilentStalls)) return [];
  const weighed = { ...part, gc, isWait: waited > rules.waitingShare * total.amount };
  if (!isKnown) return { ...weighed, ownShare: 1, stack: [profile.unsampledFunction] };
  const fn = own.heaviest(1, (id) => isScripted[id])[0] ?? own.ranked()[0];
  return { ...weighed, ownShare: shareOf(own.at(fn), total), stack: heaviestStackOf(selection, spans, fn) };
}

/** Longest first. */
export const stallsIn = remembered((/** @type {Selection} */ selection) =>
  selection.profile.stalls
    .filter((stall) => touches(selection, stall.thread, stall.start, stall.start + stall.duration))
    .flatMap((stall) => clipStall(selection, stall))
    .sort((a, b) => b.duration - a.duration || a.thread - b.thread || a.start - b.start),
);
