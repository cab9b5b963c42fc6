// What the timeline shows: lanes of busy time by category, in bins, and how they are drawn.
import { matchingStacks } from '../analysis/totals.js';
import { clipText, startPainting } from '../ui/dom.js';
import { axisMarks } from '../ui/units.js';

/**
 * @typedef {import('../ui/parts.js').Scene} Scene
 * @typedef {object} Lane
 * @property {string} label
 * @property {number} thread
 * @property {number} top
 * @property {number} height
 * @property {number} peak The load that fills the lane's height. A load is the busy share of a bin's time.
 * @property {{category: number, load: Float64Array, matching: Float64Array}[]} layers Empty in a lane of stalls and
 *   deoptimisations.
 */

export const LANE_LABEL_WIDTH = 92;
export const BIN_WIDTH = 3;
const AXIS_HEIGHT = 18;
/** With more threads than this in sight, each has one lane, with its categories stacked. */
const MOST_THREADS_IN_FULL = 2;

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
function binSamples({ profile: { samples }, selection, state }, [start, end], count) {
  /** @type {Lane['layers'][]} */
  const threads = [];
  const found = state.search ? matchingStacks(selection, state.search) : null;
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
 * @param {Lane['layers'][number]} layer
 * @param {number} peak
 */
const isFaint = ({ load }, peak) =>
  load.every((share) => share < peak / 3) && load.reduce((sum, share) => sum + share, 0) < 0.01 * peak * load.length;

/**
 * The load of the busiest bins, leaving out the top tenth. Lanes are scaled to it, so that they stay readable when the
 * sampler was often late and all loads are low.
 * @param {Lane['layers']} layers
 */
function peakLoad(layers) {
  const loads = (layers[0]?.load ?? new Float64Array())
    .map((_, x) => layers.reduce((sum, { load }) => sum + load[x], 0))
    .filter(Boolean)
    .sort();
  return Math.min(1, loads[Math.floor(loads.length * 0.9)] ?? 1);
}

/** @param {Scene} scene @param {[number, number]} window @param {number} width In pixels, without the lanes' labels. */
export function layOutLanes(scene, window, width) {
  const { profile, state, page } = scene;
  const binned = binSamples(scene, window, width / BIN_WIDTH);
  const threads = profile.threads.filter(({ id }) => state.thread < 0 || id === state.thread);
  const isRoomy = innerHeight >= 750;
  /** @type {Lane[]} */
  const lanes = [];
  let height = AXIS_HEIGHT;
  const peak = Math.max(...binned.map((layers) => peakLoad(layers.filter(Boolean))).filter(Boolean));
  const add = (/** @type {Omit<Lane, 'top' | 'peak'>} */ lane) => {
    lanes.push({ ...lane, top: height, peak });
    height += lane.height;
  };
  for (const { id: thread } of threads) {
    const layers = (binned[thread] ?? []).filter(Boolean);
    const events = /** @type {const} */ (['stalls', 'deopts']).filter((kind) =>
      profile[kind].some((event) => event.thread === thread),
    );
    const hasEvents = events.length > 0;
    if (threads.length > (isRoomy ? MOST_THREADS_IN_FULL : 1)) {
      if (hasEvents) add({ label: '', thread, height: 9, layers: [] });
      add({ label: `thread ${thread}`, thread, height: 20, layers });
      continue;
    }
    if (hasEvents || threads.length > 1)
      add({ label: threads.length > 1 ? `thread ${thread}` : events.join(', '), thread, height: 15, layers: [] });
    // Garbage collection always has a lane of its own.
    const faint = layers.filter((layer) => layer.category !== profile.rules.categories.gc && isFaint(layer, peak));
    const groups =
      faint.length > 1
        ? [...layers.filter((layer) => !faint.includes(layer)).map((layer) => [layer]), faint]
        : layers.map((layer) => [layer]);
    const laneHeight = isRoomy ? (threads.length === 1 ? 20 : 14) : 13;
    for (const group of groups)
      add({
        label: group.length > 1 ? 'other' : page.categories[group[0].category].name,
        thread,
        height: laneHeight,
        layers: group,
      });
  }
  return { lanes, height };
}

/** @param {Scene} scene @param {ReturnType<typeof startPainting>} painting @param {Lane} lane */
function paintLoad({ page, state }, { pen, color }, { layers, top, height, peak }) {
  const room = height - 2;
  const stacked = new Float64Array(layers[0].load.length);
  for (const { category, load, matching } of layers) {
    pen.fillStyle = `color-mix(in oklab, ${page.categories[category].color}, ${color('lane-ink')})`;
    for (const bins of state.search ? [load, matching] : [load]) {
      pen.globalAlpha = state.search && bins === load ? 0.2 : 1;
      bins.forEach((share, x) => {
        const size = Math.max(layers.length > 1 ? 0 : 1, Math.min(share / peak, 1 - stacked[x]) * room);
        if (share > 0) pen.fillRect(x * BIN_WIDTH, top + 1 + room * (1 - stacked[x]) - size, BIN_WIDTH, size);
      });
    }
    load.forEach((share, x) => (stacked[x] = Math.min(1, stacked[x] + share / peak)));
  }
}

/**
 * @param {Scene} scene
 * @param {ReturnType<typeof startPainting>} painting
 * @param {Lane} lane
 * @param {(time: number) => number} xOf
 */
function paintEvents({ profile }, { pen, color }, { thread, top, height }, xOf) {
  const middle = top + height / 2;
  pen.fillStyle = color('stall');
  for (const stall of profile.stalls) {
    if (stall.thread === thread)
      pen.fillRect(
        xOf(stall.start),
        middle - 2,
        Math.max(1, xOf(stall.start + stall.duration) - xOf(stall.start) - 1),
        4,
      );
  }
  pen.fillStyle = color('deopt');
  pen.beginPath();
  for (const x of new Set(
    profile.deopts
      .filter((deopt) => deopt.thread === thread && !deopt.site.isHarmless)
      .map((deopt) => Math.round(xOf(deopt.time))),
  )) {
    pen.moveTo(x - 3.5, middle - 5);
    pen.lineTo(x + 3.5, middle - 5);
    pen.lineTo(x, middle + 3);
  }
  pen.fill();
}

/**
 * @param {Scene} scene
 * @param {HTMLCanvasElement} canvas
 * @param {ReturnType<typeof layOutLanes>} layout
 * @param {[number, number]} window
 * @param {number} width
 */
export function paintLanes(scene, canvas, { lanes, height }, window, width) {
  const painting = startPainting(canvas, LANE_LABEL_WIDTH + width, height);
  const { pen, color } = painting;
  pen.font = pen.font.replace('12px', '11px');
  for (const lane of lanes) {
    pen.fillStyle = color(lane.label.startsWith('thread') ? 'text' : 'dim');
    pen.fillText(clipText(pen, lane.label, LANE_LABEL_WIDTH - 6), 0, lane.top + lane.height / 2);
    pen.fillStyle = color('lane');
    if (lane.layers.length > 0) pen.fillRect(LANE_LABEL_WIDTH, lane.top + 1, width, lane.height - 2);
  }
  pen.translate(LANE_LABEL_WIDTH, 0);
  pen.beginPath();
  pen.rect(0, 0, width, height);
  pen.clip();
  for (const { x, label } of axisMarks(window, width)) {
    pen.fillStyle = color('rule');
    pen.fillRect(Math.round(x), 3, 1, height);
    pen.fillStyle = color('dim');
    if (x + 4 + pen.measureText(label).width < width) pen.fillText(label, x + 4, AXIS_HEIGHT / 2);
  }
  for (const lane of lanes) {
    if (lane.layers.length > 0) paintLoad(scene, painting, lane);
    else paintEvents(scene, painting, lane, (time) => ((time - window[0]) * width) / (window[1] - window[0]));
  }
}
