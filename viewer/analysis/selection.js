// The samples that a range, a thread and the switches select. Every view reads one selection.
import { treeOf } from './tree.js';
import { remembered } from './weights.js';

/**
 * @typedef {import('../data/profile.js').Profile} Profile
 * @typedef {{range: [number, number] | null, thread: number, hidden: number}} Filter
 * @typedef {ReturnType<typeof selectSamples>} Selection
 */

/** The twin of BuildView in src/analysis/. @param {Profile} profile @param {Filter} filter */
function selectSamples(profile, filter) {
  const { samples } = profile;
  const tree = treeOf(profile, filter.hidden);
  const [start, end] = filter.range ?? [-Infinity, Infinity];
  const [sample, path, node, owner] = Array.from({ length: 4 }, () => new Int32Array(samples.time.length));
  const total = { time: 0, ticks: 0 };
  let count = 0;
  for (let i = 0; i < samples.time.length; i++) {
    const time = samples.time[i];
    if (time < start || time > end || (filter.thread >= 0 && samples.thread[i] !== filter.thread)) continue;
    const losesCallers = samples.barePath[i] !== 0 && time - samples.callersAge[i] < start;
    const shown = losesCallers ? samples.barePath[i] : samples.path[i];
    sample[count] = i;
    path[count] = shown;
    node[count] = tree.nodeOfPath[shown] || tree.hiddenNode;
    owner[count++] = tree.ownerOfPath[shown];
    total.time += samples.duration[i];
    total.ticks += samples.ticks[i];
  }
  const time = new Float64Array(count);
  const ticks = new Float64Array(count);
  for (let i = 0; i < count; i++) {
    time[i] = samples.duration[sample[i]];
    ticks[i] = samples.ticks[sample[i]];
  }
  return { profile, filter, tree, count, total, sample, path, node, owner, time, ticks };
}

const selectionByKey = remembered((/** @type {Profile} */ profile, /** @type {string} */ key) => selectSamples(profile, JSON.parse(key)), 2);

/** @param {Profile} profile @param {Filter} filter */
export const selectionOf = (profile, { range, thread, hidden }) => selectionByKey(profile, JSON.stringify({ range, thread, hidden }));

/**
 * Whether something on a thread, from `start` to `end`, touches the selection.
 * @param {Selection} selection @param {number} thread @param {number} start
 */
export function touches({ filter }, thread, start, end = start) {
  return (filter.thread < 0 || filter.thread === thread) && (!filter.range || (end >= filter.range[0] && start <= filter.range[1]));
}

/** The time in the selection in which the sampler was silent. @param {Selection} selection */
export function silenceIn({ profile: { gaps }, filter }) {
  const [start, end] = filter.range ?? [-Infinity, Infinity];
  const silence = { idle: 0, unsampled: 0 };
  for (let i = 0; i < gaps.start.length; i++) {
    if (filter.thread >= 0 && gaps.thread[i] !== filter.thread) continue;
    const overlap = Math.min(end, gaps.start[i] + gaps.duration[i]) - Math.max(start, gaps.start[i]);
    if (overlap > 0) silence[gaps.isIdle[i] ? 'idle' : 'unsampled'] += overlap;
  }
  return silence;
}
