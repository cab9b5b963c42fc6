// What the tests of sampling from outside know about programs/planted-work.js and about this machine.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { nodeMajor, nodeMinor, until, user } from './attach.mjs';
import { findProgram, output, program, sum } from './tickscope.mjs';

export const WORK = 'planted-work.js';
const workLines = fs.readFileSync(program(WORK), 'utf8').split('\n');

/** The number of the line of planted-work.js that ends in this comment. */
export function lineOf(comment) {
  const index = workLines.findIndex((line) => line.endsWith(`// ${comment}`));
  assert.notEqual(index, -1, comment);
  return index + 1;
}

/** Node's flags that make a tier the highest, by the tier's name in `top --by tier`. */
export const TIER_FLAGS = {
  interpreted: ['--no-sparkplug', '--no-maglev', '--no-opt'],
  baseline: ['--sparkplug', '--no-maglev', '--no-opt'],
  'mid-tier': ['--maglev', '--no-opt'],
  optimized: ['--no-maglev'],
};

export const maglevKeepsPositions = nodeMajor > 24 || (nodeMajor === 24 && nodeMinor >= 20);

export const needsCompiler = !findProgram('cc') && 'needs a C compiler';

/** Compiles a C file of tests/e2e/programs, and returns the result's path. */
export function compile(source, name, flags = []) {
  const file = path.join(user.folder(), name);
  output('cc', ['-O2', ...flags, '-o', file, program(source)]);
  return file;
}

const rightsTool = !needsCompiler && compile('try-rights.c', 'try-rights');

/** Why this machine does not let a user use 'perf' or 'ptrace', or false. It does not ask tickscope. */
export function refusalOf(right, who = user) {
  if (needsCompiler) return needsCompiler;
  const tool = path.join(who.folder(), 'try-rights');
  fs.copyFileSync(rightsTool, tool);
  const { stderr } = who.execute([tool, right]);
  return stderr !== '' && `this machine refuses ${stderr.trim()}`;
}

/** Options of a test that attaches. Reading another process's memory takes the right to ptrace it. */
export const needsPtrace = { skip: refusalOf('ptrace') };
export const needsPerf = { skip: needsPtrace.skip || refusalOf('perf') };
export const METHODS = [['perf', needsPerf], ['ptrace', needsPtrace]];

/** Starts `tickscope attach`, and waits until it records into `folder`. */
export async function beginAttach(args, { who = user, launcher = [] } = {}) {
  const folder = path.join(who.folder(), 'run');
  const recorder = who.launch([...launcher, who.tickscope, 'attach', '-o', folder, ...args]);
  let hasEnded = false;
  recorder.ended.then(() => (hasEnded = true));
  await until(() => hasEnded || recorder.stderr.includes('recording into'), 'the recording to begin');
  assert.match(recorder.stderr, /recording into/);
  return Object.assign(recorder, { folder });
}

/** Attaches for as long as `action` takes. Returns the folder, tickscope's output, and the action's result as `truth`. */
export async function attachDuring(args, action, options) {
  const recorder = await beginAttach(args, options);
  const truth = await action(recorder);
  recorder.signal('SIGINT');
  assert.equal(await recorder.ended, 0, recorder.stderr);
  const { folder, stdout, stderr } = recorder;
  return { folder, stdout, stderr, truth };
}

/** Every busy sample, as `export --format ndjson` gives it. */
export const samplesOf = (folder, ...words) => user.text('export', folder, '--format', 'ndjson', ...words)
  .split('\n').filter(Boolean).map((line) => JSON.parse(line)).filter((sample) => sample.state !== 'idle');

/** The time of a function with all that it calls. */
export const totalOf = (name, folder, ...words) => sum(user.json('top', folder, ...words).rows.filter((row) => row.name === name).map((row) => row.total_ms));

export function assertNear(got, truth, tolerance, what) {
  assert.ok(Math.abs(got - truth) <= tolerance * truth, `${what}: ${got}, but the program measured ${truth}`);
}

/** That more than `share` of the samples, of which there must be some, pass a check. */
export function assertMost(samples, share, check, what) {
  const others = samples.filter((sample) => !check(sample));
  const example = others.length > 0 && others[others.length >> 1];
  assert.ok(samples.length >= 20 && others.length < (1 - share) * samples.length,
    `${what}: ${samples.length - others.length} of ${samples.length} samples; another is ${JSON.stringify(example && { ...example, stack: example.stack.slice(-6) })}`);
}

/** That the time below `outer` is on the planted line of `inner`, in the given script. */
export function assertPlantedLine(script, folder, ...words) {
  const samples = samplesOf(folder, ...words).filter((sample) => sample.stack.includes('outer'));
  assertMost(samples, 0.7, ({ owner, position }) => owner.name === 'inner' && position?.file === script && position.line === lineOf('inner\'s work'), 'inner\'s line');
}

/** That the `garbage` job's collections are charged to the lines that caused them, as a fact. */
export function assertCallersOfGc(folder) {
  const samples = samplesOf(folder, '--state', 'gc', '--thread', 0, '--no-gc-callers');
  const lines = { litter: lineOf('the garbage'), collect: lineOf('the collection') };
  assertMost(samples, 0.75, ({ owner, position }) => owner?.name in lines && position?.line === lines[owner.name], 'collections');
  assert.deepEqual(Object.keys(lines).filter((name) => !samples.some(({ owner }) => owner?.name === name)), []);
  assert.equal(samples.filter(({ owner }) => owner?.name === 'inner').length, 0, 'inner allocates nothing');
}

export function assertPartsAddUp({ threads }) {
  assert.ok(threads.length > 0);
  for (const thread of threads) {
    const parts = [thread.ticks_ms, thread.idle_ms, thread.unsampled_ms, thread.logging_ms];
    assert.ok(parts.every((ms) => ms >= 0) && Math.abs(sum(parts) - thread.wall_ms) < 0.01, JSON.stringify(thread));
  }
}
