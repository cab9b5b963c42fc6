// The services for other programs and the environment, under Node.
'use strict';

const fs = require('fs');
const path = require('path');
const askMainThread = require('./main_thread.cjs');
const { isWindows, quotedForCmd, spawnArguments } = require('./spawning.cjs');

/** @typedef {import('../exchange.cjs').Launch} Launch */

// A shim starts this build, in a Node of its own, to learn what to run. These variables are meant for the program.
const NOT_FOR_SHIMS = ['NODE_OPTIONS', 'NODE_CHANNEL_FD', 'NODE_UNIQUE_ID', 'NODE_V8_COVERAGE'];
const keptName = (/** @type {string} */ name) => `TICKSCOPE_${name}`;

const quotedForSh = (/** @type {string} */ word) => `'${word.replaceAll("'", "'\\''")}'`;

/** cmd.exe reads a batch file in the console's code page, so a path that is not ASCII goes into a variable. @param {string} file @param {string} name */
function pathInBatchFile(file, name) {
  if (/^[ -$&-~]*$/.test(file)) return quotedForCmd(file);
  process.env[name] = file;
  return `"%${name}%"`;
}

/**
 * A shim's text. Node cannot exec, so a shell does that with the words that `execute` prints. If that fails, for
 * instance because the run has just ended, the shell starts the program unrecorded.
 * @param {string} program A path, or a name that is on PATH after the shims.
 * @param {string} recorder @param {string} argument @param {string} data The file beside the shim that describes it.
 */
function scriptThatRuns(program, recorder, argument, data) {
  if (isWindows) {
    const settings = NOT_FOR_SHIMS.map((name) => `@set "${keptName(name)}=%${name}%"\r\n@set "${name}="\r\n`).join('');
    const line = `${pathInBatchFile(process.execPath, 'TICKSCOPE_SHIM_NODE')} ${pathInBatchFile(recorder, 'TICKSCOPE_SHIM_SCRIPT')}`;
    return { ending: '.cmd', text: `@setlocal\r\n${settings}@${line} ${argument} "%~dpn0.shim" %*\r\n` };
  }
  const settings = NOT_FOR_SHIMS.map((name) => `${keptName(name)}="$${name}" ${name}=`).join(' ');
  const line = [process.execPath, recorder, argument, data].map(quotedForSh).join(' ');
  return { ending: '', text: `#!/bin/sh
eval "$(${settings} TICKSCOPE_SHIM_ID=$$ ${line} "$@" </dev/null 2>/dev/null)"
PATH=\${PATH#*${quotedForSh(`${path.dirname(data)}:`)}}
exec ${quotedForSh(program)} "$@"
` };
}

/** Gives the program its variables back, once this Node has started without them. */
for (const name of NOT_FOR_SHIMS) {
  if (process.env[keptName(name)]) process.env[name] = process.env[keptName(name)];
  delete process.env[keptName(name)];
}

/** Does what a shim is for, and ends this process. @param {Launch} launch */
function execute(launch) {
  if (!isWindows) {
    const settings = Object.entries(launch.environment).map(([name, value]) => `export ${name}=${quotedForSh(value)}; `);
    fs.writeFileSync(1, `${settings.join('')}exec ${[launch.program, ...launch.words.slice(1)].map(quotedForSh).join(' ')}`);
  } else if (process.env.TICKSCOPE_ONLY_ASKS) {
    fs.writeFileSync(1, JSON.stringify(launch)); // For preload/windows_children.cjs.
  } else {
    askMainThread('startCommand', launch);
    let news;
    do news = askMainThread('watchCommand', 60_000);
    while (!news.hasEnded);
    askMainThread('exit', news.status);
  }
  askMainThread('exit', 0);
}

/** @param {Launch} launch */
function outputOf(launch) {
  const [file, words, options] = spawnArguments(launch);
  return require('child_process').spawnSync(file, words, { ...options, encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'], maxBuffer: 1 << 26 }).stdout;
}

/** @param {string} name */
const onMainThread = (name) => askMainThread.bind(undefined, name);

module.exports = {
  platform: () => process.platform,
  variable: (/** @type {string} */ name) => process.env[name],
  ownScript: () => path.join(__dirname, 'wasm.cjs'),
  checkRunnable: (/** @type {string} */ file) => fs.accessSync(file, fs.constants.X_OK),
  scriptThatRuns,
  idAfterExecute: () => (isWindows ? null : Number(process.env.TICKSCOPE_SHIM_ID ?? process.pid)),
  execute,
  outputOf,
  /** @param {number} id @param {string | 0} signal */
  signal: (id, signal) => process.kill(id, signal),
  startCommand: onMainThread('startCommand'),
  watchCommand: onMainThread('watchCommand'),
  releaseCommand: onMainThread('releaseCommand'),
  openInBrowser: onMainThread('openInBrowser'),
  dieBySignal: onMainThread('dieBySignal'),
};
