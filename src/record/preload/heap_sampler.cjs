// Samples one thread's allocations for `run --heap`, through a session with the thread's own
// inspector, which opens no port. docs/memory.md has the format of the file.
'use strict';

const fs = require('fs');
const findLiveSamples = require('./live_samples.cjs');

// Keep the real functions: test frameworks replace them with fakes later.
const { clearInterval, setInterval, setTimeout } = globalThis;
const { stringify } = JSON;
const { now } = Date;

/**
 * @typedef {object} HeapSettings
 * @property {number} interval The mean number of bytes between samples.
 * @property {number} mostCpuUs V8 keeps every sample, so sampling ends after this much of the process's CPU time.
 */

/** The part of the run to keep, in milliseconds from now. @param {string} folder */
function windowOfRun(folder) {
  const run = JSON.parse(fs.readFileSync(`${folder}/tickscope-run.jsonl`, 'utf8').split('\n', 1)[0]);
  const fromNow = (/** @type {number} */ us) => run.started_ms + us / 1000 - now();
  return { start: fromNow(run.from_us || 0), end: fromNow(run.until_us || Infinity) };
}

const cpuUs = () => process.cpuUsage().user + process.cpuUsage().system;

/**
 * @param {string} folder
 * @param {HeapSettings} settings
 * @param {string} loop The name of the thread's loop file.
 * @returns {() => void} Saves the samples so far.
 */
module.exports = function sampleHeap(folder, { interval, mostCpuUs }, loop) {
  const session = new (require('inspector').Session)();
  const name = `heap-profile-${process.pid}-${now()}.${require('worker_threads').threadId}.heapprofile`;
  const window = windowOfRun(folder);
  let isSampling = false;
  /** @type {NodeJS.Timeout | undefined} */
  let watch;

  /** A session within the thread answers at once. @param {string} method @param {object} [parameters] @returns {any} */
  function ask(method, parameters) {
    let answer;
    session.post(`HeapProfiler.${method}`, parameters, (_, result) => (answer = result));
    return answer;
  }

  function save(isCutShort = false) {
    if (!isSampling) return;
    try {
      const { profile } = ask('getSamplingProfile');
      const sizes = /** @type {number[]} */ ([]);
      for (const { ordinal, size } of profile.samples) sizes[ordinal] = size;
      const tickscope = { version: 1, interval, loop, cut_short: isCutShort, live: findLiveSamples(fs, interval, sizes) };
      fs.writeFileSync(`${folder}/.${name}`, stringify({ ...profile, tickscope }));
      fs.renameSync(`${folder}/.${name}`, `${folder}/${name}`);
    } catch {
      // The program matters more than its profile. The reader notes that this one is missing.
    }
  }

  /** @param {boolean} isCutShort */
  function stop(isCutShort) {
    save(isCutShort);
    isSampling = false;
    clearInterval(watch);
    session.disconnect();
  }

  function start() {
    session.connect();
    ask('startSampling', { samplingInterval: interval, includeObjectsCollectedByMajorGC: true, includeObjectsCollectedByMinorGC: true });
    isSampling = true;
    const limit = cpuUs() + mostCpuUs;
    watch = setInterval(() => cpuUs() > limit && stop(true), 5000).unref();
  }

  const LONGEST_TIMER_MS = 2 ** 31 - 1;
  if (window.end <= 0 || window.start > LONGEST_TIMER_MS) return () => {};
  if (window.start > 0) setTimeout(start, window.start).unref();
  else start();
  if (window.end < LONGEST_TIMER_MS) setTimeout(() => stop(false), window.end).unref();
  return () => save();
};
