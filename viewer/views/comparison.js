// What changed between two sets of runs. The figures are those of `tickscope diff`.
import { comparisonOf, fullChange } from '../analysis/changes.js';
import { textMatcher } from '../analysis/search.js';
import { el, fill } from '../ui/dom.js';
import { atFunction, emptyNote, link, named, NO_MATCH, onSide, pathText } from '../ui/parts.js';
import { showSortableTable } from '../ui/sortable_table.js';
import { formatAmount, formatRelativeChange, isTime, withSign } from '../ui/units.js';

/**
 * @typedef {import('../ui/parts.js').Scene} Scene
 * @typedef {import('../data/types.js').ComparisonRow} ComparisonRow
 */

/**
 * @param {Scene} scene
 * @param {number} largest The change that fills a bar.
 * @returns {import('../ui/sortable_table.js').Column<ComparisonRow>[]}
 */
function comparisonColumns(scene, largest) {
  const { measure } = scene.profile;
  const format = (/** @type {number} */ amount) => formatAmount(amount, measure);
  const changeCell = (/** @type {ComparisonRow} */ { before, after, isNoise }) => {
    const direction = after > before ? 'slower' : 'faster';
    const cell = el(
      'td',
      { class: `change ${direction}${isNoise ? ' noise' : ''}`, title: isNoise && 'Within the noise' },
      el('span', 'bar'),
      el('span', 'time', withSign(after - before, format)),
      el('span', 'share', formatRelativeChange({ before, after })),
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
 * Opens a row's function in the current run, or else in the first run that sampled it.
 * @param {Scene} scene
 * @param {ComparisonRow} row
 */
async function openRow({ state, store, profiles }, { identity }) {
  for (const side of [state.side, ...profiles.withRole('after'), ...profiles.withRole('before')]) {
    const wanted = identity[profiles.roles[side]];
    const fn = wanted < 0 ? -1 : (await profiles.load(side)).identities.indexOf(wanted);
    if (fn >= 0) return store.go({ ...(side !== state.side && onSide(side)), ...atFunction(fn) });
  }
}

/** @param {Scene} scene @param {import('../data/types.js').Comparison} comparison */
function describeMissingRuns({ page }, { runs }) {
  const [held, all] = [page.roles.length, runs.before + runs.after];
  return (
    held < all &&
    ` These figures are from all ${all} runs, but the page has room to show only ${held} of them in the other views.`
  );
}

/** @returns {import('../ui/parts.js').View} */
export function createComparisonView() {
  const [header, scroller] = [el('header', 'verdict'), el('div', 'scroller')];
  return {
    element: el('div', 'pane comparison', header, scroller),
    show(scene) {
      const comparison = comparisonOf(scene.page, scene.selection);
      fill(
        header,
        el('h1', comparison.verdict, comparison.title.replace('->', '→')),
        el(
          'p',
          'dim',
          comparison.evidence.join(' '),
          describeMissingRuns(scene, comparison),
          ' ',
          link(scene, { view: 'flame', flame: 'change', zoom: [] }, 'See the changes on the flame graph'),
        ),
      );
      const holds = textMatcher(scene.state.search);
      const rows = comparison.rows.filter((row) => [row.label, row.name, row.place].some(holds));
      if (rows.length === 0)
        return fill(scroller, emptyNote(scene.state.search ? NO_MATCH : 'No function to compare.'));
      showSortableTable(scene, scroller, {
        columns: comparisonColumns(scene, fullChange(comparison)),
        rows,
        defaultSort: 'change',
        describe: (row) => ({ key: `${row.place} ${row.label}`, isCurrent: false, open: () => openRow(scene, row) }),
      });
    },
  };
}
