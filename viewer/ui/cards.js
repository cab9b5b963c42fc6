// The cards in which findings are listed.
import { shareOf } from '../analysis/weights.js';
import { el } from './dom.js';

/** @typedef {import('./parts.js').Scene} Scene */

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
export function findingCard(title, className, headings, rows) {
  return (
    rows.length > 0 &&
    el(
      'section',
      `card ${className}`,
      el(
        'table',
        'rows',
        el(
          'thead',
          {},
          el(
            'tr',
            {},
            el('th', {}, el('h2', {}, title)),
            headings.map(([name, text]) => el('th', name, text)),
          ),
        ),
        el('tbody', {}, rows),
      ),
    )
  );
}
