// Runs in the jsc shell before the program, and starts the sampling profiler, which writes no file
// by itself. The shell has no exit hook. It ends after its last file and its last timer, or at
// quit(), so each of those three saves all the samples so far.
//
// The recorder appends a call of this function, so no semicolon may follow it.
(
/** @param {string} path The file for the samples. */
function (path) {
  const shell = /** @type {JscShell} */ (/** @type {unknown} */ (globalThis));
  const { quit, setTimeout, writeFile, samplingProfilerStackTraces } = shell;
  const { stringify } = JSON;
  /** @type {Map<number, JscSource>} */
  const sources = new Map();
  /** @type {unknown[]} */
  let traces = [];
  let timers = 0;
  // The importer recognises the recorder's own samples by names that start like this one, so it is
  // a stored format.
  function tickscopeSave() {
    const taken = samplingProfilerStackTraces();
    traces = traces.concat(taken.traces);
    for (const source of taken.sources ?? []) sources.set(source.sourceID, source);
    writeFile(path, stringify({ interval: taken.interval, traces, sources: [...sources.values()] }));
    // Drop the samples that were taken while saving.
    samplingProfilerStackTraces();
  }
  /** Saves after `delay` milliseconds, unless another save is still to come. @param {number} delay */
  function tickscopeSaveAfter(delay) {
    timers++;
    setTimeout(() => --timers || tickscopeSave(), delay);
  }
  shell.quit = (...words) => (tickscopeSave(), quit(...words));
  shell.setTimeout = (callback, delay = 0) => {
    const timer = setTimeout(callback, delay);
    // Our timer is set second, so that it is due after the program's however slowly this runs.
    tickscopeSaveAfter(+delay + 1);
    return timer;
  };
  shell[Symbol.for('tickscope')] = () => (tickscopeSave(), tickscopeSaveAfter(0));
  shell.startSamplingProfiler();
})
