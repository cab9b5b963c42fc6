// What a reader must know before trusting the figures: the page's filter, the command's notes, and the view's caveats.
import { el, fill } from '../ui/dom.js';
import { formatCount } from '../ui/units.js';
import { VIEW_KINDS } from '../views/catalog.js';
import { isNarrowed } from '../views/report.js';

/** @typedef {import('../ui/parts.js').Scene} Scene */

const CHOICE_NAMES = { range: 'range', thread: 'thread', route: 'route', hidden: 'switches' };

/** @param {import('../data/types.js').Page} page */
export const filterNotice = ({ filter }) =>
  filter !== '' &&
  el('p', 'filter', el('b', {}, 'Filtered. '), 'This page holds only what ', el('code', {}, filter), ' leaves.');

/**
 * One line that opens to all the notes. They are open from the start if they must explain an empty page.
 * @param {import('../data/types.js').Page} page
 * @param {boolean} isOpen
 */
export const noteList = ({ notes }, isOpen) =>
  notes.length > 0 &&
  el(
    'details',
    { class: 'notes', open: isOpen },
    el('summary', {}, el('b', {}, formatCount(notes.length, 'note')), el('span', 'first', notes[0])),
    el(
      'ul',
      {},
      notes.map((note) => el('li', {}, note)),
    ),
  );

/** @param {Scene} scene */
function caveatsOf(scene) {
  const { state, store, profile } = scene;
  const isChangeGraph = state.view === 'flame' && state.flame === 'change';
  const { ignores = [], topics = [] } = VIEW_KINDS[isChangeGraph ? 'comparison' : state.view];
  const isChosen = {
    range: state.range !== null,
    thread: state.thread >= 0,
    route: state.route >= 0,
    hidden: state.hidden !== 0,
  };
  const ignored = ignores.filter((choice) => isChosen[choice]).map((choice) => CHOICE_NAMES[choice]);
  /** @type {Set<import('../data/types.js').Topic>} */
  const allTopics = new Set(state.view === 'comparison' ? [] : ['times', ...topics]);
  if (isChosen.route) allTopics.add('routes');
  const sentences = [...allTopics].flatMap((topic) => profile.caveats[topic] ?? []);
  return [
    store.unreadRange !== '' &&
      `The range "${store.unreadRange}" in the address was not understood. Write START,END, such as 100,400 or 1.5s,2m.`,
    ignored.length > 0 &&
      `${isChangeGraph ? 'The colours ignore' : 'This view ignores'} the ${new Intl.ListFormat('en').format(ignored)}.`,
    ...sentences,
    isNarrowed(scene) &&
      sentences.some((sentence) => sentence.includes('%')) &&
      'Those shares are of all that the page holds.',
  ].filter(Boolean);
}

/** @param {Scene} scene @param {HTMLElement} element */
export function showCaveats(scene, element) {
  const caveats = caveatsOf(scene);
  element.hidden = caveats.length === 0;
  fill(element, caveats.join(' '));
}
