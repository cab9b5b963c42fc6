// Lets the recorder save what it has in memory just before the thread ends, also on Ctrl-C.
//
// A signal that kills a process runs no JavaScript, so this listens for it, saves, and then lets it
// take its course. A listener needs the event loop, though, and a stuck program would no longer die.
// So a marker file says that only this listener holds the signal back, and tickscope ends a process
// whose marker outlasts the signal.
'use strict';

const { closeSync, openSync, unlinkSync } = require('fs');
const { signals } = require('os').constants;

// Keep the real functions: test frameworks replace them with fakes later.
const { setTimeout } = globalThis;
const { kill } = process;

/** @param {'SIGINT' | 'SIGTERM'} signal @param {string} folder @param {() => void} save */
function holdSignal(signal, folder, save) {
  const marker = `${folder}/.held-${process.pid}-${signals[signal]}`;
  let isHeld = true;
  const isAlone = () => process.listenerCount(signal) === 1 && process.listeners(signal)[0] === onSignal;

  /** @param {boolean} isWanted */
  function mark(isWanted) {
    try {
      if (isWanted && isHeld) closeSync(openSync(marker, 'w'));
      else unlinkSync(marker);
    } catch {
      // There was no marker, or the folder is gone.
    }
  }

  function release() {
    isHeld = false;
    mark(false);
  }

  // This runs first and removes itself, since some listeners act only if they are the last one. It
  // saves before that, because npm sends Ctrl-C a second time.
  function onSignal() {
    release();
    save();
    process.removeListener(signal, onSignal);
    if (process.listenerCount(signal) === 0) kill.call(process, process.pid, signal);
  }

  process.prependListener(signal, onSignal);
  process.on('newListener', (event) => event === signal && mark(false));
  process.on('removeListener', (event) => event === signal && mark(isAlone()));
  process.on('exit', release);
  mark(isAlone());
}

/**
 * @param {string} folder The run's.
 * @param {(() => void)[]} savers Each may be called more than once, and must not throw.
 */
module.exports = function saveBeforeEnd(folder, savers) {
  const save = () => savers.forEach((saver) => saver());
  process.on('exit', save);
  if (!require('worker_threads').isMainThread) return;
  // A script that never lets its event loop turn must die at once, as it would unrecorded.
  setTimeout(() => holdSignal('SIGINT', folder, save), 0).unref();
  // Programs send SIGTERM to stuck children, unseen by tickscope. So it is held only in a server.
  let isServer = false;
  require('diagnostics_channel').subscribe('net.server.socket', () => {
    if (!isServer) holdSignal('SIGTERM', folder, save);
    isServer = true;
  });
};
