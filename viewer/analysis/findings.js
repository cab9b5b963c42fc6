// What the summary says: the twin of src/analysis/calls/hot_functions.cc, for any selection.
import { Category } from '../data/types.js';
import { samplesInTree, touches } from './selection.js';
import { sumInStretches } from './stretches.js';
import { lookUp, totalsOf } from './totals.js';
import { remembered, Weights } from './weights.js';

/** @typedef {import('./selection.js').Selection} Selection */

/** V8's ways into C++, which say nothing of what was called. */
const DOORWAY = /HandleApiCall|CallApiCallback|^CEntry/;

/** @param {Selection} selection */
export function categoryWeights(selection) {
  const {
    profile: {
      samples: { category },
    },
    sample,
    time,
    ticks,
  } = selection;
  return sumInStretches(selection, 'categories', Category.unknown + 1, (from, to, weights) => {
    for (let i = from; i < to; i++) if (time[i] > 0) weights.add(category[sample[i]], time[i], ticks[i]);
  });
}

/**
 * The JavaScript and Wasm functions with the most own time. If there are none, the others stand in.
 * @param {Selection} selection @param {number} count @param {Uint8Array} matches
 */
export function hotFunctions(selection, count, matches) {
  const { own } = totalsOf(selection, 'function');
  const { isScripted } = selection.profile;
  const hasScripted = own.time.some((time, fn) => time > 0 && isScripted[fn]);
  return own.heaviest(count, (fn) => own.time[fn] > 0 && matches[fn] && (isScripted[fn] || !hasScripted));
}

/** For each of the profile's samples, the innermost function of the app on its stack, or -1. */
const appFunctionOfEachSample = remembered((/** @type {Selection['tree']} */ tree) => {
  const { profile, parent, fn } = tree;
  const isApp = Uint8Array.from(profile.functions, ({ category }) => Number(category === Category.app));
  const found = new Int32Array(parent.length).fill(-1, 0, 1);
  for (let node = 1; node < found.length; node++) found[node] = isApp[fn[node]] ? fn[node] : found[parent[node]];
  return lookUp(samplesInTree(tree).node, found);
});

/**
 * What took over half of a function's own time, and which function of the app asked for it.
 * @type {(selection: Selection, fn: number) => {mostlyGc: boolean, mostlyIn?: number, appCaller?: number}}
 */
export const causeOf = remembered((selection, fn) => {
  const {
    profile: { functions, samples },
    tree,
    sample,
    time,
    leafFunction,
    ownerFunction,
  } = selection;
  const callees = new Weights(functions.length);
  const callers = new Weights(functions.length);
  const appFunction = appFunctionOfEachSample(tree);
  let gcTime = 0;
  for (let i = ownerFunction.indexOf(fn); i >= 0; i = ownerFunction.indexOf(fn, i + 1)) {
    const caller = appFunction[sample[i]];
    if (caller >= 0 && caller !== fn) callers.add(caller, time[i], 1);
    if (samples.category[sample[i]] === Category.gc) {
      gcTime += time[i];
    } else if (leafFunction[i] !== fn) {
      for (
        let node = selection.node[i], inner = -1;
        tree.fn[node] !== fn;
        inner = tree.fn[node], node = tree.parent[node]
      ) {
        if (tree.fn[node] !== inner) callees.add(tree.fn[node], time[i], 1);
      }
    }
  }
  const half = totalsOf(selection, 'function').own.time[fn] / 2;
  const overHalf = callees
    .sampled()
    .filter(
      (id) =>
        callees.time[id] > half && functions[id].category !== Category.unknown && !DOORWAY.test(functions[id].name),
    )
    .sort((a, b) => callees.time[b] - callees.time[a] || (functions[a].name < functions[b].name ? -1 : 1));
  // A regular expression says more than the builtin that ran it.
  const mostlyIn = overHalf.find((id) => functions[id].kind === 'regexp') ?? overHalf.at(0);
  const [appCaller] = callers.heaviest(1, (id) => callers.time[id] > half);
  return { mostlyGc: gcTime > half, mostlyIn, appCaller };
});

/** @param {Selection} selection */
export function stallsIn(selection) {
  return selection.profile.stalls.filter((stall) =>
    touches(selection, stall.thread, stall.start, stall.start + stall.duration),
  );
}

/** Deoptimisations by place and reason, most frequent first. */
export const deoptSites = remembered((/** @type {Selection} */ selection) => {
  /** @type {Map<string, import('../data/types.js').Deopt & {count: number}>} */
  const sites = new Map();
  for (const deopt of selection.profile.deopts) {
    if (!touches(selection, deopt.thread, deopt.time)) continue;
    const key = JSON.stringify([deopt.label, deopt.file, deopt.line, deopt.kind, deopt.reason]);
    const site = sites.get(key) ?? { ...deopt, count: 0 };
    site.count++;
    sites.set(key, site);
  }
  return [...sites.values()].sort((a, b) => b.count - a.count);
});
