// The cards in which findings are listed.
import { shareOf } from '../analysis/weights.js';
import { el } from './dom.js';

/** @typedef {import('./parts.js').Scene} Scene */
/** @typedef {import('./dom.js').Child} Child */

export const MOST_FINDINGS = 8;

/**
 * The first few findings, and the others if they are heavy enough.
 * @param {Scene} scene
 * @param {number[]} ranked
 * @param {import('../analysis/weights.js').Weights} weights
 * @param {number} smallestShare
 */
export const worthShowing = ({ selection, profile: { rules } }, ranked, weights, smallestShare) =>
  ranked.filter((id, rank) => rank < rules.alwaysShown || shareOf(weights.at(id), selection.total) >= smallestShare);

/**
 * @param {string} title
 * @param {string} className
 * @param {[string, string][]} headings The class and the text of each.
 * @param {HTMLElement[]} rows
 */
export const findingCard = (title, className, headings, rows) =>
  rows.length > 0 && el('section', `card ${className}`, titledTable(el('h2', {}, title), headings, rows));

/**
 * @param {Child} title The heading of the first column.
 * @param {[string, string][]} headings The class and the text of each further one.
 * @param {HTMLElement[]} rows
 */
export function titledTable(title, headings, rows) {
  const cells = [el('th', {}, title), ...headings.map(([name, text]) => el('th', name, text))];
  return el('table', 'rows', el('thead', {}, el('tr', {}, cells)), el('tbody', {}, rows));
}

/** The first cell of a finding's row. @param {Child[]} finding @param {Child[]} under The line below it. */
export const findingCell = (finding, under) => el('td', {}, el('div', 'finding', finding), el('div', 'under', under));
