// Where the boxes of the flame graphs go. Only boxes wide enough to see are made.
import { bottomUpTree, calleesIn, callersOf, topDownTree } from './call_trees.js';
import { matchingCalls } from './search.js';
import { Cursor } from './tree.js';
import { heavierFirst, remembered } from './weights.js';

/**
 * @typedef {import('./selection.js').Selection} Selection
 * @typedef {import('./call_trees.js').Branch} Branch
 *
 * @typedef {object} Box
 * @property {number} fn -1 for the root, and for calls that are each too narrow for a box.
 * @property {number} [narrowCount] How many such narrow calls the box stands for.
 * @property {number} row
 * @property {number} left In pixels.
 * @property {number} right
 * @property {number} amount
 * @property {number} ticks
 * @property {Box} [parent] Set unless the graph is in time order.
 * @property {[number, number]} [range] Set only if the graph is in time order.
 *
 * @typedef {object} Layout
 * @property {Box[][]} rows Each from left to right.
 * @property {number} zoomRow The row of the box that is zoomed to. The rows above it show its callers.
 * @property {boolean} [hasMergedCallers] Those rows have the callers' own widths, and do not just show the way.
 * @property {{depth: Int32Array, category: Int32Array}} [outline] The stack's depth and category at each pixel. It is
 *   drawn behind the boxes, to show calls too short for one.
 */

/**
 * @param {() => Branch} makeRoot
 * @param {number[]} zoom Functions from the root down, followed as far as they were sampled.
 * @param {number} width
 * @returns {Layout}
 */
function layOutTree(makeRoot, zoom, width) {
  /** @type {Box[][]} */
  const rows = [];
  /** @param {Branch} branch @param {number} left @param {number} right @param {Box} [parent] */
  const place = (branch, left, right, parent) => {
    const box = {
      fn: branch.fn,
      row: parent ? parent.row + 1 : 0,
      left,
      right,
      amount: branch.amount,
      ticks: branch.ticks,
      parent,
    };
    (rows[box.row] ??= []).push(box);
    return { branch, box };
  };
  let top = place(makeRoot(), 0, width);
  for (const fn of zoom) {
    const [child] = top.branch.children((other) => other === fn);
    // The zoom ends at a function that the selection lacks. Start again, as children() may be called only once.
    if (!child) return layOutTree(makeRoot, zoom.slice(0, top.box.row), width);
    top = place(child, 0, width, top.box);
  }
  const unit = top.branch.amount > 0 ? 'amount' : 'ticks';
  const scale = width / top.branch[unit];
  // Depth first, which keeps a branch's samples in the processor's cache while it is split.
  for (const pending = [top]; pending.length > 0; ) {
    const { branch, box } = /** @type {typeof top} */ (pending.pop());
    const narrow = { narrowCount: 0, amount: 0, ticks: 0 };
    const wide = branch
      .children((_, amount, ticks) => {
        if ((unit === 'amount' ? amount : ticks) * scale >= 1) return true;
        narrow.narrowCount++;
        narrow.amount += amount;
        narrow.ticks += ticks;
        return false;
      })
      .sort((a, b) => heavierFirst(a, b) || a.fn - b.fn);
    let left = box.left;
    pending.push(...wide.map((child) => place(child, left, (left += child[unit] * scale), box)).reverse());
    // The narrow calls share one box. An empty space would look like their caller's self time.
    if (narrow[unit] * scale >= 2)
      (rows[box.row + 1] ??= []).push({
        fn: -1,
        row: box.row + 1,
        left,
        right: left + narrow[unit] * scale,
        parent: box,
        ...narrow,
      });
  }
  return { rows, zoomRow: top.box.row };
}

const treeLayoutByKey = remembered((/** @type {Selection} */ selection, /** @type {string} */ key) => {
  const [isInverted, zoom, width] = JSON.parse(key);
  return layOutTree(() => (isInverted ? bottomUpTree : topDownTree)(selection), zoom, width);
}, 1);

/** @param {Selection} selection @param {boolean} isInverted @param {number[]} zoom @param {number} width */
export const layOutMerged = (selection, isInverted, zoom, width) =>
  treeLayoutByKey(selection, JSON.stringify([isInverted, zoom, width]));

