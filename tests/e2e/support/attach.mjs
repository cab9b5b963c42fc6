// Starts programs to attach to, and tickscope beside them, as this user or as another one.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { binary, execute, node, output, program, scratchFolder } from './tickscope.mjs';

export const isRoot = process.getuid() === 0;
export const [nodeMajor, nodeMinor] = output(node, ['-p', 'process.versions.node']).split('.').map(Number);

/** A test that samples. A starved machine spoils one recording; a fault of the tool would spoil all three. */
export function testOfRecording(name, check, { tries = 3, ...options } = {}) {
  test(name, { timeout: 120_000, ...options }, async (t) => {
    for (let tried = 1; ; tried++) {
      try {
        return await check(t);
      } catch (error) {
        if (tried === tries) throw error;
        t.diagnostic(`recording ${tried}: ${error.message}`);
      } finally {
        killStarted();
      }
    }
  });
}

/** Polls until `condition` gives something, and returns that. */
export async function until(condition, what) {
  for (const end = Date.now() + 20_000; Date.now() < end; await sleep(10)) {
    const result = condition();
    if (result) return result;
  }
  assert.fail(`waited in vain for ${what}`);
}

const running = new Set();

export function killStarted() {
  running.forEach((started) => started.kill());
}
process.on('exit', killStarted);
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

/** A running program in a process group of its own, which is killed when its test or this process ends. */
class Started {
  stdout = '';
  stderr = '';
  #child;
  #lines;

  constructor([command, ...args], options) {
    this.#child = spawn(command, args, { ...options, detached: true });
    this.pid = this.#child.pid;
    for (const stream of ['stdout', 'stderr']) this.#child[stream].setEncoding('utf8').on('data', (text) => (this[stream] += text));
    this.#child.stdin.on('error', () => {});
    this.#lines = readline.createInterface(this.#child.stdout)[Symbol.asyncIterator]();
    running.add(this);
    /** Resolves to the exit status, or the name of the signal that ended the program. */
    this.ended = once(this.#child, 'close').then(([status, signal]) => {
      running.delete(this);
      return status ?? signal;
    });
  }

  /** The next line of stdout, as JSON. */
  async next() {
    const { value, done } = await Promise.race([this.#lines.next(), sleep(30_000, { done: true }, { ref: false })]);
    assert.ok(!done, `the program did not answer\n${this.stderr}`);
    return JSON.parse(value);
  }

  /** Has a program that uses planted.js call one of its jobs. */
  tell(job, ...args) {
    this.#child.stdin.write(`${JSON.stringify([job, ...args])}\n`);
  }

  /** Like `tell`, and waits for the job's result. */
  ask(job, ...args) {
    this.tell(job, ...args);
    return this.next();
  }

  signal(name) {
    this.#child.kill(name);
  }

  kill() {
    try {
      process.kill(-this.pid, 'SIGKILL');
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
  }
}

/** Runs programs as one user: the given name or uid, which takes root, or else the current one. */
export class User {
  #ids = {};
  #copies = new Map();

  constructor(name) {
    if (!name) return;
    assert.ok(isRoot, `only root can run tests as ${name}`);
    const idOf = (flag) => Number(/^\d+$/.test(name) ? name : output('id', [flag, name]));
    this.#ids = { uid: idOf('-u'), gid: idOf('-g') };
  }

  get isRoot() {
    return (this.#ids.uid ?? process.getuid()) === 0;
  }

  get node() {
    return this.#reachable(node);
  }

  get tickscope() {
    return this.#reachable(binary);
  }

  /** A program, or a copy if it lies where this user may not go. The libraries of conda's Node come along. */
  #reachable(file) {
    if (this.#copies.has(file)) return this.#copies.get(file);
    let copy = file;
    if (this.execute(['test', '-x', file], { cwd: '/' }).status !== 0) {
      copy = path.join(this.folder(), 'bin', path.basename(file));
      fs.cpSync(fs.realpathSync(file), copy);
      const libraries = path.resolve(fs.realpathSync(file), '../../lib');
      for (const [, library] of execute('ldd', [file]).stdout.matchAll(/=> (\/.*) \(/g)) {
        if (path.resolve(library, '..') === libraries) fs.cpSync(fs.realpathSync(library), path.resolve(copy, '../../lib', path.basename(library)));
      }
    }
    this.#copies.set(file, copy);
    return copy;
  }

  /** A scratch folder that this user owns. */
  folder() {
    const folder = scratchFolder();
    if ('uid' in this.#ids) fs.chownSync(folder, this.#ids.uid, this.#ids.gid);
    return folder;
  }

  /** Copies a file of tests/e2e/programs, and planted.js, to a new folder. Returns the copy's path. */
  copyOf(name) {
    const folder = this.folder();
    for (const file of [name, 'planted.js']) fs.copyFileSync(program(file), path.join(folder, file));
    return path.join(folder, name);
  }

  /** Runs a command to its end. Returns status, stdout and stderr. */
  execute([command, ...args], options) {
    return execute(command, args, { cwd: options?.cwd ?? this.folder(), ...this.#ids, ...options });
  }

  /** Runs tickscope, which must succeed, and returns its stdout. */
  text(...args) {
    const { status, stdout, stderr } = this.execute([this.tickscope, ...args.map(String)]);
    assert.equal(status, 0, `tickscope ${args.join(' ')}\n${stderr}`);
    return stdout;
  }

  json(...args) {
    return JSON.parse(this.text(...args, '--json'));
  }

  launch(command, options) {
    return new Started(command.map(String), { cwd: this.folder(), ...this.#ids, ...options });
  }

  /** Launches a command and waits for its first line, which it keeps as `ready`. */
  async start(command, options) {
    const target = this.launch(command, options);
    target.ready = await target.next();
    return target;
  }

  /** Starts a copy of a file of tests/e2e/programs, whose path it keeps as `script`. */
  async startProgram(name, flags = [], args = []) {
    const script = this.copyOf(name);
    return Object.assign(await this.start([this.node, ...flags, script, ...args]), { script });
  }
}

/** Who runs both the targets and tickscope: TICKSCOPE_TEST_USER, or the current user. */
export const user = new User(process.env.TICKSCOPE_TEST_USER);
