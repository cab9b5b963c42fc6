// The only way in which the viewer makes elements. Strings become text nodes, never markup.

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {(Child | Child[])[]} children */
const presentChildren = (children) => /** @type {(Node | string)[]} */ (children.flat().filter(Boolean));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, string | number | boolean | undefined | ((event: any) => void)>} [attributes]
 *   A class, or attributes and `on…` listeners.
 * @param {(Child | Child[])[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === 'string' ? { class: attributes } : attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  for (const child of presentChildren(children)) element.append(child);
  return element;
}

/**
 * Replaces an element's children. The focus stays on the one with the same `data-key`.
 * @param {HTMLElement} parent
 * @param {(Child | Child[])[]} children
 */
export function fill(parent, ...children) {
  const key = parent.contains(document.activeElement) && document.activeElement?.getAttribute('data-key');
  parent.replaceChildren(...presentChildren(children));
  if (key) focusKey(parent, key);
}

/** @param {HTMLElement} parent @param {string} key */
export function focusKey(parent, key) {
  /** @type {HTMLElement | null} */ (parent.querySelector(`[data-key="${CSS.escape(key)}"]`))?.focus({
    preventScroll: true,
  });
}

/**
 * Sizes a canvas for the screen's density, clears it, and gives the theme's colours.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function startPainting(canvas, width, height) {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  canvas.style.width = `${width}px`;
  canvas.style.height = `${height}px`;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  const style = getComputedStyle(canvas);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `12px ${style.fontFamily}`;
  pen.textBaseline = 'middle';
  return { pen, color: (/** @type {string} */ name) => style.getPropertyValue(`--${name}`) };
}

/**
 * Cuts text to a width, with an ellipsis.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} width
 */
export function clipText(pen, text, width) {
  let shown = text.slice(0, Math.ceil(width / 3));
  let measured = pen.measureText(shown).width;
  if (shown === text && measured <= width) return text;
  do {
    shown = shown.slice(0, Math.min(shown.length - 1, Math.floor((shown.length * width) / measured)));
    measured = pen.measureText(`${shown}…`).width;
  } while (shown.length > 1 && measured > width);
  return shown.length > 1 ? `${shown}…` : '';
}

const tooltip = el('div', { class: 'tooltip', role: 'status', hidden: true });

/** @param {{clientX: number, clientY: number}} point @param {Child[]} children */
export function showTooltip({ clientX, clientY }, ...children) {
  if (!tooltip.isConnected) document.body.append(tooltip);
  fill(tooltip, children);
  tooltip.hidden = false;
  const fitsBelow = clientY + 18 + tooltip.offsetHeight < innerHeight;
  tooltip.style.left = `${Math.max(4, Math.min(clientX + 12, innerWidth - tooltip.offsetWidth - 4))}px`;
  tooltip.style.top = `${fitsBelow ? clientY + 18 : clientY - tooltip.offsetHeight - 12}px`;
}

export function hideTooltip() {
  tooltip.hidden = true;
}
