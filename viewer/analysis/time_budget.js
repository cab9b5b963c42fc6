// A selection's idle, unsampled and logging time, as src/view/time_budget.cc measures them.
import { sumOver } from './runs.js';
import { remembered } from './weights.js';

/** @typedef {import('./selection.js').Selection} Selection */

export const timeBudgetOf = remembered((/** @type {Selection} */ { profile: { gaps, samples }, filter, runs }) => {
  const [start, end] = filter.range ?? [-Infinity, Infinity];
  const budget = { idle: 0, unsampled: 0, logging: sumOver(samples.logging, runs) };
  for (let i = 0; i < gaps.start.length; i++) {
    if (filter.thread >= 0 && filter.thread !== gaps.thread[i]) continue;
    const overlap = Math.min(end, gaps.start[i] + gaps.duration[i]) - Math.max(start, gaps.start[i]);
    budget[gaps.isIdle[i] ? 'idle' : 'unsampled'] += Math.max(0, overlap);
  }
  return budget;
});
