// The services for files and the standard streams, under Node. exchange.cjs describes the main ones.
'use strict';

const fs = require('fs');
const path = require('path');
const { isatty } = require('tty');
const askMainThread = require('./main_thread.cjs');

const withSlashes = (/** @type {string} */ name) => name.replaceAll(path.sep, '/');
const codeOf = (/** @type {unknown} */ error) => /** @type {NodeJS.ErrnoException} */ (error).code;

/** By their numbers. @type {Map<number, {draft: string, target: string}>} */
const drafts = new Map();
/** Where each file that was given a place is read next. Node cannot move a descriptor's own. @type {Map<number, number>} */
const offsets = new Map();
const isTerminal = [0, 1, 2].map((file) => isatty(file));
let diesOfBrokenPipe = true;

/** Another program may have left a pipe or a terminal non-blocking. @param {() => number} transfer */
function whenReady(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (codeOf(error) === 'EOF') return 0;
      if (codeOf(error) === 'EPIPE' && diesOfBrokenPipe) askMainThread('dieBySignal', 13);
      if (codeOf(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** Resolves the links in the part of the path that exists. @param {string} name @returns {string} */
function realPath(name) {
  const whole = path.resolve(name);
  if (fs.existsSync(whole) || path.dirname(whole) === whole) return fs.realpathSync(whole);
  return path.join(realPath(path.dirname(whole)), path.basename(whole));
}

/** @param {string} name @returns {import('../exchange.cjs').Status} */
function status(name) {
  const found = name === '-' ? fs.fstatSync(0, { bigint: true }) : fs.statSync(name, { bigint: true });
  const modifiedMs = Number(found.mtimeNs) / 1e6;
  return {
    kind: found.isFile() ? 'file' : found.isDirectory() ? 'folder' : 'other',
    size: Number(found.size),
    modifiedMs,
    createdMs: Math.min(modifiedMs, Number(found.birthtimeNs) / 1e6 || Infinity),
    device: String(found.dev),
    number: String(BigInt.asUintN(64, found.ino)),
  };
}

/** @param {string} name @param {number} [mode] */
function openDraft(name, mode) {
  const existing = fs.statSync(name, { throwIfNoEntry: false });
  if (existing && !existing.isFile()) return fs.openSync(name, 'w');
  const target = realPath(name);
  const draft = `${target}.${process.pid}.part`;
  askMainThread('noteDraft', draft, true);
  const file = fs.openSync(draft, 'wx', mode ?? (existing ? existing.mode & 0o777 : 0o666));
  drafts.set(file, { draft, target });
  return file;
}

/** @param {number} file */
function close(file) {
  if (file > 2) fs.closeSync(file);
  offsets.delete(file);
  const { draft } = drafts.get(file) ?? {};
  if (!draft) return;
  drafts.delete(file);
  fs.rmSync(draft, { force: true });
  askMainThread('noteDraft', draft, false);
}

/** @param {string} folder @param {number} size */
function tryToWrite(folder, size) {
  const probe = `${folder}/.probe-${process.pid}`;
  try {
    fs.writeFileSync(probe, Buffer.alloc(size));
  } finally {
    fs.rmSync(probe, { force: true });
  }
}

module.exports = {
  open: (/** @type {string} */ name, /** @type {string} */ flags) => (name === '-' ? 0 : fs.openSync(name, flags)),
  openDraft,
  /** @param {number} file */
  publish(file) {
    const names = drafts.get(file);
    if (names) fs.renameSync(names.draft, names.target);
  },
  close,
  /** @param {number} file @param {Uint8Array} bytes */
  read(file, bytes) {
    const offset = offsets.get(file) ?? null;
    const count = whenReady(() => fs.readSync(file, bytes, 0, bytes.length, offset));
    if (offset !== null) offsets.set(file, offset + count);
    return count;
  },
  seek: (/** @type {number} */ file, /** @type {number} */ offset) => void offsets.set(file, offset),
  /** @param {number} file @param {Uint8Array} bytes @returns {number} */
  write: (file, bytes) => (isTerminal[file] ? askMainThread('writeToTerminal', file, bytes.slice()) : whenReady(() => fs.writeSync(file, bytes))),
  status,
  list: (/** @type {string} */ folder) => fs.readdirSync(folder),
  realPath: (/** @type {string} */ name) => withSlashes(realPath(name)),
  absolutePath: (/** @type {string} */ name) => withSlashes(path.resolve(name)),
  isLink: (/** @type {string} */ name) => fs.lstatSync(name).isSymbolicLink(),
  /** @param {string} name @param {boolean} recursive */
  createFolder: (name, recursive) => void fs.mkdirSync(name, { recursive }),
  createToolFolder: () => withSlashes(fs.mkdtempSync(path.join(fs.realpathSync(require('os').tmpdir()), 'tickscope-'))),
  /** @param {string} name @param {boolean} recursive */
  remove: (name, recursive) => fs.rmSync(name, { recursive, force: true }),
  removeEmptyFolder: (/** @type {string} */ name) => fs.rmdirSync(name),
  tryToWrite,
  terminalWidth: (/** @type {number} */ file) => (isTerminal[file] ? askMainThread('terminalWidth', file) : null),
  ignoreBrokenPipes: () => void (diesOfBrokenPipe = false),
};
