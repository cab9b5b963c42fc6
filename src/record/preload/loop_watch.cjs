// Records when the event loop turns. Ticks are too far apart to show that.
//
// An immediate and a timer take turns, and neither keeps the program alive. The immediate runs on
// the loop's next turn without causing one, so a sleeping program is left asleep. The timer then
// lets 10 ms pass, so a busy program is not interrupted on every turn, and shows how late it ran.
'use strict';

// Keep the real functions: test frameworks replace them with fakes later.
const { setImmediate, setTimeout } = globalThis;

const PERIOD_MS = 10;
// A program that is killed loses the turns of at most this much work.
const WRITE_AFTER_US = 30000;

/** @param {import('./loop_file.cjs').LoopFile} file */
module.exports = function watchLoop(file) {
  /** Pairs of a turn's time and, if the timer saw it, when the timer was due. @type {(number | null)[]} */
  let turns = [];
  let due = 0;
  let written = 0;
  /** @type {NodeJS.Timeout | undefined} */
  let timer;

  function onImmediate() {
    const now = file.now();
    turns.push(now, null);
    due = now + PERIOD_MS * 1000;
    timer = timer ? timer.refresh() : setTimeout(onTimer, PERIOD_MS).unref();
  }

  function onTimer() {
    const now = file.now();
    turns.push(now, due);
    if (now - written >= WRITE_AFTER_US) {
      // Stop watching after a failed write, since a gap in the turns would look like a stall.
      if (!file.write(turns)) return;
      turns = [];
      written = now;
    }
    setImmediate(onImmediate).unref();
  }

  // Start through Atomics.waitAsync instead of a timer. The first use of a timer makes V8 log the
  // source of Node's timers, which adds 2% to start-up. This wait avoids that, and it ends only if
  // the program lives long enough to have an event loop to watch.
  const { waitAsync } = /** @type {any} */ (Atomics);
  if (typeof waitAsync !== 'function' || typeof SharedArrayBuffer !== 'function') return;
  waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1).value.then(onImmediate);
};
