// The calls of a selection, merged from the top or from the bottom. Built as far as they are read.
import { samplesInTree } from './selection.js';
import { remembered, Weights } from './weights.js';

/**
 * @typedef {import('./selection.js').Selection} Selection
 * @typedef {object} Branch
 * @property {number} fn -1 for the root.
 * @property {number} amount
 * @property {number} ticks
 * @property {(wants: Wants) => Branch[]} children Those that are wanted, in any order. Ask only once.
 *
 * @typedef {(fn: number, amount: number, ticks: number) => boolean} Wants
 */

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

const weightBeforeEachNumber = remembered((/** @type {Selection} */ { tree, count, node, amount, ticks }) => {
  const { first, end } = sampledSpans(tree);
  const before = new Weights(end[0] + 1);
  for (let i = 0; i < count; i++) before.add(first[node[i]] + 1, amount[i], ticks[i]);
  for (let number = 0; number < end[0]; number++) before.add(number + 1, before.amount[number], before.ticks[number]);
  return before;
});

/** @param {Selection} selection */
export function topDownTree(selection) {
  const { tree } = selection;
  const { first, end } = sampledSpans(tree);
  const before = weightBeforeEachNumber(selection);
  /** @param {number} node @param {Wants} wants @returns {Branch[]} */
  const childrenOf = (node, wants) => {
    const children = /** @type {Branch[]} */ ([]);
    for (let child = tree.firstChild[node]; child !== 0; child = tree.nextSibling[child]) {
      const amount = before.amount[end[child]] - before.amount[first[child]];
      const ticks = before.ticks[end[child]] - before.ticks[first[child]];
      if (ticks > 0 && wants(tree.fn[child], amount, ticks))
        children.push({ fn: tree.fn[child], amount, ticks, children: childrenOf.bind(null, child) });
    }
    return children;
  };
  return { fn: -1, ...selection.total, children: childrenOf.bind(null, 0) };
}

/** Room for a walk from each sample: the node that it has reached, and its weight. @param {number} count */
const roomForWalks = (count) => ({
  node: new Int32Array(count),
  amount: new Float64Array(count),
  ticks: new Float64Array(count),
});

/** Walks up from all samples at once. The walks of a branch lie side by side, and are split in place. */
class CallerWalks {
  /** @param {Selection['tree']} tree */
  constructor(tree) {
    const { samples, functions } = tree.profile;
    this.tree = tree;
    this.walks = roomForWalks(samples.time.length);
    this.moved = { ...roomForWalks(samples.time.length), fn: new Int32Array(samples.time.length) };
    /** By function: how many walks it has, and then where the next one goes. All 0 between splits. */
    this.slots = new Int32Array(functions.length);
    this.weights = new Weights(functions.length);
  }

  /**
   * Copies walks to `moved`, one step on. Neighbours at one node become one walk.
   * @param {ReturnType<typeof roomForWalks>} walks @param {number} from @param {number} to
   */
  step({ node, amount, ticks }, from, to) {
    const { tree, moved, slots, weights } = this;
    const met = [];
    let count = 0;
    for (let i = from; i < to; i++) {
      const fn = tree.fn[node[i]];
      if (fn < 0) continue;
      weights.add(fn, amount[i], ticks[i]);
      if (i > from && node[i] === node[i - 1]) {
        moved.amount[count - 1] += amount[i];
        moved.ticks[count - 1] += ticks[i];
        continue;
      }
      if (slots[fn]++ === 0) met.push(fn);
      moved.fn[count] = fn;
      moved.node[count] = tree.parent[node[i]];
      moved.amount[count] = amount[i];
      moved.ticks[count++] = ticks[i];
    }
    return { met, count };
  }

  /** Puts each moved walk in its function's next slot, unless that is negative. @param {number} count */
  regroup(count) {
    const { walks, moved, slots } = this;
    for (let i = 0; i < count; i++) {
      if (slots[moved.fn[i]] < 0) continue;
      const slot = slots[moved.fn[i]]++;
      walks.node[slot] = moved.node[i];
      walks.amount[slot] = moved.amount[i];
      walks.ticks[slot] = moved.ticks[i];
    }
  }

  /** @param {ReturnType<typeof roomForWalks>} walks @param {number} from @param {number} to @param {Wants} wants @returns {Branch[]} */
  split(walks, from, to, wants) {
    const { slots, weights } = this;
    const { met, count } = this.step(walks, from, to);
    const branches = /** @type {Branch[]} */ ([]);
    let next = from;
    for (const fn of met) {
      const size = slots[fn];
      slots[fn] = wants(fn, weights.amount[fn], weights.ticks[fn]) ? next : -1;
      if (slots[fn] < 0) continue;
      branches.push({
        fn,
        amount: weights.amount[fn],
        ticks: weights.ticks[fn],
        children: this.split.bind(this, this.walks, next, next + size),
      });
      next += size;
    }
    this.regroup(count);
    for (const fn of met) slots[fn] = weights.amount[fn] = weights.ticks[fn] = 0;
    return branches;
  }
}

const callerWalksOf = remembered((/** @type {Selection['tree']} */ tree) => new CallerWalks(tree));

/**
 * Its first level is where samples ended, and each next one their callers. It can be read until the
 * next such tree is.
 * @param {Selection} selection @returns {Branch}
 */
export function bottomUpTree({ tree, total, count, node, amount, ticks }) {
  return { fn: -1, ...total, children: (wants) => callerWalksOf(tree).split({ node, amount, ticks }, 0, count, wants) };
}