/**
 * All calls of one function as one box, with its callers above and its callees below. As in `tickscope tree --root`,
 * only the outermost call on each stack counts.
 * @param {Selection} selection
 * @param {number} fn
 * @param {number} width
 * @returns {Layout}
 */
export function layOutAround(selection, fn, width) {
  const { nodes, weight } = matchingCalls(selection, fn);
  if (nodes.length === 0) return { rows: [], zoomRow: 0 };
  const rowsOf = (/** @type {Branch['children']} */ children) =>
    layOutTree(() => ({ fn, ...weight, children }), [], width).rows;
  const above = rowsOf((wants) => callersOf(selection, nodes, wants))
    .slice(1)
    .reverse();
  const rows = [...above, ...rowsOf((wants) => calleesIn(selection)(nodes, wants))];
  rows.forEach((boxes, row) => boxes.forEach((box) => (box.row = row)));
  return { rows, zoomRow: above.length, hasMergedCallers: true };
}

/** The times of the samples after which the sampler was late, though the thread did not wait. */
const lateAfter = remembered(
  (/** @type {Selection['profile']} */ { gaps }, /** @type {number} */ thread) =>
    new Set(gaps.start.filter((_, i) => !gaps.isIdle[i] && gaps.thread[i] === thread)),
);

/**
 * One thread's calls along the clock. A call's box ends at a wait or a long silence. Where samples
 * are denser than four to a pixel, only that many are looked at.
 * @param {Selection} selection It must hold only one thread.
 * @param {[number, number]} range
 * @param {number} width
 * @returns {Layout}
 */
export function layOutInTime(selection, [start, end], width) {
  const {
    tree,
    profile: { samples },
  } = selection;
  const scale = width / Math.max(1, end - start);
  const late = lateAfter(selection.profile, samples.thread[selection.sample[0]]);
  const outline = { depth: new Int32Array(Math.ceil(width)), category: new Int32Array(Math.ceil(width)) };
  /** @type {Box[][]} */
  const rows = [];
  const cursor = new Cursor(tree.parent);
  const [openedAt, amountBefore, ticksBefore] = /** @type {number[][]} */ ([[], [], []]);
  let [depth, now, lastSeen, amountPassed, ticksPassed] = [0, start, start, 0, 0];
  const moveTo = (/** @type {number} */ node) => {
    cursor.moveTo(node);
    for (let k = 0; k < cursor.leftCount; k++) {
      const from = openedAt[--depth];
      if ((now - from) * scale < 1) continue;
      (rows[depth] ??= []).push({
        fn: tree.fn[cursor.left[k]],
        row: depth,
        left: (from - start) * scale,
        right: (now - start) * scale,
        amount: amountPassed - amountBefore[depth],
        ticks: ticksPassed - ticksBefore[depth],
        range: [from + 1, now],
      });
    }
    for (let k = 0; k < cursor.enteredCount; k++, depth++) {
      openedAt[depth] = now;
      amountBefore[depth] = amountPassed;
      ticksBefore[depth] = ticksPassed;
    }
  };
  for (let i = 0; i < selection.count; i++) {
    const time = samples.time[selection.sample[i]];
    if (selection.amount[i] === 0) {
      moveTo(0);
    } else {
      const silence = (time - now) / selection.amount[i];
      if (silence > 4 && (time - now) * scale > 1 && (silence > 200 || !late.has(now))) moveTo(0);
      if (depth === 0) now = Math.max(now, time - selection.amount[i]);
      if (depth === 0 || (time - lastSeen) * scale >= 0.25) {
        moveTo(selection.node[i]);
        lastSeen = time;
        const x = Math.floor((time - start) * scale);
        outline.depth[x] = depth;
        outline.category[x] = samples.category[selection.sample[i]];
      }
    }
    now = Math.max(now, time);
    amountPassed += selection.amount[i];
    ticksPassed += selection.ticks[i];
  }
  moveTo(0);
  const rowCount = outline.depth.reduce((a, b) => Math.max(a, b), rows.length);
  return { rows: Array.from({ length: rowCount }, (_, row) => rows[row] ?? []), zoomRow: 0, outline };
}
