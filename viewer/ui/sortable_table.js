// A table that sorts by any column and is walked with the arrow keys. Only the rows near the window have elements.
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
/** Rows are made in batches, so that not every step of scrolling needs new ones. */
const ROWS_IN_BATCH = 8;

/**
 * What each table showed last: which list, and which of its rows was current.
 * @type {WeakMap<HTMLElement, {list: string, currentKey?: string}>}
 */
const lastShown = new WeakMap();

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
  let made = '';
  const showRowsAt = (/** @type {number} */ top) => {
    const batchAt = (/** @type {number} */ y) => Math.floor(y / TABLE_ROW_HEIGHT / ROWS_IN_BATCH);
    const first = Math.max(0, (batchAt(top) - 1) * ROWS_IN_BATCH);
    const end = Math.min(
      rows.length,
      (batchAt(top + Math.max(innerHeight, scroller.clientHeight)) + 1) * ROWS_IN_BATCH,
    );
    if (made === `${first} ${end}`) return;
    made = `${first} ${end}`;
    const tabStop = current >= first && current < end ? current : Math.min(end - 1, Math.ceil(top / TABLE_ROW_HEIGHT));
    body.style.setProperty('--above', `${first * TABLE_ROW_HEIGHT}px`);
    body.style.setProperty('--below', `${(rows.length - end) * TABLE_ROW_HEIGHT}px`);
    fill(
      body,
      rows.slice(first, end).map((row, i) => {
        const { key, isCurrent, open } = describe(row);
        const attributes = {
          tabindex: first + i === tabStop ? 0 : -1,
          'data-key': key,
          'aria-current': isCurrent,
          onclick: open,
        };
        return el(
          'tr',
          attributes,
          columns.map((column) => column.cell(row)),
        );
      }),
    );
  };

  // The same list keeps its place, unless a row has become the current one out of sight.
  const shown = {
    list: [sort, state.by, state.search, state.side].join(),
    currentKey: current < 0 ? undefined : describe(rows[current]).key,
  };
  const last = lastShown.get(scroller);
  lastShown.set(scroller, shown);
  const room = scroller.clientHeight - 2 * TABLE_ROW_HEIGHT;
  let top = last?.list === shown.list ? scroller.scrollTop : 0;
  const y = current * TABLE_ROW_HEIGHT;
  if (
    current >= 0 &&
    last?.currentKey !== shown.currentKey &&
    (y < top - TABLE_ROW_HEIGHT || y > top + room + TABLE_ROW_HEIGHT)
  )
    top = y - room / 2;
  top = Math.max(0, Math.min(top, rows.length * TABLE_ROW_HEIGHT - room));
  showRowsAt(top);
  fill(
    scroller,
    el(
      'table',
      { class: 'rows sortable', 'aria-rowcount': rows.length + 1 },
      el('thead', {}, el('tr', {}, columns.map(heading))),
      body,
    ),
  );
  scroller.scrollTop = top;
  scroller.onscroll = () => showRowsAt(scroller.scrollTop);
}
