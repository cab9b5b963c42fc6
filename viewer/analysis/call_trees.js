// The calls of a selection, merged from the top or from the bottom. Built as far as they are read.
import { samplesInTree } from './selection.js';
import { remembered, Weights } from './weights.js';

/**
 * @typedef {import('./selection.js').Selection} Selection
 * @typedef {object} Branch
 * @property {number} fn -1 for the root.
 * @property {number} time
 * @property {number} ticks
 * @property {() => Branch[]} children Heaviest first.
 */

/** @param {number} fn @param {number} time @param {number} ticks @param {() => Branch[]} findChildren @returns {Branch} */
function makeBranch(fn, time, ticks, findChildren) {
  /** @type {Branch[] | undefined} */
  let children;
  return { fn, time, ticks, children: () => (children ??= findChildren().sort((a, b) => b.time - a.time || b.ticks - a.ticks || a.fn - b.fn)) };
}

/**
 * Numbers the nodes at which samples can end, so that those below any node are consecutive: from
 * `first[node]`, which is its own number if it has one, to just before `end[node]`.
 */
const sampledSpans = remembered((/** @type {Selection['tree']} */ tree) => {
  const { parent, nodeOfPath, hiddenNode } = tree;
  const isSampled = new Uint8Array(parent.length);
  for (const node of samplesInTree(tree).node) isSampled[node] = 1;
  for (const path of tree.profile.samples.barePath) isSampled[nodeOfPath[path] || hiddenNode] = 1;
  const sizes = new Int32Array(isSampled);
  for (let node = parent.length - 1; node > 0; node--) sizes[parent[node]] += sizes[node];
  const [first, end] = [new Int32Array(parent.length), sizes.fill(0, 0, 1)];
  // Until a node's children have their numbers, its `end` is the next number to give them.
  for (let node = 1; node < parent.length; node++) {
    first[node] = end[parent[node]];
    end[parent[node]] += sizes[node];
    end[node] = first[node] + isSampled[node];
  }
  return { first, end };
});

export const topDownTree = remembered((/** @type {Selection} */ { tree, count, node: leaves, time, ticks }) => {
  const { first, end } = sampledSpans(tree);
  const before = new Weights(end[0] + 1);
  for (let i = 0; i < count; i++) before.add(first[leaves[i]] + 1, time[i], ticks[i]);
  for (let number = 0; number < end[0]; number++) before.add(number + 1, before.time[number], before.ticks[number]);
  const ticksIn = (/** @type {number} */ node) => before.ticks[end[node]] - before.ticks[first[node]];
  /** @param {number} node @returns {Branch} */
  const branchOf = (node) => makeBranch(tree.fn[node], before.time[end[node]] - before.time[first[node]], ticksIn(node), () => {
    const children = [];
    for (let child = tree.firstChild[node]; child !== 0; child = tree.nextSibling[child]) {
      if (ticksIn(child) > 0) children.push(branchOf(child));
    }
    return children;
  });
  return branchOf(0);
});

/** Walks up from all samples at once. The samples of a branch lie side by side, and are split in place. */
class CallerWalk {
  /** @param {Selection} selection */
  constructor(selection) {
    const { count, profile } = selection;
    this.selection = selection;
    /** The node that each walk has reached, and its sample. */
    this.node = selection.node.slice();
    this.sample = new Int32Array(count);
    for (let i = 0; i < count; i++) this.sample[i] = i;
    this.scratch = { fn: new Int32Array(count), node: new Int32Array(count), sample: new Int32Array(count) };
    this.slots = new Int32Array(profile.functions.length);
    this.weights = new Weights(profile.functions.length);
  }

  /** Takes one step with each of these walks, and returns the functions that they were in. @param {number} from @param {number} to */
  step(from, to) {
    const { node, sample, scratch, slots, weights, selection: { tree, time, ticks } } = this;
    const met = [];
    for (let i = from; i < to; i++) {
      const fn = (scratch.fn[i] = tree.fn[node[i]]);
      if (fn < 0) continue;
      if (slots[fn]++ === 0) met.push(fn);
      weights.add(fn, time[sample[i]], ticks[sample[i]]);
      scratch.node[i] = tree.parent[node[i]];
      scratch.sample[i] = sample[i];
    }
    return met;
  }

  /** Moves each walk that goes on to the next slot of its function. @param {number} from @param {number} to */
  regroup(from, to) {
    const { node, sample, scratch, slots } = this;
    for (let i = from; i < to; i++) {
      if (scratch.fn[i] < 0) continue;
      const slot = slots[scratch.fn[i]]++;
      node[slot] = scratch.node[i];
      sample[slot] = scratch.sample[i];
    }
  }

  /** @param {number} from @param {number} to @returns {Branch[]} */
  split(from, to) {
    const { slots, weights } = this;
    const met = this.step(from, to);
    let next = from;
    const branches = met.map((fn) => {
      const start = next;
      const end = (next += slots[fn]);
      slots[fn] = start;
      return makeBranch(fn, weights.time[fn], weights.ticks[fn], () => this.split(start, end));
    });
    this.regroup(from, to);
    for (const fn of met) slots[fn] = weights.time[fn] = weights.ticks[fn] = 0;
    return branches;
  }
}

/** Its first level is where samples ended, and each next one their callers. */
export const bottomUpTree = remembered((/** @type {Selection} */ selection) =>
  makeBranch(-1, selection.total.time, selection.total.ticks, () => new CallerWalk(selection).split(0, selection.count)));
