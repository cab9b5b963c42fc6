// Writes the loop file, in which one thread records what V8's log lacks. docs/recording.md has its
// format.
'use strict';

const { closeSync, openSync, writeSync } = require('fs');

// Keep the real functions: test frameworks replace them with fakes later.
const { hrtime } = process;
const { stringify } = JSON;
const { byteLength } = Buffer;

/**
 * @typedef {(line: unknown) => boolean} WriteLine False, from then on, once a line could not be written.
 *
 * @typedef {object} LoopFile
 * @property {string} name The file's, without its ending.
 * @property {() => number} now Microseconds on the file's clock.
 * @property {number} zeroUs When that clock was 0, on the system's monotonic clock.
 * @property {WriteLine} write
 * @property {(kind: string, header: object) => WriteLine} openSibling Starts another file of this thread, with the same clock.
 */

// In a worker, Node replaces process.abort by a stub that is marked `disabled`. Asking worker_threads would make the
// main thread load that module.
const isWorker = 'disabled' in process.abort;

/** The name that the program gave this worker. Node tells it from 22.20 and 24.6, and from 24 has a default. */
function givenName() {
  const name = isWorker && /** @type {{threadName?: string}} */ (require('worker_threads')).threadName;
  return name && name !== 'WorkerThread' ? name : undefined;
}

/** @param {string} path @param {object} header @returns {WriteLine} */
function openLines(path, header) {
  // The main thread keeps the file open, so that it can still write after giving up its rights. A
  // worker closes it after each write, because it may be terminated with no chance to do so.
  let descriptor = -1;
  let isWhole = true;
  const write = (/** @type {unknown} */ line) => {
    if (!isWhole) return false;
    const text = `${stringify(line)}\n`;
    try {
      if (descriptor < 0) descriptor = openSync(path, 'a');
      try {
        isWhole = writeSync(descriptor, text) === byteLength(text);
      } finally {
        if (isWorker) {
          closeSync(descriptor);
          descriptor = -1;
        }
      }
    } catch {
      // The program matters more than its profile.
      isWhole = false;
    }
    return isWhole;
  };
  write(header);
  return write;
}

/** @param {string} folder @returns {LoopFile} */
module.exports = function openLoopFile(folder) {
  const thread = `${process.pid}-${hrtime().join('')}`;
  const name = `tickscope-loop-${thread}`;
  // Compile an empty script that is named like the file. V8 logs that name with the time, which
  // ties the file to this thread's log and to its clock.
  new (/** @type {any} */ (module.constructor))(name)._compile('', name);
  const zero = hrtime();

  /** @type {LoopFile['openSibling']} */
  const open = (kind, header) => openLines(`${folder}/tickscope-${kind}-${thread}.jsonl`, { format: `tickscope-${kind}`, version: 1, ...header });
  return {
    name,
    write: open('loop', { node: process.versions.node, name: givenName() }),
    openSibling: open,
    zeroUs: zero[0] * 1e6 + Math.round(zero[1] / 1e3),
    now() {
      const time = hrtime();
      return (time[0] - zero[0]) * 1e6 + Math.round((time[1] - zero[1]) / 1e3);
    },
  };
};
