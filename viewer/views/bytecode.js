// Hot blocks of bytecode, their instructions, and opcodes, where the engine recorded them.
import { matchesOf } from '../analysis/search.js';
import { selectionWith } from '../analysis/selection.js';
import { lookUp } from '../analysis/totals.js';
import { remembered, shareOf, Weights } from '../analysis/weights.js';
import { el, fill } from '../ui/dom.js';
import { highlight } from '../ui/highlight.js';
import { atLine, emptyNote, hintText, link, named, weightCell } from '../ui/parts.js';
import { formatDuration, formatPercent } from '../ui/units.js';

/**
 * @typedef {import('../ui/parts.js').Scene} Scene
 * @typedef {import('../data/types.js').Bytecode} Bytecode
 */

const MOST_BLOCKS_LISTED = 100;
/** A block with more instructions than this shows only those that were sampled. */
const LONGEST_BLOCK = 2000;

/** The block of each selected sample. A GC sample that the range leaves without callers is in none. */
const blockOfEachRow = remembered(
  (/** @type {import('../analysis/selection.js').Selection} */ { profile, sample, orphans }) => {
    const blocks = lookUp(sample, profile.samples.block);
    for (const row of orphans) blocks[row] = -1;
    return blocks;
  },
);

const bytecodeWeights = remembered((/** @type {import('../analysis/selection.js').Selection} */ selection) => {
  const { bytecode, samples } = selection.profile;
  const blocks = new Weights(bytecode?.blocks.length ?? 0);
  const opcodes = new Weights(bytecode?.opcodes.length ?? 0);
  const block = blockOfEachRow(selection);
  for (let i = 0; i < selection.count; i++) {
    const opcode = samples.opcode[selection.sample[i]];
    if (block[i] >= 0) blocks.add(block[i], selection.amount[i], selection.ticks[i]);
    if (opcode >= 0) opcodes.add(opcode, selection.amount[i], selection.ticks[i]);
  }
  return { blocks, opcodes };
});

/** @param {import('../analysis/selection.js').Selection} selection @param {Bytecode} bytecode @param {number} block */
function weighBlock(selection, bytecode, block) {
  const { samples } = selection.profile;
  const instructions = new Weights(bytecode.blocks[block].rows.length);
  const tiers = new Weights(bytecode.tiers.length);
  const blocks = blockOfEachRow(selection);
  let unplaced = 0;
  for (let i = 0; i < selection.count; i++) {
    const sample = selection.sample[i];
    if (blocks[i] !== block) continue;
    tiers.add(samples.tier[sample], selection.amount[i], selection.ticks[i]);
    if (samples.instruction[sample] < 0) unplaced += selection.amount[i];
    else instructions.add(samples.instruction[sample], selection.amount[i], selection.ticks[i]);
  }
  return { instructions, tiers, unplaced };
}

/**
 * @param {Scene} scene
 * @param {Bytecode} bytecode
 * @param {number} block
 * @param {HTMLElement} toolbar
 * @param {HTMLElement} scroller
 */
function showBlock(scene, bytecode, block, toolbar, scroller) {
  const { rows, fn, hasListing } = bytecode.blocks[block];
  const what = scene.profile.functions[fn];
  const { instructions, tiers, unplaced } = weighBlock(scene.selection, bytecode, block);
  const whole = bytecodeWeights(scene.selection).blocks.at(block);
  const [hottest] = instructions.ranked();
  const facts = [
    ...tiers
      .ranked((tier) => tier > 0)
      .map((tier) => `${bytecode.tiers[tier]} ${formatPercent(shareOf(tiers.at(tier), whole))}`),
    unplaced > 0 && `${formatDuration(unplaced)} has no instruction`,
    !hasListing && 'no listing was recorded',
    rows.length > LONGEST_BLOCK && 'only sampled instructions are shown',
  ];
  fill(toolbar, el('b', {}, named(scene, what)), hintText(facts.filter(Boolean).join(' · ')));
  const body = rows.map(([offset, line, text], i) => {
    if (rows.length > LONGEST_BLOCK && instructions.ticks[i] === 0) return null;
    const row = el(
      'tr',
      i === hottest ? 'heated hottest' : 'heated',
      weightCell(scene, instructions.at(i), 'own'),
      el('td', 'figure', String(offset)),
      el('td', 'figure', line > 0 && line !== rows[i - 1]?.[1] && link(scene, atLine(what.file, line), String(line))),
      el('td', {}, el('code', {}, highlight(text, scene.state.search))),
    );
    if (instructions.ticks[i] > 0)
      row.style.setProperty('--heat', String(shareOf(instructions.at(i), instructions.at(hottest)) ** 0.7));
    return row;
  });
  fill(
    scroller,
    rows.length === 0
      ? emptyNote('No instruction of this function was sampled.')
      : el(
          'table',
          'rows instructions',
          el(
            'thead',
            {},
            el(
              'tr',
              {},
              el('th', 'own', 'Own'),
              el('th', 'figure', 'Offset'),
              el('th', 'figure', 'Line'),
              el('th', {}, 'Instruction'),
            ),
          ),
          el('tbody', {}, body),
        ),
  );
  scroller.querySelector('.hottest')?.scrollIntoView({ block: 'center' });
}

/** @returns {import('../ui/parts.js').View} */
export function createBytecodeView() {
  const [list, toolbar, scroller] = [
    el('aside', 'files'),
    el('div', 'toolbar'),
    el('div', { class: 'scroller', tabindex: 0 }),
  ];
  return {
    element: el('div', 'split bytecode', list, el('div', 'pane', toolbar, scroller)),
    show(chosen) {
      const scene = { ...chosen, selection: selectionWith(chosen.selection, { hidden: 0 }) };
      const {
        profile: { bytecode, functions },
        state,
        selection,
      } = scene;
      if (!bytecode) return;
      const { blocks, opcodes } = bytecodeWeights(selection);
      const matches = matchesOf(scene.profile, state.search);
      const shown = blocks.ranked();
      const block = bytecode.blocks[state.block] ? state.block : shown[0];
      fill(
        list,
        el('h3', {}, 'Blocks'),
        el(
          'div',
          'half',
          el(
            'table',
            'rows blocks',
            el(
              'tbody',
              {},
              shown
                .filter((id) => matches[bytecode.blocks[id].fn])
                .slice(0, MOST_BLOCKS_LISTED)
                .map((id) =>
                  el(
                    'tr',
                    { 'aria-current': id === block },
                    el(
                      'td',
                      {},
                      link(scene, { block: id }, named(scene, functions[bytecode.blocks[id].fn]), {
                        class: 'name',
                        'data-key': `block-${id}`,
                      }),
                    ),
                    weightCell(scene, blocks.at(id), 'own'),
                  ),
                ),
            ),
          ),
        ),
        el('h3', {}, 'Opcodes'),
        el(
          'table',
          'rows opcodes',
          el(
            'tbody',
            {},
            opcodes
              .ranked()
              .map((id) =>
                el(
                  'tr',
                  {},
                  el('td', {}, el('code', {}, bytecode.opcodes[id])),
                  weightCell(scene, opcodes.at(id), 'own'),
                ),
              ),
          ),
        ),
      );
      if (block !== undefined) return showBlock(scene, bytecode, block, toolbar, scroller);
      fill(toolbar);
      fill(scroller, emptyNote('No bytecode was sampled here.'));
    },
  };
}
