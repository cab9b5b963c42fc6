// Writes tickscope's pages, and unpacks them.
import path from 'node:path';
import zlib from 'node:zlib';

import { projectRoot, scratchFolder, tickscope } from './tickscope.mjs';

export const goldenInput = (name) => path.join(projectRoot, 'tests/golden/inputs', name);

/** Runs a command with -o X.html, and returns that file. */
export function writePage(args) {
  const file = path.join(scratchFolder(), 'page.html');
  tickscope([...args, '-o', file]);
  return file;
}

/** The unpacked bytes of each block in a page's HTML, by id. */
export const blocksOf = (html) => new Map([...html.matchAll(/octet-stream" id="([\w-]+)">([^<]*)</g)]
  .map(([, id, base64]) => [id, zlib.inflateRawSync(Buffer.from(base64, 'base64'))]));
