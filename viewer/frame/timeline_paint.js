// Draws the timeline's lanes and its axis.
import { startPainting } from '../ui/dom.js';
import { axisMarks } from '../ui/units.js';
import { AXIS_HEIGHT, BIN_WIDTH } from './timeline_lanes.js';

/**
 * @typedef {import('../ui/parts.js').Scene} Scene
 * @typedef {import('./timeline_lanes.js').Lane} Lane
 * @typedef {ReturnType<typeof startPainting>} Painting
 */

/** A stall is drawn at least this wide, so that it shows in a long recording. */
const NARROWEST_STALL = 3;

/** @param {Scene} scene @param {Painting} painting @param {Lane} lane */
function paintLoad({ page, state, query }, { pen, color }, { layers, top, height, peak, thread }) {
  const room = height - 2;
  const strength = state.thread < 0 || thread < 0 || thread === state.thread ? 1 : 0.35;
  const stacked = new Float64Array(layers[0].load.length);
  for (const { category, load, matching } of layers) {
    pen.fillStyle = `color-mix(in oklab, ${page.categories[category].color}, ${color('lane-ink')})`;
    for (const bins of query === '' ? [load] : [load, matching]) {
      pen.globalAlpha = query !== '' && bins === load ? 0.2 : strength;
      bins.forEach((share, x) => {
        const size = Math.max(layers.length > 1 ? 0 : 1, Math.min(share / peak, 1 - stacked[x]) * room);
        if (share > 0) pen.fillRect(x * BIN_WIDTH, top + 1 + room * (1 - stacked[x]) - size, BIN_WIDTH, size);
      });
    }
    load.forEach((share, x) => (stacked[x] = Math.min(1, stacked[x] + share / peak)));
  }
  pen.globalAlpha = 1;
}

/** @param {Painting} painting @param {Lane} lane @param {(time: number) => number} xOf */
function paintEvents({ pen, color }, { top, height, stalls, deopts, fullPool = [] }, xOf) {
  const middle = top + height / 2;
  pen.fillStyle = color('stall');
  for (const { start, duration } of stalls)
    pen.fillRect(xOf(start), middle - 3, Math.max(NARROWEST_STALL, xOf(start + duration) - xOf(start) - 1), 5);
  for (const { start, end } of fullPool)
    pen.fillRect(Math.floor(xOf(start)), top, Math.ceil(xOf(end) - xOf(start)) + 1, 2);
  pen.fillStyle = color('deopt');
  pen.beginPath();
  for (const x of new Set(deopts.map(({ time }) => Math.round(xOf(time))))) {
    pen.moveTo(x - 3.5, middle - 5);
    pen.lineTo(x + 3.5, middle - 5);
    pen.lineTo(x, middle + 3);
  }
  pen.fill();
}

/**
 * @param {Scene} scene
 * @param {HTMLCanvasElement} canvas
 * @param {{lanes: Lane[], height: number}} layout
 * @param {[number, number]} window
 * @param {number} width
 */
export function paintLanes(scene, canvas, { lanes, height }, window, width) {
  const painting = startPainting(canvas, width, height);
  const { pen, color } = painting;
  pen.font = pen.font.replace('12px', '11px');
  pen.fillStyle = color('lane');
  for (const lane of lanes) if (lane.layers.length > 0) pen.fillRect(0, lane.top + 1, width, lane.height - 2);
  for (const { x, label } of axisMarks(window, width)) {
    pen.fillStyle = color('rule');
    pen.fillRect(Math.round(x), 3, 1, height);
    pen.fillStyle = color('dim');
    if (x + 4 + pen.measureText(label).width < width) pen.fillText(label, x + 4, AXIS_HEIGHT / 2);
  }
  for (const lane of lanes) {
    if (lane.layers.length > 0) paintLoad(scene, painting, lane);
    paintEvents(painting, lane, (time) => ((time - window[0]) * width) / (window[1] - window[0]));
  }
}
