// What the summary says: the twin of src/analysis/hot_functions.cc, for any selection.
import { Category } from '../data/types.js';
import { touches } from './selection.js';
import { totalsOf } from './totals.js';
import { remembered, Weights } from './weights.js';

/** @typedef {import('./selection.js').Selection} Selection */

export const categoryWeights = remembered((/** @type {Selection} */ selection) => {
  const weights = new Weights(Category.unknown + 1);
  const { category } = selection.profile.samples;
  for (let i = 0; i < selection.count; i++) {
    if (selection.time[i] > 0) weights.add(category[selection.sample[i]], selection.time[i], selection.ticks[i]);
  }
  return weights;
});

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

/** For each node, the innermost function of the app on its stack, or -1. */
const appFunctionOfEachNode = remembered((/** @type {Selection['tree']} */ { profile, parent, fn }) => {
  const isApp = Uint8Array.from(profile.functions, ({ category }) => Number(category === Category.app));
  const found = new Int32Array(parent.length).fill(-1, 0, 1);
  for (let node = 1; node < found.length; node++) found[node] = isApp[fn[node]] ? fn[node] : found[parent[node]];
  return found;
});

/**
 * What took over half of a function's own time, and which function of the app asked for it.
 * @param {Selection} selection @param {number} fn
 * @returns {{mostlyGc: boolean, mostlyIn?: number, appCaller?: number}}
 */
export function causeOf(selection, fn) {
  const { profile: { functions, samples }, tree, ownerFunction } = selection;
  const callees = new Weights(functions.length);
  const callers = new Weights(functions.length);
  const appFunction = appFunctionOfEachNode(tree);
  let gcTime = 0;
  for (let i = ownerFunction.indexOf(fn); i >= 0; i = ownerFunction.indexOf(fn, i + 1)) {
    const isGc = samples.category[selection.sample[i]] === Category.gc;
    if (isGc) gcTime += selection.time[i];
    let node = selection.node[i];
    for (let inner = -1; tree.fn[node] !== fn; inner = tree.fn[node], node = tree.parent[node]) {
      const callee = tree.fn[node];
      if (!isGc && callee !== inner && functions[callee].category !== Category.unknown) callees.add(callee, selection.time[i], 1);
    }
    if (appFunction[node] >= 0 && appFunction[node] !== fn) callers.add(appFunction[node], selection.time[i], 1);
  }
  const half = totalsOf(selection, 'function').own.time[fn] / 2;
  const majority = (/** @type {Weights} */ weights) => weights.heaviest(1, (id) => weights.time[id] > half).at(0);
  return { mostlyGc: gcTime > half, mostlyIn: majority(callees), appCaller: majority(callers) };
}

/** @param {Selection} selection */
export function stallsIn(selection) {
  return selection.profile.stalls.filter((stall) => touches(selection, stall.thread, stall.start, stall.start + stall.duration));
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
