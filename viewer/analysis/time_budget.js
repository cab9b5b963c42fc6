// The time that is not busy: the twin of src/analysis/time_budget.cc.
import { remembered } from './weights.js';

/** @typedef {import('./selection.js').Selection} Selection */

export const timeBudgetOf = remembered((/** @type {Selection} */ { profile: { threads, gaps, samples }, filter, runs }) => {
  const [start, end] = filter.range ?? [-Infinity, Infinity];
  const overlap = (/** @type {number} */ from, /** @type {number} */ to) => Math.max(0, Math.min(end, to) - Math.max(start, from));
  const idCount = (threads.at(-1)?.id ?? 0) + 1;
  const [idle, silent, busy, logging, firstTick] = Array.from({ length: 5 }, () => new Float64Array(idCount));
  firstTick.fill(Infinity);
  for (let i = 0; i < gaps.start.length; i++) (gaps.isIdle[i] ? idle : silent)[gaps.thread[i]] += overlap(gaps.start[i], gaps.start[i] + gaps.duration[i]);
  for (const { from, to } of runs) {
    for (let i = from; i < to; i++) {
      const thread = samples.thread[i];
      busy[thread] += samples.duration[i];
      logging[thread] += samples.logging[i];
      if (samples.time[i] < firstTick[thread]) firstTick[thread] = samples.time[i];
    }
  }
  const budget = { idle: 0, unsampled: 0, logging: 0 };
  for (const { id, interval, ...life } of threads) {
    if (filter.thread >= 0 && filter.thread !== id) continue;
    const outside = interval - Math.min(interval, overlap(life.start, Math.min(life.end, firstTick[id])));
    budget.idle += idle[id];
    budget.logging += logging[id];
    budget.unsampled += Math.max(0, Math.min(silent[id], overlap(life.start, life.end) + outside - idle[id] - busy[id] - logging[id]));
  }
  return budget;
});
