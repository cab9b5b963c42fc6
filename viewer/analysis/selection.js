// The samples that a range, a thread and the switches select. Every view reads one selection.
import { firstAfter, runsIn, sumOver } from './runs.js';
import { treeOf } from './tree.js';
import { remembered } from './weights.js';

/**
 * @typedef {import('../data/profile.js').Profile} Profile
 * @typedef {import('./tree.js').Tree} Tree
 * @typedef {{range: [number, number] | null, thread: number, hidden: number, route?: number}} Filter
 * @typedef {import('./runs.js').Run} Run
 * @typedef {ReturnType<typeof selectSamples>} Selection
 */

/**
 * Looks up each path's node, owner and their functions in a tree. The owner and its function are -1 if there is none.
 * @param {Tree} tree
 * @param {Int32Array} path
 */
function placeInTree({ nodeOfPath, ownerOfPath, hiddenNode, fn, profile }, path) {
  const [node, owner, leafFunction, ownerFunction] = Array.from({ length: 4 }, () => new Int32Array(path.length));
  for (let i = 0; i < path.length; i++) {
    node[i] = nodeOfPath[path[i]] || hiddenNode;
    owner[i] = ownerOfPath[path[i]];
    leafFunction[i] = fn[node[i]];
    ownerFunction[i] = owner[i] < 0 ? -1 : profile.locations.fn[owner[i]];
  }
  return { path, node, owner, leafFunction, ownerFunction };
}

/** The result of placeInTree() for all of the profile's samples. */
export const samplesInTree = remembered((/** @type {Tree} */ tree) => placeInTree(tree, tree.profile.samples.path));

const sampleNumbers = remembered((/** @type {Profile} */ { samples }) => {
  const numbers = new Int32Array(samples.time.length);
  for (let i = 0; i < numbers.length; i++) numbers[i] = i;
  return numbers;
});

const oldestCallers = remembered((/** @type {Profile['samples']} */ { callersAge }) => {
  let oldest = 0;
  for (let i = 0; i < callersAge.length; i++) if (callersAge[i] > oldest) oldest = callersAge[i];
  return oldest;
});

/**
 * Finds the selection's orphans: GC samples that borrowed their callers from a sample before the range. With --range
 * the commands give those no callers, so the page must not either.
 * @param {Profile['samples']} samples
 * @param {Run[]} runs
 * @param {number} start
 */
function findOrphans(samples, runs, start) {
  const orphans = [];
  let row = 0;
  for (const run of runs) {
    const end = firstAfter(samples.time, run, start + oldestCallers(samples));
    for (let i = run.from; i < end; i++) {
      if (samples.barePath[i] !== 0 && samples.time[i] - samples.callersAge[i] < start)
        orphans.push(row + i - run.from);
    }
    row += run.to - run.from;
  }
  return orphans;
}

/**
 * A profile with only the samples of one route, as --route leaves it.
 * @type {(profile: Profile, route: number) => Profile}
 */
const profileOfRoute = remembered((profile, route) => {
  const kept = sampleNumbers(profile).filter((i) => profile.samples.route[i] === route);
  const columns = Object.entries(profile.samples).map(([name, column]) => [
    name,
    column.slice(0, kept.length).map((_, i) => column[kept[i]]),
  ]);
  return { ...profile, samples: Object.fromEntries(columns) };
}, 2);

/**
 * Selects samples as BuildView() in src/view/ does. The columns of the result have a row for each selected sample.
 * @param {Profile} whole
 * @param {Required<Filter>} filter
 */
function selectSamples(whole, filter) {
  const profile = filter.route < 0 ? whole : profileOfRoute(whole, filter.route);
  const { samples } = profile;
  const tree = treeOf(profile, filter.hidden);
  const runs = runsIn(samples, filter.range ?? [-Infinity, Infinity], filter.thread);
  const orphans = filter.range ? findOrphans(samples, runs, filter.range[0]) : [];
  const count = runs.reduce((sum, { from, to }) => sum + to - from, 0);
  const total = { amount: sumOver(samples.amount, runs), ticks: sumOver(samples.ticks, runs) };

  /**
   * Takes the selected rows of a column. A single run, which is usual for one thread, needs no copy.
   * @template {Int32Array | Float64Array} Column
   * @param {Column} column
   */
  const gather = (column, mayShare = true) => {
    if (runs.length === 1 && mayShare) return /** @type {Column} */ (column.subarray(runs[0].from, runs[0].to));
    const gathered = /** @type {Column} */ (column.slice(0, count));
    let at = 0;
    for (const { from, to } of runs) {
      gathered.set(column.subarray(from, to), at);
      at += to - from;
    }
    return gathered;
  };
  const sample = gather(sampleNumbers(profile));
  const withCallers = samplesInTree(tree);
  const withoutCallers = placeInTree(
    tree,
    Int32Array.from(orphans, (i) => samples.barePath[sample[i]]),
  );
  const placed = (/** @type {keyof withCallers} */ name) => {
    const column = gather(withCallers[name], orphans.length === 0);
    orphans.forEach((i, orphan) => (column[i] = withoutCallers[name][orphan]));
    return column;
  };
  return {
    /** It has only the samples of the chosen route, and `whole` has all. */
    profile,
    whole,
    filter,
    tree,
    runs,
    orphans,
    count,
    total,
    sample,
    amount: gather(samples.amount),
    ticks: gather(samples.ticks),
    path: placed('path'),
    node: placed('node'),
    owner: placed('owner'),
    leafFunction: placed('leafFunction'),
    ownerFunction: placed('ownerFunction'),
  };
}

const selectionByKey = remembered(
  (/** @type {Profile} */ profile, /** @type {string} */ key) => selectSamples(profile, JSON.parse(key)),
  3,
);

/** @param {Profile} profile @param {Filter} filter */
export const selectionOf = (profile, { range, thread, hidden, route = -1 }) =>
  selectionByKey(profile, JSON.stringify({ range, thread, hidden, route }));

/**
 * The same selection, but for some changes.
 * @param {Selection} selection
 * @param {Partial<Filter>} changes
 */
export const selectionWith = ({ whole, filter }, changes) => selectionOf(whole, { ...filter, ...changes });

/**
 * How much of the time from `start` to `end` lies in the selection's range.
 * @param {Selection} selection
 * @param {number} start
 * @param {number} end
 */
export const overlapWith = ({ filter: { range } }, start, end) =>
  Math.max(0, range ? Math.min(end, range[1]) - Math.max(start, range[0]) : end - start);

/** @param {Selection} selection */
export const threadsIn = ({ profile, filter }) =>
  profile.threads.filter(({ id }) => filter.thread < 0 || id === filter.thread);

/**
 * Whether something on a thread, from `start` to `end`, touches the selection.
 * @param {Selection} selection
 * @param {number} thread
 * @param {number} start
 */
export function touches({ filter }, thread, start, end = start) {
  return (
    (filter.thread < 0 || filter.thread === thread) &&
    (!filter.range || (end >= filter.range[0] && start <= filter.range[1]))
  );
}
