// The calls of a selection, merged from the top or from the bottom. Branches are built on demand.
import { samplesInTree } from './selection.js';
import { remembered, Weights } from './weights.js';

/**
 * @typedef {import('./selection.js').Selection} Selection
 * @typedef {object} Branch
 * @property {number} fn -1 for the root.
 * @property {number} amount
 * @property {number} ticks
 * @property {(wants: Wants) => Branch[]} children Builds the children that `wants` accepts. Call it at most once.
 *
 * @typedef {(fn: number, amount: number, ticks: number) => boolean} Wants
 */

/**
 * Numbers the nodes at which samples can end, in depth-first order. The numbers in a node's subtree then run from
 * `first[node]` to just before `end[node]`, so the subtree's weight is the difference of two running sums.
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

/**
 * Returns a function that gives a node's weight with all that it calls.
 * @param {Selection} selection
 */
export function weightOfNodes(selection) {
  const { first, end } = sampledSpans(selection.tree);
  const { amount, ticks } = weightBeforeEachNumber(selection);
  return (/** @type {number} */ node) => ({
    amount: amount[end[node]] - amount[first[node]],
    ticks: ticks[end[node]] - ticks[first[node]],
  });
}

/**
 * The calls below some nodes, merged by function.
 * @param {Selection} selection
 * @returns {(nodes: number[], wants: Wants) => Branch[]}
 */
export function calleesIn(selection) {
  const { tree } = selection;
  const weightOf = weightOfNodes(selection);
  /** @type {ReturnType<typeof calleesIn>} */
  const calleesOf = (nodes, wants) => {
    /** @type {Map<number, {fn: number, amount: number, ticks: number, nodes: number[]}>} */
    const callees = new Map();
    for (const node of nodes) {
      for (let child = tree.firstChild[node]; child !== 0; child = tree.nextSibling[child]) {
        const { amount, ticks } = weightOf(child);
        if (ticks === 0) continue;
        const fn = tree.fn[child];
        const callee = callees.get(fn) ?? { fn, amount: 0, ticks: 0, nodes: [] };
        callees.set(fn, callee);
        callee.amount += amount;
        callee.ticks += ticks;
        callee.nodes.push(child);
      }
    }
    return [...callees.values()]
      .filter(({ fn, amount, ticks }) => wants(fn, amount, ticks))
      .map(({ fn, amount, ticks, nodes: merged }) => ({ fn, amount, ticks, children: calleesOf.bind(null, merged) }));
  };
  return calleesOf;
}

/** @param {Selection} selection @returns {Branch} */
export const topDownTree = (selection) => ({
  fn: -1,
  ...selection.total,
  children: calleesIn(selection).bind(null, [0]),
});

/**
 * A walk follows a stack outwards from its innermost frame. It has the node that it has reached, and a weight.
 * @param {number} count
 */
const roomForWalks = (count) => ({
  node: new Int32Array(count),
  amount: new Float64Array(count),
  ticks: new Float64Array(count),
});

/**
 * Builds the bottom-up tree by advancing the walks of all samples together. A branch's walks are adjacent in the
 * arrays, and are regrouped in place by caller to make its children.
 */
class CallerWalks {
  /** @param {Selection['tree']} tree */
  constructor(tree) {
    const { samples, functions } = tree.profile;
    this.tree = tree;
    this.walks = roomForWalks(samples.time.length);
    this.moved = { ...roomForWalks(samples.time.length), fn: new Int32Array(samples.time.length) };
    /**
     * For each function, first the number of its walks, and later the index for its next walk. All are 0 between
     * splits.
     */
    this.slots = new Int32Array(functions.length);
    this.weights = new Weights(functions.length);
  }

  /**
   * Copies some walks to `moved`, each advanced to its caller. Adjacent walks at the same node are merged.
   * @param {ReturnType<typeof roomForWalks>} walks
   * @param {number} from
   * @param {number} to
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

  /**
   * Puts each moved walk in its function's next slot, unless that is negative.
   * @param {number} count
   */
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

  /**
   * @param {ReturnType<typeof roomForWalks>} walks
   * @param {number} from
   * @param {number} to
   * @param {Wants} wants
   * @returns {Branch[]}
   */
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
 * The first level of this tree is the functions in which samples ended, and each further level is their callers.
 * All such trees share their working memory, so reading a new one invalidates the one before.
 * @param {Selection} selection
 * @returns {Branch}
 */
export function bottomUpTree({ tree, total, count, node, amount, ticks }) {
  return { fn: -1, ...total, children: (wants) => callerWalksOf(tree).split({ node, amount, ticks }, 0, count, wants) };
}

/**
 * The callers of some nodes, merged by function. It shares its working memory with bottomUpTree().
 * @param {Selection} selection
 * @param {number[]} nodes None may lie below another.
 * @param {Wants} wants
 */
export function callersOf(selection, nodes, wants) {
  const weightOf = weightOfNodes(selection);
  const walks = roomForWalks(nodes.length);
  nodes.forEach((node, i) => {
    walks.node[i] = selection.tree.parent[node];
    ({ amount: walks.amount[i], ticks: walks.ticks[i] } = weightOf(node));
  });
  return callerWalksOf(selection.tree).split(walks, 0, nodes.length, wants);
}
