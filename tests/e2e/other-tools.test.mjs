// Profiles that other tools record of a program that times itself.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { analyzeEvents } from '@paulirish/trace_engine/analyze-trace.mjs';

import { launchBrowser, openPage } from './support/browser.mjs';
import { runEveryCommand } from './support/every-command.mjs';
import { execute, findProgram, node, output, program, projectRoot, record, scratchFile, scratchFolder, sum, tickscope, tickscopeJson } from './support/tickscope.mjs';

const PARTS = program('two-parts.js');
const partsText = fs.readFileSync(PARTS, 'utf8');
const rowsOf = (file, ...words) => tickscopeJson(['top', file, '--limit', '0', ...words]).rows;
const needs = (name) => ({ skip: !findProgram(name) && `no ${name} on PATH` });

/** On a busy machine a sampler misses time. That must show as unsampled, or the bounds allow for it. */
function assertParts(file, truth) {
  const { rows, unsampled_ms: missed } = tickscopeJson(['top', file, '--limit', '0']);
  for (const [name, line] of [['large', 2], ['small', 8]]) {
    const found = rows.filter((row) => row.name === name);
    assert.deepEqual(found.map((row) => [row.line, row.category]), [[line, 'app']], name);
    const ms = found[0].total_ms;
    assert.ok(ms > 0.05 * truth[name] && ms + missed > 0.5 * truth[name] && ms < 1.3 * truth[name], `${name}: ${ms} ms, and truly ${truth[name]}`);
  }
  runEveryCommand(file);
}

test('a trace of Chromium has its threads and stalls, and the samples that DevTools finds', async (t) => {
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const { page } = await openPage(browser, scratchFile('page.html', `<script src="file://${PARTS}"></script>`));
  const file = path.join(scratchFolder(), 'trace');
  await browser.startTracing(page, { path: file, categories: ['devtools.timeline', 'disabled-by-default-devtools.timeline', 'disabled-by-default-v8.cpu_profiler'] });
  const truth = await page.evaluate(async (text) => {
    const inTask = (work) => new Promise((done) => setTimeout(() => done(work())));
    const code = 'function inWorker() { for (const end = Date.now() + 200; Date.now() < end;); } inWorker(); postMessage(0);';
    await new Promise((done) => (new globalThis.Worker(URL.createObjectURL(new Blob([code]))).onmessage = done));
    // Tasks that follow one another without a pause are no stall.
    const sliced = () => { for (const end = Date.now() + 5; Date.now() < end;) text.split(''); };
    await Promise.all(Array.from({ length: 40 }, () => inTask(sliced)));
    return inTask(() => globalThis.spend(400, 200));
  }, partsText);
  await browser.stopTracing();

  assertParts(file, truth);
  const { threads } = tickscopeJson(['summary', file]);
  const worker = threads.find(({ name }) => /Worker/.test(name));
  assert.ok(rowsOf(file, '--thread', worker.thread).some((row) => row.name === 'inWorker'));
  const stalls = tickscopeJson(['stalls', file]).rows;
  const long = stalls.filter(({ stack }) => stack.includes('large') || stack.includes('small'));
  assert.equal(long.length, 1, JSON.stringify(stalls));
  assert.ok(Math.abs(long[0].duration_ms - truth.large - truth.small) < 100, JSON.stringify(long));
  assert.deepEqual(stalls.filter(({ stack, duration_ms: ms }) => stack.includes('sliced') && ms > 150), []);
  const lines = tickscopeJson(['lines', file]).rows.filter((row) => row.name === 'large');
  assert.ok(lines.length > 0 && lines.every(({ line }) => line >= 2 && line <= 6), JSON.stringify(lines));

  const { parsedTrace } = await analyzeEvents(JSON.parse(fs.readFileSync(file, 'utf8')).traceEvents);
  const profiles = [...(parsedTrace.data ?? parsedTrace).Samples.profilesInProcess.values()].flatMap((byThread) => [...byThread.values()]);
  const theirs = sum(profiles.map(({ parsedProfile }) => parsedProfile.samples.filter((id) => parsedProfile.nodeById(id).functionName === 'large').length));
  // DevTools gives a lone sample of (program) to the function around it.
  const ours = rowsOf(file).find((row) => row.name === 'large').self;
  assert.ok(ours <= theirs && ours >= 0.95 * theirs, `${ours} samples, and ${theirs} in DevTools`);
});

test("Node's trace file", () => {
  const cwd = scratchFolder();
  const script = `require('node:trace_events').createTracing({ categories: ['disabled-by-default-v8.cpu_profiler'] }).enable();
    setTimeout(() => { require(${JSON.stringify(PARTS)}); console.log(JSON.stringify(spend(400, 200))); setTimeout(() => {}, 200); }, 50);`;
  const truth = JSON.parse(output(node, ['-e', script], { cwd }));
  assertParts(path.join(cwd, 'node_trace.1.log'), truth);
});

