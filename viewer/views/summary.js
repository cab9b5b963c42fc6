// The first view. It lists what is worth looking at, and links each finding to its evidence.
import { repeatedDeopts } from '../analysis/deopts.js';
import { categoryWeights, causeOf, hotFunctions } from '../analysis/findings.js';
import { matchesOf, textMatcher } from '../analysis/groups.js';
import { stallsIn } from '../analysis/stalls.js';
import { ownByLine, totalsOf } from '../analysis/totals.js';
import { shareOf } from '../analysis/weights.js';
import { sourceLine } from '../data/source_text.js';
import { el, fill } from '../ui/dom.js';
import { highlight } from '../ui/highlight.js';
import { atFunction, atLine, atSourceOf, link, named, pathText, swatch, telling, weightCell } from '../ui/parts.js';
import { formatDuration, formatInstant, formatPercent, isTime } from '../ui/units.js';
import { isNarrowed, reportOf } from './report.js';

/** @typedef {import('../ui/parts.js').Scene} Scene */

const MOST_FINDINGS = 8;

/**
 * The first few findings, and the others if they are heavy enough.
 * @param {Scene} scene
 * @param {number[]} ranked
 * @param {import('../analysis/weights.js').Weights} weights
 * @param {number} smallestShare
 */
const worthShowing = ({ selection, profile: { rules } }, ranked, weights, smallestShare) =>
  ranked.filter((id, rank) => rank < rules.alwaysShown || shareOf(weights.at(id), selection.total) >= smallestShare);

/**
 * @param {string} title
 * @param {string} className
 * @param {[string, string][]} headings The class and the text of each.
 * @param {HTMLElement[]} rows
 */
function findingCard(title, className, headings, rows) {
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

/** @param {Scene} scene @param {number} fn */
function adviceOn(scene, fn) {
  const { functions } = scene.profile;
  const { mostlyGc, mostlyIn, appCaller } = causeOf(scene.selection, fn);
  const mention = (/** @type {number} */ other) =>
    link(scene, atFunction(other), el('bdi', {}, functions[other].label));
  if (appCaller !== undefined && !functions[appCaller].isAnonymous) return ['called by ', mention(appCaller)];
  if (mostlyGc) return ['mostly garbage collection'];
  return mostlyIn === undefined ? [] : ['mostly ', mention(mostlyIn)];
}

/** @param {Scene} scene @param {number[]} hot */
function hotFunctionCard(scene, hot) {
  const { own, total } = totalsOf(scene.selection, 'function');
  return findingCard(
    'Hot functions',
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
        el(
          'td',
          {},
          el(
            'div',
            'finding',
            link(scene, atFunction(fn), named(scene, what), { class: 'name' }),
            advice.length > 0 && el('span', 'dim', advice),
          ),
          el('div', 'under', source ? link(scene, source, pathText(what.place)) : pathText(what.place)),
        ),
        weightCell(scene, own.at(fn), 'own'),
        weightCell(scene, total.at(fn), 'total'),
      );
    }),
  );
}

/**
 * @param {Scene} scene
 * @param {Promise<unknown>[]} pending Receives a promise for each line whose text is being unpacked.
 */
