// The file in which Bun's preload saves samples. It is valid JSON after each save, so a server that
// is killed loses only what came after the last one.
'use strict';

const { closeSync, constants, fstatSync, openSync, readSync, readlinkSync, symlinkSync, writeSync } = require('node:fs');
const { basename } = require('node:path');

const HEAD = '{"traces":[';
const END_OF_TRACES = '],"interval":';
// JavaScriptCore gives this id to frames that have no script.
const NO_SOURCE = 0xffffffff;

/**
 * A process that Bun starts by itself, as for `bun test --parallel`, inherits its parent's path. The
 * first process to claim a path keeps it, and each other one puts its own id into the name.
 * @param {string} path
 */
function claimPath(path) {
  const claim = `${__dirname}/${basename(path)}.owner`;
  const pid = String(process.pid);
  try {
    symlinkSync(pid, claim);
  } catch (error) {
    const isTaken = /** @type {NodeJS.ErrnoException} */ (error).code === 'EEXIST' && readlinkSync(claim) !== pid;
    if (isTaken) return path.replace(/\d+(?=-\d+\.json$)/, pid);
  }
  return path;
}

/**
 * Finds where the traces of an earlier preload end, and the sources that are listed after them.
 * @param {number} file
 * @returns {{ end: number, sources: JscSource[] } | undefined} Nothing if the file has no such end.
 */
function readEnding(file) {
  const { size } = fstatSync(file);
  for (let length = 0; length < size; ) {
    length = Math.min(size, 2 * length + 65536);
    const tail = Buffer.alloc(length);
    readSync(file, tail, 0, length, size - length);
    const at = tail.lastIndexOf(END_OF_TRACES);
    if (at >= 0) return { end: size - length + at, sources: JSON.parse(`{${tail.subarray(at + 2)}`).sources };
  }
  return undefined;
}

/**
 * Opens the file, and keeps the samples that it has. One process runs the preload again when `--watch`
 * restarts it, and for each test file that `bun test` isolates.
 * @param {string} path
 */
module.exports = function openTracesFile(path) {
  const file = openSync(claimPath(path), constants.O_RDWR | constants.O_CREAT);
  const earlier = readEnding(file);
  // Where the list of traces ends. Each save writes from there, over the rest of the file.
  let end = earlier?.end ?? writeSync(file, HEAD, 0);
  const sources = new Map((earlier?.sources ?? []).map((source) => [source.sourceID, source]));
  // A restarted engine numbers its scripts from the start again.
  const idOffset = [...sources.keys()].reduce((most, id) => (id < NO_SOURCE ? Math.max(most, id) : most), 0);
  /** @param {number} id */
  const renumbered = (id) => (id > 0 && id < NO_SOURCE ? id + idOffset : id);
  /** @type {((key: string, value: any) => unknown) | undefined} */
  const replacer = idOffset ? (key, value) => (key === 'sourceID' ? renumbered(value) : value) : undefined;
  return {
    /** @param {JscTraces} taken */
    add(taken) {
      for (const source of taken.sources ?? []) {
        const sourceID = renumbered(source.sourceID);
        sources.set(sourceID, { ...source, sourceID });
      }
      const separator = end > HEAD.length && taken.traces.length > 0 ? ',' : '';
      const traces = separator + JSON.stringify(taken.traces, replacer).slice(1, -1);
      writeSync(file, `${traces}${END_OF_TRACES}${taken.interval},"sources":${JSON.stringify([...sources.values()])}}`, end);
      end += Buffer.byteLength(traces);
    },
    close: () => closeSync(file),
  };
};
