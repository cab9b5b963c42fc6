// The card of the source lines with the most own time.
import { matchesOf, textMatcher } from '../analysis/search.js';
import { ownByLine } from '../analysis/totals.js';
import { shareOf } from '../analysis/weights.js';
import { sourceLine } from '../data/source_text.js';
import { findingCard, findingCell, MOST_FINDINGS, worthShowing } from '../ui/cards.js';
import { el } from '../ui/dom.js';
import { highlight } from '../ui/highlight.js';
import { atFunction, atLine, link, pathText, weightCell } from '../ui/parts.js';
import { isTime } from '../ui/units.js';

/** @typedef {import('../ui/parts.js').Scene} Scene */

const LONGEST_QUOTE = 400;

/** @param {Scene} scene @param {number} line */
const placeOfLine = ({ profile: { files, lines } }, line) => `${files[lines.file[line]].label}:${lines.number[line]}`;

/** @param {Scene} scene @param {number} line */
async function hotLineRow(scene, line) {
  const { lines, files, functions } = scene.profile;
  const { own, fn } = ownByLine(scene.selection);
  const [file, number, owner] = [lines.file[line], lines.number[line], functions[fn[line]]];
  const text = await sourceLine(files[file], number);
  const from = text.length > LONGEST_QUOTE && owner.line === number ? owner.column - 1 : 0;
  const quote = text.slice(from, from + LONGEST_QUOTE).trim();
  return el(
    'tr',
    {},
    findingCell(
      [link(scene, atLine(file, number), el('code', {}, quote ? highlight(quote) : owner.label))],
      [link(scene, atLine(file, number), pathText(placeOfLine(scene, line))), el('bdi', {}, owner.label)],
    ),
    weightCell(scene, own.at(line), 'own'),
  );
}

/**
 * The row for the time that has no line, if there is much of it.
 * @param {Scene} scene
 */
function unplacedRow(scene) {
  const { profile, selection, state } = scene;
  const { unplaced } = ownByLine(selection);
  const matches = matchesOf(profile, state.search);
  const weight = unplaced.sum(unplaced.sampled().filter((id) => matches[id]));
  if (shareOf(weight, selection.total) < profile.rules.largeUnplacedShare) return undefined;
  const [most] = unplaced.heaviest(1, (id) => matches[id]);
  const { file, line, label } = profile.functions[most];
  const [why] = profile.caveats.lines ?? [];
  return el(
    'tr',
    'unplaced',
    el(
      'td',
      {},
      el('div', { class: 'finding dim', title: why }, el('span', {}, 'Without a line', why && `: ${why}`)),
      el(
        'div',
        'under',
        el(
          'span',
          {},
          'most of all in ',
          link(scene, file > 0 ? atLine(file, line) : atFunction(most), el('bdi', {}, label)),
        ),
      ),
    ),
    weightCell(scene, weight, 'own'),
  );
}

/**
 * A search lists the lines whose function or place matches, and those of the usual rows that show the text.
 * @param {Scene} scene
 */
export async function hotLineCard(scene) {
  const { profile, state } = scene;
  const { own, fn } = ownByLine(scene.selection);
  const [matches, holds] = [matchesOf(profile, state.search), textMatcher(state.search)];
  const listed = (/** @type {(line: number) => unknown} */ accepts) =>
    worthShowing(
      scene,
      own.heaviest(MOST_FINDINGS, (line) => own.amount[line] > 0 && accepts(line)),
      own,
      profile.rules.smallestLineShare,
    );
  const found = state.search ? listed((line) => matches[fn[line]] || holds(placeOfLine(scene, line))) : [];
  const lines = [...new Set([...listed(() => true), ...found])].sort((a, b) => own.compare(a, b));
  const rows = (await Promise.all(lines.map((line) => hotLineRow(scene, line)))).filter(
    (row, i) => found.includes(lines[i]) || holds(row.cells[0].textContent ?? ''),
  );
  const unplaced = unplacedRow(scene);
  // A heap profile has no lines, and is not expected to.
  if (unplaced && (rows.length > 0 || isTime(profile.measure))) rows.splice(MOST_FINDINGS - 1, 1, unplaced);
  return findingCard('Hot lines', 'hot-lines', [['own', 'Own']], rows);
}
