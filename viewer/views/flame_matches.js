// Goes from one match of a search to the next in the flame graph, however narrow or deep they are.
import { matchingCalls } from '../analysis/search.js';
import { functionsDownTo, nodeAtEndOf } from '../analysis/tree.js';
import { el } from '../ui/dom.js';
import { describeWeight, link, telling } from '../ui/parts.js';
import { formatCount, thousands } from '../ui/units.js';

/** @typedef {import('../ui/parts.js').Scene} Scene */

/** @param {Scene} scene */
const isTopDown = ({ state }) => state.flame === 'merged' || state.flame === 'change';

/**
 * The index of the match that the graph is zoomed to, or -1.
 * @param {Scene} scene
 * @param {number[]} nodes
 */
const currentMatch = (scene, nodes) =>
  isTopDown(scene) ? nodes.indexOf(nodeAtEndOf(scene.selection.tree, scene.state.zoom)) : -1;

/**
 * The state that zooms to the next or the previous match, heaviest first. It is null if nothing matches.
 * @param {Scene} scene
 * @param {number} direction
 * @returns {Partial<import('../state.js').State> | null}
 */
export function atMatch(scene, direction) {
  const nodes = scene.query === '' ? [] : matchingCalls(scene.selection, scene.query).nodes;
  const at = currentMatch(scene, nodes);
  const node = nodes.at(at < 0 ? Math.min(0, direction) : (at + direction) % nodes.length);
  if (node === undefined) return null;
  const { tree } = scene.selection;
  return {
    flame: isTopDown(scene) ? scene.state.flame : 'merged',
    zoom: functionsDownTo(tree, node),
    by: 'function',
    pick: tree.fn[node],
  };
}

/**
 * What the toolbar says of the matches.
 * @param {Scene} scene
 */
export function matchControls(scene) {
  const { nodes, weight } = matchingCalls(scene.selection, scene.query);
  const at = currentMatch(scene, nodes);
  const button = (/** @type {string} */ label, /** @type {number} */ direction, /** @type {string} */ key) => {
    const state = atMatch(scene, direction);
    return state && link(scene, state, label, { class: 'button', 'data-key': label, title: `Key ${key}` });
  };
  const what = typeof scene.query === 'number' ? telling(scene.profile.functions[scene.query]) : 'Matches';
  const places = `${at < 0 ? '' : `${thousands(at + 1)} of `}${formatCount(nodes.length, 'place')}`;
  return [
    button('Previous', -1, 'p'),
    el('span', 'places', places),
    button('Next', 1, 'n'),
    typeof scene.query === 'number' && link(scene, { found: -1 }, 'Light all', { class: 'button' }),
    el(
      'span',
      { class: 'hint', 'data-ticks': weight.ticks },
      el('bdi', {}, what),
      `: ${describeWeight(scene, weight)}`,
    ),
  ];
}
