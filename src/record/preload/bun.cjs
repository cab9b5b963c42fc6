// Bun's preload. It starts JavaScriptCore's sampling profiler, which writes no file by itself, and
// saves the samples every second and at exit. The file is valid JSON after each save, so a server
// that is killed loses only its last second.
//
// The recorder appends a call of this function, so no semicolon may follow it.
(
/** @param {boolean} isTest Whether this is `bun test`, where saving also follows the last test. */
function (isTest) {
  const path = process.env.TICKSCOPE_TRACES;
  // Neither the program nor its child processes should see these variables.
  for (const name of Object.keys(process.env)) {
    if (/^(TICKSCOPE_TRACES|BUN_JSC_dumpGeneratedBytecodes)$/.test(name)) delete process.env[name];
  }
  if (!path || !Bun.isMainThread) return;
  const { startSamplingProfiler, samplingProfilerStackTraces } = require('bun:jsc');
  const { openSync, writeSync } = require('node:fs');
  const file = openSync(path, 'w');
  /** @type {Map<number, JscSource>} */
  const sources = new Map();
  // Where the list of traces ends. Each save writes from there, over the rest of the file.
  let end = writeSync(file, '{"traces":['), separator = '';
  // The importer recognises the recorder's own samples by this name, so it is a stored format.
  const tickscopeSave = () => {
    const taken = samplingProfilerStackTraces();
    for (const source of taken.sources ?? []) sources.set(source.sourceID, source);
    const traces = taken.traces.length ? separator + JSON.stringify(taken.traces).slice(1, -1) : '';
    const rest = JSON.stringify({ interval: taken.interval, sources: [...sources.values()] });
    writeSync(file, `${traces}],${rest.slice(1)}`, end);
    end += Buffer.byteLength(traces);
    if (traces) separator = ',';
    // Drop the samples that were taken while saving.
    samplingProfilerStackTraces();
  };
  startSamplingProfiler();
  tickscopeSave();
  setInterval(tickscopeSave, 1000).unref();
  process.on('exit', tickscopeSave);
  if (isTest) require('bun:test').afterAll(tickscopeSave);
})
