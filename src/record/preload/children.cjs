// Makes the processes that a program starts with its own engine go through a shim, which records
// them. This file must load on any Node from 4, and on Bun.
'use strict';

const fs = require('fs');

/**
 * @typedef {object} Settings
 * @property {string[]} added The words that the recorder put on the engine's command line.
 * @property {string} shim A script that starts this engine, recorded.
 * @property {string} recorder The program that runs that script.
 */

/** Hides the recording flags. A Worker refuses to start if the program passes them on to it. @param {string[]} added */
function removeFromExecArgv(added) {
  const words = process.execArgv;
  for (;;) {
    const at = words.indexOf(added[added.length - 1]) + 1 - added.length;
    if (at < 0 || words[at] !== added[0]) return;
    words.splice(at, added.length);
  }
}

/**
 * Points process.execPath at the shim, so that child processes are recorded too. It goes back to the
 * real path if the shim is out of reach: the temporary folder may be swept, or the program may change
 * to a user who cannot enter it.
 * @param {Settings} settings
 */
function startChildrenThroughShim(settings) {
  const real = process.execPath;
  const stat = fs.statSync;
  if (process.argv[0] === real) process.argv[0] = settings.shim;
  Object.defineProperty(process, 'execPath', {
    get() {
      try {
        stat(settings.shim);
        stat(settings.recorder);
        return settings.shim;
        // eslint-disable-next-line no-unused-vars
      } catch (_) {
        return real;
      }
    },
    set(value) {
      Object.defineProperty(this, 'execPath', { value, writable: true, enumerable: true, configurable: true });
    },
  });
}

/** @param {Settings} settings */
module.exports = function recordChildren(settings) {
  removeFromExecArgv(settings.added);
  if (process.platform !== 'win32') startChildrenThroughShim(settings);
};
