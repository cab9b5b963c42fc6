// The timeline above every view. Dragging over it selects a range.
import { changedRange } from '../state.js';
import { el, fill, hideTooltip, showTooltip } from '../ui/dom.js';
import { duringStall, link, swatch, threadLabel } from '../ui/parts.js';
import { formatDuration, formatInstant, formatPercent } from '../ui/units.js';
import { causeOfStall } from '../views/stalls.js';
import { BIN_WIDTH, layOutLanes } from './timeline_lanes.js';
import { paintLanes } from './timeline_paint.js';

/**
 * @typedef {import('../ui/parts.js').Scene} Scene
 * @typedef {import('./timeline_lanes.js').Lane} Lane
 */

/** The views are redrawn during a drag only if their last redraw took less than this. */
const LIVE_DRAG_MS = 50;
/** How far the pointer may miss an end of the range, a stall or a deoptimisation. */
const GRIP_PIXELS = { mouse: 6, touch: 14 };

/** @param {Scene} scene @param {Lane} lane */
function laneLabel(scene, { label, leadsTo, thread, top, height }) {
  const attributes = { title: label, style: `top: ${top}px; line-height: ${height}px` };
  const isChosen = thread >= 0 && thread === scene.state.thread;
  return leadsTo
    ? link(scene, leadsTo, label, { ...attributes, tabindex: '-1', 'aria-current': isChosen })
    : el('span', attributes, label);
}

/** @param {Scene} scene @param {Lane} lane @param {number} bin @param {number} time */
function describeLoad(scene, { layers, fullPool }, bin, time) {
  if (fullPool) {
    const full = fullPool.find(({ start, end }) => time >= start && time <= end);
    const cores = (layers[0].load[bin] ?? 0).toFixed(1);
    return [
      el(
        'div',
        {},
        `The thread pool uses ${cores} cores.`,
        full && ` All ${full.threads} of its threads are working, so calls queue.`,
      ),
    ];
  }
  return layers
    .filter(({ load }) => load[bin] > 0)
    .map(({ category, load }) =>
      el(
        'div',
        {},
        swatch(scene, category),
        `${scene.page.categories[category].name} ${formatPercent(Math.min(1, load[bin]))}`,
      ),
    );
}

export class Timeline {
  /** @param {() => number} lastDrawMs */
  constructor(lastDrawMs) {
    this.lastDrawMs = lastDrawMs;
    this.canvas = el('canvas');
    this.brush = el('div', 'brush');
    this.track = el(
      'div',
      {
        class: 'track',
        tabindex: 0,
        role: 'application',
        'aria-label': 'Timeline. Drag to select a range; plus and minus resize it, and arrow keys move it.',
        onpointerdown: (event) => this.startDrag(event),
        onpointermove: (event) => (this.drag ? this.moveDrag(event) : this.describe(event)),
        onpointerup: (event) => this.endDrag(event),
        onpointercancel: () => this.cancelDrag(),
        onpointerleave: hideTooltip,
        onkeydown: (event) => this.onKey(event),
      },
      this.canvas,
      this.brush,
    );
    this.labels = el('div', 'lane-labels');
    this.element = el('div', 'timeline', this.labels, this.track);
    /** @type {Scene | undefined} */
    this.scene = undefined;
    /** @type {Lane[]} */
    this.lanes = [];
    /** @type {[number, number]} */
    this.window = [0, 1];
    /** @type {{anchor: number, startX: number, before: Partial<import('../state.js').State>, range?: [number, number]} | undefined} */
    this.drag = undefined;
    this.paintedFor = '';
  }

  /** @param {Scene} scene */
  show(scene) {
    const { state, profile } = (this.scene = scene);
    this.element.hidden = !profile.hasTimes || state.view === 'comparison';
    if (this.element.hidden) return;
    const [start, end] = state.window ?? [profile.start, profile.end];
    this.window = [start, Math.max(end, start + 1)];
    this.labels.classList.toggle('of-threads', profile.threads.length > 1);
    const width = Math.max(1, this.track.clientWidth);
    const key = JSON.stringify([
      width,
      innerHeight,
      devicePixelRatio,
      this.window,
      state.side,
      state.thread,
      state.route,
      scene.query,
      state.hidden,
      document.documentElement.dataset.theme,
    ]);
    if (key !== this.paintedFor) {
      const layout = layOutLanes(scene, this.window, width);
      paintLanes(scene, this.canvas, layout, this.window, width);
      [this.lanes, this.paintedFor] = [layout.lanes, key];
    }
    fill(
      this.labels,
      this.lanes.filter(({ label }) => label).map((lane) => laneLabel(scene, lane)),
    );
    this.placeBrush(state.range);
  }

  /** @param {[number, number] | null} range */
  placeBrush(range) {
    const percent = (/** @type {number} */ time) =>
      Math.max(-1, Math.min(101, (100 * (time - this.window[0])) / (this.window[1] - this.window[0])));
    this.brush.hidden = !range;
    if (range) Object.assign(this.brush.style, { left: `${percent(range[0])}%`, right: `${100 - percent(range[1])}%` });
  }

