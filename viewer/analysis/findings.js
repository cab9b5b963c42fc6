// The categories and hot functions of a selection, as `tickscope summary` finds them in src/analysis/calls/.
import { samplesInTree } from './selection.js';
import { sumInStretches } from './stretches.js';
import { lookUp, totalsOf } from './totals.js';
import { remembered, Weights } from './weights.js';

/** @typedef {import('./selection.js').Selection} Selection */

/** @param {Selection} selection */
export function categoryWeights(selection) {
  const { profile, sample, amount, ticks } = selection;
  const { category } = profile.samples;
  return sumInStretches(selection, 'categories', Object.keys(profile.rules.categories).length, (from, to, weights) => {
    for (let i = from; i < to; i++) if (amount[i] > 0) weights.add(category[sample[i]], amount[i], ticks[i]);
  });
}

/**
 * The JavaScript and Wasm functions with the most own time. If none matches, the others stand in.
 * @param {Selection} selection
 * @param {number} count
 * @param {Uint8Array} matches
 */
export function hotFunctions(selection, count, matches) {
  const { own } = totalsOf(selection, 'function');
  const { isScripted, functions } = selection.profile;
  const hasScripted = own.amount.some((amount, fn) => amount > 0 && matches[fn] && isScripted[fn]);
  return own.heaviest(count, (fn) => own.amount[fn] > 0 && matches[fn] && (isScripted[fn] || !hasScripted), functions);
}

/** For each of the profile's samples, the innermost function of the app on its stack, or -1. */
const appFunctionOfEachSample = remembered((/** @type {Selection['tree']} */ tree) => {
  const { profile, parent, fn } = tree;
  const isApp = Uint8Array.from(profile.functions, ({ category }) => Number(category === profile.rules.categories.app));
  const found = new Int32Array(parent.length).fill(-1, 0, 1);
  for (let node = 1; node < found.length; node++) found[node] = isApp[fn[node]] ? fn[node] : found[parent[node]];
  return lookUp(samplesInTree(tree).node, found);
});

/**
 * Explains a hot function: whether most of its own time is GC, the native function or regular expression that takes
 * most of it, and the function of the app that causes most of it.
 * @type {(selection: Selection, fn: number) => {mostlyGc: boolean, mostlyIn?: number, appCaller?: number}}
 */
export const causeOf = remembered((selection, fn) => {
  const { profile, tree, sample, amount, ticks, leafFunction, ownerFunction } = selection;
  const { functions, samples, rules } = profile;
  const callees = new Weights(functions.length);
  const regexps = new Weights(functions.length);
  const callers = new Weights(functions.length);
  const appFunction = appFunctionOfEachSample(tree);
  let gcAmount = 0;
  for (let i = ownerFunction.indexOf(fn); i >= 0; i = ownerFunction.indexOf(fn, i + 1)) {
    const caller = appFunction[sample[i]];
    if (caller >= 0 && caller !== fn) callers.add(caller, amount[i], ticks[i]);
    if (samples.category[sample[i]] === rules.categories.gc) {
      gcAmount += amount[i];
    } else if (leafFunction[i] !== fn) {
      if (samples.category[sample[i]] === rules.categories.regexp) regexps.add(leafFunction[i], amount[i], ticks[i]);
      for (
        let node = selection.node[i], inner = -1;
        tree.fn[node] !== fn;
        inner = tree.fn[node], node = tree.parent[node]
      ) {
        if (tree.fn[node] !== inner && !functions[tree.fn[node]].explainsNothing)
          callees.add(tree.fn[node], amount[i], ticks[i]);
      }
    }
  }
  const most = rules.majorityShare * totalsOf(selection, 'function').own.amount[fn];
  const majority = (/** @type {Weights} */ weights, mustBeSpelled = false) =>
    weights
      .heaviest(1, (id) => weights.amount[id] > most && (!mustBeSpelled || functions[id].isSpelled === true), functions)
      .at(0);
  // A regular expression says more than the builtin that ran it, and that says more than the C++ below it.
  const mostlyIn = majority(regexps) ?? majority(callees, true) ?? majority(callees);
  return { mostlyGc: gcAmount > most, mostlyIn, appCaller: majority(callers) };
});
