// Functions, files or packages by self, own and total time.
import { groupsOf } from '../analysis/groups.js';
import { matchesOf, textMatcher } from '../analysis/search.js';
import { totalsOf } from '../analysis/totals.js';
import { el, fill } from '../ui/dom.js';
import {
  atSourceOf,
  emptyNote,
  hintText,
  link,
  named,
  NO_MATCH,
  pathText,
  segmented,
  weightCell,
} from '../ui/parts.js';
import { showSortableTable } from '../ui/sortable_table.js';
import { formatCount } from '../ui/units.js';
import { showDetails } from './details.js';

/** @typedef {import('../ui/parts.js').Scene} Scene */

export const GROUPINGS = { function: 'Functions', file: 'Files', package: 'Packages' };

const WEIGHT_COLUMNS = /** @type {const} */ ([
  ['self', 'Self', 'In its own code'],
  ['own', 'Own', 'With the native code and garbage collection that it causes'],
  ['total', 'Total', 'With all that it calls'],
]);

/** @param {Scene} scene @returns {import('../ui/sortable_table.js').Column<number>[]} */
function tableColumns(scene) {
  const { by } = scene.state;
  const { rows } = groupsOf(scene.profile, by);
  const totals = totalsOf(scene.selection, by);
  const placeCell = (/** @type {number} */ id) => {
    const source = atSourceOf(scene, id);
    return el(
      'td',
      'place',
      source ? link(scene, source, pathText(rows[id].place), { tabindex: '-1' }) : pathText(rows[id].place),
    );
  };
  /** @type {import('../ui/sortable_table.js').Column<number>[]} */
  const columns = WEIGHT_COLUMNS.map(([key, title, help]) => ({
    key,
    title,
    help,
    value: (id) => totals[key].amount[id],
    cell: (id) => weightCell(scene, totals[key].at(id), key),
  }));
  columns.push({
    key: 'name',
    title: 'Name',
    value: (id) => rows[id].label.toLowerCase(),
    cell: (id) => el('td', 'name', named(scene, rows[id])),
  });
  if (by === 'function') columns.push({ key: 'place', title: 'Place', value: (id) => rows[id].place, cell: placeCell });
  return columns;
}

/** @returns {import('../ui/parts.js').View} */
export function createTableView() {
  const [toolbar, scroller, details] = [el('div', 'toolbar'), el('div', 'scroller'), el('aside', 'details')];
  return {
    element: el('div', 'split table', el('div', 'pane', toolbar, scroller), details),
    show(scene) {
      const { state, profile, store } = scene;
      const matches = matchesOf(profile, state.search);
      const groups = groupsOf(profile, state.by);
      const [found, holds] = [new Set(groups.ofFunction.filter((_, fn) => matches[fn])), textMatcher(state.search)];
      const rows = totalsOf(scene.selection, state.by).total.ranked(
        (id) => found.has(id) || holds(groups.rows[id].label),
      );
      fill(
        toolbar,
        segmented(
          scene,
          Object.entries(GROUPINGS).map(([by, label]) => [label, by === state.by, { by, pick: -1 }]),
        ),
        hintText(`${formatCount(rows.length, 'row')}. Choose one to see its callers and callees.`),
      );
      showDetails(scene, details);
      if (rows.length === 0) return fill(scroller, emptyNote(NO_MATCH));
      showSortableTable(scene, scroller, {
        columns: tableColumns(scene),
        rows,
        defaultSort: 'self',
        describe: (id) => ({
          key: `${state.by}-${id}`,
          isCurrent: id === state.pick,
          open: () => store.go({ pick: id }),
        }),
      });
    },
  };
}
