// The routes of a server, with the figures of `tickscope requests`. Choosing one acts as --route does.
import { routesIn } from '../analysis/routes.js';
import { textMatcher } from '../analysis/search.js';
import { selectionWith } from '../analysis/selection.js';
import { el, fill } from '../ui/dom.js';
import { emptyNote, functionLink, NO_MATCH, timeCell } from '../ui/parts.js';
import { showSortableTable } from '../ui/sortable_table.js';
import { thousands } from '../ui/units.js';
import { reportOfWholePage } from './report.js';

/**
 * @typedef {import('../ui/parts.js').Scene} Scene
 * @typedef {ReturnType<typeof routesIn>[number]} RouteRow
 * @typedef {import('../ui/sortable_table.js').Column<RouteRow>} RouteColumn
 */

/** @param {Scene} scene @param {RouteRow} row */
const namesOfRoute = ({ profile }, { route, hottest }) => [
  profile.routes?.[route] ?? '',
  hottest ? profile.functions[hottest.fn].label : '',
];

/** @param {Scene} scene @returns {RouteColumn[]} */
function routeColumns(scene) {
  /** @type {(key: string, title: string, help: string, value: (row: RouteRow) => number) => RouteColumn} */
  const timeColumn = (key, title, help, value) => ({
    key,
    title,
    help,
    value,
    cell: (row) => timeCell(value(row), key),
  });
  return [
    {
      key: 'name',
      title: 'Route',
      value: (row) => namesOfRoute(scene, row)[0],
      cell: (row) => el('td', 'name', el('bdi', {}, namesOfRoute(scene, row)[0])),
    },
    {
      key: 'count',
      title: 'Requests',
      value: (row) => row.count,
      cell: (row) => el('td', 'figure count', thousands(row.count)),
    },
    timeColumn('sum', 'In all', 'The sum of their latencies', (row) => row.busy + row.waiting),
    timeColumn('p50', 'p50', 'Half of the requests took no longer', (row) => row.p50),
    timeColumn('p99', 'p99', '99% of the requests took no longer', (row) => row.p99),
    timeColumn('busy', 'Busy', 'The mean time in which the callbacks of one request ran', (row) =>
      Math.floor(row.busy / row.count),
    ),
    timeColumn('waiting', 'Waiting', 'The rest of the mean latency', (row) => Math.floor(row.waiting / row.count)),
    {
      key: 'lead',
      title: 'Hottest',
      value: (row) => namesOfRoute(scene, row)[1],
      cell: ({ hottest, route }) => el('td', 'lead', hottest && functionLink(scene, hottest.fn, { route })),
    },
  ];
}

/** @returns {import('../ui/parts.js').View} */
export function createRequestsView() {
  const [scroller, footer] = [el('div', 'scroller'), el('footer', 'intro')];
  return {
    element: el('div', 'pane requests', scroller, footer),
    show(scene) {
      const { state, store, profile } = scene;
      const holds = textMatcher(state.search);
      const rows = routesIn(selectionWith(scene.selection, { route: -1 })).filter((row) =>
        namesOfRoute(scene, row).some(holds),
      );
      fill(
        footer,
        el('p', 'dim', 'Choose a route to see only its work in every view.'),
        reportOfWholePage(scene, profile.reports.waits),
      );
      if (rows.length === 0)
        return fill(scroller, emptyNote(state.search ? NO_MATCH : 'No request ended in this selection.'));
      showSortableTable(scene, scroller, {
        columns: routeColumns(scene),
        rows,
        defaultSort: 'sum',
        describe: ({ route }) => ({
          key: `route-${route}`,
          isCurrent: route === state.route,
          open: () => store.go({ view: 'summary', route, search: '' }),
        }),
      });
    },
  };
}
