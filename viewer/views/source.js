// Source text with the heat of each line. Only the visible rows have elements, so long files are quick.
import { textMatcher } from '../analysis/search.js';
import { ownByLine } from '../analysis/totals.js';
import { shareOf } from '../analysis/weights.js';
import { sourceLines } from '../data/source_text.js';
import { el, fill, startPainting } from '../ui/dom.js';
import { emptyNote, hintText, pathText } from '../ui/parts.js';
import { formatAmount, formatCount } from '../ui/units.js';
import { listedFiles, showFileList } from './source_files.js';
import { listingOf, listingRow } from './source_rows.js';

/** @typedef {import('../ui/parts.js').Scene} Scene */

const LINE_HEIGHT = 20;
/** Browsers limit an element's height. Beyond this, a pixel of scrolling moves further. */
const TALLEST_SHEET = 8e6;

/**
 * What a reader must know to trust the listing.
 * @param {Scene} scene
 * @param {number} file
 */
function caveatsOn({ page, profile, selection }, file) {
  const { source, fromDisk } = profile.files[file];
  const byFunction = ownByLine(selection).unplaced;
  const unplaced = byFunction.sum(byFunction.sampled().filter((fn) => profile.functions[fn].file === file)).amount;
  return [
    source === null &&
      (page.withSource ? 'The text of this file was not found.' : 'This page was written with --no-source.'),
    fromDisk && 'Read from disk: it may have changed since the run.',
    unplaced > 0 && `${formatAmount(unplaced, profile.measure)} is shown by function: ${profile.caveats.lines?.[0]}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export class SourceView {
  constructor() {
    this.files = el('aside', 'files');
    this.toolbar = el('div', 'toolbar');
    this.rows = el('div', 'in-sight');
    this.sheet = el('div', 'sheet', this.rows);
    this.scroller = el(
      'div',
      { class: 'scroller', tabindex: 0, 'aria-label': 'Source text', onscroll: () => this.paintRows() },
      this.sheet,
    );
    this.map = el('canvas', {
      class: 'heat-map',
      title: 'Hot lines in the whole file',
      onclick: (event) => this.onMapClick(event),
    });
    const heading = el(
      'div',
      'line heading',
      el('span', 'gutter', el('span', 'total', 'Total'), el('span', 'own', 'Own'), el('span', 'number', 'Line')),
    );
    this.element = el(
      'div',
      'split source',
      this.files,
      el('div', 'pane', this.toolbar, heading, el('div', 'listing', this.scroller, this.map)),
    );
    /** @type {Scene | undefined} */
    this.scene = undefined;
    /** @type {import('./source_rows.js').Listing | undefined} */
    this.listing = undefined;
    this.file = -1;
    this.line = 0;
    /**
     * The numbers of the lines that hold the search.
     * @type {number[]}
     */
    this.found = [];
  }

  /** @param {Scene} scene */
  async show(scene) {
    const { profile, state } = (this.scene = scene);
    const file = profile.files[state.file] ? state.file : (listedFiles(scene.selection).files[0] ?? 0);
    const text = await sourceLines(profile.files[file]);
    if (this.scene !== scene) return;
    const listing = (this.listing = listingOf(scene, file, text));
    const holds = textMatcher(state.search);
    this.found = state.search ? text.flatMap((line, index) => (holds(line) ? index + 1 : [])) : [];
    showFileList(scene, this.files, file);
    fill(
      this.toolbar,
      el('b', {}, pathText(profile.files[file].label || 'Code without a file')),
      el(
        'button',
        { class: 'button', 'data-key': 'next', onclick: () => this.step(1) },
        state.search ? `Next of ${formatCount(this.found.length, 'matching line')}` : 'Next hot line',
      ),
      hintText(caveatsOn(scene, file)),
    );
    this.sheet.style.height = `${Math.min(TALLEST_SHEET, listing.rows.length * LINE_HEIGHT)}px`;
    const line = state.line || listing.hot[0];
    if (file !== this.file || (line !== this.line && state.line > 0)) this.reveal(line, file !== this.file);
    [this.file, this.line] = [file, line];
    this.paintMap(listing);
    this.paintRows();
  }

  /** Forgets the current line, so that a later link to the same line scrolls to it again. */
  leave() {
    this.line = 0;
  }

  /** How many pixels of the listing one pixel of scrolling stands for. */
  get stretch() {
    const beyond = (this.listing?.rows.length ?? 0) * LINE_HEIGHT - this.scroller.clientHeight;
    return Math.max(1, beyond / (TALLEST_SHEET - this.scroller.clientHeight));
  }

  /** @param {number} line @param {boolean} evenIfInSight */
  reveal(line, evenIfInSight) {
    const { scroller } = this;
    const y = Math.max(0, this.listing?.rows.indexOf(line) ?? 0) * LINE_HEIGHT;
    const top = scroller.scrollTop * this.stretch;
    if (evenIfInSight || y < top || y > top + scroller.clientHeight - 2 * LINE_HEIGHT)
      scroller.scrollTop = (y - LINE_HEIGHT * Math.floor(scroller.clientHeight / LINE_HEIGHT / 3)) / this.stretch;
  }

  /**
   * Goes to the next or previous match of the search, or else hot line.
   * @param {number} direction
   */
  step(direction) {
    if (!this.scene || !this.listing) return;
    const lines = this.scene.state.search ? this.found : this.listing.hot;
    const at = lines.indexOf(this.line);
    const line = lines.at(at < 0 ? 0 : (at + direction) % lines.length);
    if (line) this.scene.store.go({ file: this.file, line });
  }

  paintRows() {
    const { scene, listing, scroller } = this;
    if (!scene || !listing) return;
    if (listing.rows.length === 0) return fill(this.rows, emptyNote('No line of this file is in the selection.'));
    const top = scroller.scrollTop * this.stretch;
    const first = Math.floor(top / LINE_HEIGHT);
    const rows = listing.rows.slice(first, Math.ceil((top + scroller.clientHeight) / LINE_HEIGHT));
    this.rows.style.top = `${scroller.scrollTop - (top - first * LINE_HEIGHT)}px`;
    fill(
      this.rows,
      Array.from(rows, (row) => listingRow(scene, listing, row > 0 ? row : listing.notesInOrder[-row])),
    );
  }

  /** The height of a line on the map beside the scroll bar. */
  get mapScale() {
    return Math.min(LINE_HEIGHT, this.scroller.clientHeight / (this.listing?.text.length || 1));
  }

  /**
   * Draws the map of the whole file. Where lines share a pixel, the hottest one is shown.
   * @param {import('./source_rows.js').Listing} listing
   */
  paintMap({ hot, own, sampled, most, notes, text }) {
    const { mapScale } = this;
    const { pen, color } = startPainting(this.map, 14, this.scroller.clientHeight);
    if (text.length === 0) return;
    pen.fillStyle = color('deopt');
    for (const [line, list] of notes)
      if (list.some((note) => note.className === 'deopt')) pen.fillRect(0, (line - 0.5) * mapScale - 1, 3, 2);
    pen.fillStyle = color('heat-color');
    const painted = new Set();
    for (const line of hot) {
      const y = Math.round((line - 0.5) * mapScale);
      if (painted.has(y)) continue;
      painted.add(y);
      pen.globalAlpha = 0.1 + 0.9 * shareOf(own.at(sampled.get(line) ?? 0), most);
      pen.fillRect(4, y - 1, 10, 3);
    }
  }

  /** @param {MouseEvent} event */
  onMapClick({ offsetY }) {
    const { mapScale } = this;
    const line = this.listing?.hot.find((hot) => Math.abs((hot - 0.5) * mapScale - offsetY) < 5);
    if (line) this.scene?.store.go({ file: this.file, line });
  }
}
