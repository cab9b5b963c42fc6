// Runs before the program, in its main thread and in its workers. This file must load on any Node
// from 4; the parts that need a newer one are in the files that it requires.
'use strict';

const fs = require('fs');

/**
 * @typedef {object} Settings
 * @property {string[]} added The words that the recorder put on Node's command line.
 * @property {string} shim A script that starts this Node, recorded.
 * @property {string} recorder The program that runs that script.
 * @property {string} logs The run's folder.
 * @property {boolean} watchesLoop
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

/**
 * Notes an uncaught exception in the loop file. The command's exit status may not show the crash of
 * a child or a worker; a pipeline, for instance, gives only the status of its last command.
 * @param {import('./loop_file.cjs').LoopFile} file
 */
function recordCrashes(file) {
  process.on('uncaughtExceptionMonitor', () => {
    if (process.listenerCount('uncaughtException') === 0 && !process.hasUncaughtExceptionCaptureCallback()) file.write({ crashed: true });
  });
}

/** @param {Settings} settings @param {string} starter The file that `--require` names. */
module.exports = function tickscopePreload(settings, starter) {
  removeFromExecArgv(settings.added);
  startChildrenThroughShim(settings);
  if (parseInt(process.versions.node, 10) < 12) return;
  const file = require('./loop_file.cjs')(settings.logs);
  recordCrashes(file);
  require('./worker_guard.cjs')(settings.logs, starter, file);
  if (settings.watchesLoop) require('./loop_watch.cjs')(file);
};
