// The first view. It lists what is worth looking at, and links each finding to its evidence.
import { repeatedDeopts } from '../analysis/deopts.js';
import { categoryWeights } from '../analysis/findings.js';
import { textMatcher } from '../analysis/search.js';
import { notableStalls } from '../analysis/stalls.js';
import { totalsOf } from '../analysis/totals.js';
import { shareOf } from '../analysis/weights.js';
import { findingCard, findingCell } from '../ui/cards.js';
import { el, fill } from '../ui/dom.js';
import { atFunction, atLine, atSourceOf, link, pathText, swatch, telling, timeCell } from '../ui/parts.js';
import { formatInstant, formatPercent, isTime } from '../ui/units.js';
import { adviceOn, hotFunctionCard, listedHotFunctions } from './hot_functions.js';
import { hotLineCard } from './hot_lines.js';
import { isNarrowed, reportOf } from './report.js';
import { atStall, causeOfStall, matchingStalls, remarksOnStall } from './stalls.js';

/** @typedef {import('../ui/parts.js').Scene} Scene */

const MOST_EVENTS = 5;

/** @param {Scene} scene */
function stallCard(scene) {
  const stalls = matchingStalls(scene, notableStalls(scene.selection));
  const card = findingCard(
    'Longest stalls',
    'stalls',
    [['figure', 'Blocked']],
    stalls
      .slice(0, MOST_EVENTS)
      .map((stall) =>
        el(
          'tr',
          {},
          findingCell(
            [link(scene, atStall(scene, stall), pathText(causeOfStall(scene, stall)), { class: 'name' })],
            [
              el(
                'span',
                {},
                [`at ${formatInstant(stall.start, 1e4)}`, remarksOnStall(scene, stall)].filter(Boolean).join(' · '),
              ),
            ],
          ),
          timeCell(stall.duration, 'duration'),
        ),
      ),
  );
  if (card && stalls.length > MOST_EVENTS)
    card.append(link(scene, { view: 'stalls' }, 'All stalls', { class: 'more' }));
  return card;
}

/** @param {Scene} scene */
function deoptCard(scene) {
  const holds = textMatcher(scene.state.search);
  const sites = repeatedDeopts(scene.selection).filter((site) =>
    [site.label, site.reason, site.kind, `${scene.profile.files[site.file].label}:${site.line}`].some(holds),
  );
  return findingCard(
    'Repeated deoptimisations',
    'deopts',
    [['figure', 'Times']],
    sites.slice(0, MOST_EVENTS).map((site) => {
      const name = el('bdi', {}, site.label);
      const isPlaced = site.file > 0 && site.line > 0;
      return el(
        'tr',
        {},
        findingCell(
          [
            isPlaced ? link(scene, atLine(site.file, site.line), name, { class: 'name' }) : name,
            el('span', 'dim', site.reason),
          ],
          [isPlaced && pathText(`${scene.profile.files[site.file].label}:${site.line}`), el('span', {}, site.kind)],
        ),
        el('td', 'figure', `${site.count}×`),
      );
    }),
  );
}

/** @param {Scene} scene @param {number | undefined} fn */
function headline(scene, fn) {
  const { measure } = scene.profile;
  const whole = isTime(measure) ? `${measure.timeName} time` : measure.name;
  if (fn === undefined)
    return el(
      'h1',
      {},
      scene.state.search
        ? 'No hot function matches the search.'
        : isTime(measure)
          ? 'Nothing was busy here.'
          : 'Nothing was recorded here.',
    );
  const share = shareOf(totalsOf(scene.selection, 'function').own.at(fn), scene.selection.total);
  const name = link(
    scene,
    atSourceOf(scene, fn) ?? atFunction(fn),
    el('bdi', {}, telling(scene.profile.functions[fn])),
  );
  const advice = adviceOn(scene, fn);
  if (share < scene.profile.rules.outstandingShare && !scene.state.search)
    return el(
      'h1',
      {},
      'No function stands out. The hottest, ',
      name,
      `, takes ${formatPercent(share)} of the ${whole}.`,
    );
  return el(
    'h1',
    {},
    name,
    ` takes ${formatPercent(share)} of the ${whole}`,
    advice.length > 0 && [', ', ...advice],
    '.',
  );
}

/** @param {Scene} scene */
function categoryBar(scene) {
  const weights = categoryWeights(scene.selection);
  const shares = weights
    .ranked()
    .map((id) => ({ id, share: shareOf(weights.at(id), scene.selection.total), ...scene.page.categories[id] }));
  return [
    el(
      'div',
      'category-bar',
      shares.map(({ share, color, name }) => {
        const part = el('span', { title: name });
        Object.assign(part.style, { background: color, flexGrow: share * 100 });
        return part;
      }),
    ),
    el(
      'div',
      'legend',
      shares.map(({ id, share, name }) =>
        el(
          'span',
          { 'data-ticks': weights.ticks[id] },
          swatch(scene, id),
          `${name} `,
          el('b', {}, formatPercent(share)),
        ),
      ),
    ),
  ];
}

/** @returns {import('../ui/parts.js').View} */
export function createSummaryView() {
  const element = el('div', 'summary scroller');
  /** @type {Scene | undefined} */
  let latest;
  return {
    element,
    async show(scene) {
      latest = scene;
      const hotLines = await hotLineCard(scene);
      if (latest !== scene) return;
      const hot = listedHotFunctions(scene);
      const { reports, caveats } = scene.profile;
      fill(
        element,
        headline(scene, hot[0]),
        categoryBar(scene),
        !isNarrowed(scene) && reportOf(scene, reports.lead),
        el('div', 'cards', hotFunctionCard(scene, hot, 'Hot functions'), hotLines, stallCard(scene), deoptCard(scene)),
        el(
          'p',
          'dim',
          'Own: the function with the native code and garbage collection that it causes. Total: with all that it calls.',
        ),
        caveats.deopts?.map((caveat) => el('p', 'dim', caveat)),
        !isNarrowed(scene) && reportOf(scene, reports.findings),
      );
    },
  };
}
