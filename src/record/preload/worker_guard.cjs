// Keeps a Worker unharmed when what the recorder set up for it is out of reach: the run's folder or
// the temporary one was removed, the program gave up its rights, or descriptors are running out.
'use strict';

const EventEmitter = require('events');
const { closeSync, existsSync, mkdirSync, openSync, readFileSync, unlinkSync, writeFileSync } = require('fs');

// Its event loop takes up to six, and its log one.
const DESCRIPTORS_FOR_WORKER = 8;

/**
 * Calls `onStart` just before each Worker's thread starts. Node has no event for that, and loading
 * worker_threads to wrap the class would add a sixth to every program's start-up. But the
 * constructor sets the property `performance` at that very moment, and a setter can see it.
 * @param {(worker: EventEmitter) => void} onStart
 */
function beforeEachWorker(onStart) {
  Object.defineProperty(EventEmitter.prototype, 'performance', {
    configurable: true,
    set(value) {
      Reflect.defineProperty(this, 'performance', { value, writable: true, enumerable: true, configurable: true });
      if (typeof this.terminate === 'function' && typeof this.threadId === 'number') onStart(this);
    },
  });
}

/** @param {string} probe A new file's path. @param {number} count @returns {string | undefined} The error's code. */
function tryToOpen(probe, count) {
  const held = [];
  try {
    while (held.length < count) held.push(openSync(probe, 'a'));
    return undefined;
  } catch (error) {
    return String(/** @type {NodeJS.ErrnoException} */ (error).code);
  } finally {
    held.forEach((descriptor) => closeSync(descriptor));
    if (held.length > 0) ignoringErrors(() => unlinkSync(probe));
  }
}

/** @param {() => void} action */
function ignoringErrors(action) {
  try {
    action();
  } catch {
    // Whatever fails here must not fail the program's `new Worker()`.
  }
}

/** V8 aborts if it meets --prof without --log, hence the order. @param {boolean} isOn */
function setLogging(isOn) {
  const flags = isOn ? ['--log', '--prof-cpp', '--prof'] : ['--no-prof', '--no-prof-cpp', '--no-log'];
  for (const flag of flags) require('v8').setFlagsFromString(flag);
}

/** @param {string} logs @param {string} starter @param {import('./loop_file.cjs').LoopFile} file */
module.exports = function guardWorkers(logs, starter, file) {
  const scripts = [starter, `${__dirname}/preload.cjs`, `${__dirname}/loop_file.cjs`, __filename];
  const texts = scripts.map((script) => readFileSync(script, 'utf8'));
  let starting = 0;
  let isPaused = false;

  // A worker inherits `--require`, and dies if that file is gone.
  function restoreScripts() {
    if (existsSync(starter)) return;
    mkdirSync(__dirname, { recursive: true, mode: 0o755 });
    scripts.forEach((script, i) => writeFileSync(script, texts[i], { flag: 'wx', mode: 0o644 }));
  }

  beforeEachWorker((worker) => {
    ignoringErrors(restoreScripts);
    // V8 writes a log that it cannot open to standard output. So such a worker starts with logging
    // off. The flags are the whole process's, and other threads take no ticks until it is up.
    const problem = tryToOpen(`${logs}/.probe-${process.pid}-${file.now()}`, ++starting * DESCRIPTORS_FOR_WORKER);
    if (problem || isPaused) file.write({ unrecorded_worker: problem || 'EAGAIN' });
    if (problem && !isPaused) {
      isPaused = true;
      setLogging(false);
    }
    const onStarted = () => {
      worker.off('online', onStarted).off('exit', onStarted);
      if (--starting > 0 || !isPaused) return;
      isPaused = false;
      setLogging(true);
    };
    worker.on('online', onStarted).on('exit', onStarted);
  });
};
