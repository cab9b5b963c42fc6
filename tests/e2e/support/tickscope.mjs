// Runs the built tool and real engines for the end-to-end tests.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const projectRoot = fileURLToPath(new URL('../../..', import.meta.url));
export const buildFolder = path.resolve(projectRoot, process.env.TICKSCOPE_BUILD ?? 'build');
export const binary = path.join(buildFolder, 'tickscope');

/** The Node that is profiled: TICKSCOPE_NODE, or the one that runs the tests. */
export const node = process.env.TICKSCOPE_NODE ?? process.execPath;

/** Runs any program to its end. Returns status, stdout and stderr. */
export function execute(program, args, options = {}) {
  const result = spawnSync(program, args, { encoding: 'utf8', maxBuffer: 1 << 30, timeout: 300_000, ...options });
  if (result.error && result.error.code !== 'EPIPE') throw result.error;
  return result;
}

/** Runs a program that must succeed, and returns its stdout. */
export function output(program, args, options) {
  const result = execute(program, args, options);
  assert.equal(result.status, 0, `${program} ${args.join(' ')}\n${result.stderr}`);
  return result.stdout;
}

export const attempt = (args, options) => execute(binary, args, options);
export const tickscope = (args, options) => output(binary, args, options);
export const tickscopeJson = (args, options) => JSON.parse(tickscope([...args, '--json'], options));

const scratchFolders = [];
process.on('exit', () => scratchFolders.forEach((folder) => fs.rmSync(folder, { recursive: true, force: true })));

/** A new folder that is removed when the tests of this file end. */
export function scratchFolder() {
  scratchFolders.push(fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'tickscope-test-'))));
  return scratchFolders.at(-1);
}

/** Writes a file in a new scratch folder and returns its path. */
export function scratchFile(name, contents) {
  const file = path.join(scratchFolder(), name);
  fs.writeFileSync(file, contents);
  return file;
}

/** The path of a file in tests/e2e/programs. */
export const program = (name) => path.join(projectRoot, 'tests/e2e/programs', name);

/** Profiles `node --prof ARGS` into one log, and returns its path. */
export function record(args, engine = node) {
  const cwd = scratchFolder();
  output(engine, ['--prof', '--no-logfile-per-isolate', '--logfile=v8.log', ...args], { cwd });
  return path.join(cwd, 'v8.log');
}

/** The path of a program on PATH, or undefined. */
export function findProgram(name) {
  return process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, name)).find((file) => fs.existsSync(file));
}

export const sum = (values) => values.reduce((a, b) => a + b, 0);
