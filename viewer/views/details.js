// The panel beside the table and the flame graph: one function, file or package, with its callers and callees.
import { groupsOf } from '../analysis/groups.js';
import { neighboursOf, totalsOf } from '../analysis/totals.js';
import { el, fill } from '../ui/dom.js';
import { atLine, atSourceOf, link, named, pathText, telling, weightCell } from '../ui/parts.js';

/** @typedef {import('../ui/parts.js').Scene} Scene */

const MOST_NEIGHBOURS = 30;

/**
 * @param {Scene} scene
 * @param {string} title
 * @param {{id: number, weight: import('../analysis/weights.js').Weight}[]} neighbours
 */
function neighbourList(scene, title, neighbours) {
  const { rows } = groupsOf(scene.profile, scene.state.by);
  const rest = neighbours.length - MOST_NEIGHBOURS;
  return el(
    'section',
    title.toLowerCase(),
    el('h3', {}, title),
    el(
      'table',
      'rows',
      el(
        'tbody',
        {},
        neighbours.slice(0, MOST_NEIGHBOURS).map(({ id, weight }) =>
          el(
            'tr',
            {},
            el(
              'td',
              {},
              link(scene, { pick: id }, named(scene, { ...rows[id], label: telling(rows[id]) }), {
                class: 'name',
                title: rows[id].place,
              }),
            ),
            weightCell(scene, weight, 'total'),
          ),
        ),
      ),
    ),
    (rest > 0 || neighbours.length === 0) && el('p', 'dim', rest > 0 ? `and ${rest} lighter ones` : 'None'),
  );
}

/** @param {Scene} scene @param {HTMLElement} panel */
export function showDetails(scene, panel) {
  const { by, pick } = scene.state;
  const group = groupsOf(scene.profile, by).rows[pick];
  panel.hidden = !group;
  if (!group) return;
  const totals = totalsOf(scene.selection, by);
  const { callers, callees } = neighboursOf(scene.selection, by, pick);
  const hasLines = by === 'file' && scene.profile.lines.file.includes(group.file);
  const source = by === 'function' ? atSourceOf(scene, pick) : hasLines && atLine(group.file, 0);
  const block = by === 'function' ? (scene.profile.bytecode?.blocks.findIndex(({ fn }) => fn === pick) ?? -1) : -1;
  fill(
    panel,
    el(
      'header',
      {},
      el('h2', {}, named(scene, group)),
      link(scene, { pick: -1 }, '×', { class: 'close', 'aria-label': 'Close the details' }),
    ),
    group.place && el('div', 'under', pathText(group.place)),
    el(
      'p',
      'actions',
      source && link(scene, source, 'Source', { class: 'button' }),
      block >= 0 && link(scene, { view: 'bytecode', block }, 'Bytecode', { class: 'button' }),
      by === 'function' && [
        link(scene, { view: 'flame', flame: 'merged', zoom: [], search: '', found: pick }, 'Find in flame graph', {
          class: 'button find',
        }),
        link(scene, { view: 'flame', flame: 'around', zoom: [], search: '', found: -1 }, 'Graph around it', {
          class: 'button around',
        }),
      ],
    ),
    el(
      'table',
      'rows',
      el(
        'tbody',
        {},
        /** @type {const} */ (['self', 'own', 'total']).map((name) =>
          el('tr', {}, el('td', 'capital', name), weightCell(scene, totals[name].at(pick), name)),
        ),
      ),
    ),
    neighbourList(scene, 'Callers', callers),
    neighbourList(scene, 'Callees', callees),
  );
}