function hotLineCard(scene, pending) {
  const { profile, state } = scene;
  const { own, fn, unplaced } = ownByLine(scene.selection);
  const matches = matchesOf(profile, state.search);
  const hot = worthShowing(
    scene,
    own.heaviest(MOST_FINDINGS, (line) => own.amount[line] > 0 && matches[fn[line]]),
    own,
    profile.rules.smallestLineShare,
  );
  const rows = hot.map((line) => {
    const [file, number, owner] = [profile.lines.file[line], profile.lines.number[line], profile.functions[fn[line]]];
    const code = el('code', {}, owner.label);
    pending.push(
      sourceLine(profile.files[file], number).then((text) => {
        const from = text.length > 400 && owner.line === number ? owner.column - 1 : 0;
        if (text.trim()) fill(code, highlight(text.slice(from, from + 400).trim()));
      }),
    );
    return el(
      'tr',
      {},
      el(
        'td',
        {},
        el('div', 'finding', link(scene, atLine(file, number), code)),
        el(
          'div',
          'under',
          link(scene, atLine(file, number), pathText(`${profile.files[file].label}:${number}`)),
          el('bdi', {}, owner.label),
        ),
      ),
      weightCell(scene, own.at(line), 'own'),
    );
  });
  const withoutLine = unplaced.sum(unplaced.sampled().filter((id) => matches[id]));
  if (rows.length > 0 && shareOf(withoutLine, scene.selection.total) >= profile.rules.largeUnplacedShare) {
    const [most] = unplaced.heaviest(1, (id) => matches[id]);
    const { file, line, label } = profile.functions[most];
    rows.splice(
      MOST_FINDINGS - 1,
      1,
      el(
        'tr',
        'unplaced',
        el(
          'td',
          {},
          el('div', 'finding dim', 'Code for which the engine gave no lines'),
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
        weightCell(scene, withoutLine, 'own'),
      ),
    );
  }
  return findingCard('Hot lines', 'hot-lines', [['own', 'Own']], rows);
}

/** @param {Scene} scene */
function stallCard(scene) {
  const { profile } = scene;
  const matches = matchesOf(profile, scene.state.search);
  const stalls = stallsIn(scene.selection).filter((stall) => stall.stack.some((fn) => matches[fn]));
  return findingCard(
    'Longest stalls',
    'stalls',
    [['figure', 'Blocked']],
    stalls.slice(0, 5).map((stall) => {
      const scripted = stall.stack.filter((fn) => profile.isScripted[fn]);
      const calls = (scripted.length > 0 ? scripted : stall.stack)
        .slice(-3)
        .map((fn) => telling(profile.functions[fn]));
      const facts = [
        `at ${formatInstant(stall.start, 1e4)}`,
        profile.threads.length > 1 && `thread ${stall.thread}`,
        ...(stall.isWait ? stall.remarksIfWait : stall.remarks),
        stall.gc > 0 && `${formatDuration(stall.gc)} of GC`,
      ];
      const thread = profile.threads.length > 1 ? stall.thread : -1;
      return el(
        'tr',
        {},
        el(
          'td',
          {},
          el(
            'div',
            'finding',
            link(
              scene,
              { view: 'flame', flame: 'time', range: [stall.start, stall.start + stall.duration], thread },
              pathText(
                stall.ownShare >= profile.rules.tellingShare
                  ? calls.join(' › ')
                  : `Many functions; most in ${calls.at(-1)} (${formatPercent(stall.ownShare)})`,
              ),
              { class: 'name' },
            ),
          ),
          el('div', 'under', facts.filter(Boolean).join(' · ')),
        ),
        el('td', 'figure', formatDuration(stall.duration)),
      );
    }),
  );
}

/** @param {Scene} scene */
function deoptCard(scene) {
  const holds = textMatcher(scene.state.search);
  const sites = repeatedDeopts(scene.selection).filter(
    (site) =>
      !((scene.state.hidden >> site.category) & 1) &&
      (holds(site.label) || holds(scene.profile.files[site.file].label)),
  );
  return findingCard(
    'Repeated deoptimisations',
    'deopts',
    [['figure', 'Times']],
    sites.slice(0, 5).map((site) => {
      const name = el('bdi', {}, site.label);
      const isPlaced = site.file > 0 && site.line > 0;
      return el(
        'tr',
        {},
        el(
          'td',
          {},
          el(
            'div',
            'finding',
            isPlaced ? link(scene, atLine(site.file, site.line), name, { class: 'name' }) : name,
            el('span', 'dim', site.reason),
          ),
          el(
            'div',
            'under',
            isPlaced && pathText(`${scene.profile.files[site.file].label}:${site.line}`),
            el('span', {}, site.kind),
          ),
        ),
        el('td', 'figure', `${site.count}×`),
      );
    }),
  );
}

/** @param {Scene} scene @param {number | undefined} fn */
function headline(scene, fn) {
  const { measure } = scene.profile;
  const whole = isTime(measure) ? 'busy time' : measure.name;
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
        el('span', {}, swatch(scene, id), `${name} `, el('b', {}, formatPercent(share))),
      ),
    ),
  ];
}

/** @param {import('../data/types.js').Page} page */
export const noteList = ({ notes }) =>
  notes.length > 0 &&
  el(
    'ul',
    'notes',
    notes.map((note) => el('li', {}, note)),
  );

/** @returns {import('../ui/parts.js').View} */
export function createSummaryView() {
  const element = el('div', 'summary scroller');
  /** @type {Scene | undefined} */
  let latest;
  return {
    element,
    async show(scene) {
      const matches = matchesOf(scene.profile, scene.state.search);
      const hot = worthShowing(
        scene,
        hotFunctions(scene.selection, MOST_FINDINGS, matches),
        totalsOf(scene.selection, 'function').own,
        scene.profile.rules.smallestFindingShare,
      );
      const pending = /** @type {Promise<unknown>[]} */ ([]);
      latest = scene;
      const reports = isNarrowed(scene) || scene.state.search ? { lead: [], findings: [] } : scene.profile.reports;
      const content = [
        headline(scene, hot[0]),
        ...categoryBar(scene),
        reportOf(scene, reports.lead),
        el(
          'div',
          'cards',
          hotFunctionCard(scene, hot),
          hotLineCard(scene, pending),
          stallCard(scene),
          deoptCard(scene),
        ),
        el(
          'p',
          'dim',
          'Own: the function with the native code and garbage collection that it causes. Total: with all that it calls.',
        ),
        reportOf(scene, reports.findings),
        noteList(scene.page),
      ];
      await Promise.all(pending);
      if (latest === scene) fill(element, content);
    },
  };
}
