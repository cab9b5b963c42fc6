// What the timeline shows: lanes of busy time by category, in bins, with stalls, deoptimisations and the thread pool.
import { cpuUsedBy } from '../analysis/cpu_use.js';
import { deoptSites } from '../analysis/deopts.js';
import { outermostMatches } from '../analysis/search.js';
import { selectionWith } from '../analysis/selection.js';
import { stallsIn } from '../analysis/stalls.js';
import { weightByThread } from '../analysis/time_budget.js';
import { threadLabel } from '../ui/parts.js';
import { formatCount } from '../ui/units.js';

/**
 * @typedef {import('../ui/parts.js').Scene} Scene
 * @typedef {{category: number, load: Float64Array, matching: Float64Array}} Layer
 *   A load is the busy share of a bin's time. For the pool, it is the number of busy cores.
 *
 * @typedef {object} Lane
 * @property {string} label
 * @property {Partial<import('../state.js').State>} [leadsTo] What a click on the label chooses.
 * @property {number} thread -1 if the lane is not one thread's.
 * @property {number} top
 * @property {number} height
 * @property {number} peak The load that fills the lane's height.
 * @property {Layer[]} layers
 * @property {import('../data/types.js').Stall[]} stalls Longest first.
 * @property {{site: import('../data/types.js').DeoptSite, time: number}[]} deopts
 * @property {{start: number, end: number, threads: number}[]} [fullPool] Set in the pool's lane.
 */

export const BIN_WIDTH = 3;
export const AXIS_HEIGHT = 18;

/**
 * Adds the span from `from` to `to`, in bins, to the bins that it covers.
 * @param {Float64Array} bins
 * @param {number} from
 * @param {number} to
 */
function cover(bins, from, to) {
  for (let x = Math.max(0, Math.floor(from)); x < to && x < bins.length; x++)
    bins[x] += Math.min(to, x + 1) - Math.max(from, x);
}

/**
 * For each thread, how much of each bin's time each category took.
 * @param {Scene} scene
 * @param {[number, number]} window
 * @param {number} count
 */
function binSamples({ selection, query }, [start, end], count) {
  const { samples } = selection.profile;
  /** @type {Layer[][]} */
  const threads = [];
  const found = query === '' ? null : outermostMatches(selection.tree, query);
  const scale = count / (end - start);
  const newBins = () => new Float64Array(Math.ceil(count));
  for (let i = 0; i < samples.time.length; i++) {
    if (samples.amount[i] === 0) continue;
    const category = samples.category[i];
    const layer = ((threads[samples.thread[i]] ??= [])[category] ??= {
      category,
      load: newBins(),
      matching: newBins(),
    });
    const to = (samples.time[i] - start) * scale;
    cover(layer.load, to - samples.amount[i] * scale, to);
    if (!found || found[selection.tree.nodeOfPath[samples.path[i]]])
      cover(layer.matching, to - samples.amount[i] * scale, to);
  }
  return threads;
}

/**
 * Whether a category would hardly show in a lane of its own.
 * @param {Layer} layer
 * @param {number} peak
 */
const isFaint = ({ load }, peak) =>
  load.every((share) => share < peak / 3) && load.reduce((sum, share) => sum + share, 0) < 0.01 * peak * load.length;

/**
 * The load of the busiest bins, leaving out the top tenth. Lanes are scaled to it, so that they stay readable when the
 * sampler was often late and all loads are low.
 * @param {Layer[]} layers
 */
function peakLoad(layers) {
  const loads = (layers[0]?.load ?? new Float64Array())
    .map((_, x) => layers.reduce((sum, { load }) => sum + load[x], 0))
    .filter(Boolean)
    .sort();
  return Math.min(1, loads[Math.floor(loads.length * 0.9)] ?? 1);
}

/**
 * A lane for each category, and one for all the faint ones. Garbage collection always has its own.
 * @param {Scene} scene
 * @param {Layer[]} layers
 * @param {number} peak
 */
function categoryLanes({ page, profile }, layers, peak) {
  const faint = layers.filter((layer) => layer.category !== profile.rules.categories.gc && isFaint(layer, peak));
  const alone = layers.filter((layer) => faint.length < 2 || !faint.includes(layer));
  const lanes = alone.map((layer) => ({ label: page.categories[layer.category].name, layers: [layer] }));
  return faint.length < 2 ? lanes : [...lanes, { label: 'other', layers: faint }];
}

