// The threads with their busy time, and the CPU time of their processes, the thread pool's included.
import { cpuUseOf } from '../analysis/cpu_use.js';
import { textMatcher } from '../analysis/search.js';
import { selectionWith } from '../analysis/selection.js';
import { budgetByThread, weightByThread } from '../analysis/time_budget.js';
import { hottestByColumn } from '../analysis/totals.js';
import { el, fill } from '../ui/dom.js';
import { emptyNote, functionLink, NO_MATCH, threadLabel, timeCell, weightCell } from '../ui/parts.js';
import { showSortableTable } from '../ui/sortable_table.js';
import { formatDuration, isTime } from '../ui/units.js';
import { reportOfWholePage } from './report.js';

/** @typedef {import('../ui/parts.js').Scene} Scene */

/** @param {Scene} scene */
function describeCpuUse({ selection, profile }) {
  const use = cpuUseOf(selection);
  if (!use) return [];
  const figure = (/** @type {'total' | 'pool' | 'helpers' | 'sampler'} */ part) =>
    el('b', { class: `cpu-${part}`, 'data-ms': use[part] / 1000 }, formatDuration(use[part]));
  return [
    el(
      'p',
      {},
      ['CPU time of the whole processes: ', figure('total'), '. Of that, '],
      use.knowsPool && ['the thread pool took ', figure('pool'), ', '],
      ["V8's helpers took ", figure('helpers'), ' and the sampler ', figure('sampler'), '.'],
    ),
    use.fullPool >= profile.rules.saturatedPoolTime &&
      el(
        'p',
        { class: 'warning full-pool', 'data-ms': use.fullPool / 1000 },
        `The pool was saturated for ${formatDuration(use.fullPool)}: all its threads worked, so crypto, zlib, fs and DNS calls had to queue.`,
      ),
  ];
}

/**
 * @param {Scene} scene Its selection must have all threads.
 * @param {ReturnType<typeof hottestByColumn>} hottest
 */
function threadColumns(scene, hottest) {
  const { measure, functions } = scene.profile;
  const weights = weightByThread(scene.selection);
  const idleOf = (/** @type {number} */ id) => budgetByThread(scene.selection).get(id)?.idle ?? 0;
  /** @type {import('../ui/sortable_table.js').Column<number>[]} */
  const columns = [
    {
      key: 'total',
      title: isTime(measure) ? 'Busy' : 'Total',
      value: (id) => weights.amount[id],
      cell: (id) => weightCell(scene, weights.at(id), 'total'),
    },
    { key: 'idle', title: 'Idle', value: idleOf, cell: (id) => timeCell(idleOf(id), 'idle') },
    {
      key: 'name',
      title: 'Thread',
      value: (id) => -id,
      cell: (id) => el('td', 'name', el('bdi', { title: threadLabel(scene, id) }, threadLabel(scene, id))),
    },
    {
      key: 'lead',
      title: 'Hottest',
      value: (id) => functions[hottest[id]?.fn]?.label ?? '',
      cell: (id) => el('td', 'lead', hottest[id] && functionLink(scene, hottest[id].fn, { thread: id })),
    },
  ];
  return columns.filter(({ key }) => key !== 'idle' || isTime(measure));
}

/** @returns {import('../ui/parts.js').View} */
export function createThreadsView() {
  const [header, scroller] = [el('header', 'intro'), el('div', 'scroller')];
  return {
    element: el('div', 'pane threads', header, scroller),
    show(scene) {
      const { profile, state, store } = scene;
      fill(header, describeCpuUse(scene), reportOfWholePage(scene, profile.reports.pool));
      const selection = selectionWith(scene.selection, { thread: -1 });
      const hottest = hottestByColumn(selection, selection.profile.samples.thread, true);
      const holds = textMatcher(state.search);
      const rows = profile.threads
        .map(({ id }) => id)
        .filter((id) => holds(threadLabel(scene, id)) || holds(profile.functions[hottest[id]?.fn]?.label ?? ''));
      if (rows.length === 0) return fill(scroller, emptyNote(NO_MATCH));
      showSortableTable(scene, scroller, {
        columns: threadColumns({ ...scene, selection }, hottest),
        rows,
        defaultSort: 'total',
        describe: (id) => ({
          key: `thread-${id}`,
          isCurrent: id === state.thread,
          open: () => store.go({ view: 'summary', thread: id, search: '' }),
        }),
      });
    },
  };
}
