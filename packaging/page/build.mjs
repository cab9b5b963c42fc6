// Writes the page that opens dropped files. Usage: node packaging/page/build.mjs WASM_BUILD OUT_FILE <LICENCES
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { gzipSync } from 'node:zlib';

const [build, out] = process.argv.slice(2);
const host = (/** @type {string} */ name) => fs.readFileSync(new URL(`../../hosts/${name}`, import.meta.url), 'utf8');
const packed = (/** @type {string | Buffer} */ contents) => gzipSync(contents, { level: 9 }).toString('base64');

const script = host('page/main.js');
// The page that replaces this one keeps its security policy, which must therefore allow the viewer's script too.
const digests = [script, fs.readFileSync(`${build}/src/viewer.js`)].map((text) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`);

/** @type {Record<string, string>} */
const parts = {
  script,
  digests: digests.join(' '),
  worker: packed([fs.readFileSync(`${build}/tickscope.cjs`, 'utf8'), host('exchange.cjs'), host('page/worker.js')].join(';\n')),
  code: packed(fs.readFileSync(`${build}/tickscope.wasm`)),
  licences: fs.readFileSync(0, 'utf8').replaceAll('&', '&amp;').replaceAll('<', '&lt;'),
};
fs.writeFileSync(out, host('page/page.html').replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]));
