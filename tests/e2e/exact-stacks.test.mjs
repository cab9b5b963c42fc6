// What `tickscope run` gains by taking stacks from outside, and the window of --delay and --duration.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { testOfRecording, user } from './support/attach.mjs';
import { TIER_FLAGS, WORK, assertCallersOfGc, assertNear, assertPartsAddUp, assertPlantedLine, needsPerf, totalOf } from './support/planted.mjs';
import { sum } from './support/tickscope.mjs';

/** Records the body of an async function, in which `jobs` are those of planted-work.js. Its result is `truth`. */
function recordJobs(body, flags, options = []) {
  const [folder, script] = [user.folder(), user.copyOf(WORK)];
  const main = path.join(path.dirname(script), 'main.js');
  fs.writeFileSync(main, `const jobs = require('./${WORK}');
    (async () => { ${body} })().then((truth) => process.stdout.write(JSON.stringify(truth ?? null), () => process.exit()));`);
  const { status, stdout, stderr } = user.execute([user.tickscope, 'run', '-o', folder, ...options, '--', user.node, ...flags, main]);
  assert.equal(status, 0, stderr);
  return { folder, script, truth: JSON.parse(stdout) };
}

const stackFilesIn = (folder) => fs.readdirSync(folder).filter((name) => name.startsWith('tickscope-stacks-'));

for (const tier of ['interpreted', 'baseline']) {
  testOfRecording(`lines in ${tier} code: on the main thread, in a worker and in a child process`, () => {
    const { folder, script, truth } = recordJobs(`
      jobs.larger(250);
      await jobs.startWorker('helper');
      await jobs.inWorker('helper', 250);
      const child = require('child_process').spawnSync(process.execPath, [...${JSON.stringify(TIER_FLAGS[tier])}, '-e', 'require(process.argv[1]).smaller(250)', require.resolve('./${WORK}')]);
      return { parent: process.pid, child: child.pid };`, TIER_FLAGS[tier]);
    assertPlantedLine(script, folder, '--process', truth.parent, '--focus', '^larger$');
    assertPlantedLine(script, folder, '--process', truth.parent, '--focus', '^inWorker$');
    assertPlantedLine(script, folder, '--process', truth.child);
    assertPartsAddUp(user.json(folder));
  }, needsPerf);
}

for (const [what, flags] of [['with Node\'s own choice of tiers', []], ['where Maglev is the highest tier', ['--no-opt']]]) {
  testOfRecording(`an inlined callee keeps its time and its line ${what}`, () => {
    const { folder, script } = recordJobs('jobs.work(400);', flags);
    assertPlantedLine(script, folder);
  }, needsPerf);
}

testOfRecording('garbage collection has its real callers', () => {
  assertCallersOfGc(recordJobs('await jobs.garbage(6);', ['--expose-gc', ...TIER_FLAGS.baseline]).folder);
}, needsPerf);

testOfRecording('--log-only takes no stacks, and has only what V8 logs', () => {
  const { folder, truth } = recordJobs('return jobs.work(300);', TIER_FLAGS.baseline, ['--log-only']);
  assert.deepEqual(stackFilesIn(folder), []);
  assertNear(totalOf('work', folder), truth, 0.5, 'the work');
  const rows = user.json('lines', folder).rows.filter(({ name }) => name === 'inner');
  assert.ok(sum(rows.map((row) => row.own_ms - row.approximate_ms)) < truth / 4, 'the log has no lines for baseline code');
});

testOfRecording('report is the same with and without the stacks', () => {
  const { folder } = recordJobs('await jobs.garbage(3);', ['--expose-gc']);
  const read = () => ({ report: user.text('report', folder), lines: user.text('lines', folder) });
  const withStacks = read();
  assert.match(withStacks.report, /litter/);
  for (const name of stackFilesIn(folder)) fs.rmSync(path.join(folder, name));
  const without = read();
  assert.equal(withStacks.report, without.report);
  assert.notEqual(withStacks.lines, without.lines);
}, needsPerf);

for (const options of [[], ['--log-only']]) {
  testOfRecording(`--delay and --duration keep only the window's work ${options.join(' ')}`.trim(), () => {
    const { folder, truth } = recordJobs(`
      const until = (ms) => new Promise((go) => setTimeout(go, ms - performance.now()));
      ${['tooEarly', 'inWindow', 'tooLate'].map((name) => `function ${name}(ms) {
        const start = performance.now();
        for (let sum = 0; performance.now() - start < ms;) for (let i = 0; i < 2e4; i++) sum = (sum + i) % 9973;
        return performance.now() - start;
      }`).join('\n')}
      tooEarly(150);
      await until(1300);
      const took = inWindow(300);
      await until(2300);
      tooLate(150);
      return took;`, [], ['--delay', '1200ms', '--duration', '1s', ...options]);
    for (const command of ['top', 'summary', 'report', 'stalls']) {
      const text = user.text(command, folder, '--json');
      assert.match(text, /inWindow/, command);
      assert.doesNotMatch(text, /tooEarly|tooLate/, command);
    }
    const summary = user.json(folder);
    assertNear(summary.wall_ms, 1000, 0.05, 'the window');
    assertPartsAddUp(summary);
    assert.ok(totalOf('inWindow', folder) < 1.15 * truth && summary.cpu_ms < 1.15 * truth + 100, `CPU time is ${summary.cpu_ms} ms`);
    const { rows } = user.json('stalls', folder);
    assert.equal(rows.length, 1);
    assertNear(rows[0].duration_ms, truth, 0.15, 'the stall');
  });
}
