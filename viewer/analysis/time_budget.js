// How a selection's threads spent their time, as src/view/time_budget.cc measures it.
import { sumOver } from './runs.js';
import { overlapWith, threadsIn, touches } from './selection.js';
import { remembered, Weights } from './weights.js';

/** @typedef {import('./selection.js').Selection} Selection */

/** The idle, unsampled and logging time of each selected thread, by its id. */
export const budgetByThread = remembered((/** @type {Selection} */ selection) => {
  const { gaps, logging } = selection.profile;
  const budgets = new Map(
    threadsIn(selection).map(({ id, merged }) => [
      id,
      { idle: merged?.idle ?? 0, unsampled: merged?.unsampled ?? 0, logging: merged?.logging ?? 0 },
    ]),
  );
  for (let i = 0; i < gaps.start.length; i++) {
    const budget = budgets.get(gaps.thread[i]);
    if (budget)
      budget[gaps.isIdle[i] ? 'idle' : 'unsampled'] += overlapWith(
        selection,
        gaps.start[i],
        gaps.start[i] + gaps.duration[i],
      );
  }
  for (let i = 0; i < logging.time.length; i++) {
    const budget = budgets.get(logging.thread[i]);
    if (budget && touches(selection, logging.thread[i], logging.time[i])) budget.logging += logging.amount[i];
  }
  return budgets;
});

/** @param {Selection} selection */
export const timeBudgetOf = (selection) =>
  [...budgetByThread(selection).values()].reduce(
    (sum, { idle, unsampled, logging }) => ({
      idle: sum.idle + idle,
      unsampled: sum.unsampled + unsampled,
      logging: sum.logging + logging,
    }),
    { idle: 0, unsampled: 0, logging: 0 },
  );

/**
 * From the first start to the last end. Of threads without a common clock, only the longest counts.
 * @param {Selection} selection
 */
export function wallTimeOf(selection) {
  let [longest, first, last] = [0, Infinity, -Infinity];
  for (const { start, end, hasCommonClock } of threadsIn(selection)) {
    longest = Math.max(longest, overlapWith(selection, start, end));
    if (hasCommonClock) [first, last] = [Math.min(first, start), Math.max(last, end)];
  }
  return Math.max(longest, overlapWith(selection, first, last));
}

export const weightByThread = remembered(
  (/** @type {Pick<Selection, 'profile' | 'runs'>} */ { profile: { threads, samples }, runs }) => {
    const weights = new Weights((threads.at(-1)?.id ?? 0) + 1);
    for (const run of runs) weights.add(run.thread, sumOver(samples.amount, [run]), sumOver(samples.ticks, [run]));
    return weights;
  },
);
