// What a row of the table is: a function, a file or a package. Named as `top --by` names them.
import { Category } from '../data/types.js';
import { remembered } from './weights.js';

/**
 * @typedef {import('../data/profile.js').Profile} Profile
 * @typedef {{name: string, label: string, place: string, file: number, line: number, category: number}} Group
 */

const GROUP_OF_CATEGORY = ['(app)', '', '(runtime)', '(wasm)', '(regexp)', '(native)', '', '', '(unknown)'];

/** @param {Profile} profile @param {import('../data/types.js').PageFunction} fn @param {string} by @returns {Group} */
function groupOfFunction(profile, fn, by) {
  const file = profile.files[fn.file];
  const plain = { place: '', file: 0, line: 0, category: fn.category };
  if (by === 'file' && file.path) return { ...plain, name: file.path, label: file.label, file: fn.file };
  let name = fn.category === Category.dependency ? file.package : GROUP_OF_CATEGORY[fn.category];
  if (by === 'file') name = fn.kind === 'js' ? '(no file)' : `(${fn.kind})`;
  return { ...plain, name, label: name };
}

export const groupsOf = remembered((/** @type {Profile} */ profile, /** @type {string} */ by) => {
  /** @type {Group[]} */
  const rows = by === 'function' ? profile.functions : [];
  /** @type {Map<string, number>} */
  const ids = new Map();
  const ofFunction = Int32Array.from(profile.functions, (fn, id) => {
    if (by === 'function') return id;
    const group = groupOfFunction(profile, fn, by);
    if (!ids.has(group.name)) ids.set(group.name, rows.push(group) - 1);
    return ids.get(group.name) ?? 0;
  });
  return { rows, ofFunction };
});

/** For each function, whether its name or file holds the text, in any case. */
export const matchesOf = remembered((/** @type {Profile} */ profile, /** @type {string} */ search) => {
  const holds = textMatcher(search);
  const inFile = profile.files.map((file) => holds(file.label));
  return Uint8Array.from(profile.functions, (fn) => Number(inFile[fn.file] || holds(fn.label) || holds(fn.name)));
});

/** @param {string} search */
export function textMatcher(search) {
  const wanted = search.toLowerCase();
  return (/** @type {string} */ text) => text.toLowerCase().includes(wanted);
}
