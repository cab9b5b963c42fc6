// `tickscope attach` on one process, against answers that were planted in it or that it measured.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { User, isRoot, nodeMajor, testOfRecording, until, user } from './support/attach.mjs';
import {
  METHODS, TIER_FLAGS, WORK, assertCallersOfGc, assertMost, assertNear, assertPartsAddUp, assertPlantedLine, attachDuring,
  compile, lineOf, maglevKeepsPositions, needsCompiler, needsPtrace, refusalOf, samplesOf, totalOf,
} from './support/planted.mjs';
import { findProgram, node, sum } from './support/tickscope.mjs';

/** Starts planted-work.js, and has it compile its hot functions before anything attaches. */
async function startWarm(flags = [], who = user) {
  const target = await who.startProgram(WORK, flags);
  await target.ask('work', 150);
  return target;
}

function assertTier(tier, folder) {
  const rows = user.json('top', folder, '--by', 'tier').rows.filter((row) => ['inner', 'outer'].includes(row.name));
  const ownOf = (some) => sum(some.map((row) => row.own));
  assert.ok(ownOf(rows.filter((row) => row.tier === tier)) > 0.9 * ownOf(rows), JSON.stringify(rows));
}

const headers = path.resolve(fs.realpathSync(node), '../../include/node');
const needsHeaders = needsCompiler || (!fs.existsSync(path.join(headers, 'node_api.h')) && `needs Node's headers in ${headers}`);

