// The list beside the source text: the hot lines of the open file, and all files that have time.
import { deoptSites } from '../analysis/deopts.js';
import { groupsOf } from '../analysis/groups.js';
import { ownByLine, totalsOf } from '../analysis/totals.js';
import { remembered, Weights } from '../analysis/weights.js';
import { titledTable } from '../ui/cards.js';
import { el, fill } from '../ui/dom.js';
import { atLine, link, pathText, weightCell } from '../ui/parts.js';

/** @typedef {import('../ui/parts.js').Scene} Scene */

const MOST_FILES_LISTED = 200;

/** The scripts that were on a sampled stack or deoptimised, by own and then by total time. */
export const listedFiles = remembered((/** @type {Scene['selection']} */ selection) => {
  const { files, lines, functions, isScripted } = selection.profile;
  const [own, total] = [new Weights(files.length), new Weights(files.length)];
  const { own: byLine, unplaced } = ownByLine(selection);
  for (const line of byLine.sampled()) own.add(lines.file[line], byLine.amount[line], byLine.ticks[line]);
  for (const fn of unplaced.sampled()) own.add(functions[fn].file, unplaced.amount[fn], unplaced.ticks[fn]);
  const scripts = new Set(functions.filter((_, fn) => isScripted[fn]).map(({ file }) => file));
  const byGroup = totalsOf(selection, 'file').total;
  groupsOf(selection.profile, 'file').rows.forEach(
    ({ file }, group) => scripts.has(file) && total.add(file, byGroup.amount[group], byGroup.ticks[group]),
  );
  const listed = new Set([...own.ranked(), ...total.ranked(), ...deoptSites(selection).map((site) => site.file)]);
  return { own, total, files: [...listed].filter((file) => file > 0) };
});

/** @param {string} title @param {string[]} columns @param {HTMLElement[]} rows */
const sideTable = (title, columns, rows) =>
  rows.length > 0 &&
  titledTable(
    title,
    columns.map((name) => [`${name} capital`, name]),
    rows,
  );

/** @param {Scene} scene @param {HTMLElement} panel @param {number} current The open file. */
export function showFileList(scene, panel, current) {
  const { files, lines, functions } = scene.profile;
  const byLine = ownByLine(scene.selection);
  const { own, total, files: listed } = listedFiles(scene.selection);
  const lineRow = (/** @type {number} */ line) =>
    el(
      'tr',
      { 'aria-current': lines.number[line] === scene.state.line },
      el(
        'td',
        {},
        link(
          scene,
          atLine(current, lines.number[line]),
          [`${lines.number[line]} `, el('bdi', 'dim', functions[byLine.fn[line]].label)],
          {
            'data-key': `line-${line}`,
          },
        ),
      ),
      weightCell(scene, byLine.own.at(line), 'own'),
    );
  const fileRow = (/** @type {number} */ file) =>
    el(
      'tr',
      { class: 'file', 'aria-current': file === current },
      el('td', {}, link(scene, { file, line: 0 }, pathText(files[file].label), { 'data-key': `file-${file}` })),
      weightCell(scene, own.at(file), 'own'),
      weightCell(scene, total.at(file), 'total'),
    );
  fill(
    panel,
    sideTable(
      'Hot lines in this file',
      ['own'],
      byLine.own.heaviest(10, (line) => lines.file[line] === current).map(lineRow),
    ),
    sideTable('Files', ['own', 'total'], listed.slice(0, MOST_FILES_LISTED).map(fileRow)),
    listed.length > MOST_FILES_LISTED &&
      el('p', 'dim', link(scene, { view: 'table', by: 'file', pick: -1 }, 'The table'), ' lists all files.'),
  );
}
