// Every stall in the selection, and the words in which all views describe one.
import { matchesOf, textMatcher } from '../analysis/search.js';
import { stallsIn } from '../analysis/stalls.js';
import { el, fill } from '../ui/dom.js';
import { duringStall, emptyNote, hintText, NO_MATCH, pathText, telling, threadLabel, timeCell } from '../ui/parts.js';
import { showSortableTable } from '../ui/sortable_table.js';
import { formatCount, formatDuration, formatInstant, formatPercent } from '../ui/units.js';

/**
 * @typedef {import('../ui/parts.js').Scene} Scene
 * @typedef {import('../data/types.js').Stall} Stall
 */

/**
 * The last calls on a stall's stack, without direct recursion and, if others remain, without Node's own. They
 * are called its cause only if they took enough of it.
 * @param {Scene} scene
 * @param {Stall} stall
 */
export function causeOfStall({ profile }, { stack, ownShare }) {
  if (stack.length === 0) return "Cause unknown here: the page's filter dropped some of its samples";
  const { functions, isScripted, rules } = profile;
  const distinct = stack.filter((fn, depth) => fn !== stack[depth + 1]);
  const usersOwn = distinct.filter(
    (fn) => fn === stack.at(-1) || (isScripted[fn] && functions[fn].category !== rules.categories.runtime),
  );
  const calls = (usersOwn.length > 1 ? usersOwn : distinct).slice(-3).map((fn) => telling(functions[fn]));
  return ownShare >= rules.tellingShare
    ? calls.join(' › ')
    : `Many functions; most in ${calls.at(-1)} (${formatPercent(ownShare)})`;
}

/** @param {Scene} scene @param {Stall} stall */
export const remarksOnStall = (scene, stall) =>
  [
    scene.profile.threads.length > 1 && `thread ${threadLabel(scene, stall.thread)}`,
    ...(stall.isWait ? stall.remarksIfWait : stall.remarks),
    stall.gc > 0 && `${formatDuration(stall.gc)} of GC`,
    10 * stall.silent >= scene.profile.rules.notableSilentTenths * stall.duration &&
      `${formatDuration(stall.silent)} without ticks`,
  ]
    .filter(Boolean)
    .join(' · ');

/**
 * The state that shows what ran during a stall. Without a timeline no range can be selected, so it shows the list.
 * @param {Scene} scene
 * @param {Stall} stall
 */
export const atStall = (scene, stall) =>
  scene.profile.hasTimes ? { view: 'flame', flame: 'time', ...duringStall(scene, stall) } : { view: 'stalls' };

/** @param {Scene} scene @param {Stall[]} stalls */
export function matchingStalls(scene, stalls) {
  if (!scene.state.search) return stalls;
  const [matches, holds] = [matchesOf(scene.profile, scene.state.search), textMatcher(scene.state.search)];
  return stalls.filter(
    (stall) =>
      stall.stack.some((fn) => matches[fn]) || holds(causeOfStall(scene, stall)) || holds(remarksOnStall(scene, stall)),
  );
}

/** @param {Scene} scene @returns {import('../ui/sortable_table.js').Column<Stall>[]} */
const stallColumns = (scene) => [
  {
    key: 'duration',
    title: 'Blocked',
    value: (stall) => stall.duration,
    cell: (stall) => timeCell(stall.duration, 'duration'),
  },
  {
    key: 'start',
    title: 'At',
    value: (stall) => stall.start,
    cell: ({ start }) => el('td', { class: 'figure start', 'data-ms': start / 1000 }, formatInstant(start, 1e4)),
  },
  {
    key: 'name',
    title: 'Cause',
    value: (stall) => causeOfStall(scene, stall),
    cell: (stall) => el('td', 'name', pathText(causeOfStall(scene, stall))),
  },
  {
    key: 'place',
    title: 'Remarks',
    value: (stall) => remarksOnStall(scene, stall),
    cell: (stall) => el('td', 'place', remarksOnStall(scene, stall)),
  },
];

/** @returns {import('../ui/parts.js').View} */
export function createStallsView() {
  const [toolbar, scroller] = [el('div', 'toolbar'), el('div', 'scroller')];
  return {
    element: el('div', 'pane all-stalls', toolbar, scroller),
    show(scene) {
      const rows = matchingStalls(scene, stallsIn(scene.selection));
      const least = formatDuration(scene.profile.rules.minStall);
      const blocked = formatDuration(rows.reduce((sum, stall) => sum + stall.duration, 0));
      fill(
        toolbar,
        hintText(
          `${formatCount(rows.length, 'stall')} of ${least} or more, ${blocked} in all.${scene.profile.hasTimes ? ' Choose one to see what ran.' : ''}`,
        ),
      );
      if (rows.length === 0)
        return fill(scroller, emptyNote(scene.state.search ? NO_MATCH : 'No stall lies in this selection.'));
      showSortableTable(scene, scroller, {
        columns: stallColumns(scene),
        rows,
        defaultSort: 'duration',
        describe: (stall) => ({
          key: `${stall.thread}-${stall.start}`,
          isCurrent: false,
          open: () => scene.store.go(atStall(scene, stall)),
        }),
      });
    },
  };
}