for (const [method, needs] of METHODS) {
  const record = (target, ...job) => attachDuring([target.pid, '--method', method], () => target.ask(...job));

  for (const tier of ['interpreted', 'baseline', 'optimized']) {
    testOfRecording(`${method}: function and line in ${tier} code`, async () => {
      const target = await startWarm(TIER_FLAGS[tier]);
      const { folder } = await record(target, 'work', 250);
      assertTier(tier, folder);
      assertPlantedLine(target.script, folder);
      assertMost(samplesOf(folder, '--focus', '^inner$'), 0.95, ({ stack }) => stack[stack.indexOf('inner') - 1] === 'outer', 'inner\'s caller');
      if (tier !== 'optimized') return;
      const [hottest] = user.json('lines', folder, '--no-inline').rows;
      assert.notEqual(hottest.name, 'inner', 'inner was inlined');
    }, needs);
  }

  testOfRecording(`${method}: function and line in Maglev's code, or a note that it keeps none`, async (t) => {
    const target = await startWarm(TIER_FLAGS['mid-tier']);
    if (!target.ready.hasMaglev) return t.skip('this Node is built without Maglev');
    const { folder, stderr } = await record(target, 'work', 250);
    assertTier('mid-tier', folder);
    const rows = user.json('lines', folder).rows.filter((row) => ['inner', 'outer'].includes(row.name));
    const line = lineOf('inner\'s work');
    const exactElsewhere = sum(rows.filter((row) => row.line !== line).map((row) => row.own - row.approximate));
    const samples = samplesOf(folder, '--focus', '^outer$');
    assert.ok(exactElsewhere < 0.25 * samples.length, `a wrong line is given as exact: ${JSON.stringify(rows)}`);
    if (!maglevKeepsPositions && /Maglev/.test(stderr)) return;
    assertMost(samples, 0.8, ({ owner, position }) => owner.name === 'inner' && [line - 1, line].includes(position?.line), 'inner\'s loop');
    assert.doesNotMatch(stderr, /Maglev.*no (source )?positions/);
  }, needs);

  testOfRecording(`${method}: time is split as the program measured it`, async () => {
    const { folder, truth } = await record(await startWarm(TIER_FLAGS.optimized), 'split', 6);
    const [larger, smaller] = ['larger', 'smaller'].map((name) => totalOf(name, folder));
    assertNear(larger / (larger + smaller), truth.larger / (truth.larger + truth.smaller), 0.1, 'the larger share');
    assertNear(larger + smaller, truth.larger + truth.smaller, 0.25, 'both');
    const summary = user.json(folder);
    assertNear(summary.cpu_ms, truth.larger + truth.smaller, 0.2, 'CPU time');
    assertPartsAddUp(summary);
  }, needs);

  testOfRecording(`${method}: a regular expression is named by its pattern`, async () => {
    const target = await startWarm(TIER_FLAGS.baseline);
    await target.ask('match', 20);
    const { folder } = await record(target, 'match', 200);
    assertMost(samplesOf(folder, '--thread', 0), 0.7, ({ name, kind, stack }) => name === '^(a+)+b$' && kind === 'regexp' && stack.includes('backtrack'), 'the pattern');
    assert.equal(user.json('lines', folder).rows[0].line, lineOf('the match'));
  }, needs);

  testOfRecording(`${method}: an addon that is loaded later has its functions, below their caller`, async () => {
    const addon = compile('planted-addon.c', 'planted.node', ['-shared', '-fPIC', '-fomit-frame-pointer', `-I${headers}`]);
    const { folder } = await record(await startWarm(TIER_FLAGS.baseline), 'addon', addon, 300);
    assertMost(samplesOf(folder, '--thread', 0), 0.7, ({ name, file, stack, position }) => name === 'planted_native_loop' && file === addon &&
      stack.at(-2) === 'planted_burn' && stack.includes('callAddon') && position?.line === lineOf('the addon\'s call'), 'the addon');
  }, { skip: needs.skip || needsHeaders });

  testOfRecording(`${method}: a worker, and one that starts later`, async () => {
    const target = await startWarm(TIER_FLAGS.optimized);
    await target.ask('startWorker', 'early');
    const { folder, truth } = await attachDuring([target.pid, '--method', method], async () => {
      await target.ask('startWorker', 'late');
      return { early: await target.ask('inWorker', 'early', 150), late: await target.ask('inWorker', 'late', 350) };
    });
    const summary = user.json(folder);
    assertPartsAddUp(summary);
    assert.match(summary.threads[0].name, /^main/);
    assert.equal(totalOf('inWorker', folder, '--thread', 0), 0);
    const workers = summary.threads.filter(({ name }) => name.startsWith('worker')).sort((a, b) => a.ticks - b.ticks);
    assert.equal(workers.length, 2, JSON.stringify(summary.threads));
    Object.entries(truth).forEach(([name, ms], i) => {
      assertNear(totalOf('inWorker', folder, '--thread', workers[i].thread), ms, 0.3, name);
      // Older Nodes do not give a worker's name to its thread.
      if (nodeMajor >= 24) assert.match(workers[i].name, new RegExp(name));
    });
    assertPlantedLine(target.script, folder, '--thread', workers[1].thread);
  }, needs);

  testOfRecording(`${method}: the pool's work is named and counted, and is no stall`, async () => {
    const target = await startWarm();
    const { folder, truth } = await record(target, 'hash', 400);
    const summary = user.json(folder);
    assertNear(summary.pool_ms, truth, 0.2, 'the pool');
    assertPartsAddUp(summary);
    const pool = summary.threads.filter(({ name }) => name.startsWith('pool')).map(({ thread }) => thread);
    const samples = samplesOf(folder).filter(({ thread }) => pool.includes(thread));
    assertNear(sum(samples.map((sample) => sample.duration_ms)), truth, 0.3, 'its samples');
    assertMost(samples, 0.7, ({ stack }) => stack.some((name) => /pbkdf2|sha512/i.test(name)), 'hashing');
    assert.deepEqual(user.json('stalls', folder).rows, []);
  }, needs);

  testOfRecording(`${method}: garbage collection has its real callers`, async () => {
    const { folder } = await record(await startWarm(['--expose-gc', ...TIER_FLAGS.baseline]), 'garbage', 6);
    assertCallersOfGc(folder);
  }, needs);

  testOfRecording(`${method}: an idle server is idle, for as long as --duration says`, async () => {
    const target = await user.startProgram(WORK);
    await target.ask('listen');
    const summary = user.json('attach', target.pid, '--method', method, '--duration', '500ms');
    assertNear(summary.wall_ms, 500, 0.2, 'wall time');
    assertNear(summary.threads[0].idle_ms, summary.wall_ms, 0.1, 'idle time');
    assert.ok(summary.ticks_ms < 25, `busy for ${summary.ticks_ms} ms`);
    assert.deepEqual(summary.stalls, []);
    assertPartsAddUp(summary);
  }, needs);

  testOfRecording(`${method}: a loop, a blocking call and Atomics.wait are stalls, and slices are not`, async () => {
    const target = await startWarm();
    await target.ask('stalls', 1);
    const { folder, truth } = await attachDuring([target.pid, '--method', method], async () => {
      await target.ask('slices', 200);
      return target.ask('stalls', 300);
    });
    const { rows } = user.json('stalls', folder, '--min', '120ms');
    const causeOf = (row) => Object.keys(truth).find((name) => row.stack.includes(name)) ?? row.name;
    assert.deepEqual(rows.map(causeOf).sort(), ['loop', 'nap', 'runChild']);
    for (const row of rows) assertNear(row.duration_ms, truth[causeOf(row)], 0.15, causeOf(row));
    assertPartsAddUp(user.json(folder));
  }, needs);

  // One wrong name is a fault whatever the load, so it is not tried again.
  testOfRecording(`${method}: code that is collected and replaced all the time never gets a wrong name`, async () => {
    const { folder } = await record(await startWarm(['--expose-gc']), 'churn', 1500);
    const samples = samplesOf(folder, '--thread', 0);
    const numberIn = (stack, pattern) => stack.map((name) => pattern.exec(name)?.[1]).filter(Boolean).map(Number);
    const seen = new Set();
    const wrong = samples.filter(({ stack, owner, position }) => {
      const numbers = numberIn(stack, /^(?:made|via)_(\d+)$/);
      const [caller] = numberIn(stack, /^caller(\d)$/);
      numbers.forEach((n) => seen.add(n));
      const isOffLine = owner?.name.startsWith('made_') && position?.line && ![3, 4 + numbers[0] % 7].includes(position.line);
      return isOffLine || numbers.some((n) => n !== numbers[0] || (caller !== undefined && n % 3 !== caller));
    });
    const describe = ({ stack, position }) => `${stack.filter((name) => /^(caller|via_|made_)\d/.test(name)).join(' > ')} at line ${position?.line}`;
    assert.equal(wrong.length, 0, `${wrong.length} of ${samples.length} samples, such as ${[...new Set(wrong.map(describe))].slice(0, 5).join(', ')}`);
    assert.ok(seen.size >= 20, `only ${seen.size} functions were named`);
  }, { ...needs, tries: 1 });
}

