// What matches a search: texts, functions, stacks and calls.
import { weightOfNodes } from './call_trees.js';
import { heavierFirst, remembered, Weights } from './weights.js';

/**
 * @typedef {import('./selection.js').Selection} Selection
 * @typedef {string | number} Query Text to look for, or the one function that is meant.
 */

/** @param {string} search */
export function textMatcher(search) {
  const wanted = search.toLowerCase();
  return (/** @type {string} */ text) => text.toLowerCase().includes(wanted);
}

/** For each function, whether it is the one meant, or holds the text in its name, file or place. */
export const matchesOf = remembered((/** @type {Selection['profile']} */ profile, /** @type {Query} */ query) => {
  if (typeof query === 'number') return Uint8Array.from(profile.functions, (_, fn) => Number(fn === query));
  const holds = textMatcher(query);
  const inFile = profile.files.map((file) => holds(file.label));
  return Uint8Array.from(profile.functions, (fn) =>
    Number(inFile[fn.file] || [fn.label, fn.name, fn.place].some(holds)),
  );
});

/** For each node of the tree, its outermost frame that matches, or 0. */
export const outermostMatches = remembered((/** @type {Selection['tree']} */ tree, /** @type {Query} */ query) => {
  const matches = matchesOf(tree.profile, query);
  const found = new Int32Array(tree.parent.length);
  for (let node = 1; node < found.length; node++)
    found[node] = found[tree.parent[node]] || (matches[tree.fn[node]] && node);
  return found;
}, 2);

/** The sampled calls that match and are not inside another match, heaviest first, and the weight of them all. */
export const matchingCalls = remembered((/** @type {Selection} */ selection, /** @type {Query} */ query) => {
  const found = outermostMatches(selection.tree, query);
  const weightOf = weightOfNodes(selection);
  const calls = [];
  const sum = new Weights(1);
  for (let node = 1; node < found.length; node++) {
    const weight = found[node] === node && weightOf(node);
    if (!weight || weight.ticks === 0) continue;
    calls.push({ node, ...weight });
    sum.add(0, weight.amount, weight.ticks);
  }
  return { nodes: calls.sort(heavierFirst).map(({ node }) => node), weight: sum.at(0) };
});
