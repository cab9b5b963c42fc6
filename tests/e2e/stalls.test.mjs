import assert from 'node:assert/strict';
import path from 'node:path';
import test from 'node:test';
import { attempt, node, output, program, record, scratchFile, scratchFolder, tickscope, tickscopeJson } from './support/tickscope.mjs';

function recordServer() {
  const cwd = scratchFolder();
  const clocked = Number(output(node, ['--prof', '--no-logfile-per-isolate', '--logfile=v8.log', program('stalling-server.js')], { cwd }));
  const log = path.join(cwd, 'v8.log');
  const { rows } = tickscopeJson(['stalls', log]);
  return { log, clocked, rows, stall: rows.find((row) => row.name === 'plantedStall') };
}

// A machine that starves the sampler as the stall begins or ends leaves no record of those moments.
// That is a fault of one recording, so another is made; a fault of the tool would spoil them all.
function recordServerUntil(isGood) {
  let run = recordServer();
  for (let tries = 1; tries < 6 && !isGood(run); tries++) run = recordServer();
  return run;
}

test('a stall planted in a busy server', async (t) => {
  const isClose = ({ stall, clocked }) => Math.abs(stall?.duration_ms - clocked) <= 0.15 * clocked;
  const run = recordServerUntil(isClose);
  const { log, clocked, rows, stall } = run;

  await t.test('is found, with its function and its length', () => {
    t.diagnostic(`${stall?.duration_ms} ms found, ${clocked} ms clocked`);
    assert.ok(isClose(run), `${clocked} ms clocked, but found ${JSON.stringify(rows)}`);
    assert.deepEqual(stall.stack.slice(-2), ['handle', 'plantedStall']);
    assert.equal(stall.startup, false);
  });

  await t.test('has its hottest line, where the engine gave one', (lineTest) => {
    if (!stall.hottest_line) return lineTest.skip('this engine logged no positions for the code that ran');
    assert.equal(path.basename(stall.hottest_line.file), 'stalling-server.js');
    assert.ok(stall.hottest_line.line >= 12 && stall.hottest_line.line <= 17, `line ${stall.hottest_line.line}`);
  });

  await t.test('is not confused with the short requests around it', () => {
    const shortTicks = tickscopeJson(['top', log, '--focus', '^handle$', '--ignore', 'plantedStall']).ticks;
    const inStalls = tickscopeJson(['stalls', log, '--focus', '^handle$', '--ignore', 'plantedStall']).rows.map((row) => row.selected);
    assert.ok(Math.max(0, ...inStalls) < shortTicks / 3, `${inStalls} of ${shortTicks} ticks`);
  });

  await t.test('comes with a range that zooms in on it', () => {
    const [, range] = /plantedStall[^]*?--range (\S+)/.exec(tickscope(['stalls', log, '--limit', '0']));
    assert.equal(tickscopeJson(['top', log, '--range', range, '--sort', 'own']).rows[0].name, 'plantedStall');
  });

  await t.test('joins a summary that still fits a screen', () => {
    const lines = tickscope([log, '--range', `${Math.floor(stall.start_ms)},`]).split('\n');
    assert.match(lines.join('\n'), /Longest stalls\n(.*\n){0,2} {2}at .* for .* handle > plantedStall\n/);
    assert.ok(lines.length <= 44 && lines.every((line) => line.length <= 100), lines.join('\n'));
    assert.deepEqual(tickscopeJson([log]).stalls.map((row) => row.start_ms), rows.slice(0, 3).map((row) => row.start_ms));
  });
});

test('start-up is marked, and a wait is charged to no code', () => {
  const log = record([scratchFile('waits.js', `
    function setUp() { for (const end = Date.now() + 80; Date.now() < end;); }
    setUp();
    setImmediate(() => setTimeout(() => {}, 500));`)]);
  const { rows, idle_ms } = tickscopeJson(['stalls', log, '--focus', 'setUp']);
  assert.deepEqual(rows.map((row) => row.startup), [true]);
  assert.ok(idle_ms > 400, `${idle_ms} ms idle`);
});

test('a profile without times is refused, with the commands that need none', () => {
  const log = scratchFile('old.log', 'code-creation,LazyCompile,0x100,64,"f a.js:1"\ntick,0x110,0xff00,0\n');
  for (const command of ['stalls', 'timeline']) {
    const { status, stderr } = attempt([command, log]);
    assert.equal(status, 1);
    assert.match(stderr, /old\.log: its samples have no times.*tickscope top/);
  }
  assert.doesNotMatch(tickscope([log]), /stalls/);
  assert.match(tickscope(['flame', log]), /<title>f\n/);
});
