// Self, own and total time, as `tickscope top` and `tickscope lines` count them.
import { groupsOf } from './groups.js';
import { weightOnStack } from './on_stack.js';
import { sumInStretches } from './stretches.js';
import { addTo, heaviestFunction, remembered, Weights } from './weights.js';

/** @typedef {import('./selection.js').Selection} Selection */

/**
 * `table[id]` for each id; -1 stays -1.
 * @param {Int32Array} ids
 * @param {Int32Array} table
 */
export function lookUp(ids, table) {
  const values = new Int32Array(ids.length);
  for (let i = 0; i < ids.length; i++) values[i] = ids[i] < 0 ? -1 : table[ids[i]];
  return values;
}

const groupOfEachNode = remembered((/** @type {Selection['tree']} */ tree, /** @type {string} */ by) =>
  by === 'function' ? tree.fn : lookUp(tree.fn, groupsOf(tree.profile, by).ofFunction),
);

/**
 * Marks the calls that neighboursOf() counts. As in `tickscope tree --root`, only the outermost frame of the group on
 * each stack matters. That frame is marked with its caller's group, and the frame that it calls with `count` plus that
 * frame's group. A function can be its own callee, but the calls within one file or package are skipped.
 */
const edgeOfEachNode = remembered(
  (/** @type {Selection['tree']} */ tree, /** @type {`${string} ${number}`} */ byAndGroup) => {
    const [by, id] = byAndGroup.split(' ');
    const [groups, group, count] = [groupOfEachNode(tree, by), Number(id), groupsOf(tree.profile, by).rows.length];
    const keys = new Int32Array(groups.length).fill(-1);
    const [BEFORE, INSIDE, PAST] = [0, 1, 2];
    const stages = new Uint8Array(groups.length);
    for (let node = 1; node < keys.length; node++) {
      const parent = tree.parent[node];
      stages[node] = stages[parent];
      if (stages[parent] === BEFORE && groups[node] === group) {
        stages[node] = INSIDE;
        keys[node] = groups[parent];
      } else if (stages[parent] === INSIDE && (groups[node] !== group || by === 'function')) {
        stages[node] = PAST;
        keys[node] = count + groups[node];
      }
    }
    return keys;
  },
  1,
);

/** @param {Selection} selection @param {Int32Array} keys */
const callStacks = ({ tree, node }, keys) => ({ parent: tree.parent, keys, leaves: node });

export const totalsOf = remembered((/** @type {Selection} */ selection, /** @type {string} */ by) => {
  const { profile, tree, amount, ticks, leafFunction, ownerFunction } = selection;
  const { rows, ofFunction } = groupsOf(profile, by);
  const self = sumInStretches(selection, `self by ${by}`, rows.length, (from, to, weights) => {
    for (let i = from; i < to; i++) weights.add(ofFunction[leafFunction[i]], amount[i], ticks[i]);
  });
  const own = sumInStretches(selection, `caused by ${by}`, rows.length, (from, to, weights) => {
    for (let i = from; i < to; i++) {
      if (ownerFunction[i] >= 0 && ofFunction[ownerFunction[i]] !== ofFunction[leafFunction[i]])
        weights.add(ofFunction[ownerFunction[i]], amount[i], ticks[i]);
    }
  });
  for (let id = 0; id < rows.length; id++) own.add(id, self.amount[id], self.ticks[id]);
  return {
    self,
    own,
    total: weightOnStack(selection, `total by ${by}`, callStacks(selection, groupOfEachNode(tree, by)), rows.length),
  };
});

/**
 * The weight of the calls into and out of one group, by the group at the other end.
 * @param {Selection} selection
 * @param {string} by
 * @param {number} group
 */
export function neighboursOf(selection, by, group) {
  const count = groupsOf(selection.profile, by).rows.length;
  const both = weightOnStack(
    selection,
    `calls of ${by} ${group}`,
    callStacks(selection, edgeOfEachNode(selection.tree, `${by} ${group}`)),
    2 * count,
  );
  const ranked = both.ranked().map((key) => ({ isCaller: key < count, id: key % count, weight: both.at(key) }));
  return { callers: ranked.filter((row) => row.isCaller), callees: ranked.filter((row) => !row.isCaller) };
}

/**
 * Own weights by line. `fn` is each line's heaviest function, `hottestOfFunction` is each function's heaviest line, and
 * `unplaced` is each function's weight that has no line.
 */
export const ownByLine = remembered((/** @type {Selection} */ selection) => {
  const { locations, lines } = selection.profile;
  const { owner, amount, ticks } = selection;
  const byLocation = sumInStretches(selection, 'own by location', locations.fn.length, (from, to, weights) => {
    for (let i = from; i < to; i++) if (owner[i] >= 0) weights.add(owner[i], amount[i], ticks[i]);
  });
  const own = new Weights(lines.file.length);
  const unplaced = new Weights(selection.profile.functions.length);
  const hottestInLine = new Int32Array(lines.file.length).fill(-1);
  const hottestInFunction = new Int32Array(selection.profile.functions.length).fill(-1);
  for (let location = 0; location < locations.fn.length; location++) {
    if (byLocation.ticks[location] === 0) continue;
    const line = locations.line[location];
    const fn = locations.fn[location];
    if (line < 0) {
      unplaced.add(fn, byLocation.amount[location], byLocation.ticks[location]);
      continue;
    }
    own.add(line, byLocation.amount[location], byLocation.ticks[location]);
    if (hottestInLine[line] < 0 || byLocation.compare(location, hottestInLine[line]) < 0)
      hottestInLine[line] = location;
    if (hottestInFunction[fn] < 0 || byLocation.compare(location, hottestInFunction[fn]) < 0)
      hottestInFunction[fn] = location;
  }
  return {
    own,
    unplaced,
    fn: lookUp(hottestInLine, locations.fn),
    hottestOfFunction: lookUp(hottestInFunction, locations.line),
  };
});

const shownLineOfEachPath = remembered((/** @type {Selection['tree']} */ { profile: { paths, locations }, isHidden }) =>
  lookUp(
    paths.location,
    locations.line.map((line, location) => (isHidden[locations.fn[location]] ? -1 : line)),
  ),
);

/** The weight of each line with all that it calls. */
export const totalByLine = remembered((/** @type {Selection} */ selection) => {
  const { profile, tree } = selection;
  return weightOnStack(
    selection,
    'total by line',
    { parent: profile.paths.parent, keys: shownLineOfEachPath(tree), leaves: selection.path },
    profile.lines.file.length,
  );
});

/**
 * For each value of one of the samples' columns, the function with the most own time among the samples that have it.
 * @param {Selection} selection
 * @param {Int32Array} column
 * @param {boolean} mayBeNative Whether code that runs without JavaScript counts too.
 */
export function hottestByColumn(
  { profile, count, sample, amount, ticks, ownerFunction, leafFunction },
  column,
  mayBeNative,
) {
  /** @type {Map<number, import('./weights.js').Weight>[]} */
  const sums = [];
  for (let i = 0; i < count; i++) {
    const fn = ownerFunction[i] < 0 && mayBeNative ? leafFunction[i] : ownerFunction[i];
    if (fn >= 0 && amount[i] > 0 && column[sample[i]] >= 0)
      addTo((sums[column[sample[i]]] ??= new Map()), fn, amount[i], ticks[i]);
  }
  return sums.map((weights) => heaviestFunction(weights, profile.functions));
}
