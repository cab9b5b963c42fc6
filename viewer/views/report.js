// Shows tables that a command has worked out and worded, such as those of `imports`.
import { textMatcher } from '../analysis/search.js';
import { el, fill } from '../ui/dom.js';
import { atLine, emptyNote, link, NO_MATCH } from '../ui/parts.js';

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
  const holds = textMatcher(scene.state.search);
  if (!columns || !rows)
    return holds(`${title} ${text}`) ? [heading, text !== '' && el('p', isWarning ? 'warning' : '', text)] : [];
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
  if (body.length === 0) return [];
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
export const isNarrowed = ({ state }) =>
  state.range !== null || state.thread >= 0 || state.route >= 0 || state.hidden !== 0;

/** @param {Scene} scene @param {ReportBlock[]} [blocks] */
export function reportOf(scene, blocks = []) {
  const content = blocks.flatMap((block) => reportBlock(scene, block));
  return content.length > 0 && el('section', 'report', content);
}

/**
 * A report for a view whose other figures follow the selection.
 * @param {Scene} scene
 * @param {ReportBlock[]} [blocks]
 */
export function reportOfWholePage(scene, blocks) {
  const report = reportOf(scene, blocks);
  if (report && isNarrowed(scene))
    report.append(el('p', 'warning', 'This box is about all that the page holds, not the selection.'));
  return report;
}

/** @returns {import('../ui/parts.js').View} */
export function createImportsView() {
  const element = el('div', 'summary scroller imports');
  return {
    element,
    show: (scene) => fill(element, reportOf(scene, scene.profile.reports.imports) || emptyNote(NO_MATCH)),
  };
}
