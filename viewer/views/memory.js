// Who allocates, who still holds memory at the end, and what collecting it costs.
import { categoryWeights } from '../analysis/findings.js';
import { selectionOf } from '../analysis/selection.js';
import { shareOf } from '../analysis/weights.js';
import { el, fill } from '../ui/dom.js';
import { link, onSide } from '../ui/parts.js';
import { formatAmount, formatPercent } from '../ui/units.js';
import { hotFunctionCard, listedHotFunctions } from './hot_functions.js';
import { reportOfWholePage } from './report.js';

/** @typedef {import('../ui/parts.js').Scene} Scene */

/**
 * The scene of all of the profile that has this role, if the page has one. Its links lead into that profile.
 * @param {Scene} scene
 * @param {string} role
 * @returns {Promise<Scene | undefined>}
 */
async function sceneOfRole(scene, role) {
  const [side] = scene.profiles.withRole(role);
  if (side === undefined) return undefined;
  const [profile, onLink] = [await scene.profiles.load(side), onSide(side)];
  const state = { ...scene.state, ...onLink };
  return { ...scene, profile, state, onLink, selection: selectionOf(profile, state) };
}

/**
 * A profile's total, as a link to its flame graph.
 * @param {Scene} scene
 * @param {string} name
 */
function totalLink(scene, name) {
  const { amount } = scene.selection.total;
  return link(scene, { view: 'flame' }, `${formatAmount(amount, scene.profile.measure)} ${name}`, {
    'data-amount': String(amount),
  });
}

/** @returns {import('../ui/parts.js').View} */
export function createMemoryView() {
  const element = el('div', 'summary scroller memory');
  return {
    element,
    async show(scene) {
      const [time, allocated, live] = await Promise.all(
        ['main', 'allocated', 'live'].map((role) => sceneOfRole(scene, role)),
      );
      if (!time || !allocated) return;
      const gc = categoryWeights(time.selection).at(time.profile.rules.categories.gc);
      const share = formatPercent(shareOf(gc, time.selection.total));
      fill(
        element,
        el(
          'h1',
          {},
          totalLink(allocated, 'allocated'),
          live && [', ', totalLink(live, 'still held')],
          `. Garbage collection took ${formatAmount(gc.amount, time.profile.measure)} (${share}).`,
        ),
        reportOfWholePage(time, time.profile.reports.growth),
        el(
          'div',
          'cards',
          hotFunctionCard(allocated, listedHotFunctions(allocated), 'Allocated by'),
          live && hotFunctionCard(live, listedHotFunctions(live), 'Still held by'),
        ),
      );
    },
  };
}