const filesIn = (folder) => fs.readdirSync(folder).map((name) => fs.readFileSync(path.join(folder, name), 'latin1'));

testOfRecording('every command reads a folder that was moved, after the process and its script are gone', async () => {
  const target = await startWarm(TIER_FLAGS.baseline);
  const recorded = await attachDuring([target.pid, '--html'], () => target.ask('work', 200));
  assert.match(recorded.stdout, /Hot functions.*\n +inner /);
  assert.match(fs.readFileSync(path.join(recorded.folder, 'tickscope.html'), 'utf8'), /^<!doctype html>/i);
  assert.ok(filesIn(recorded.folder).some((text) => text.includes('% 9967')));
  const before = user.json('lines', recorded.folder);
  target.kill();
  await target.ended;
  fs.rmSync(target.script);
  const folder = path.join(user.folder(), 'moved');
  fs.renameSync(recorded.folder, folder);

  assert.deepEqual(user.json('lines', folder), before);
  assert.match(user.text('lines', folder, '--function', 'inner'), /\(x \+ i\) % 9973/);
  for (const command of ['summary', 'top', 'tree', 'lines', 'stalls']) assert.match(user.text(command, folder), /inner/, command);
  assert.match(user.text('timeline', folder), /^js\b.*%/m);
  assert.match(user.text('diff', folder, '--vs', folder, '--json'), /"verdict"/);
  for (const format of ['folded', 'cpuprofile', 'speedscope', 'trace']) assert.match(user.text('export', folder, '--format', format), /inner/, format);
  for (const [command, name, pattern] of [['flame', 'a.svg', /inner/], ['html', 'a.html', /^<!doctype html>/i], ['export', 'a.pprof', /./]]) {
    const file = path.join(user.folder(), name);
    user.text(command, folder, '-o', file);
    assert.match(fs.readFileSync(file, 'latin1'), pattern, command);
    if (command === 'export') assert.equal(user.json('top', file).rows.find((row) => row.kind === 'js').name, 'inner');
  }
  // These need V8's own log. They may refuse, but must say why.
  for (const command of ['deopts', 'ics', 'bytecode', 'report', 'symbols']) {
    const { status, stdout, stderr } = user.execute([user.tickscope, command, folder]);
    assert.ok([0, 1].includes(status) && stdout + stderr !== '', `${command}: ${status}\n${stderr}`);
  }
}, needsPtrace);

testOfRecording('--no-source keeps names and lines, but no text', async () => {
  const target = await startWarm(TIER_FLAGS.baseline);
  const { folder } = await attachDuring([target.pid, '--no-source'], () => target.ask('work', 150));
  fs.rmSync(target.script);
  assertPlantedLine(target.script, folder);
  assert.ok(!filesIn(folder).some((text) => text.includes('% 9967')));
  assert.doesNotMatch(user.text('lines', folder, '--json'), /% 9967/);
}, needsPtrace);

