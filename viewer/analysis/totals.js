// Self, own and total time, as `tickscope top` and `tickscope lines` count them.
import { groupsOf, matchesOf } from './groups.js';
import { weightOnStack } from './on_stack.js';
import { remembered, Weights } from './weights.js';

/** @typedef {import('./selection.js').Selection} Selection */

/** `table[id]` for each id but the root's, which gets -1. @param {Int32Array} ids @param {Int32Array} table */
function lookUpNodes(ids, table) {
  const values = new Int32Array(ids.length).fill(-1, 0, 1);
  for (let node = 1; node < ids.length; node++) values[node] = table[ids[node]];
  return values;
}

const groupOfEachNode = remembered((/** @type {Selection['tree']} */ tree, /** @type {string} */ by) =>
  (by === 'function' ? tree.fn : lookUpNodes(tree.fn, groupsOf(tree.profile, by).ofFunction)));

/** For each node that enters the group, its caller's group; for each that leaves it, `count` and its own. */
const edgeOfEachNode = remembered((/** @type {Selection['tree']} */ tree, /** @type {`${string} ${number}`} */ byAndGroup) => {
  const [by, id] = byAndGroup.split(' ');
  const [groups, group, count] = [groupOfEachNode(tree, by), Number(id), groupsOf(tree.profile, by).rows.length];
  const keys = new Int32Array(groups.length).fill(-1);
  for (let node = 1; node < keys.length; node++) {
    const caller = groups[tree.parent[node]];
    if (groups[node] === group && caller !== group) keys[node] = caller;
    else if (groups[node] !== group && caller === group) keys[node] = count + groups[node];
  }
  return keys;
}, 1);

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
  return { self, own, total: weightOnStack(selection, callStacks(selection), groupOfEachNode(tree, by), rows.length) };
});

/**
 * The weight of the calls into and out of one group, by the group at the other end.
 * @param {Selection} selection @param {string} by @param {number} group
 */
export function neighboursOf(selection, by, group) {
  const count = groupsOf(selection.profile, by).rows.length;
  const both = weightOnStack(selection, callStacks(selection), edgeOfEachNode(selection.tree, `${by} ${group}`), 2 * count);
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
