// Self, own and total time, as `tickscope top` and `tickscope lines` count them.
import { groupsOf, matchesOf } from './groups.js';
import { Cursor } from './tree.js';
import { remembered, Weights } from './weights.js';

/** @typedef {import('./selection.js').Selection} Selection */

/**
 * For each key, the weight that goes by while a frame with that key is on the stack. Recursion
 * counts once.
 * @param {Selection} selection
 * @param {{parent: Int32Array, leaves: Int32Array}} stacks A prefix tree, and each sample's node.
 * @param {Int32Array} keys Each node's; negative for none.
 * @param {number} keyCount
 */
function weightOnStack({ count, time, ticks }, { parent, leaves }, keys, keyCount) {
  const totals = new Weights(keyCount);
  const open = new Int32Array(keyCount);
  const cursor = new Cursor(parent);
  let timePassed = 0;
  let ticksPassed = 0;
  for (let i = 0; i <= count; i++) {
    cursor.moveTo(i < count ? leaves[i] : 0);
    for (let k = 0; k < cursor.leftCount; k++) {
      const key = keys[cursor.left[k]];
      if (key >= 0 && --open[key] === 0) totals.add(key, timePassed, ticksPassed);
    }
    for (let k = 0; k < cursor.enteredCount; k++) {
      const key = keys[cursor.entered[k]];
      if (key >= 0 && open[key]++ === 0) totals.add(key, -timePassed, -ticksPassed);
    }
    if (i === count) break;
    timePassed += time[i];
    ticksPassed += ticks[i];
  }
  return totals;
}

/** `table[id]` for each id but the root's, which gets -1. @param {Int32Array} ids @param {Int32Array} table */
function lookUpNodes(ids, table) {
  const values = new Int32Array(ids.length).fill(-1, 0, 1);
  for (let node = 1; node < ids.length; node++) values[node] = table[ids[node]];
  return values;
}

/** @param {Selection} selection @param {string} by */
function groupOfEachNode({ profile, tree }, by) {
  return by === 'function' ? tree.fn : lookUpNodes(tree.fn, groupsOf(profile, by).ofFunction);
}

/** @param {Selection} selection */
const callStacks = ({ tree, node }) => ({ parent: tree.parent, leaves: node });

export const totalsOf = remembered((/** @type {Selection} */ selection, /** @type {string} */ by) => {
  const { profile, tree, time, ticks } = selection;
  const { rows, ofFunction } = groupsOf(profile, by);
  const self = new Weights(rows.length);
  const own = new Weights(rows.length);
  for (let i = 0; i < selection.count; i++) {
    const leaf = ofFunction[tree.fn[selection.node[i]]];
    self.add(leaf, time[i], ticks[i]);
    own.add(leaf, time[i], ticks[i]);
    const owner = selection.owner[i] < 0 ? leaf : ofFunction[profile.locations.fn[selection.owner[i]]];
    if (owner !== leaf) own.add(owner, time[i], ticks[i]);
  }
  return { self, own, total: weightOnStack(selection, callStacks(selection), groupOfEachNode(selection, by), rows.length) };
});

/**
 * The weight of the calls into and out of one group, by the group at the other end.
 * @param {Selection} selection @param {string} by @param {number} group
 */
export function neighboursOf(selection, by, group) {
  const { parent } = selection.tree;
  const count = groupsOf(selection.profile, by).rows.length;
  const groups = groupOfEachNode(selection, by);
  const keys = new Int32Array(parent.length).fill(-1);
  for (let node = 1; node < parent.length; node++) {
    const caller = groups[parent[node]];
    if (groups[node] === group && caller !== group) keys[node] = caller;
    else if (groups[node] !== group && caller === group) keys[node] = count + groups[node];
  }
  const both = weightOnStack(selection, callStacks(selection), keys, 2 * count);
  const ranked = both.ranked().map((key) => ({ isCaller: key < count, id: key % count, weight: both.at(key) }));
  return { callers: ranked.filter((row) => row.isCaller), callees: ranked.filter((row) => !row.isCaller) };
}

/** The own weight of each line, and the function that has the most of it. */
export const ownByLine = remembered((/** @type {Selection} */ selection) => {
  const { locations, lines } = selection.profile;
  const byLocation = new Weights(locations.fn.length);
  for (let i = 0; i < selection.count; i++) {
    if (selection.owner[i] >= 0) byLocation.add(selection.owner[i], selection.time[i], selection.ticks[i]);
  }
  const own = new Weights(lines.file.length);
  const fn = new Int32Array(lines.file.length).fill(-1);
  const unplaced = new Weights(selection.profile.files.length);
  const hottestOfFunction = new Int32Array(selection.profile.functions.length).fill(-1);
  for (const location of byLocation.ranked()) {
    const [line, owner] = [locations.line[location], locations.fn[location]];
    const { time, ticks } = byLocation.at(location);
    if (line < 0) {
      unplaced.add(selection.profile.functions[owner].file, time, ticks);
      continue;
    }
    own.add(line, time, ticks);
    if (fn[line] < 0) fn[line] = owner;
    if (hottestOfFunction[owner] < 0) hottestOfFunction[owner] = line;
  }
  return { own, fn, ranked: own.ranked(), unplaced, hottestOfFunction };
});

const lineOfEachPath = remembered((/** @type {Selection['profile']} */ profile) => lookUpNodes(profile.paths.location, profile.locations.line));

/** The weight of each line with all that it calls. */
export const totalByLine = remembered((/** @type {Selection} */ selection) => {
  const { profile } = selection;
  return weightOnStack(selection, { parent: profile.paths.parent, leaves: selection.path }, lineOfEachPath(profile), profile.lines.file.length);
});

/** For each node of the tree, whether a function on its stack matches the search. @param {Selection} selection @param {string} search */
export function matchingStacks({ profile, tree }, search) {
  const matches = matchesOf(profile, search);
  const found = new Uint8Array(tree.parent.length);
  for (let node = 1; node < found.length; node++) found[node] = found[tree.parent[node]] | matches[tree.fn[node]];
  return found;
}

/** The weight of the samples with a function that matches the search. */
export const matchingWeight = remembered((/** @type {Selection} */ selection, /** @type {string} */ search) => {
  const found = matchingStacks(selection, search);
  const sums = new Weights(2);
  for (let i = 0; i < selection.count; i++) sums.add(found[selection.node[i]], selection.time[i], selection.ticks[i]);
  return sums.at(1);
});
