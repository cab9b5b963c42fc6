// Each export, opened by a tool that it is meant for, must agree with `top`.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { DuckDBInstance } from '@duckdb/node-api';
import { analyzeEvents } from '@paulirish/trace_engine/analyze-trace.mjs';
import { CPUProfileDataModel } from '@paulirish/trace_engine/models/cpu_profile/CPUProfileDataModel.js';

import { launchBrowser, openPage } from './support/browser.mjs';
import { pprofTop } from './support/go.mjs';
import { attempt, binary, execute, program, projectRoot, record, scratchFile, scratchFolder, sum, tickscope, tickscopeJson } from './support/tickscope.mjs';

const log = record([program('word-index.js')]);
const top = tickscopeJson(['top', log]);

// Ten ticks of `work`, a second of idleness, then five ticks of a function with an awkward name.
const ODD = 'a;b "c" 12';
const ticks = (count, from, pc) => Array.from({ length: count }, (_, i) => `tick,${pc},${from + i * 1000},0,0x0,0,0x1010\n`).join('');
const head = `v8-version,13,6,233,17,-node.49,0
code-creation,JS,10,0,0x1000,256,main /app/a.js:1:1,0x9001,~
code-creation,JS,10,0,0x2000,256,work /app/a.js:2:1,0x9002,*
code-creation,JS,10,0,0x3000,256,${ODD} /app/a.js:3:1,0x9003,~
code-creation,Builtin,2,0,0x4000,256,Wait
`;
const waiting = scratchFile('waiting.log', `${head}${ticks(10, 1000, '0x2008')}timer-event-start,V8.GCScavenger,10100
timer-event-end,V8.GCScavenger,10600
code-deopt,10700,256,0x2000,-1,5,deopt-eager,</app/a.js:2:5>,wrong map
tick,0x4008,1010000,0,0x0,8
${ticks(5, 1011000, '0x3008')}timer-event-start,V8.Execute,1020000
`);

function exported(name, ...args) {
  const file = path.join(scratchFolder(), name);
  tickscope(['export', '-o', file, ...args]);
  return file;
}

const readJson = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));
const micros = (ms) => Math.round(ms * 1000);
const distinctName = ({ name, file, line, column }) => name === '(anonymous)' && line ? `(anonymous ${path.basename(file ?? '')}:${line}:${column ?? 0})` : name;

/** The rows of `top` that no other row shares a name with, as most consumers go by names. */
function uniquelyNamed(nameOf) {
  const rows = top.rows.filter((row) => top.rows.filter((other) => nameOf(other) === nameOf(row)).length === 1);
  assert.ok(rows.some((row) => row.name === 'countWords'));
  return rows;
}

test('round trips keep the ticks and the totals of every function', () => {
  const totals = ({ ticks: count, rows }) => [count, rows.map((row) => JSON.stringify([row.name, row.file, row.line, row.column, row.kind, row.self, row.own, row.total])).sort()];
  for (const name of ['a.folded', 'a.folded.gz', 'a.pprof', 'a.cpuprofile']) {
    assert.deepEqual(totals(tickscopeJson(['top', '--strict', exported(name, log)])), totals(top), name);
  }
});

test('a heap profile is exported in bytes, or refused by a format that holds only time', () => {
  const heap = path.join(projectRoot, 'tests/golden/inputs/heap.pprof');
  const inBytes = (file) => pprofTop(file, '-sample_index=space', '-unit=B');
  assert.deepEqual(inBytes(heap).get('load'), [24000, 24512]);
  assert.deepEqual(inBytes(exported('a.pprof', heap)), inBytes(heap));
  const [{ unit, endValue }] = readJson(exported('a.speedscope.json', heap)).profiles;
  assert.deepEqual([unit, endValue], ['bytes', 2 ** 20 + 24512]);
  const lines = tickscope(['export', heap, '--format', 'ndjson']).trim().split('\n').map((line) => JSON.parse(line));
  assert.equal(sum(lines.map((line) => line.bytes)), endValue);
  for (const format of ['cpuprofile', 'trace'])
    assert.match(attempt(['export', heap, '--format', format]).stderr, /heap\.pprof: it measures space.*only time/);
});

