// What changed between two sets of runs. The figures are those of `tickscope diff`.
import { largestChange } from '../analysis/changes.js';
import { textMatcher } from '../analysis/groups.js';
import { el, fill } from '../ui/dom.js';
import { atFunction, emptyNote, link, named, pathText } from '../ui/parts.js';
import { showSortableTable } from '../ui/sortable_table.js';
import { formatAmount, formatPercent, isTime } from '../ui/units.js';

/**
 * @typedef {import('../ui/parts.js').Scene} Scene
 * @typedef {import('../data/types.js').ComparisonRow} ComparisonRow
 */

/** @param {number} change @param {(size: number) => string} format */
const withSign = (change, format) => (change === 0 ? '' : change > 0 ? '+' : '−') + format(Math.abs(change));

/**
 * @param {Scene} scene
 * @param {ComparisonRow[]} rows
 * @returns {import('../ui/sortable_table.js').Column<ComparisonRow>[]}
 */
function comparisonColumns(scene, rows) {
  const { measure } = scene.profile;
  const format = (/** @type {number} */ amount) => formatAmount(amount, measure);
  const largest = largestChange(rows);
  const changeCell = (/** @type {ComparisonRow} */ { before, after, isNoise }) => {
    const direction = after > before ? 'slower' : 'faster';
    const cell = el(
      'td',
      { class: `change ${direction}${isNoise ? ' noise' : ''}`, title: isNoise && 'Within the noise' },
      el('span', 'bar'),
      el('span', 'time', withSign(after - before, format)),
      el('span', 'share', before === 0 ? 'new' : after === 0 ? 'gone' : withSign(after / before - 1, formatPercent)),
    );
    cell.style.setProperty('--share', `${(50 * Math.abs(after - before)) / largest}%`);
    return cell;
  };
  const amountCell = (/** @type {number} */ amount, /** @type {string} */ name) =>
    el('td', { class: `figure ${name}`, 'data-ms': amount / 1000 }, format(amount));
  return [
    {
      key: 'change',
      title: `Change in own ${isTime(measure) ? 'time' : measure.name}`,
      value: (row) => Math.abs(row.after - row.before),
      cell: changeCell,
    },
    { key: 'before', title: 'Before', value: (row) => row.before, cell: (row) => amountCell(row.before, 'before') },
    { key: 'after', title: 'After', value: (row) => row.after, cell: (row) => amountCell(row.after, 'after') },
    {
      key: 'name',
      title: 'Name',
      value: (row) => row.label.toLowerCase(),
      cell: (row) => el('td', 'name', named(scene, row)),
    },
    {
      key: 'place',
      title: 'Place',
      value: (row) => row.place,
      cell: (row) => el('td', 'place', row.kind !== 'marker' && pathText(row.place)),
    },
  ];
}

/**
 * Opens a row's function in the current profile, or in the other one if only that has it.
 * @param {Scene} scene
 * @param {ComparisonRow} row
 */
function openRow({ state, store }, { functions }) {
  const side = functions[state.side] >= 0 ? state.side : functions.findLastIndex((fn) => fn >= 0);
  if (side >= 0) store.go({ ...(side !== state.side && onSide(side)), ...atFunction(functions[side]), sort: 'own' });
}

/**
 * The state that shows another of the page's profiles. It resets ids and times, which differ between profiles.
 * @param {number} side
 */
export const onSide = (side) => ({
  side,
  range: null,
  window: null,
  thread: -1,
  zoom: [],
  pick: -1,
  file: -1,
  line: 0,
  block: -1,
});

/** @returns {import('../ui/parts.js').View} */
export function createComparisonView() {
  const [header, scroller] = [el('header', 'verdict'), el('div', 'scroller')];
  return {
    element: el('div', 'pane comparison', header, scroller),
    show(scene) {
      const {
        page: { comparison },
        state,
      } = scene;
      if (!comparison) return;
      fill(
        header,
        el('h1', comparison.verdict, comparison.title.replace('->', '→')),
        el(
          'p',
          'dim',
          comparison.evidence.join(' '),
          ' ',
          link(scene, { view: 'flame', flame: 'change', zoom: [] }, 'See the changes on the flame graph'),
        ),
      );
      const holds = textMatcher(state.search);
      const rows = comparison.rows.filter(
        (row) => !((state.hidden >> row.category) & 1) && (holds(row.label) || holds(row.place)),
      );
      if (rows.length === 0) return fill(scroller, emptyNote('No function to compare.'));
      showSortableTable(scene, scroller, {
        columns: comparisonColumns(scene, comparison.rows),
        rows,
        defaultSort: 'change',
        describe: (row) => ({ key: `${row.place} ${row.label}`, isCurrent: false, open: () => openRow(scene, row) }),
      });
    },
  };
}
