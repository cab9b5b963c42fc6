// Finds and sums the samples of a range without reading them one by one.
import { remembered } from './weights.js';

/**
 * @typedef {import('../data/profile.js').Profile} Profile
 * @typedef {{thread: number, from: number, to: number}} Run Consecutive samples of one thread,
 *   in order of time. `to` is the first sample after the run.
 */

/** One run for each thread, or more if its clock goes back. */
const allRuns = remembered((/** @type {Profile['samples']} */ { time, thread }) => {
  /** @type {Run[]} */
  const runs = [];
  for (let from = 0, to = 1; to <= time.length; to++) {
    if (to < time.length && thread[to] === thread[from] && time[to] >= time[to - 1]) continue;
    runs.push({ thread: thread[from], from, to });
    from = to;
  }
  return runs;
});

/**
 * The first sample of a run that is later than `moment`.
 * @param {ArrayLike<number>} time
 * @param {Pick<Run, 'from' | 'to'>} run
 * @param {number} moment
 */
export function firstAfter(time, { from, to }, moment) {
  while (from < to) {
    const middle = (from + to) >>> 1;
    if (time[middle] > moment) to = middle;
    else from = middle + 1;
  }
  return from;
}

/**
 * @param {Profile['samples']} samples
 * @param {[number, number]} range
 * @param {number} thread -1 for all.
 * @returns {Run[]}
 */
export const runsIn = (samples, [start, end], thread) =>
  allRuns(samples)
    .filter((run) => thread < 0 || run.thread === thread)
    .map((run) => ({
      thread: run.thread,
      from: firstAfter(samples.time, run, start - 1),
      to: firstAfter(samples.time, run, end),
    }))
    .filter(({ from, to }) => from < to);

const sumsBefore = remembered((/** @type {Float64Array} */ column) => {
  const sums = new Float64Array(column.length + 1);
  for (let i = 0; i < column.length; i++) sums[i + 1] = sums[i] + column[i];
  return sums;
});

/** @param {Float64Array} column One of the columns of the profile's samples. @param {Run[]} runs */
export function sumOver(column, runs) {
  const before = sumsBefore(column);
  return runs.reduce((sum, { from, to }) => sum + before[to] - before[from], 0);
}
