// The text of source files, unpacked piece by piece when first wanted.
import { readTextBlock } from './blocks.js';

/** @typedef {import('./types.js').PageFile} PageFile */

/** @type {Map<string, Promise<string[]>>} */
const unpackedPieces = new Map();
/** @type {WeakMap<PageFile, Promise<string[]>>} */
const unpackedFiles = new WeakMap();

/**
 * Splits a piece at JavaScript's line terminators, so that line numbers match the engine's.
 * @param {string} block
 */
function linesOfPiece(block) {
  const lines =
    unpackedPieces.get(block) ??
    readTextBlock(block).then((text) => {
      const all = text.split(/[\r\u2028\u2029]/.test(text) ? /\r\n|[\n\r\u2028\u2029]/ : '\n');
      if (all.at(-1) === '') all.pop();
      return all;
    });
  unpackedPieces.set(block, lines);
  return lines;
}

/**
 * All of a file's lines. The list is empty if the page lacks its text.
 * @param {PageFile} file
 */
export function sourceLines(file) {
  const lines =
    unpackedFiles.get(file) ??
    Promise.all((file.source ?? []).map(({ block }) => linesOfPiece(block))).then((pieces) =>
      /** @type {string[]} */ ([]).concat(...pieces),
    );
  unpackedFiles.set(file, lines);
  return lines;
}

/**
 * One line, counted from 1. Empty if the page lacks it.
 * @param {PageFile} file
 * @param {number} number
 */
export async function sourceLine({ source }, number) {
  const piece = source?.findLast(({ firstLine }) => firstLine <= number);
  return (piece && (await linesOfPiece(piece.block))[number - piece.firstLine]) ?? '';
}
