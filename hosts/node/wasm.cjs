// Runs the WebAssembly build in a worker. The build never yields, so what needs an event loop is done here: signals,
// the recorded command and the terminal. The worker sleeps until each such request is answered.
'use strict';

const fs = require('fs');
const path = require('path');
const { MessageChannel, SHARE_ENV, Worker } = require('worker_threads');
require('./inherited_files.cjs');

// The worker is started first, so that it boots while this thread compiles the module.
const build = path.join(__dirname, '../../wasm/tickscope');
const { port1: ownPort, port2: port } = new MessageChannel();
const isAnswered = new Int32Array(new SharedArrayBuffer(4));
// With `stdout` and `stderr`, Node does not open this process's streams, which would make a pipe non-blocking for the command too.
new Worker(path.join(__dirname, 'worker.cjs'), {
  workerData: { port, isAnswered, loader: `${build}.cjs`, words: process.argv.slice(2) },
  transferList: [port],
  env: SHARE_ENV,
  stdout: true,
  stderr: true,
  resourceLimits: { stackSizeMb: 16 },
});
const compiled = new WebAssembly.Module(fs.readFileSync(`${build}.wasm`));

const { spawn } = require('child_process');
const { once } = require('events');
const { signals } = require('os').constants;
const { setTimeout: sleep } = require('timers/promises');
const { Command, STOPPING, dieBySignal } = require('./command.cjs');
const { isWindows } = require('./spawning.cjs');

/** @type {Command | undefined} */
let command;
/** The unfinished outputs, which must not be left behind. @type {Set<string>} */
const drafts = new Set();
const removeDrafts = () => drafts.forEach((draft) => fs.rmSync(draft, { force: true }));
const terminal = (/** @type {number} */ file) => (file === 1 ? process.stdout : process.stderr);

const services = {
  compiled: () => compiled,
  /** @param {import('../exchange.cjs').Launch} launch */
  startCommand(launch) {
    command = new Command(launch);
    return command.started.catch((error) => {
      services.releaseCommand();
      throw error;
    });
  },
  /** @param {number} ms */
  async watchCommand(ms) {
    await Promise.race(command?.news.hasEnded ? [sleep(ms)] : [sleep(ms), command?.ended]);
    return command?.news;
  },
  releaseCommand() {
    command?.release();
    command = undefined;
  },
  /** @param {string} draft @param {boolean} exists */
  noteDraft: (draft, exists) => void (exists ? drafts.add(draft) : drafts.delete(draft)),
  terminalWidth: (/** @type {number} */ file) => terminal(file).columns ?? 0,
  /** Only these streams turn UTF-8 and colours into what a console of Windows needs. @param {number} file @param {Uint8Array} bytes */
  writeToTerminal: (file, bytes) => new Promise((resolve) => terminal(file).write(bytes, () => resolve(bytes.length))),
  /** @param {string} file */
  async openInBrowser(file) {
    const desktop = isWindows ? 'explorer.exe' : process.platform === 'darwin' ? 'open' : 'xdg-open';
    await once(spawn(process.env.BROWSER || desktop, [path.resolve(file)], { stdio: 'ignore', detached: true }), 'spawn');
  },
  /** @param {number} signal */
  dieBySignal(signal) {
    removeDrafts();
    dieBySignal(signal);
  },
  exit: (/** @type {number} */ status) => process.exit(status),
};

process.on('exit', removeDrafts);
for (const signal of STOPPING) process.on(signal, () => command || services.dieBySignal(signals[signal]));

ownPort.on('message', async (/** @type {[keyof services, ...any[]]} */ [name, ...values]) => {
  try {
    ownPort.postMessage({ value: await Reflect.apply(services[name], undefined, values) });
  } catch (error) {
    ownPort.postMessage({ code: /** @type {NodeJS.ErrnoException} */ (error).code ?? 'EIO' });
  }
  Atomics.store(isAnswered, 0, 1);
  Atomics.notify(isAnswered, 0);
});
