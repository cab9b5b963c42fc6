// Shows tables that a command has worked out and worded, such as those of `requests` and `imports`.
import { textMatcher } from '../analysis/groups.js';
import { el, fill } from '../ui/dom.js';
import { atLine, link } from '../ui/parts.js';

/**
 * @typedef {import('../ui/parts.js').Scene} Scene
 * @typedef {import('../data/types.js').ReportBlock} ReportBlock
 */

/** @param {Scene} scene @param {import('../data/types.js').ReportCell} cell @param {boolean} isNumber */
function reportCell(scene, { text, isDim, file, line }, isNumber) {
  const content = el('bdi', {}, text);
  return el(
    'td',
    [isNumber && 'number', isDim && 'dim'].filter(Boolean).join(' '),
    file === undefined ? content : link(scene, atLine(file, line ?? 0), content),
  );
}

/** @param {Scene} scene @param {ReportBlock} block */
function reportBlock(scene, { title, text, isWarning, columns, rows }) {
  const heading = title !== '' && el('h2', {}, title);
  if (!columns || !rows) return [heading, text !== '' && el('p', isWarning ? 'warning' : '', text)];
  const holds = textMatcher(scene.state.search);
  const head = columns.map((column) => el('th', column.isNumber ? 'number' : '', column.title));
  const body = rows
    .filter((row) => row.some((cell) => holds(cell.text)))
    .map((row) =>
      el(
        'tr',
        {},
        row.map((cell, i) => reportCell(scene, cell, columns[i].isNumber)),
      ),
    );
  const hasTitles = columns.some((column) => column.title !== '');
  return [
    heading,
    el('div', 'wide', el('table', {}, hasTitles && el('thead', {}, el('tr', {}, head)), el('tbody', {}, body))),
    text !== '' && el('p', 'dim', text),
  ];
}

/**
 * Whether the user has chosen less than the page holds. A report's figures do not follow such a choice.
 * @param {Scene} scene
 */
export const isNarrowed = ({ state }) => state.range !== null || state.thread >= 0 || state.hidden !== 0;

/** @param {Scene} scene @param {ReportBlock[]} blocks */
export const reportOf = (scene, blocks) =>
  blocks.length > 0 &&
  el(
    'section',
    'report',
    blocks.flatMap((block) => reportBlock(scene, block)),
  );

/** @param {'requests' | 'imports'} name @returns {import('../ui/parts.js').View} */
export function createReportView(name) {
  const element = el('div', 'summary scroller');
  const show = (/** @type {Scene} */ scene) =>
    fill(
      element,
      isNarrowed(scene) &&
        el(
          'p',
          'warning',
          `These figures ignore the range, thread and switches. \`tickscope ${name}\` can apply them.`,
        ),
      reportOf(scene, scene.profile.reports[name] ?? []),
    );
  return { element, show };
}
