// Keeps a Worker unharmed when what the recorder set up for it is out of reach: the run's folder or
// the temporary one was removed, the program gave up its rights, or descriptors are running out.
'use strict';

const EventEmitter = require('events');
const { closeSync, existsSync, mkdirSync, openSync, readFileSync, readdirSync, readlinkSync, symlinkSync, unlinkSync, writeFileSync } = require('fs');

// A worker's event loop takes up to six, its log one, and reading a script one.
const DESCRIPTORS_FOR_WORKER = 8;

/**
 * Calls `onStart` just before each Worker's thread starts. Node has no event for that, and loading
 * worker_threads to wrap the class would add a sixth to every program's start-up. But a Worker is an
 * EventEmitter, and its constructor sets the property `performance` at that very moment.
 * @param {() => void} onCreate Called earlier, before the worker's environment data is copied.
 * @param {(worker: EventEmitter) => void} onStart
 */
function beforeEachWorker(onCreate, onStart) {
  const emitters = /** @type {typeof EventEmitter & {init: (options: unknown) => void}} */ (EventEmitter);
  const { init } = emitters;
  emitters.init = /** @this {EventEmitter} */ function (options) {
    init.call(this, options);
    if (!('getHeapSnapshot' in this)) return;
    onCreate();
    Reflect.defineProperty(this, 'performance', {
      configurable: true,
      set: (value) => {
        Reflect.defineProperty(this, 'performance', { value, writable: true, enumerable: true });
        onStart(this);
      },
    });
  };
}

/** @param {string} probe A new file's path. @returns {string | undefined} The code of the error. */
function tryToCreate(probe) {
  try {
    closeSync(openSync(probe, 'wx'));
  } catch (error) {
    return String(/** @type {NodeJS.ErrnoException} */ (error).code);
  }
  ignoringErrors(() => unlinkSync(probe));
  return undefined;
}

/** Counts the free descriptors. Opening some as a test would take them from the program's other threads. */
function freeDescriptors() {
  let free = Infinity;
  ignoringErrors(() => {
    const limit = /Max open files +(\d+)/.exec(readFileSync('/proc/self/limits', 'utf8'));
    if (limit) free = Number(limit[1]) - readdirSync('/proc/self/fd').length;
  });
  return free;
}

/** @param {() => void} action */
function ignoringErrors(action) {
  try {
    action();
  } catch {
    // Whatever fails here must not fail the program's `new Worker()`.
  }
}

/** The order matters: V8 aborts if --prof is ever on while --log is off. @param {boolean} isOn */
function setLogging(isOn) {
  const flags = isOn ? ['--log', '--prof-cpp', '--prof'] : ['--no-prof', '--no-prof-cpp', '--no-log'];
  for (const flag of flags) require('v8').setFlagsFromString(flag);
}

// How many threads keep logging off. One must not turn it on again while another's worker starts.
/** @type {Int32Array} */
let pauses = new Int32Array(1);

/** Makes `pauses` one counter for this thread, its parent and its workers. Needs Node 14.18. */
function sharePauses() {
  const threads = require('worker_threads');
  const key = 'tickscope.pauses';
  pauses = /** @type {Int32Array | undefined} */ (threads.getEnvironmentData(key)) || new Int32Array(new SharedArrayBuffer(4));
  threads.setEnvironmentData(key, pauses);
}

/** @param {1 | -1} change */
function countPause(change) {
  const count = pauses.buffer instanceof ArrayBuffer ? (pauses[0] += change) : Atomics.add(pauses, 0, change) + change;
  setLogging(count === 0);
}

/** @param {string} logs @param {string} starter @param {import('./loop_file.cjs').LoopFile} file */
module.exports = function guardWorkers(logs, starter, file) {
  const scripts = [starter, `${__dirname}/preload.cjs`, `${__dirname}/children.cjs`, `${__dirname}/loop_file.cjs`, __filename];
  const texts = scripts.map((script) => readFileSync(script, 'utf8'));
  // In the WebAssembly build, `logs` is the run's folder itself and no link.
  let runFolder = logs;
  ignoringErrors(() => (runFolder = readlinkSync(logs)));
  let starting = 0;
  // The descriptors that will be free once the starting workers have theirs.
  let unclaimed = Infinity;
  let pausedFor = '';

  // A worker inherits `--require`, and dies if that file is gone.
  function restoreScripts() {
    if (existsSync(starter)) return;
    mkdirSync(__dirname, { recursive: true, mode: 0o755 });
    scripts.forEach((script, i) => writeFileSync(script, texts[i], { flag: 'wx', mode: 0o644 }));
    symlinkSync(runFolder, logs);
  }

  beforeEachWorker(() => ignoringErrors(sharePauses), (worker) => {
    ignoringErrors(restoreScripts);
    // If V8 cannot open a worker's log, it writes the log to standard output. So such a worker is
    // started with logging off. V8's flags apply to the whole process, so the other threads take no
    // ticks until that worker has started.
    unclaimed = Math.min(starting++ > 0 ? unclaimed : Infinity, freeDescriptors()) - DESCRIPTORS_FOR_WORKER;
    const problem = unclaimed < 0 ? 'EMFILE' : tryToCreate(`${logs}/.probe-${process.pid}-${file.now()}`);
    if (problem || pausedFor) file.write({ unrecorded_worker: problem || pausedFor });
    if (problem && !pausedFor) {
      pausedFor = problem;
      countPause(1);
    }
    const onStarted = () => {
      worker.off('online', onStarted).off('exit', onStarted);
      if (--starting > 0 || !pausedFor) return;
      pausedFor = '';
      countPause(-1);
    };
    worker.on('online', onStarted).on('exit', onStarted);
  });
};
