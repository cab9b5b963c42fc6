// How a function's change in a comparison shows on the flame graph.
import { comparisonOf, fullChange, rowsByIdentity } from '../analysis/changes.js';
import { el } from '../ui/dom.js';
import { formatAmount, formatRelativeChange, withSign } from '../ui/units.js';

/** @typedef {import('../ui/parts.js').Scene} Scene */

/** @param {Scene} scene @param {number} fn */
const changeOf = ({ page, profile, selection, state }, fn) =>
  rowsByIdentity(comparisonOf(page, selection), page.roles[state.side]).get(profile.identities[fn]);

/**
 * Red for slower and blue for faster. A change that could be noise stays grey.
 * @param {Scene} scene
 * @param {(name: string) => string} color
 * @returns {(fn: number) => string}
 */
export function changeColors(scene, color) {
  const full = fullChange(comparisonOf(scene.page, scene.selection));
  const [slower, faster, same] = ['slower-fill', 'faster-fill', 'same-fill'].map(color);
  return (fn) => {
    const row = changeOf(scene, fn);
    if (!row || row.isNoise) return same;
    const strength = (Math.abs(row.after - row.before) / full) ** 0.7;
    return `color-mix(in srgb, ${row.after > row.before ? slower : faster} ${Math.round(100 * strength)}%, ${same})`;
  };
}

/** @param {Scene} scene @param {number} fn */
export function describeChange(scene, fn) {
  const row = changeOf(scene, fn);
  if (!row)
    return el(
      'div',
      'dim',
      scene.profile.isScripted[fn]
        ? 'It has nothing of its own on either side.'
        : 'It is compared as a part of its caller.',
    );
  const format = (/** @type {number} */ amount) => formatAmount(amount, scene.profile.measure);
  const change = `${withSign(row.after - row.before, format)} (${formatRelativeChange(row)})`;
  return el(
    'div',
    {},
    `Own, mean of all runs: ${format(row.before)} before, ${format(row.after)} after, ${change}${row.isNoise ? ', within the noise' : ''}`,
  );
}
