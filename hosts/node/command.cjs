// Runs a command as a child process, which gets each signal once. It must be used on the main thread.
'use strict';

const { spawn } = require('child_process');
const { once } = require('events');
const fs = require('fs');
const { signals } = require('os').constants;
const { setTimeout: sleep } = require('timers/promises');
const inheritedFiles = require('./inherited_files.cjs');
const { isWindows, spawnArguments } = require('./spawning.cjs');

/** @type {NodeJS.Signals[]} */
const STOPPING = ['SIGINT', 'SIGTERM', 'SIGHUP'];
/** @type {NodeJS.Signals[]} */
const PASSED_ON = isWindows ? ['SIGINT'] : [...STOPPING, 'SIGQUIT', 'SIGUSR1', 'SIGUSR2', 'SIGALRM'];
const WINDOWS_STATUS_OF_CTRL_C = 0xc000013a;

/**
 * A signal to the process group, such as Ctrl-C, reaches the command by itself. Node does not say where a signal was
 * sent, so an idle process stands in the group, and dies if it was sent there.
 */
class Witness {
  constructor() {
    this.process = spawn('/bin/sh', ['-c', 'ulimit -c 0; read line'], { stdio: ['pipe', 'ignore', 'ignore'] }).on('error', () => {});
    this.died = new Promise((resolve) => this.process.on('exit', resolve));
  }

  /** @param {NodeJS.Signals} signal */
  async alsoGot(signal) {
    await Promise.race([this.died, sleep(100)]);
    return this.process.signalCode === signal;
  }
}

const inheritedStreams = Array.from({ length: Math.max(2, ...inheritedFiles) + 1 }, (_, file) => (file < 3 || inheritedFiles.includes(file) ? file : 'ignore'));

class Command {
  /** `stopSignal` is the last signal that asked this process to stop, and `isForAll` says whether the group got it. */
  news = { hasEnded: false, status: 0, signal: 0, stopSignal: 0, isForAll: false };
  /** @type {Witness | undefined} */
  #witness;
  #child;
  #passing = Promise.resolve();
  #isReleased = false;
  #listener = (/** @type {NodeJS.Signals} */ signal) => (this.#passing = this.#passing.then(() => this.#passOn(signal)));

  /** @param {import('../exchange.cjs').Launch} launch */
  constructor(launch) {
    const [file, words, options] = spawnArguments(launch);
    const output = launch.outputFile ? fs.openSync(launch.outputFile, 'w') : undefined;
    this.#child = spawn(file, words, { ...options, stdio: output ? ['ignore', output, output] : inheritedStreams });
    if (output) fs.closeSync(output);
    for (const signal of PASSED_ON) process.on(signal, this.#listener);
    if (!isWindows) this.#witness = new Witness();
    /** Resolves to the process id. */
    this.started = once(this.#child, 'spawn').then(() => this.#child.pid);
    this.ended = new Promise((resolve) => this.#child.on('exit', (status, signal) => resolve(this.#end(status ?? 0, signal))));
  }

  /** @param {number} status @param {NodeJS.Signals | null} signal */
  async #end(status, signal) {
    // A signal to the group may be noticed here just after it has ended the command.
    await new Promise(setImmediate);
    await this.#passing;
    const cause = status === WINDOWS_STATUS_OF_CTRL_C ? 'SIGINT' : signal;
    Object.assign(this.news, { hasEnded: true, status: status | 0, signal: cause ? signals[cause] : 0 });
  }

  /** @param {NodeJS.Signals} signal */
  async #passOn(signal) {
    const isForAll = this.#witness ? await this.#witness.alsoGot(signal) : true;
    if (STOPPING.includes(signal)) Object.assign(this.news, { stopSignal: signals[signal], isForAll: isForAll || this.news.isForAll });
    if (!isForAll) this.#child.kill(signal);
    else if (this.#witness && !this.#isReleased) this.#witness = new Witness();
  }

  /** From now on, signals have their usual effect on this process. */
  release() {
    this.#isReleased = true;
    for (const signal of PASSED_ON) process.off(signal, this.#listener);
    this.#witness?.process.kill('SIGKILL');
  }
}

/** Ends this process by a signal, or where that cannot be done, with the status that a shell would give. @param {number} signal @returns {never} */
function dieBySignal(signal) {
  const name = Object.keys(signals).find((key) => signals[/** @type {NodeJS.Signals} */ (key)] === signal) ?? '';
  if (!isWindows && [...STOPPING, 'SIGKILL', 'SIGPIPE', 'SIGUSR2', 'SIGALRM'].includes(name)) {
    // Removing the last listener restores the default action, also of a signal that Node ignores.
    if (name !== 'SIGKILL') process.on(name, () => {}).removeAllListeners(name);
    process.kill(process.pid, name);
  }
  process.exit(128 + signal);
}

module.exports = { Command, STOPPING, dieBySignal };