test("Go's pprof agrees with top, in ticks and in time", () => {
  const file = exported('a.pb.gz', log);
  const counts = pprofTop(file, '-sample_index=samples');
  const times = pprofTop(file, '-unit=us');
  assert.equal(sum([...counts.values()].map(([flat]) => flat)), top.ticks);
  for (const row of uniquelyNamed(distinctName)) {
    assert.deepEqual(counts.get(distinctName(row)), [row.self, row.total], row.name);
    assert.deepEqual(times.get(distinctName(row)) ?? [0, 0], [micros(row.self_ms), micros(row.total_ms)], row.name);
  }
});

test("Go's pprof shows lines", () => {
  const node = { id: 1, callFrame: { functionName: 'f', url: 'a.js', lineNumber: 2 }, hitCount: 3, positionTicks: [{ line: 4, ticks: 1 }, { line: 5, ticks: 2 }] };
  const file = exported('a.pprof', scratchFile('a.cpuprofile', JSON.stringify({ nodes: [node] })));
  assert.deepEqual(Object.fromEntries(pprofTop(file, '-lines', '-sample_index=samples')), { 'f a.js:4': [1, 1], 'f a.js:5': [2, 2] });
});

test("Go's pprof selects by thread and state, and shows odd names", () => {
  const file = exported('two.pprof', log, waiting);
  const busy = pprofTop(file, '-sample_index=samples', '-tagfocus=thread=^1$', '-tagignore=state=idle');
  assert.deepEqual(Object.fromEntries(busy), { work: [10, 10], [ODD]: [5, 5], main: [0, 15] });
});

test('DuckDB agrees with top', async () => {
  const database = await (await DuckDBInstance.create(':memory:', { autoinstall_known_extensions: 'false' })).connect();
  const query = async (sql) => (await database.runAndReadAll(sql)).getRows();
  await query(`create table s as from read_ndjson('${exported('a.ndjson', log, waiting)}')`);
  assert.deepEqual(await query('select sum(ticks)::int from s group by thread order by thread'), [[top.ticks], [16]]);
  const selves = await query('select name, file, line::int, "column"::int, kind, sum(ticks)::int, round(sum(duration_ms) * 1000) from s where thread = 0 group by all');
  const expected = top.rows.filter((row) => row.self > 0).map((row) => [row.name, row.file, row.line, row.column, row.kind, row.self, micros(row.self_ms)]);
  assert.deepEqual(selves.sort(), expected.sort());
  const totals = new Map(await query('select frame, sum(ticks)::int from (select unnest(list_distinct(stack)) frame, ticks from s where thread = 0) group by all'));
  for (const row of uniquelyNamed(distinctName)) assert.equal(totals.get(distinctName(row)), row.total, row.name);
  assert.deepEqual(await query('select owner.name, time_ms from s where thread = 1 order by time_ms desc limit 1'), [[ODD, 1015]]);
});

test('DevTools charges the idle second of a cpuprofile to no code', () => {
  const model = new CPUProfileDataModel(readJson(exported('a.cpuprofile', waiting)));
  const charted = {};
  model.forEachFrame(() => {}, (depth, node, index, start, duration) => {
    charted[node.functionName] = (charted[node.functionName] ?? 0) + micros(duration);
  });
  assert.deepEqual([charted.work, charted[ODD], charted.main], [10_000, 5000, 15_000]);
  assert.equal(Math.round(model.profileHead.children.find((node) => node.functionName === 'main').total), 15);
});

test("DevTools' trace engine finds the calls, timers and deoptimisations of a trace", async () => {
  async function open(input) {
    const { traceEvents } = readJson(exported('a.trace.json', input));
    const { data } = (await analyzeEvents(traceEvents)).parsedTrace;
    const [thread] = [...data.Renderer.processes.values()].flatMap((process) => [...process.threads.values()]);
    return { traceEvents, roots: [...thread.tree.roots] };
  }
  const { traceEvents, roots } = await open(waiting);
  const calls = roots.filter(({ entry }) => entry.ph === 'X').map(({ entry, children }) => [entry.name, entry.dur, children[0].entry.name]);
  assert.deepEqual(calls, [['main', 10_000, 'work'], ['main', 5000, ODD]]);
  assert.deepEqual(traceEvents.filter(({ name }) => name === 'V8.GCScavenger').map(({ ph, ts }) => [ph, ts]), [['b', 10_100], ['e', 10_600]]);
  assert.deepEqual(traceEvents.find(({ cat }) => cat === 'deopt').args, { function: 'work', kind: 'deopt-eager', reason: 'wrong map', position: '</app/a.js:2:5>' });

  const real = await open(log);
  const ticksOf = (node) => (node.entry.ph === 'X' ? node.entry.args.ticks : 0);
  const resting = real.traceEvents.filter(({ ph, args }) => ph === 'I' && args.ticks);
  assert.equal(sum(real.roots.map(ticksOf)) + sum(resting.map(({ args }) => args.ticks)), top.ticks);
  const within = (node) => (node.entry.name === 'makeText' ? ticksOf(node) : sum(node.children.map(within)));
  const busy = tickscopeJson(['top', log, '--state', 'js,gc,parser,bytecode-compiler,compiler,other,external,atomics-wait']);
  assert.equal(sum(real.roots.map(within)), busy.rows.find((row) => row.name === 'makeText').total);
});

