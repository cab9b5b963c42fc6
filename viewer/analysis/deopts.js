// The deoptimisations in a selection, as `tickscope deopts` and `tickscope summary` list them.
import { touches } from './selection.js';
import { totalsOf } from './totals.js';
import { heavierFirst, remembered, shareOf } from './weights.js';

/** @typedef {import('./selection.js').Selection} Selection */

/** The sites that occur in the selection. `count` is how often, and `repeats` the most on any one thread. */
export const deoptSites = remembered((/** @type {Selection} */ selection) =>
  selection.profile.deoptSites.flatMap((site) => {
    if ((selection.filter.hidden >> site.category) & 1) return [];
    let [count, repeats, onThread, lastThread] = [0, 0, 0, -1];
    for (const { thread, time, isRepeat } of site.occurrences) {
      if (!touches(selection, thread, time)) continue;
      onThread = thread === lastThread ? onThread + Number(isRepeat) : 1;
      repeats = Math.max(repeats, onThread);
      lastThread = thread;
      count++;
    }
    return count > 0 ? { ...site, count, repeats } : [];
  }),
);

/**
 * The sites that the summary reports, most repeated first.
 * @param {Selection} selection
 */
export function repeatedDeopts(selection) {
  const { own } = totalsOf(selection, 'function');
  return deoptSites(selection)
    .filter((site) => site.repeats > 1 && !site.isHarmless)
    .map((site) => ({ ...site, own: site.fn < 0 ? { amount: 0, ticks: 0 } : own.at(site.fn) }))
    .filter((site) => shareOf(site.own, selection.total) >= site.smallestShare)
    .sort((a, b) => b.repeats - a.repeats || heavierFirst(a.own, b.own) || b.count - a.count);
}
