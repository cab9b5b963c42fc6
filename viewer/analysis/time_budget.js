// The time that is not busy: the twin of src/analysis/time_budget.cc.
import { sumOver } from './runs.js';
import { remembered } from './weights.js';

/** @typedef {import('./selection.js').Selection} Selection */

export const timeBudgetOf = remembered((/** @type {Selection} */ { profile: { threads, gaps, samples }, filter, runs }) => {
  const [start, end] = filter.range ?? [-Infinity, Infinity];
  const overlap = (/** @type {number} */ from, /** @type {number} */ to) => Math.max(0, Math.min(end, to) - Math.max(start, from));
  const [idle, silent] = [0, 1].map(() => new Float64Array((threads.at(-1)?.id ?? 0) + 1));
  for (let i = 0; i < gaps.start.length; i++) (gaps.isIdle[i] ? idle : silent)[gaps.thread[i]] += overlap(gaps.start[i], gaps.start[i] + gaps.duration[i]);

  const budget = { idle: 0, unsampled: 0, logging: sumOver(samples.logging, runs) };
  for (const thread of threads.filter(({ id }) => filter.thread < 0 || filter.thread === id)) {
    const own = runs.filter((run) => run.thread === thread.id);
    const firstTick = own.reduce((first, { from }) => Math.min(first, samples.time[from]), thread.end);
    const outside = Math.max(0, thread.interval - overlap(thread.start, firstTick));
    const accounted = idle[thread.id] + sumOver(samples.duration, own) + sumOver(samples.logging, own);
    budget.idle += idle[thread.id];
    budget.unsampled += Math.max(0, Math.min(silent[thread.id], overlap(thread.start, thread.end) + outside - accounted));
  }
  return budget;
});
