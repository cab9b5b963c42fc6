// A table that sorts by any column, grows as it is scrolled, and is walked with the arrow keys.
import { el, fill } from './dom.js';

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} key
 * @property {string} title
 * @property {string} [help]
 * @property {(row: Row) => number | string} value The sort key. At first, numbers descend and text ascends.
 * @property {(row: Row) => HTMLElement} cell
 */

const TABLE_ROW_HEIGHT = 26;

/**
 * What each table showed last: which list, and which of its rows was current.
 * @type {WeakMap<HTMLElement, {list: string, currentKey?: string}>}
 */
const lastShown = new WeakMap();

/** Rows are added in batches. A batch is two windows tall, so that there is always a page to scroll. */
const rowsAtATime = () => Math.max(10, Math.ceil((2 * (innerHeight - 200)) / TABLE_ROW_HEIGHT));

/** @param {KeyboardEvent} event */
function walkRows(event) {
  const row = event.target;
  if (!(row instanceof HTMLTableRowElement)) return;
  const next = { ArrowDown: row.nextElementSibling, ArrowUp: row.previousElementSibling }[event.key];
  if (event.key === 'Enter') row.click();
  if (!(next instanceof HTMLElement)) return;
  event.preventDefault();
  next.focus();
}

/**
 * @template Row
 * @param {import('./parts.js').Scene} scene
 * @param {HTMLElement} scroller The element to fill with the table.
 * @param {object} table
 * @param {Column<Row>[]} table.columns
 * @param {Row[]} table.rows
 * @param {string} table.defaultSort
 * @param {(row: Row) => {key: string, isCurrent: boolean, open: () => void}} table.describe
 */
export function showSortableTable({ state, store }, scroller, { columns, rows: unsorted, defaultSort, describe }) {
  const sorts = state.sort.split(',').filter(Boolean);
  const ownSort = sorts.find((entry) => entry.startsWith(`${state.view}:`));
  const sort = ownSort?.split(':')[1] ?? '';
  const sortBy = (/** @type {string} */ key) =>
    store.go({ sort: [...sorts.filter((entry) => entry !== ownSort), `${state.view}:${key}`].join() });
  const isReversed = sort.startsWith('-');
  const find = (/** @type {string} */ key) => columns.find((column) => column.key === key);
  const sorted = find(sort.replace('-', '')) ?? find(defaultSort) ?? columns[0];
  const isText = unsorted.length > 0 && typeof sorted.value(unsorted[0]) === 'string';
  const direction = isText === isReversed ? -1 : 1;
  const rows = unsorted
    .map((row) => ({ row, value: sorted.value(row) }))
    .sort((a, b) => (a.value === b.value ? 0 : a.value > b.value ? direction : -direction))
    .map(({ row }) => row);

  const heading = (/** @type {Column<Row>} */ column) =>
    el(
      'th',
      { class: column.key, 'aria-sort': column === sorted && (direction > 0 ? 'ascending' : 'descending') },
      el(
        'button',
        {
          title: column.help,
          'data-key': `sort-${column.key}`,
          onclick: () => sortBy(column === sorted && !isReversed ? `-${column.key}` : column.key),
        },
        column.title,
      ),
    );
  const body = el('tbody', { onkeydown: walkRows });
  const current = rows.findIndex((row) => describe(row).isCurrent);
  const more = el('button', { class: 'more', onclick: () => grow(rows.length) }, `Show all ${rows.length} rows`);
  const grow = (/** @type {number} */ count) => {
    for (let i = body.rows.length; i < Math.min(count, rows.length); i++) {
      const { key, isCurrent, open } = describe(rows[i]);
      body.append(
        el(
          'tr',
          { tabindex: i === 0 || isCurrent ? 0 : -1, 'data-key': key, 'aria-current': isCurrent, onclick: open },
          columns.map((column) => column.cell(rows[i])),
        ),
      );
    }
    more.hidden = body.rows.length === rows.length;
  };
  // The same list keeps its place, and so needs all the rows down to there.
  const shown = {
    list: [sort, state.by, state.search, state.side].join(),
    currentKey: current < 0 ? undefined : describe(rows[current]).key,
  };
  const last = lastShown.get(scroller);
  const top = last?.list === shown.list ? scroller.scrollTop : 0;
  const revealsCurrent = current >= 0 && last?.currentKey !== shown.currentKey;
  lastShown.set(scroller, shown);
  grow(Math.max(top / TABLE_ROW_HEIGHT, revealsCurrent ? current : 0) + rowsAtATime());
  scroller.onscroll = () => {
    if (scroller.scrollTop + 2 * scroller.clientHeight > scroller.scrollHeight) grow(body.rows.length + rowsAtATime());
  };
  fill(scroller, el('table', 'rows sortable', el('thead', {}, el('tr', {}, columns.map(heading))), body), more);
  scroller.scrollTop = top;
  if (revealsCurrent) body.rows[current].scrollIntoView({ block: 'nearest' });
}
