// Zoom, search and the details line of a flame graph. The picture is whole without this script.
/* global document, window */
'use strict';
{
  const SVG = 'http://www.w3.org/2000/svg';
  const HTML = 'http://www.w3.org/1999/xhtml';
  const HINT = 'Click a box to zoom. Esc resets, and / searches.';
  const ROUNDING = 1e-6;

  /**
   * @typedef {object} Box
   * @property {Element} group
   * @property {Element} rect
   * @property {number} left As a share of the root, like `width`.
   * @property {number} width
   * @property {number} row
   * @property {string[]} lines Label, place and figures.
   */

  /** @param {ParentNode} parent @param {string} selector */
  const find = (parent, selector) => /** @type {Element} */ (parent.querySelector(selector));
  /** @param {Element} element @param {string} name */
  const numbersIn = (element, name) => (element.getAttribute(name) ?? '').split(' ').map(Number);

  /** @param {Element} parent @param {string} namespace @param {string} tag @param {Record<string, string | number>} attributes */
  const append = (parent, namespace, tag, attributes) => {
    const element = document.createElementNS(namespace, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    return parent.appendChild(element);
  };

  const container = find(document, '#boxes');
  const details = find(document, '#details');
  const [margin, room, characterWidth, padding, searchRoom] = numbersIn(container, 'data-layout');

  /** @type {Map<Element | null, Box>} */
  const boxes = new Map();
  for (const group of Array.from(container.children)) {
    const [left, width, row] = numbersIn(group, 'data-box');
    const lines = (find(group, 'title').textContent ?? '').split('\n');
    boxes.set(group, { group, rect: find(group, 'rect'), left, width, row, lines });
  }
  const root = boxes.get(container.firstElementChild);

  /** Cuts text to a width in pixels. East Asian characters and emoji take two columns. @param {string} text @param {number} pixels */
  const fit = (text, pixels) => {
    const columns = Math.floor(pixels / characterWidth);
    if (columns < 3) return '';
    let used = 0;
    let clipped = '';
    for (const character of text) {
      used += character >= '\u2e80' ? 2 : 1;
      if (used > columns) return `${clipped}…`;
      if (used < columns) clipped += character;
    }
    return text;
  };

  /** @param {Box} box @param {number} x @param {number} width */
  const place = (box, x, width) => {
    box.rect.setAttribute('x', String(x));
    box.rect.setAttribute('width', String(width - Math.min(1, width / 4)));
    box.group.querySelector('text')?.remove();
    const label = fit(box.lines[0], width - 2 * padding);
    const y = Number(box.rect.getAttribute('y')) + 13;
    if (label) append(box.group, SVG, 'text', { x: x + padding, y }).textContent = label;
  };

  /** @param {Box} outer @param {Box} inner */
  const spans = (outer, inner) =>
    outer.row <= inner.row &&
    outer.left - ROUNDING <= inner.left &&
    inner.left + inner.width <= outer.left + outer.width + ROUNDING;

  /** @param {Box | undefined} target */
  const zoom = (target) => {
    if (!target) return;
    const scale = room / target.width;
    for (const box of boxes.values()) {
      const isInside = spans(target, box);
      const isAbove = !isInside && spans(box, target);
      box.group.classList.toggle('above', isAbove);
      box.group.classList.toggle('hidden', !isInside && !isAbove);
      if (isInside) place(box, margin + (box.left - target.left) * scale, box.width * scale);
      if (isAbove) place(box, margin, room);
    }
  };

  /** A query is a regular expression or, just as well, plain text. @param {string} query */
  const matcherFor = (query) => {
    /** @param {string} text */
    const includes = (text) => text.toLowerCase().includes(query.toLowerCase());
    try {
      const pattern = new RegExp(query, 'i');
      return (/** @type {string} */ text) => includes(text) || pattern.test(text);
    } catch {
      return includes;
    }
  };

  /** The share of the root that boxes cover, with nested ones counted once. @param {Box[]} matches */
  const coveredBy = (matches) => {
    let covered = 0;
    let reached = 0;
    for (const { left, width } of matches.sort((a, b) => a.left - b.left)) {
      covered += Math.max(0, left + width - Math.max(left, reached));
      reached = Math.max(reached, left + width);
    }
    return covered;
  };

  const inputWidth = searchRoom / 2;
  const inputLeft = margin + room - inputWidth;
  const frame = append(document.documentElement, SVG, 'foreignObject', { x: inputLeft, y: 8, width: inputWidth, height: 28 });
  const input = /** @type {HTMLInputElement} */ (append(frame, HTML, 'input', {
    id: 'search', type: 'search', placeholder: 'Search names and files', 'aria-label': 'Search names and files',
    style: 'width: 100%; height: 26px; box-sizing: border-box',
  }));
  const found = append(document.documentElement, SVG, 'text', { id: 'found', x: inputLeft - 8, y: 26, 'text-anchor': 'end' });

  const search = () => {
    const matches = matcherFor(input.value);
    /** @type {Box[]} */
    const hits = [];
    for (const box of boxes.values()) {
      const isHit = input.value !== '' && box !== root && (matches(box.lines[0]) || matches(box.lines[1]));
      box.group.classList.toggle('match', isHit);
      if (isHit) hits.push(box);
    }
    container.classList.toggle('searching', input.value !== '');
    const share = `${(coveredBy(hits) * 100).toFixed(1)}% in ${hits.length} ${hits.length === 1 ? 'box' : 'boxes'}`;
    found.textContent = input.value === '' ? '' : hits.length === 0 ? 'no match' : share;
  };

  /** @param {Event} event */
  const boxAt = (event) => boxes.get(/** @type {Element} */ (event.target).closest('g'));

  details.textContent = fit(HINT, room);
  input.addEventListener('input', search);
  container.addEventListener('click', (event) => zoom(boxAt(event)));
  document.addEventListener('mouseover', (event) => {
    details.textContent = fit(boxAt(event)?.lines.filter(Boolean).join('   ') ?? HINT, room);
  });
  window.addEventListener('keydown', (event) => {
    if (event.key === 'Escape') {
      input.value = '';
      search();
      zoom(root);
    } else if (event.key === '/' && event.target !== input) {
      event.preventDefault();
      input.focus();
    }
  });
}
