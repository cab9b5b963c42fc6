// Bun's preload. It starts JavaScriptCore's sampling profiler, which writes no file by itself, and
// saves the samples every second and whenever the program runs out of work.
//
// The recorder appends a call of this function, so no semicolon may follow it.
(
/** @param {import('./children.cjs').Settings & { isTest: boolean }} settings */
function (settings) {
  const path = process.env.TICKSCOPE_TRACES;
  // Neither the program nor its child processes should see these variables.
  for (const name of Object.keys(process.env)) {
    if (/^(TICKSCOPE_TRACES|BUN_JSC_dumpGeneratedBytecodes)$/.test(name)) delete process.env[name];
  }
  if (!path || !Bun.isMainThread) return;
  const { startSamplingProfiler, samplingProfilerStackTraces } = require('bun:jsc');
  /** @type {ReturnType<typeof import('./traces_file.cjs')> | undefined} */
  let file;
  /** @type {typeof import('./traces_file.cjs')} */
  let openTracesFile;
  // The importer recognises the recorder's own samples by this name, so it is a stored format.
  const tickscopeSave = () => {
    try {
      const taken = samplingProfilerStackTraces();
      (file ??= openTracesFile(path)).add(taken);
      // Drop the samples that were taken while saving.
      samplingProfilerStackTraces();
    } catch {
      // A full disk must not become the program's error.
    }
  };
  try {
    require('./children.cjs')(settings);
    openTracesFile = require('./traces_file.cjs');
    startSamplingProfiler();
    tickscopeSave();
    setInterval(tickscopeSave, 1000).unref();
    // Under --watch and --hot, a script that has finished or failed runs no timer and never exits.
    for (const event of ['beforeExit', 'uncaughtExceptionMonitor', 'exit']) process.on(event, tickscopeSave);
    if (!settings.isTest) return;
    // The test runner emits no event at its end. An isolated test file must not leave a descriptor open.
    require('bun:test').afterAll(() => {
      tickscopeSave();
      file?.close();
      file = undefined;
    });
  } catch {
    // No fault of the recorder may keep the program from starting.
  }
})
