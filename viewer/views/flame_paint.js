// Draws the rows of a flame graph that are in sight.
import { matchesOf } from '../analysis/search.js';
import { clipText, startPainting } from '../ui/dom.js';
import { telling } from '../ui/parts.js';
import { formatAmount, formatCount } from '../ui/units.js';
import { changeColors } from './flame_change.js';

/** @typedef {import('../analysis/flame_layout.js').Box} Box */

export const FLAME_ROW_HEIGHT = 20;

/**
 * The label of the root, or of a box that stands for several narrow calls.
 * @param {Box} box
 */
export const groupLabel = ({ narrowCount }) => (narrowCount ? formatCount(narrowCount, 'smaller function') : 'All');

/**
 * @param {import('../ui/parts.js').Scene} scene
 * @param {(name: string) => string} color
 * @returns {(fn: number) => string}
 */
const boxColors = (scene, color) =>
  scene.state.flame === 'change'
    ? changeColors(scene, color)
    : (fn) => scene.page.categories[scene.profile.functions[fn].category].color;

/**
 * @param {import('../ui/parts.js').Scene} scene
 * @param {HTMLCanvasElement} canvas
 * @param {import('../analysis/flame_layout.js').Layout} layout
 * @param {{width: number, height: number, top: number, cursor?: Box, hovered?: Box}} sight
 */
export function paintFlame(
  scene,
  canvas,
  { rows, zoomRow, outline, hasMergedCallers },
  { width, height, top, cursor, hovered },
) {
  const { profile, state, page } = scene;
  const { pen, color } = startPainting(canvas, width, height);
  const [colorOf, matches] = [boxColors(scene, color), matchesOf(profile, scene.query)];
  const [text, dim, muted, onColor, accent, paper] = ['text', 'dim', 'muted-box', 'on-color', 'accent', 'paper'].map(
    color,
  );
  pen.translate(0, -top);
  pen.globalAlpha = scene.query !== '' ? 0.1 : 0.35;
  outline?.depth.forEach((depth, x) => {
    pen.fillStyle = page.categories[outline.category[x]].color;
    pen.fillRect(x, 0, 1, depth * FLAME_ROW_HEIGHT);
  });
  pen.globalAlpha = 1;

  const inSight = rows.slice(Math.floor(top / FLAME_ROW_HEIGHT), Math.ceil((top + height) / FLAME_ROW_HEIGHT));
  for (const box of inSight.flat()) {
    const [x, y, size] = [
      Math.round(box.left),
      box.row * FLAME_ROW_HEIGHT,
      Math.round(box.right) - Math.round(box.left),
    ];
    const isMuted = box.fn < 0 || !matches[box.fn] || (box.row < zoomRow && !hasMergedCallers);
    if (outline) pen.clearRect(x, y, size, FLAME_ROW_HEIGHT);
    const isCentre = hasMergedCallers && box.row === zoomRow;
    pen.fillStyle = isCentre ? accent : isMuted ? muted : colorOf(box.fn);
    pen.fillRect(x, y, size > 2 ? size - 1 : size, FLAME_ROW_HEIGHT - 1);
    if (
      box === cursor ||
      (box === hovered && size > 2) ||
      (state.by === 'function' && box.fn >= 0 && box.fn === state.pick && size > 4)
    ) {
      pen.strokeStyle = text;
      pen.lineWidth = box === cursor ? 2 : 1;
      pen.strokeRect(
        x + pen.lineWidth / 2,
        y + pen.lineWidth / 2,
        size - 1 - pen.lineWidth,
        FLAME_ROW_HEIGHT - 1 - pen.lineWidth,
      );
    }
    if (size < 30) continue;
    const label = clipText(pen, box.fn < 0 ? groupLabel(box) : telling(profile.functions[box.fn]), size - 10);
    const figure = formatAmount(box.amount, profile.measure);
    pen.fillStyle = isCentre ? paper : isMuted ? dim : onColor;
    pen.fillText(label, x + 5, y + FLAME_ROW_HEIGHT / 2);
    const figureWidth = pen.measureText(figure).width;
    if (pen.measureText(label).width + figureWidth + 28 < size)
      pen.fillText(figure, x + size - figureWidth - 6, y + FLAME_ROW_HEIGHT / 2);
  }
}