testOfRecording('--live redraws a table on a terminal, and says so when there is none', async () => {
  const target = await startWarm(TIER_FLAGS.baseline);
  await target.ask('keepBusy');
  const terminal = user.launch(['script', '-qec', 'exec "$TICKSCOPE" attach "$TARGET" --live --duration 1300ms', '/dev/null'],
    { env: { ...process.env, SHELL: '/bin/sh', TERM: 'xterm', NO_COLOR: '1', TICKSCOPE: user.tickscope, TARGET: target.pid } });
  assert.equal(await terminal.ended, 0, terminal.stdout);
  const screens = terminal.stdout.split('\x1b[J');
  assert.ok(screens.length >= 3, terminal.stdout);
  for (const screen of screens.slice(0, 2)) assert.match(screen, /function\s+\d+%.* inner +\S*planted-work\.js/);
  assert.match(screens.at(-1), /Hot functions/);
  const { stdout, stderr } = user.execute([user.tickscope, 'attach', target.pid, '--live', '--duration', '100ms']);
  assert.match(stderr, /not a terminal/);
  assert.ok(!(stdout + stderr).includes('\x1b'));
}, { skip: needsPtrace.skip || (!findProgram('script') && 'needs script, from util-linux') });

const socketsOf = (pid) => fs.readdirSync(`/proc/${pid}/fd`).map((fd) => fs.readlinkSync(`/proc/${pid}/fd/${fd}`)).filter((name) => name.startsWith('socket:'));

/** That both commands fail with this message, and leave no file. */
function assertRefused(pid, message, who = user) {
  for (const words of [['attach', pid, '--duration', '100ms'], ['attach', pid, '--duration', '100ms', '-o', 'out'], ['dump', pid]]) {
    const cwd = who.folder();
    const { status, stdout, stderr } = who.execute([who.tickscope, ...words], { cwd });
    assert.deepEqual([status, stdout, fs.readdirSync(cwd)], [1, '', []], `${words.join(' ')}\n${stderr}`);
    assert.match(stderr, message);
  }
}

/** Node opens its inspector, and says so, a moment after SIGUSR1. */
async function assertOpensNoPort(target, action) {
  const before = socketsOf(target.pid);
  action();
  await sleep(100);
  assert.equal(await target.ask('ping'), 'pong');
  assert.deepEqual([socketsOf(target.pid), target.stderr], [before, '']);
}

testOfRecording('a process that has ended, a thread, and a process that is not Node are refused', async () => {
  const gone = user.launch(['true']);
  await gone.ended;
  assertRefused(gone.pid, /no such process/);

  const target = await user.startProgram(WORK);
  const thread = fs.readdirSync(`/proc/${target.pid}/task`).find((id) => Number(id) !== target.pid);
  await assertOpensNoPort(target, () => {
    assertRefused(thread, new RegExp(`thread.*${target.pid}`));
    user.text('attach', target.pid, '--duration', '50ms');
  });

  const echo = user.launch(['cat']);
  await until(() => fs.readFileSync(`/proc/${echo.pid}/comm`, 'utf8') === 'cat\n', 'cat');
  assertRefused(echo.pid, /not (a )?Node/);
  assert.deepEqual(await echo.ask('alive'), ['alive']);
}, { ...needsPtrace, tries: 1 });

const needsRoot = !isRoot && 'needs root, to run as another user';

testOfRecording('another user\'s process is refused, with the remedy', async () => {
  const target = await new User().startProgram(WORK);
  await assertOpensNoPort(target, () => assertRefused(target.pid, /sudo|root/, new User('nobody')));
}, { skip: needsRoot, tries: 1 });

testOfRecording('an ordinary user attaches to their own process, and so does root', async (t) => {
  const nobody = new User('nobody');
  const refusal = refusalOf('ptrace', nobody);
  if (refusal) return t.skip(refusal);
  const target = await startWarm(TIER_FLAGS.baseline, nobody);
  for (const who of [nobody, new User()]) {
    const { folder } = await attachDuring([target.pid], () => target.ask('work', 150), { who });
    const [{ name, line }] = who.json('lines', folder).rows;
    assert.deepEqual([name, line], ['inner', lineOf('inner\'s work')]);
  }
}, { skip: needsRoot });
