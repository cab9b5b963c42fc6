// The stalls in a selection, as `tickscope stalls` lists them. The page is sent every stall with its cause, so a stall
// is explained again only if the range cuts it or frames are hidden.
import { firstAfter } from './runs.js';
import { overlapWith, selectionWith, touches } from './selection.js';
import { lookUp } from './totals.js';
import { shownPaths } from './tree.js';
import { addTo, heavierFirst, heaviestFunction, remembered, shareOf } from './weights.js';

/**
 * @typedef {import('./selection.js').Selection} Selection
 * @typedef {import('../data/types.js').Stall} Stall
 * @typedef {import('./weights.js').Weight} Weight
 */

/**
 * For each of the profile's paths, the stack that a stall blames for it: the shown frames up to its owner, or all of
 * them if it has none. Stack 0 stands for a path whose frames are all hidden.
 */
const blamedStacks = remembered((/** @type {Selection['tree']} */ tree) => {
  const { locations, isScripted } = tree.profile;
  const { parent, location, ofPath } = shownPaths(tree);
  const blamed = new Int32Array(parent.length);
  const lastFunction = (/** @type {number} */ stack) =>
    stack === 0 ? tree.fn[tree.hiddenNode] : locations.fn[location[stack]];
  for (let stack = 1; stack < blamed.length; stack++) {
    const caller = blamed[parent[stack]];
    blamed[stack] = !isScripted[lastFunction(stack)] && isScripted[lastFunction(caller)] ? caller : stack;
  }
  const functionsOf = (/** @type {number} */ stack) => {
    const functions = [lastFunction(stack)];
    while ((stack = parent[stack]) > 0) functions.push(lastFunction(stack));
    return functions.reverse();
  };
  return { ofPath: ofPath ? lookUp(ofPath, blamed) : blamed, lastFunction, functionsOf };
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
 * What some rows tell of the stall that they lie in. At least one must block the loop.
 * @param {Selection} selection
 * @param {number[][]} spans
 */
function explainStall({ profile, tree, sample, path, amount, ticks }, spans) {
  const { samples, rules, functions, isScripted } = profile;
  const { ofPath, lastFunction, functionsOf } = blamedStacks(tree);
  /** @type {Map<number, Weight>[]} */
  const [byStack, byFunction] = [new Map(), new Map()];
  const total = { amount: 0, ticks: 0 };
  let [gc, waited] = [0, 0];
  for (const [from, to] of spans) {
    for (let i = from; i < to; i++) {
      if (!samples.blocksLoop[sample[i]]) continue;
      addTo(byStack, ofPath[path[i]], samples.waiting[sample[i]] || amount[i], ticks[i]);
      waited += samples.waiting[sample[i]];
      if (samples.category[sample[i]] === rules.categories.gc) gc += amount[i];
    }
  }
  byStack.forEach((weight, stack) => {
    addTo(byFunction, lastFunction(stack), weight.amount, weight.ticks);
    total.amount += weight.amount;
    total.ticks += weight.ticks;
  });
  const owners = [...byFunction].filter(([fn]) => isScripted[fn]);
  const { fn, weight: own } = heaviestFunction(owners.length > 0 ? owners : byFunction, functions);
  // Of two stacks with equal weights, the one that ran first is blamed.
  let [heaviest, most] = [0, { amount: 0, ticks: 0 }];
  byStack.forEach((weight, stack) => {
    if (lastFunction(stack) === fn && heavierFirst(weight, most) < 0) [heaviest, most] = [stack, weight];
  });
  return {
    gc,
    isWait: waited > rules.waitingShare * total.amount,
    ownShare: shareOf(own, total),
    stack: functionsOf(heaviest),
  };
}

/** @param {Selection['profile']} profile @param {Stall} stall */
function silenceIn({ gaps }, { thread, start, duration }) {
  let silent = 0;
  for (let i = 0; i < gaps.start.length; i++) {
    if (gaps.thread[i] !== thread || !gaps.isSilent[i]) continue;
    silent += Math.max(
      0,
      Math.min(start + duration, gaps.start[i] + gaps.duration[i]) - Math.max(start, gaps.start[i]),
    );
  }
  return silent;
}

/** @param {Selection} selection @param {Stall} stall */
const hasBlockingSample = (selection, stall) =>
  rowsOfStall(selection, stall).some(([from, to]) =>
    selection.sample.subarray(from, to).some((i) => selection.profile.samples.blocksLoop[i]),
  );

/**
 * A stall as the selection shows it, or none if what is left of it is no stall. A route decides which stalls are
 * listed, but not their causes.
 * @param {Selection} selection
 * @param {Stall} whole
 * @returns {Stall | []}
 */
function selectedPartOf(selection, whole) {
  const { profile, filter } = selection;
  const { rules } = profile;
  const start = Math.max(whole.start, filter.range?.[0] ?? -Infinity);
  const part = { ...whole, start, duration: overlapWith(selection, whole.start, whole.start + whole.duration) };
  if (part.duration < rules.minStall) return [];
  const isCut = part.duration < whole.duration || whole.firstTick < (filter.range?.[0] ?? -Infinity);
  if (isCut) part.silent = silenceIn(profile, part);
  const isKnown = 10 * part.silent <= rules.mostSilentTenths * part.duration;
  const hasSamples = hasBlockingSample(selection, part);
  if (!hasSamples && (isKnown || !rules.keepsSilentStalls || filter.route >= 0)) return [];

  const allRoutes = selectionWith(selection, { route: -1 });
  const spans = rowsOfStall(allRoutes, part);
  const losesCallers = allRoutes.orphans.some((row) => spans.some(([from, to]) => row >= from && row < to));
  if (!isCut && !losesCallers && filter.hidden === 0) return whole;
  const explained =
    hasSamples && !whole.lacksSamples
      ? explainStall(allRoutes, spans)
      : { gc: 0, isWait: hasSamples && whole.isWait, stack: [] };
  return { ...part, ...explained, ...(!isKnown && { ownShare: 1, stack: [profile.unsampledFunction] }) };
}

/** Longest first. */
export const stallsIn = remembered((/** @type {Selection} */ selection) =>
  selection.profile.stalls
    .filter((stall) => touches(selection, stall.thread, stall.start, stall.start + stall.duration))
    .flatMap((stall) => selectedPartOf(selection, stall))
    .sort((a, b) => b.duration - a.duration || a.thread - b.thread || a.start - b.start),
);

/**
 * The stalls that the summary reports. It leaves out workers that sleep in Atomics.wait, as pools of them do.
 * @param {Selection} selection
 */
export function notableStalls(selection) {
  const mainThreads = new Set(selection.profile.threads.filter(({ isMain }) => isMain).map(({ id }) => id));
  return stallsIn(selection).filter((stall) => !stall.isWait || mainThreads.has(stall.thread));
}
