// The file in which one thread records what V8's log lacks. docs/recording.md has its format.
'use strict';

const { closeSync, openSync, writeSync } = require('fs');

// Test frameworks replace these with fakes later on.
const { hrtime } = process;
const { stringify } = JSON;

/**
 * @typedef {object} LoopFile
 * @property {() => number} now Microseconds on the file's clock.
 * @property {(line: unknown) => boolean} write False, from then on, once a line could not be written.
 */

/** @param {string} folder @returns {LoopFile} */
module.exports = function openLoopFile(folder) {
  const name = `tickscope-loop-${process.pid}-${hrtime().join('')}`;
  // V8 logs the script's name with the time, which ties this file to the thread's log and its clock.
  new (/** @type {any} */ (module.constructor))(name)._compile('', name);
  const zero = hrtime();

  // The main thread keeps the file open, so that it can still write after giving up its rights. A
  // worker, which Node tells by such stubs, may be ended with no chance to close it.
  const staysOpen = !('disabled' in process.abort);
  let descriptor = -1;
  let isWhole = true;
  const write = (/** @type {unknown} */ line) => {
    if (!isWhole) return false;
    const text = `${stringify(line)}\n`;
    try {
      if (descriptor < 0) descriptor = openSync(`${folder}/${name}.jsonl`, 'a');
      try {
        isWhole = writeSync(descriptor, text) === text.length;
      } finally {
        if (!staysOpen) {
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
  write({ format: 'tickscope-loop', version: 1, node: process.versions.node });
  return {
    write,
    now() {
      const time = hrtime();
      return (time[0] - zero[0]) * 1e6 + Math.round((time[1] - zero[1]) / 1e3);
    },
  };
};
