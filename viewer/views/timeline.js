// The timeline above every view. Dragging over it selects a range.
import { changedRange } from '../state.js';
import { el, hideTooltip, showTooltip } from '../ui/dom.js';
import { swatch } from '../ui/parts.js';
import { formatDuration, formatInstant, formatPercent } from '../ui/units.js';
import { BIN_WIDTH, LANE_LABEL_WIDTH, layOutLanes, paintLanes } from './timeline_lanes.js';

/** @typedef {import('../ui/parts.js').Scene} Scene */

/** The views are redrawn during a drag only if their last redraw took less than this. */
const LIVE_DRAG_MS = 50;
const GRIP_PIXELS = 5;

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
        onpointercancel: (event) => this.endDrag(event),
        onpointerleave: hideTooltip,
        onkeydown: (event) => this.onKey(event),
      },
      this.brush,
    );
    this.track.style.left = `${LANE_LABEL_WIDTH}px`;
    this.sheet = el('div', 'sheet', this.canvas, this.track);
    this.element = el('div', 'timeline', this.sheet);
    /** @type {Scene | undefined} */
    this.scene = undefined;
    /** @type {import('./timeline_lanes.js').Lane[]} */
    this.lanes = [];
    /** @type {[number, number]} */
    this.window = [0, 1];
    /** @type {{anchor: number, startX: number, range?: [number, number]} | undefined} */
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
    const width = Math.max(1, this.sheet.clientWidth - LANE_LABEL_WIDTH);
    const key = JSON.stringify([
      width,
      innerHeight,
      devicePixelRatio,
      this.window,
      state.side,
      state.thread,
      state.search,
      state.hidden,
      document.documentElement.dataset.theme,
    ]);
    if (key !== this.paintedFor) {
      const layout = layOutLanes(scene, this.window, width);
      paintLanes(scene, this.canvas, layout, this.window, width);
      [this.lanes, this.paintedFor] = [layout.lanes, key];
    }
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
  pointAt({ clientX, clientY }) {
    const { left, top, width } = this.track.getBoundingClientRect();
    const x = Math.max(0, Math.min(width, clientX - left));
    const time = Math.round(this.window[0] + x * this.timePerPixel);
    const isNear = (/** @type {number} */ other) => Math.abs(other - time) <= GRIP_PIXELS * this.timePerPixel;
    const lane = this.lanes.find((other) => clientY - top >= other.top && clientY - top < other.top + other.height);
    const events = lane?.layers.length === 0 ? this.scene?.profile : undefined;
    return {
      bin: Math.floor(x / BIN_WIDTH),
      time,
      lane,
      grippedEnd: this.scene?.state.range?.findIndex(isNear) ?? -1,
      stall: events?.stalls.find(
        (stall) => stall.thread === lane?.thread && time >= stall.start && time <= stall.start + stall.duration,
      ),
      deopts:
        events?.deopts.filter(
          (deopt) => deopt.thread === lane?.thread && !deopt.site.isHarmless && isNear(deopt.time),
        ) ?? [],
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
      stall &&
        el(
          'div',
          {},
          `Stall of ${formatDuration(stall.duration)} in ${scene.profile.functions[stall.stack.at(-1) ?? -1]?.label}. Click to select it.`,
        ),
      ...deopts.slice(0, 5).map(({ site }) => el('div', {}, `Deoptimised ${site.label}: ${site.reason}`)),
      deopts.length > 5 && el('div', 'dim', `and ${deopts.length - 5} more`),
      ...lane.layers.map(
        ({ category, load }) =>
          load[bin] > 0 &&
          el(
            'div',
            {},
            swatch(scene, category),
            `${scene.page.categories[category].name} ${formatPercent(Math.min(1, load[bin]))}`,
          ),
      ),
    );
  }

  /** @param {PointerEvent} event */
  startDrag(event) {
    if (event.button !== 0) return;
    const { time, grippedEnd } = this.pointAt(event);
    this.drag = {
      anchor: (grippedEnd >= 0 ? this.scene?.state.range?.[1 - grippedEnd] : undefined) ?? time,
      startX: event.clientX,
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

  /**
   * A click selects the stall under it, or else everything.
   * @param {PointerEvent} event
   */
  endDrag(event) {
    if (!this.drag) return;
    const { range } = this.drag;
    const { stall } = this.pointAt(event);
    this.drag = undefined;
    if (range && range === this.scene?.state.range) return this.scene.store.keep();
    this.scene?.store.go({ range: range ?? (stall ? [stall.start, stall.start + stall.duration] : null) });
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
