// The flame graph: merged, inverted, around one function or in time order, with zoom.
import { hotFunctions } from '../analysis/findings.js';
import { layOutAround, layOutInTime, layOutMerged } from '../analysis/flame_layout.js';
import { matchesOf } from '../analysis/search.js';
import { selectionWith } from '../analysis/selection.js';
import { weightByThread } from '../analysis/time_budget.js';
import { changedRange } from '../state.js';
import { el, fill, hideTooltip, showTooltip } from '../ui/dom.js';
import { describeWeight, hintText, link, named, segmented, threadLabel } from '../ui/parts.js';
import { axisMarks } from '../ui/units.js';
import { showDetails } from './details.js';
import { describeChange } from './flame_change.js';
import { atMatch, matchControls } from './flame_matches.js';
import { FLAME_ROW_HEIGHT, groupLabel, paintFlame } from './flame_paint.js';

/**
 * @typedef {import('../ui/parts.js').Scene} Scene
 * @typedef {import('../analysis/flame_layout.js').Box} Box
 */

/** Turns of the wheel that follow each other within this time make one entry in the browser's history. */
const WHEEL_GESTURE_MS = 500;

/**
 * The label and the hint of each kind of graph.
 * @type {Record<string, [string, string]>}
 */
const FLAME_KINDS = {
  merged: ['Merged', 'Callers above what they call, widest first. Click a box to zoom.'],
  inverted: ['Inverted', 'The innermost functions, above their callers. Click a box to zoom.'],
  around: [
    'Around',
    'All calls of one function, with its callers above and its callees below. Click a box to move there.',
  ],
  time: ['Time order', 'Calls along the clock. Click a box to select its time; pinch or Ctrl+wheel to zoom.'],
  change: [
    'Change',
    'Red costs more than before, blue less, and grey could be noise. Colours are from all runs, widths from this one.',
  ],
};

/**
 * The kinds of graph that the page has the facts for.
 * @param {Pick<Scene, 'page' | 'profile'>} scene
 */
export const flameKinds = ({ page, profile }) =>
  Object.keys(FLAME_KINDS).filter(
    (kind) => (kind !== 'time' || profile.hasTimes) && (kind !== 'change' || page.comparisons.length > 0),
  );

/**
 * The function in the middle of the graph "Around": the chosen one, or else the hottest.
 * @param {Scene} scene
 */
const centreOf = ({ state, profile, selection }) =>
  state.by === 'function' && profile.functions[state.pick]
    ? state.pick
    : (hotFunctions(selection, 1, matchesOf(profile, ''))[0] ?? selection.leafFunction[0]);

export class FlameView {
  constructor() {
    this.toolbar = el('div', 'toolbar');
    this.axis = el('div', 'axis');
    this.details = el('aside', 'details');
    this.canvas = el('canvas', {
      tabindex: 0,
      role: 'application',
      'aria-label': 'Flame graph. Arrow keys move between boxes, and Enter zooms.',
      onmousemove: (event) => this.hover(this.boxAt(event), event),
      onmouseleave: (event) => this.hover(undefined, event),
      onwheel: (event) => this.onWheel(event),
      onblur: () => this.moveCursor(undefined),
      onclick: (event) => this.zoomTo(this.boxAt(event)),
      onkeydown: (event) => this.onKey(event),
    });
    this.sheet = el('div', 'sheet', this.canvas);
    this.scroller = el('div', { class: 'scroller', tabindex: -1, onscroll: () => this.paint() }, this.sheet);
    this.element = el('div', 'split flame', el('div', 'pane', this.toolbar, this.axis, this.scroller), this.details);
    /** @type {Scene | undefined} */
    this.scene = undefined;
    /** @type {import('../analysis/flame_layout.js').Layout} */
    this.layout = { rows: [], zoomRow: 0 };
    /**
     * The box that the keys have reached.
     * @type {Box | undefined}
     */
    this.cursor = undefined;
    /** @type {Box | undefined} */
    this.hovered = undefined;
    this.lastWheelTime = -Infinity;
    this.shownZoom = '';
    this.shownZoomRow = 0;
  }

  /** @param {Scene} scene */
  show(scene) {
    const { state, selection, profile } = (this.scene = scene);
    showDetails(scene, this.details);
    const width = this.sheet.clientWidth;
    let hint = FLAME_KINDS[state.flame][1];
    this.axis.hidden = state.flame !== 'time';
    if (state.flame === 'time') {
      const thread =
        profile.threads.length > 1 && state.thread < 0 ? weightByThread(selection).ranked()[0] : state.thread;
      if (thread !== state.thread) hint = `Thread ${threadLabel(scene, thread)}, the busiest here. ${hint}`;
      const range = state.range ?? [profile.start, profile.end];
      this.layout = layOutInTime(selectionWith(selection, { thread }), range, width);
      fill(
        this.axis,
        axisMarks(range, width)
          .filter(({ x }) => x < width - 60)
          .map(({ x, label }) => el('span', { style: `left: ${x}px` }, label)),
      );
    } else if (state.flame === 'around') {
      this.layout = layOutAround(selection, centreOf(scene), width);
      if (this.layout.rows.length === 0) hint = 'The chosen function was not sampled in this selection.';
    } else {
      this.layout = layOutMerged(selection, state.flame === 'inverted', state.zoom, width);
    }
    const { zoomRow, hasMergedCallers } = this.layout;
    fill(
      this.toolbar,
      segmented(
        scene,
        flameKinds(scene).map((flame) => [FLAME_KINDS[flame][0], flame === state.flame, { flame, zoom: [] }]),
      ),
      zoomRow > 0 && !hasMergedCallers && link(scene, { zoom: [] }, 'Reset zoom', { class: 'button' }),
      scene.query === '' ? hintText(hint) : matchControls(scene),
    );
    this.sheet.style.height = `${this.layout.rows.length * FLAME_ROW_HEIGHT}px`;
    const zoom = `${state.flame} ${hasMergedCallers ? centreOf(scene) : state.zoom}`;
    const roomAbove = hasMergedCallers ? 0.4 * this.scroller.clientHeight : 3 * FLAME_ROW_HEIGHT;
    const hasCentreMoved = hasMergedCallers && zoomRow !== this.shownZoomRow;
    if (zoom !== this.shownZoom || hasCentreMoved) this.scroller.scrollTop = zoomRow * FLAME_ROW_HEIGHT - roomAbove;
    this.shownZoomRow = zoomRow;
    this.shownZoom = zoom;
    this.cursor &&= this.layout.rows[this.cursor.row]?.find((box) => box.fn === this.cursor?.fn);
    this.paint();
  }

