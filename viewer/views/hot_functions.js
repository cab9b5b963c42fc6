// The card of the functions with the most own time.
import { causeOf, hotFunctions } from '../analysis/findings.js';
import { matchesOf, textMatcher } from '../analysis/search.js';
import { totalsOf } from '../analysis/totals.js';
import { findingCard, findingCell, MOST_FINDINGS, worthShowing } from '../ui/cards.js';
import { el } from '../ui/dom.js';
import { atFunction, atSourceOf, link, named, pathText, weightCell } from '../ui/parts.js';

/** @typedef {import('../ui/parts.js').Scene} Scene */

/** @param {Scene} scene @param {number} fn */
export function adviceOn(scene, fn) {
  const { functions } = scene.profile;
  const { mostlyGc, mostlyIn, appCaller } = causeOf(scene.selection, fn);
  const mention = (/** @type {number} */ other) =>
    link(scene, atFunction(other), el('bdi', {}, functions[other].label));
  if (appCaller !== undefined && !functions[appCaller].isAnonymous) return ['called by ', mention(appCaller)];
  if (mostlyGc) return ['mostly garbage collection'];
  return mostlyIn === undefined ? [] : ['mostly ', mention(mostlyIn)];
}

/**
 * The hot functions that are worth listing. A search lists those that match, and those whose advice holds the text.
 * @param {Scene} scene
 */
export function listedHotFunctions(scene) {
  const { selection, profile, state } = scene;
  const { own } = totalsOf(selection, 'function');
  const listed = (/** @type {string} */ search) =>
    worthShowing(
      scene,
      hotFunctions(selection, MOST_FINDINGS, matchesOf(profile, search)),
      own,
      profile.rules.smallestFindingShare,
    );
  if (!state.search) return listed('');
  const holds = textMatcher(state.search);
  const advised = listed('').filter((fn) => holds(el('span', {}, adviceOn(scene, fn)).textContent ?? ''));
  return [...new Set([...advised, ...listed(state.search)])].sort((a, b) => own.compare(a, b));
}

/** @param {Scene} scene @param {number[]} hot @param {string} title */
export function hotFunctionCard(scene, hot, title) {
  const { own, total } = totalsOf(scene.selection, 'function');
  return findingCard(
    title,
    'hot-functions',
    [
      ['own', 'Own'],
      ['total', 'Total'],
    ],
    hot.map((fn) => {
      const what = scene.profile.functions[fn];
      const source = atSourceOf(scene, fn);
      const advice = adviceOn(scene, fn);
      return el(
        'tr',
        {},
        findingCell(
          [
            link(scene, atFunction(fn), named(scene, what), { class: 'name' }),
            advice.length > 0 && el('span', 'dim', advice),
          ],
          [source ? link(scene, source, pathText(what.place)) : pathText(what.place)],
        ),
        weightCell(scene, own.at(fn), 'own'),
        weightCell(scene, total.at(fn), 'total'),
      );
    }),
  );
}
