// Holds the Spark job's results against those of one machine. `make test-fleet` runs it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { before, describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { DuckDBInstance } from '@duckdb/node-api';

import { assertSameTop, inOrder } from '../e2e/support/sums.mjs';
import { binary, execute, scratchFile, scratchFolder, sum } from '../e2e/support/tickscope.mjs';
import { executorAbove, runWithoutCluster, submit, TWO_EXECUTORS, withoutSpark } from './local-cluster.mjs';
import { writeFleet } from './made-up-fleet.mjs';

const PROFILES = Number(process.env.TICKSCOPE_FLEET_PROFILES ?? 2000);
// The largest label gets more batches than one task merges, so its tree has two levels.
const BATCHES = 20;
const FIGURES = ['name', 'file', 'line', 'column', 'kind', 'category', 'self', 'own', 'total', 'self_ms', 'own_ms', 'total_ms'];

const newOutput = () => path.join(scratchFolder(), 'results 100%');
const linesOf = (file) => fs.readFileSync(file, 'utf8').split('\n').filter(Boolean);

async function readTable(output) {
  const database = await (await DuckDBInstance.create(':memory:', { autoinstall_known_extensions: 'false' })).connect();
  const table = await database.runAndReadAll(`
    select service, version, profiles::int, name, file, line::int, "column"::int, kind, category,
           self_ticks::int, own_ticks::int, total_ticks::int, self_ms::double, own_ms::double, total_ms::double
    from read_parquet($1)`, [`${output}/functions/*.parquet`]);
  return table.getRows();
}

/** Asserts that the job wrote the totals of one machine, and nothing else. */
async function assertResults(t, fleet, output, ending) {
  assert.equal(ending.status, 0, ending.stdout + ending.stderr);
  assert.equal(sum(fleet.labels.map((label) => label.inputs.length)), PROFILES);
  assert.ok(ending.stdout.includes(`Merged ${PROFILES.toLocaleString('en')} profiles`), ending.stdout);
  assert.deepEqual(fs.readdirSync(path.dirname(output)), [path.basename(output)]);
  assert.deepEqual(fs.readdirSync(path.join(output, 'profiles')).sort(), [...new Set(fleet.labels.map(({ service }) => `service=${service}`))].sort());

  const expectedRows = fleet.labels.flatMap(({ service, version, inputs }) => {
    const top = assertSameTop(path.join(output, 'profiles', `service=${service}`, `version=${version}.pprof`), inputs);
    assert.equal(top.profiles, inputs.length);
    t.diagnostic(`${service} ${version}: ${top.profiles} profiles, ${top.rows.length} functions, ${top.ticks} ticks and ${top.ticks_ms} ms, as on one machine`);
    return top.rows.map((row) => [service, version, inputs.length, ...FIGURES.map((key) => row[key])]);
  });
  assert.deepEqual(inOrder(await readTable(output)), inOrder(expectedRows));

  const skipped = linesOf(path.join(output, 'skipped.jsonl')).map((line) => JSON.parse(line));
  assert.deepEqual(skipped.map((row) => row.input).sort(), [...fleet.strays.keys()].sort());
  for (const { input, reason } of skipped) assert.match(reason, fleet.strays.get(input));
}

describe(`${PROFILES} profiles on Spark`, { skip: withoutSpark }, () => {
  let fleet;
  before(() => (fleet = writeFleet(PROFILES)));
  const start = (master, output, tool) =>
    submit(master, [fleet.pattern, output, '--tickscope', tool, '--profiles-per-task', String(Math.ceil(PROFILES / BATCHES))]);

  test('two executors give the totals of one machine', { skip: PROFILES < 2000 && 'a small fleet runs only the harder case below' }, async (t) => {
    const output = newOutput();
    await assertResults(t, fleet, output, await start(TWO_EXECUTORS, output, binary).ending);
  });

  test('they do so too if tickscope dies once, and an executor is killed half-way', async (t) => {
    const inTools = path.join.bind(null, scratchFolder());
    fs.copyFileSync(new URL('troubled-tickscope', import.meta.url), inTools('tickscope'));
    fs.symlinkSync(binary, inTools('real'));
    fs.writeFileSync(inTools('hold-from'), String(BATCHES / 2));
    const output = newOutput();
    const driver = start(TWO_EXECUTORS, output, inTools('tickscope'));
    t.after(() => driver.isRunning() && process.kill(driver.pid));

    while (driver.isRunning() && !fs.existsSync(inTools('held/pid'))) await sleep(50);
    if (!driver.isRunning()) assert.fail(`the job ended before an executor could be killed: ${JSON.stringify(await driver.ending)}`);
    const held = Number(fs.readFileSync(inTools('held/pid'), 'utf8'));
    const executor = executorAbove(held, driver);
    const startedBeforeKill = linesOf(inTools('starts')).length;
    process.kill(executor, 'SIGKILL');
    execute('kill', [String(held)]); // It may have ended with its executor.

    const ending = await driver.ending;
    await assertResults(t, fleet, output, ending);
    assert.match(ending.stderr, /ended with status -9/);
    assert.match(ending.stderr, /Lost executor \d/);
    const batches = linesOf(inTools('starts')).map((line) => line.replace(/^\d+ /, ''));
    const repeated = batches.length - new Set(batches).size;
    // The batch that died and the one that was held make two. The others were lost with the executor.
    assert.ok(repeated >= 4, `${repeated} batches were repeated`);
    t.diagnostic(`killed executor ${executor} after ${startedBeforeKill} starts of ${new Set(batches).size} batches; Spark repeated ${repeated}`);
  });

  test('a lasting fault of the machine fails the job, which leaves nothing', async () => {
    const tool = scratchFile('tickscope', '#!/bin/sh\necho "No space left on device" >&2\nexit 1\n');
    fs.chmodSync(tool, 0o755);
    const output = newOutput();
    const { status, stdout, stderr } = await start('local[1]', output, tool).ending;
    assert.equal(status, 1);
    assert.match(stdout + stderr, /No space left on device/);
    assert.deepEqual(fs.readdirSync(path.dirname(output)), []);
  });

  test('bad arguments are refused before Spark starts', () => {
    for (const [args, message] of [
      [[fleet.pattern, scratchFolder()], /never overwritten/],
      [[fleet.pattern, path.join(fleet.root, 'results')], /put it outside/],
      [[`${fleet.root}/{name}`, newOutput()], /\{name\} is a column/],
      [[`${fleet.root}/absent/{service}`, newOutput()], /absent: no such folder/],
      [[`${fleet.root}/x{service}`, newOutput()], /No profile matches.*does not match x\{service\}/],
      [[fleet.pattern, newOutput(), '--tickscope', path.join(fleet.root, 'absent')], /no such program/],
    ]) {
      const { status, stderr } = runWithoutCluster(['--tickscope', binary, ...args]);
      assert.notEqual(status, 0);
      assert.match(stderr, message);
    }
  });
});
