// The CPU time of a selection's processes, as src/analysis/time/cpu_use.cc measures it.
import { firstAfter } from './runs.js';
import { threadsIn } from './selection.js';

/**
 * @typedef {import('./selection.js').Selection} Selection
 * @typedef {import('../data/types.js').PageProcess} PageProcess
 */

/**
 * The CPU time that a part of a process had used by some moment, interpolated between two readings.
 * @param {PageProcess} process
 * @param {'total' | 'pool' | 'helpers' | 'sampler'} part
 * @param {number} moment
 */
export function cpuUsedBy(process, part, moment) {
  const { time, [part]: used, start, end } = process;
  moment = Math.max(start, Math.min(end, moment));
  const after = firstAfter(time, { from: 0, to: time.length }, moment);
  if (after === 0 || after === time.length) return used[after - 1] ?? 0;
  const share = (moment - time[after - 1]) / (time[after] - time[after - 1]);
  return used[after - 1] + Math.round(share * (used[after] - used[after - 1]));
}

/**
 * The CPU time of the whole processes that the selected threads belong to. Null unless all of them recorded it.
 * @param {Selection} selection
 */
export function cpuUseOf(selection) {
  const { profile, filter } = selection;
  const processes = profile.processes.filter(({ threads }) => filter.thread < 0 || threads.includes(filter.thread));
  const known = new Set(processes.flatMap(({ threads }) => threads));
  if (processes.length === 0 || !threadsIn(selection).every(({ id }) => known.has(id))) return null;
  const [from, to] = filter.range ?? [-Infinity, Infinity];
  const use = {
    total: 0,
    pool: 0,
    helpers: 0,
    sampler: 0,
    fullPool: 0,
    knowsPool: processes.some(({ knowsPool }) => knowsPool),
  };
  const countedInRun = /** @type {number[]} */ ([]);
  for (const process of processes) {
    for (const part of /** @type {const} */ (['total', 'pool', 'helpers', 'sampler']))
      use[part] += Math.max(0, cpuUsedBy(process, part, to) - cpuUsedBy(process, part, from));
    for (const { start, end } of process.fullPool)
      use.fullPool += Math.max(0, Math.min(to, end, process.end) - Math.max(from, start, process.start));
    countedInRun[process.run] = (countedInRun[process.run] ?? 0) + 1;
    if (!filter.range && countedInRun[process.run] === process.processesInRun) use.total += process.otherCpu;
  }
  return use;
}
