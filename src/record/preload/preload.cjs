// Runs before the program, in its main thread and in its workers. This file must load on any Node
// from 4; the parts that need a newer one are in the files that it requires.
'use strict';

/**
 * @typedef {object} OwnSettings
 * @property {string} logs The run's folder.
 * @property {string} shims The folder of the shims that are on PATH.
 * @property {boolean} watchesLoop
 * @property {boolean} followsRequests
 * @property {import('./heap_sampler.cjs').HeapSettings} [heap]
 */
/** @typedef {OwnSettings & import('./children.cjs').Settings} Settings */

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

/**
 * V8 samples with SIGPROF. A listener for it would replace V8's handler and hear every tick, and old
 * versions of signal-exit then end the process. So Node is not told of such listeners. It ignores
 * them in the same way while a debugger listens.
 */
function keepProfilingSignal() {
  // Calling removeListener() would make V8 log the source of Node's events, which adds 2% to start-up.
  const events = /** @type {{newListener?: Function | Function[]}} */ (/** @type {any} */ (process)._events);
  const deafen = (/** @type {Function} */ listener) =>
    (/** @type {string} */ type, /** @type {Function} */ added) => type === 'SIGPROF' || listener.call(process, type, added);
  const known = events.newListener;
  if (known) events.newListener = Array.isArray(known) ? known.map(deafen) : deafen(known);
}

/** @param {Settings} settings @param {string} starter The file that `--require` names. */
module.exports = function tickscopePreload(settings, starter) {
  keepProfilingSignal();
  require('./children.cjs')(settings);
  if (parseInt(process.versions.node, 10) < 12) return;
  if (process.platform === 'win32') require('./windows_children.cjs')(settings);
  const file = require('./loop_file.cjs')(settings.logs);
  recordCrashes(file);
  require('./worker_guard.cjs')(settings.logs, starter, file);
  if (settings.watchesLoop) require('./loop_watch.cjs')(file);
  if (parseInt(process.versions.node, 10) < 18 || !(settings.followsRequests || settings.heap)) return;
  const savers = /** @type {(() => void)[]} */ ([]);
  require('./before_end.cjs')(settings.logs, savers);
  if (settings.followsRequests) savers.push(require('./requests.cjs')(file));
  if (settings.heap) savers.push(require('./heap_sampler.cjs')(settings.logs, settings.heap, file.name));
};