  get timePerPixel() {
    return (this.window[1] - this.window[0]) / this.track.clientWidth;
  }

  /**
   * What is under the pointer.
   * @param {PointerEvent} event
   */
  pointAt({ clientX, clientY, pointerType }) {
    const { left, top, width } = this.track.getBoundingClientRect();
    const x = Math.max(0, Math.min(width, clientX - left));
    const time = Math.round(this.window[0] + x * this.timePerPixel);
    const grip = pointerType === 'touch' ? GRIP_PIXELS.touch : GRIP_PIXELS.mouse;
    const pixelsTo = (/** @type {number} */ start, end = start) =>
      Math.floor(Math.max(0, start - time, time - end) / this.timePerPixel);
    const lane = this.lanes.find((other) => clientY - top >= other.top && clientY - top < other.top + other.height);
    // Of the stalls that are equally near, the longest comes first.
    const [nearest] = (lane?.stalls ?? [])
      .map((stall) => ({ stall, distance: pixelsTo(stall.start, stall.start + stall.duration) }))
      .filter(({ distance }) => distance <= grip)
      .sort((a, b) => a.distance - b.distance);
    return {
      bin: Math.floor(x / BIN_WIDTH),
      time,
      lane,
      grippedEnd: this.scene?.state.range?.findIndex((end) => pixelsTo(end) <= grip) ?? -1,
      stall: nearest?.stall,
      deopts: lane?.deopts.filter((deopt) => pixelsTo(deopt.time) <= grip) ?? [],
    };
  }

  /** @param {PointerEvent} event */
  describe(event) {
    const { scene } = this;
    const { bin, time, lane, stall, deopts, grippedEnd } = this.pointAt(event);
    this.track.style.cursor = grippedEnd >= 0 ? 'ew-resize' : stall ? 'pointer' : '';
    if (!scene || !lane) return hideTooltip();
    showTooltip(
      event,
      el('b', {}, formatInstant(time, this.timePerPixel)),
      lane.thread >= 0 &&
        scene.profile.threads.length > 1 &&
        el('div', 'dim', `Thread ${threadLabel(scene, lane.thread)}`),
      stall &&
        el('div', {}, `Stall of ${formatDuration(stall.duration)}: ${causeOfStall(scene, stall)}. Click to select it.`),
      ...deopts.slice(0, 5).map(({ site }) => el('div', {}, `Deoptimised ${site.label}: ${site.reason}`)),
      deopts.length > 5 && el('div', 'dim', `and ${deopts.length - 5} more`),
      ...describeLoad(scene, lane, bin, time),
    );
  }

  /** @param {PointerEvent} event */
  startDrag(event) {
    if (event.button !== 0) return;
    const { time, grippedEnd } = this.pointAt(event);
    this.drag = {
      anchor: (grippedEnd >= 0 ? this.scene?.state.range?.[1 - grippedEnd] : undefined) ?? time,
      startX: event.clientX,
      before: { range: this.scene?.store.state.range, window: this.scene?.store.state.window },
    };
    this.track.setPointerCapture(event.pointerId);
    hideTooltip();
  }

  /** @param {PointerEvent} event */
  moveDrag(event) {
    const { drag } = this;
    if (!drag || (!drag.range && Math.abs(event.clientX - drag.startX) < 3)) return;
    const { time } = this.pointAt(event);
    drag.range = [Math.min(drag.anchor, time), Math.max(drag.anchor, time)];
    this.placeBrush(drag.range);
    if (this.lastDrawMs() < LIVE_DRAG_MS) this.scene?.store.preview({ range: drag.range });
  }

  /** The browser takes a touch away when it turns into scrolling. It then selects nothing. */
  cancelDrag() {
    if (this.drag?.range) this.scene?.store.preview(this.drag.before);
    this.drag = undefined;
  }

  /**
   * A click selects the stall under it. Elsewhere it clears the range, or if there is none, chooses the lane's thread.
   * @param {PointerEvent} event
   */
  endDrag(event) {
    const { drag, scene } = this;
    this.drag = undefined;
    if (!drag || !scene) return;
    const { store, state, profile } = scene;
    if (drag.range) return drag.range === store.state.range ? store.keep() : store.go({ range: drag.range });
    const { stall, lane } = this.pointAt(event);
    if (stall) store.go(duringStall(scene, stall));
    else if (state.range) store.go({ range: null });
    else if (lane && lane.thread >= 0 && profile.threads.length > 1)
      store.go({ thread: lane.thread === state.thread ? -1 : lane.thread });
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const moves = { ArrowLeft: [-0.25, 1], ArrowRight: [0.25, 1], '+': [0, 0.5], '=': [0, 0.5], '-': [0, 2] };
    if (!this.scene || !(event.key in moves) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const [shift, factor] = moves[/** @type {keyof moves} */ (event.key)];
    const { profile, state, store } = this.scene;
    store.go({ range: changedRange(profile, state.range ?? this.window, { shift, factor }) }, { amend: event.repeat });
  }
}
