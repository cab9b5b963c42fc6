// The line below the timeline, which says how much the selection holds.
import { threadsIn } from '../analysis/selection.js';
import { timeBudgetOf, wallTimeOf } from '../analysis/time_budget.js';
import { rangeText } from '../state.js';
import { el } from '../ui/dom.js';
import { link } from '../ui/parts.js';
import { formatAmount, formatCount, formatDuration, formatInstant, isTime } from '../ui/units.js';

/** @typedef {import('../ui/parts.js').Scene} Scene */

/**
 * "sum of 20 profiles: ", if the selection holds a merged profile.
 * @param {Scene['selection']} selection
 */
function describeMerged(selection) {
  const threads = threadsIn(selection);
  const count = threads.reduce((sum, { merged }) => sum + (merged?.profiles ?? 1), 0);
  return threads.some(({ merged }) => merged) ? `sum of ${formatCount(count, 'profile')}: ` : '';
}

/** @param {Scene} scene */
export function describeSelection(scene) {
  const {
    state: { range, window },
    profile,
    selection,
  } = scene;
  const { measure } = profile;
  const sum = describeMerged(selection);
  if (!isTime(measure))
    return [el('span', 'totals', `${sum}${measure.name}: ${formatAmount(selection.total.amount, measure)}`)];
  const [start, end] = range ?? [profile.start, profile.end];
  const times = [
    `${formatDuration(selection.total.amount)} ${measure.timeName}`,
    ...Object.entries(timeBudgetOf(selection)).map(([name, time]) => time > 0 && `${formatDuration(time)} ${name}`),
  ];
  const summed =
    selection.filter.thread < 0 && profile.threads.length > 1 ? `${profile.threads.length} threads together: ` : '';
  const step = Math.max(1, (end - start) / 20);
  return [
    profile.hasTimes &&
      el(
        'b',
        {
          class: 'wall',
          'data-ms': wallTimeOf(selection) / 1000,
          title: range ? `--range ${rangeText(range)}` : undefined,
        },
        range ? `${formatInstant(start, step)} to ${formatInstant(end, step)}` : formatDuration(wallTimeOf(selection)),
      ),
    el(
      'span',
      { class: 'totals', 'data-ticks': selection.total.ticks },
      `${sum || summed}${times.filter(Boolean).join(', ')} · ${formatCount(selection.total.ticks, 'sample')}`,
    ),
    el('span', 'spring'),
    range && String(range) !== String(window) && link(scene, { window: range }, 'Zoom timeline'),
    window && link(scene, { window: null }, 'Whole timeline'),
    range
      ? link(scene, { range: null }, 'Clear selection')
      : el(
          'span',
          'dim tip',
          profile.hasTimes
            ? 'Drag over the timeline to select a range'
            : !profile.caveats.times && 'This profile has no times, and so no timeline',
        ),
  ];
}
