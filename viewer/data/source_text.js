// The text of source files, unpacked when first wanted.
import { readTextBlock } from './blocks.js';

/** @type {Map<string, Promise<string[]>>} */
const unpackedSources = new Map();

/**
 * The file's lines, ended as JavaScript ends them. None if the page lacks its text.
 * @param {import('./types.js').PageFile} file
 * @returns {Promise<string[]>}
 */
export function sourceLines({ source }) {
  if (source === null) return Promise.resolve([]);
  const lines = unpackedSources.get(source) ?? readTextBlock(source).then((text) => {
    const all = text.split(/[\r\u2028\u2029]/.test(text) ? /\r\n|[\n\r\u2028\u2029]/ : '\n');
    if (all.at(-1) === '') all.pop();
    return all;
  });
  unpackedSources.set(source, lines);
  return lines;
}