test('node --heap-prof, also as the only file of a folder', () => {
  const cwd = scratchFolder();
  const script = scratchFile('a.js', `function keep() { return Array.from({ length: 200 }, function row() { return new Array(10000).fill(1); }); }
    globalThis.kept = keep();`);
  output(node, ['--heap-prof', '--heap-prof-interval=4096', script], { cwd });
  const top = tickscopeJson(['top', cwd]);
  assert.equal(top.unit, 'bytes');
  const bytes = top.rows.find((row) => row.name === 'keep').total_bytes;
  assert.ok(Math.abs(bytes / (200 * 10000 * 8) - 1) < 0.1, `${bytes} bytes`);
});

test('perf script, with and without its options', needs('perf'), (t) => {
  const cwd = scratchFolder();
  const script = `require(${JSON.stringify(PARTS)}); console.log(JSON.stringify({ pid: process.pid, ...spend(400, 200) }))`;
  const recorded = execute('perf', ['record', '-N', '-e', 'cpu-clock', '-F', '499', '-g', '--', node, '--perf-basic-prof', '--interpreted-frames-native-stack', '-e', script], { cwd });
  if (recorded.status !== 0) return t.skip(`perf cannot record here: ${recorded.stderr.trim().split('\n')[0]}`);
  const truth = JSON.parse(recorded.stdout);
  t.after(() => fs.rmSync(`/tmp/perf-${truth.pid}.map`, { force: true }));
  const printed = (...words) => scratchFile('perf.txt', output('perf', ['script', ...words], { cwd }));
  const file = printed();
  assertParts(file, truth);
  const own = (rows) => rows.find((row) => row.name === 'large').self;
  const report = output('perf', ['report', '--stdio', '--no-children', '-g', 'none', '-F', 'sample,sym'], { cwd });
  assert.equal(own(rowsOf(file)), sum([...report.matchAll(/^ *(\d+) .*JS:.'?large /gm)].map((match) => Number(match[1]))));
  for (const words of [['--header', '--ns', '-F', '+pid'], ['-F', 'comm,tid,ip,sym'], ['-G'], ['--show-mmap-events', '--show-task-events']]) {
    assert.equal(own(rowsOf(printed(...words))), own(rowsOf(file)), words.join(' '));
  }
  return undefined;
});

test('Firefox', needs('firefox-esr'), () => {
  const folder = scratchFolder();
  const file = path.join(folder, 'profile');
  fs.writeFileSync(path.join(folder, 'user.js'), `user_pref('browser.dom.window.dump.enabled', true);
    user_pref('network.proxy.type', 1); user_pref('network.dns.disabled', true); user_pref('network.connectivity-service.enabled', false);`);
  const page = scratchFile('page.html', `<script src="file://${PARTS}"></script><script>dump('truth ' + JSON.stringify(spend(800, 400)) + '\\n')</script>`);
  const printed = output('firefox-esr', ['--headless', '--offline', '--profile', folder, '--screenshot', path.join(folder, 'page.png'), `file://${page}`],
    { env: { ...process.env, HOME: folder, MOZ_PROFILER_STARTUP: '1', MOZ_PROFILER_STARTUP_FEATURES: 'js', MOZ_PROFILER_STARTUP_INTERVAL: '5', MOZ_PROFILER_STARTUP_FILTERS: 'GeckoMain', MOZ_PROFILER_SHUTDOWN: file } });
  assertParts(file, JSON.parse(/truth (.*)/.exec(printed)[1]));
});

test('Hermes', needs('hermes'), () => {
  const script = scratchFile('bundle.js', `${partsText}\nprint(JSON.stringify(spend(1000, 500)));`);
  const { stdout, stderr } = execute('hermes', ['-w', '-g', '--sample-profiling', script]);
  assertParts(scratchFile('hermes.cpuprofile', stderr), JSON.parse(stdout));
});

test("speedscope's files: our export, and what speedscope saves of it", async (t) => {
  const log = record([program('word-index.js')]);
  const file = path.join(scratchFolder(), 'a.speedscope.json');
  tickscope(['export', log, '-o', file]);
  const times = (input) => rowsOf(input).filter((row) => row.total_ms > 0).map((row) => JSON.stringify([row.name, row.line, row.kind, row.own_ms, row.total_ms])).sort();
  assert.deepEqual(times(file), times(log));
  runEveryCommand(file);

  const browser = await launchBrowser();
  t.after(() => browser.close());
  const { page } = await openPage(browser, path.join(projectRoot, 'tests/node_modules/speedscope/dist/release/index.html'));
  await page.setInputFiles('input[type=file]', file);
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Export').click()]);
  const totalIn = (input) => rowsOf(input).find((row) => row.name === 'makeText').total_ms;
  assert.equal(totalIn(await download.path()), totalIn(log));
});