  /** @param {number} direction */
  step(direction) {
    const state = this.scene && atMatch(this.scene, direction);
    if (state) this.scene?.store.go(state);
  }

  paint() {
    if (!this.scene) return;
    const height = Math.min(this.scroller.clientHeight, this.sheet.clientHeight);
    paintFlame(this.scene, this.canvas, this.layout, {
      width: this.sheet.clientWidth,
      height,
      top: this.scroller.scrollTop,
      cursor: this.cursor,
      hovered: this.hovered,
    });
  }

  /** @param {MouseEvent} event */
  boxAt({ offsetX, offsetY }) {
    const row = this.layout.rows[Math.floor((offsetY + this.scroller.scrollTop) / FLAME_ROW_HEIGHT)];
    return row?.find((box) => offsetX >= box.left && offsetX < box.right);
  }

  /** @param {Box | undefined} box @param {MouseEvent} event */
  hover(box, event) {
    this.describe(box, event);
    if (box === this.hovered) return;
    this.hovered = box;
    this.paint();
  }

  /**
   * In time order, a pinch or Ctrl and the wheel zoom about the pointer, and sideways scrolling pans.
   * @param {WheelEvent} event
   */
  onWheel(event) {
    const isZoom = event.ctrlKey || event.metaKey;
    if (this.scene?.state.flame !== 'time' || (!isZoom && Math.abs(event.deltaX) <= Math.abs(event.deltaY))) return;
    event.preventDefault();
    const { profile, state, store } = this.scene;
    const width = this.sheet.clientWidth;
    const change = isZoom
      ? { factor: 2 ** Math.max(-1, Math.min(1, event.deltaY / 200)), pivot: event.offsetX / width }
      : { shift: event.deltaX / width };
    const range = changedRange(profile, state.range ?? [profile.start, profile.end], change);
    store.go({ range }, { amend: event.timeStamp - this.lastWheelTime < WHEEL_GESTURE_MS });
    this.lastWheelTime = performance.now();
  }

  /** @param {Box | undefined} box @param {{clientX: number, clientY: number}} point */
  describe(box, point) {
    this.canvas.style.cursor = box ? 'pointer' : '';
    if (!box || !this.scene) return hideTooltip();
    const fn = this.scene.profile.functions[box.fn];
    showTooltip(
      point,
      el('b', {}, fn ? named(this.scene, fn) : groupLabel(box)),
      el('div', {}, describeWeight(this.scene, box)),
      fn && this.scene.state.flame === 'change' && describeChange(this.scene, box.fn),
      fn && el('div', 'dim', fn.place),
    );
  }

  /** @param {Box | undefined} box @returns {void} */
  zoomTo(box) {
    if (!box) return;
    if (box.narrowCount) return this.zoomTo(box.parent);
    if (this.layout.hasMergedCallers) return this.scene?.store.go({ by: 'function', pick: box.fn });
    const zoom = [];
    for (let above = box; above.parent; above = above.parent) zoom.push(above.fn);
    this.scene?.store.go({
      by: 'function',
      pick: box.fn,
      ...(box.range ? { range: box.range } : { zoom: zoom.reverse() }),
    });
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const {
      cursor,
      layout: { rows, zoomRow },
    } = this;
    if (event.key === 'Enter') return this.zoomTo(cursor);
    if (!event.key.startsWith('Arrow') || event.altKey) return;
    event.preventDefault();
    if (!cursor) return this.moveCursor(rows[zoomRow]?.[0]);
    const overlapping = (/** @type {number} */ row) =>
      rows[row]?.find((box) => box.right > cursor.left + 0.5 && box.left < cursor.right - 0.5);
    const beside = (/** @type {number} */ step) => rows[cursor.row][rows[cursor.row].indexOf(cursor) + step];
    const moves = {
      ArrowUp: overlapping(cursor.row - 1),
      ArrowDown: overlapping(cursor.row + 1),
      ArrowLeft: beside(-1),
      ArrowRight: beside(1),
    };
    this.moveCursor(moves[/** @type {keyof moves} */ (event.key)] ?? cursor);
  }

  /** @param {Box | undefined} box */
  moveCursor(box) {
    this.cursor = box;
    const { scroller } = this;
    const bottom = box ? (box.row + 1) * FLAME_ROW_HEIGHT : 0;
    if (box)
      scroller.scrollTop = Math.min(
        bottom - FLAME_ROW_HEIGHT,
        Math.max(scroller.scrollTop, bottom - scroller.clientHeight),
      );
    const { left, top } = this.canvas.getBoundingClientRect();
    this.describe(box, { clientX: left + (box?.left ?? 0), clientY: top + bottom - scroller.scrollTop - 12 });
    this.paint();
  }
}
