// Records the Node processes that a program starts on Windows, where a shim can neither be started without a shell nor
// become its engine. Just before Node starts a Node, this asks the recorder what the shim would run, and runs that.
'use strict';

const { ChildProcess, spawnSync } = require('child_process');
const { appendFileSync } = require('fs');
const { resolve } = require('path');

/** @typedef {{file: string, args: string[], envPairs: string[], cwd?: string}} SpawnOptions Node's own, for libuv. */

/** Lists this process in the run file, if a shim has prepared it. @param {string} logs */
function addProcessLine(logs) {
  const line = process.env.TICKSCOPE_PROCESS_LINE;
  delete process.env.TICKSCOPE_PROCESS_LINE;
  if (line) appendFileSync(`${logs}/tickscope-run.jsonl`, `${JSON.stringify({ ...JSON.parse(line), process: process.pid })}\n`);
}

/** Under --pending-deprecation, Node would warn of the only way to reach this. */
function syncBinding() {
  const own = /** @type {any} */ (process);
  const before = Object.getOwnPropertyDescriptor(own, 'noDeprecation');
  if (!before) own.noDeprecation = true;
  const binding = own.binding('spawn_sync');
  if (!before) delete own.noDeprecation;
  return binding;
}

/** @param {import('./preload.cjs').Settings} settings */
module.exports = function recordChildrenOnWindows({ logs, recorder, shim, shims }) {
  const engine = process.execPath;
  let isAsking = false;

  /** @param {SpawnOptions} options */
  function recorded(options) {
    const isOwnEngine = resolve(options.file).toLowerCase() === engine.toLowerCase();
    if (isAsking || !(isOwnEngine || /^node(\.exe)?$/i.test(options.file))) return options;
    isAsking = true;
    try {
      const env = Object.fromEntries(options.envPairs.map((pair) => pair.split(/=(.*)/s, 2)).filter(([name]) => name && !/^NODE_/i.test(name)));
      const nodeOptions = (options.envPairs.find((pair) => /^NODE_OPTIONS=/i.test(pair)) || '').replace(/.*?=/, '');
      const words = [recorder, '--internal-shim', `${isOwnEngine ? shim : `${shims}/node`}.shim`, ...options.args.slice(1)];
      const launch = JSON.parse(spawnSync(engine, words, {
        cwd: options.cwd, encoding: 'utf8', windowsHide: true, env: { ...env, TICKSCOPE_ONLY_ASKS: '1', TICKSCOPE_NODE_OPTIONS: nodeOptions },
      }).stdout);
      const added = Object.entries(launch.environment).map((pair) => pair.join('='));
      const file = resolve(launch.program);
      return file.endsWith('.exe') ? { ...options, file, args: [file, ...launch.words.slice(1)], envPairs: [...options.envPairs, ...added] } : options;
    } catch {
      return options; // The child matters more than its profile.
    } finally {
      isAsking = false;
    }
  }

  addProcessLine(logs);
  for (const owner of [ChildProcess.prototype, syncBinding()]) {
    const { spawn } = owner;
    owner.spawn = function (/** @type {SpawnOptions} */ options) {
      return spawn.call(this, recorded(options));
    };
  }
};