test('speedscope agrees with top', async (t) => {
  const browser = await launchBrowser();
  t.after(() => browser.close());

  // Has speedscope save what it understood, and returns for each thread the total time by name.
  async function totalsIn(file) {
    const { page } = await openPage(browser, path.join(projectRoot, 'tests/node_modules/speedscope/dist/release/index.html'));
    await page.setInputFiles('input[type=file]', file);
    const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Export').click()]);
    const { shared, profiles } = readJson(await download.path());
    await page.close();
    return profiles.map(({ events }) => {
      const totals = new Map();
      const open = [];
      for (const { type, frame, at } of events) {
        const { name } = shared.frames[frame];
        if (type === 'O') {
          open.push({ name, at });
          continue;
        }
        const start = open.pop().at;
        if (!open.some((outer) => outer.name === name)) totals.set(name, (totals.get(name) ?? 0) + at - start);
      }
      return totals;
    });
  }
  const rows = uniquelyNamed((row) => row.name).filter((row) => row.name !== '(anonymous)');

  await t.test('in its own format, with a profile for each thread', async () => {
    const [first, second] = await totalsIn(exported('a.speedscope.json', log, waiting));
    for (const row of rows) assert.equal(first.get(row.name) ?? 0, micros(row.total_ms), row.name);
    assert.deepEqual(Object.fromEntries(second), { main: 15_000, work: 10_000, [ODD]: 5000 });
  });

  await t.test('in a cpuprofile', async () => {
    const [totals] = await totalsIn(exported('a.cpuprofile', log, waiting));
    for (const row of rows.filter(({ name }) => name !== 'main')) assert.equal(totals.get(row.name) ?? 0, micros(row.total_ms), row.name);
    assert.deepEqual([totals.get('work'), totals.get(ODD)], [10_000, 5000]);
  });

  await t.test('in folded stacks', async () => {
    const [totals] = await totalsIn(exported('a.folded', waiting));
    assert.deepEqual([totals.get('(idle)'), totals.get('a%3Bb "c" 12 (/app/a.js:3:1)')], [1, 5]);
  });

  // In V8's format a tick lasts from the tick before it, so only a log without gaps can agree.
  await t.test('in what report --preprocess writes', async () => {
    const steady = scratchFile('steady.log', head + ticks(10, 1000, '0x2008') + ticks(5, 11_000, '0x1008'));
    const [totals] = await totalsIn(scratchFile('a.v8log.json', tickscope(['report', '--preprocess', steady])));
    assert.deepEqual(Object.fromEntries(totals), Object.fromEntries(tickscopeJson(['top', steady]).rows.map((row) => [row.name, micros(row.total_ms)])));
    const [real] = await totalsIn(scratchFile('b.v8log.json', tickscope(['report', '--preprocess', log])));
    assert.ok(real.get('countWords') > 0);
  });
});

test('the shared filters apply', () => {
  assert.equal(tickscope(['export', waiting, '--format', 'folded', '--range', '0,4', '--hide', 'main']), 'work (/app/a.js:2:1) 4\n');
});

test('the format must be given or follow from the name', () => {
  const { status, stderr } = attempt(['export', waiting, '-o', path.join(scratchFolder(), 'a.json')]);
  assert.equal(status, 2);
  assert.match(stderr, /give --format folded, pprof/);
});

test('binary output is not written to a terminal', () => {
  const { status, stdout } = execute('script', ['-qec', `'${binary}' export --format pprof '${waiting}'`, '/dev/null']);
  assert.equal(status, 1);
  assert.match(stdout, /^tickscope: the output is binary .*-o FILE/);
});