/**
 * The CPU time of the thread pools, if they did enough work to matter.
 * @param {Scene} scene
 * @param {[number, number]} window
 * @param {number} count
 * @returns {Partial<Lane> | undefined}
 */
function poolLane({ profile }, [start, end], count) {
  const processes = profile.processes.filter(({ knowsPool }) => knowsPool);
  const usedBy = (/** @type {number} */ time) =>
    processes.reduce((sum, process) => sum + cpuUsedBy(process, 'pool', time), 0);
  const fullPool = processes.flatMap((process) => process.fullPool);
  if (fullPool.length === 0 && usedBy(profile.end) - usedBy(profile.start) < 0.02 * (profile.end - profile.start))
    return undefined;
  const binTime = (end - start) / count;
  const load = Float64Array.from(
    { length: Math.ceil(count) },
    (_, x) => (usedBy(start + (x + 1) * binTime) - usedBy(start + x * binTime)) / binTime,
  );
  const layers = [{ category: profile.rules.categories.native, load, matching: new Float64Array(load.length) }];
  return { label: 'pool CPU', leadsTo: { view: 'threads' }, layers, peak: Math.max(1, ...load), fullPool };
}

/**
 * Lists the busiest threads and the chosen one. Each has one lane, with its categories stacked. The chosen thread has
 * a lane for each category, and so do all if there is room.
 * @param {Scene} scene
 * @param {[number, number]} window
 * @param {number} width In pixels, without the lanes' labels.
 */
export function layOutLanes(scene, window, width) {
  const { profile, state } = scene;
  const everything = selectionWith(scene.selection, { range: null, thread: -1 });
  const binned = binSamples(scene, window, width / BIN_WIDTH).map((layers) => layers.filter(Boolean));
  const peak = binned.reduce((most, layers) => Math.max(most, peakLoad(layers)), 0);
  const isRoomy = innerHeight >= 750 && innerWidth > 700;
  const weights = weightByThread(everything);
  const busiest = weights.ranked((id) => weights.amount[id] > 0).slice(0, isRoomy ? 6 : 3);
  const threads = profile.threads
    .map(({ id }) => id)
    .filter((id, _, all) => all.length === 1 || id === state.thread || busiest.includes(id));
  const isAlone = profile.threads.length === 1;
  const deopts = deoptSites(everything)
    .filter((site) => !site.isHarmless)
    .flatMap((site) => site.occurrences.map(({ thread, time }) => ({ site, thread, time })));

  /** @type {Lane[]} */
  const lanes = [];
  let height = AXIS_HEIGHT;
  const add = (/** @type {number} */ laneHeight, /** @type {Partial<Lane>} */ lane) => {
    lanes.push({
      label: '',
      thread: -1,
      top: height,
      height: laneHeight,
      peak,
      layers: [],
      stalls: [],
      deopts: [],
      ...lane,
    });
    height += laneHeight;
  };
  for (const thread of threads) {
    const layers = binned[thread] ?? [];
    const events = {
      stalls: stallsIn(everything).filter((stall) => stall.thread === thread),
      deopts: deopts.filter((deopt) => deopt.thread === thread),
    };
    const kinds = Object.entries(events).flatMap(([kind, list]) => (list.length > 0 ? kind : []));
    const title = isAlone
      ? { label: kinds.join(', ') }
      : { label: threadLabel(scene, thread), leadsTo: { thread: thread === state.thread ? -1 : thread } };
    if (isAlone || thread === state.thread || (state.thread < 0 && isRoomy && threads.length <= 2)) {
      if (title.label) add(16, { thread, ...events, ...title });
      for (const lane of categoryLanes(scene, layers, peak)) add(isRoomy && isAlone ? 20 : 13, { thread, ...lane });
    } else {
      if (kinds.length > 0) add(11, { thread, ...events });
      add(18, { thread, layers, ...title });
    }
  }
  const pool = poolLane(scene, window, width / BIN_WIDTH);
  if (pool) add(18, pool);
  const unlisted = profile.threads.length - threads.length;
  if (unlisted > 0) add(16, { label: formatCount(unlisted, 'more thread'), leadsTo: { view: 'threads' } });
  return { lanes, height };
}
