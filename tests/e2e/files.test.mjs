// Folders with copies and ruined files in them, files that change while read, and safe output.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import zlib from 'node:zlib';
import { attempt, binary, node, output, scratchFile, scratchFolder, tickscope, tickscopeJson } from './support/tickscope.mjs';

const recorded = scratchFolder();
tickscope(['run', '-o', recorded, '--', node, '-e', 'setTimeout(() => { for (const end = Date.now() + 100; Date.now() < end;); setTimeout(() => {}, 50); }, 20)']);
const whole = tickscopeJson([recorded]);
const logName = path.basename(whole.threads[0].input);
const figuresOf = (...inputs) => (({ ticks, ticks_ms, cpu_ms, loop_delay }) => ({ ticks, ticks_ms, cpu_ms, loop_delay }))(tickscopeJson(['summary', ...inputs]));

function copyOfRun() {
  const folder = scratchFolder();
  fs.cpSync(recorded, folder, { recursive: true });
  return folder;
}

test('a compressed copy beside its original counts once, however it is found', () => {
  const folder = copyOfRun();
  const log = path.join(folder, logName);
  output('gzip', ['-k', log]);
  output('zstd', ['-q', log]);
  for (const inputs of [[folder], [log, `${log}.gz`, `${log}.zst`]]) assert.deepEqual(figuresOf(...inputs), figuresOf(recorded));
  assert.match(attempt(['top', folder]).stderr, /a copy of/);
  assert.equal(tickscopeJson(['diff', `${log}.gz`, log, '--vs', recorded]).change_percent, 0);
  assert.equal(tickscopeJson([`${log}.zst`]).threads[0].name, whole.threads[0].name);
  fs.rmSync(path.join(folder, 'tickscope-run.jsonl'));
  assert.equal(tickscopeJson([], { cwd: folder }).ticks, whole.ticks);
});

test('a rotated file of the same name is no copy', () => {
  const file = scratchFile('a.folded', 'main;new 5\n');
  fs.writeFileSync(`${file}.gz`, zlib.gzipSync('main;old 7\n'));
  assert.equal(tickscopeJson(['top', path.dirname(file)]).ticks, 12);
});

test('every file of a run may be compressed', () => {
  const folder = copyOfRun();
  output('gzip', fs.readdirSync(folder), { cwd: folder });
  assert.deepEqual(figuresOf(folder), figuresOf(recorded));
});

test('a ruined file hides nothing else in its folder, unless it was asked for', () => {
  const folder = copyOfRun();
  const ruined = path.join(folder, logName.replace(/0x\w+/, '0xffff00000000'));
  fs.writeFileSync(ruined, Buffer.alloc(4096));
  for (const command of ['top', 'rewrite']) {
    const { status, stderr } = attempt([command, folder]);
    assert.deepEqual([status, stderr.includes(`passed over ${ruined}`)], [0, true], stderr);
  }
  assert.equal(figuresOf(folder).ticks, whole.ticks);
  assert.equal(attempt(['top', folder, '--strict']).status, 1);
  assert.equal(attempt(['top', path.join(folder, logName), ruined]).status, 1);
  fs.rmSync(path.join(folder, logName));
  assert.equal(attempt(['top', folder]).status, 1);

  const runs = path.dirname(scratchFile('npm-debug.log', 'verbose: nothing of interest\n'));
  fs.cpSync(recorded, path.join(runs, '1'), { recursive: true });
  assert.equal(tickscopeJson(['diff', runs, '--vs', recorded]).before_runs_ms.length, 1);
});

test('the logs are read when the recorder\'s own files are ruined', () => {
  for (const name of fs.readdirSync(recorded).filter((other) => other.endsWith('.jsonl'))) {
    const folder = copyOfRun();
    fs.writeFileSync(path.join(folder, name), Buffer.alloc(300));
    assert.equal(figuresOf(folder).ticks, whole.ticks, name);
    assert.ok(attempt([folder]).stderr.includes(name), name);
  }
});

test('no file of a run is ever an output', () => {
  const folder = copyOfRun();
  const link = path.join(scratchFolder(), 'link');
  fs.symlinkSync(path.join(folder, 'tickscope-run.jsonl'), link);
  for (const target of [...fs.readdirSync(folder).map((name) => path.join(folder, name)), link]) {
    const before = fs.readFileSync(target);
    for (const command of ['top', 'html', 'rewrite']) {
      const { status, stderr } = attempt([command, recorded, '-o', target]);
      assert.deepEqual([status, /never overwritten/.test(stderr)], [1, true], `${command} ${target}`);
    }
    assert.deepEqual(fs.readFileSync(target), before);
  }
  tickscope(['top', folder, '-o', path.join(folder, 'top.txt')]);
});

const LOG_HEAD = 'v8-version,11,3,244,8,-node.38,0\nprofiler,begin,1000\n';

/** Starts the tool, calls `act` as soon as /proc shows that it has opened `file`, and awaits its end. */
async function whenOpened(args, file, act) {
  const child = spawn(binary, args, { stdio: 'ignore' });
  const holds = () => fs.readFileSync(`/proc/${child.pid}/maps`, 'utf8').includes(file) ||
    fs.readdirSync(`/proc/${child.pid}/fd`).some((name) => fs.readlinkSync(`/proc/${child.pid}/fd/${name}`).startsWith(file));
  const isRunning = () => !fs.readFileSync(`/proc/${child.pid}/stat`, 'utf8').includes(') Z ');
  let hasActed = false;
  while (!hasActed && isRunning()) {
    try {
      hasActed = holds();
    } catch {
      // A descriptor was closed between two calls.
    }
  }
  if (hasActed) act(child);
  const [status, signal] = await once(child, 'exit');
  return { hasActed, status, signal };
}

for (const signal of ['SIGINT', 'SIGKILL']) {
  test(`${signal} during -o leaves the folder as it was`, async () => {
    const log = scratchFile('long.log', LOG_HEAD + Array.from({ length: 1e6 }, (_, i) => `tick,0x10,${1000 * i},0,0x0,0\n`).join(''));
    const target = scratchFile('ticks.ndjson', 'old');
    const result = await whenOpened(['export', log, '-o', target], path.dirname(target), (child) => child.kill(signal));
    assert.equal(result.signal, signal);
    assert.deepEqual([fs.readdirSync(path.dirname(target)), fs.readFileSync(target, 'utf8')], [['ticks.ndjson'], 'old']);
  });
}

/** The moment can be missed on a busy machine, so this tries until it has been met three times. */
async function assertSurvivesTruncation(log, file, restore) {
  let times = 0;
  for (let tries = 0; tries < 100 && times < 3; tries++) {
    restore();
    const { hasActed, status } = await whenOpened(['top', log], file, () => fs.truncateSync(file));
    assert.equal(status, 0);
    times += Number(hasActed);
  }
  assert.equal(times, 3);
}

test('a source map may be truncated while it is read', async () => {
  const script = scratchFile('bundle.js', 'function work(){}\n//# sourceMappingURL=bundle.js.map\n');
  const log = scratchFile('v8.log', `${LOG_HEAD}code-creation,JS,10,1,0x1000,200,work ${script}:1:14,0x9000,~\ntick,0x1004,1000,0,0x0,0\n`);
  const map = JSON.stringify({ version: 3, sources: ['a.ts'], names: [], mappings: 'AAAA', sourcesContent: ['x'.repeat(3e7)] });
  await assertSurvivesTruncation(log, `${script}.map`, () => fs.writeFileSync(`${script}.map`, map));
});

test('a binary may be truncated while its symbols are read', async () => {
  const copy = path.join(scratchFolder(), 'addon.node');
  const ticks = Array.from({ length: 500 }, (_, i) => `tick,0x${(0x1000000 + 4000 * i).toString(16)},${1000 * i},0,0x0,0\n`);
  const log = scratchFile('v8.log', `${LOG_HEAD}shared-library,${copy},0x1000000,0x1400000,0\n${ticks.join('')}`);
  await assertSurvivesTruncation(log, copy, () => fs.copyFileSync(binary, copy));
});

test('folded stacks give one sum for each stack, with any line ends', () => {
  for (const end of ['\n', '\r\n', '\r']) {
    const file = scratchFile('a.folded', `main;parse 1${end}main;print 2${end}`.repeat(50_000));
    const { stdout, stderr } = attempt(['export', file, '--format', 'ndjson', '--strict']);
    assert.deepEqual(stdout.trim().split('\n').map((line) => JSON.parse(line).ticks), [50_000, 100_000], stderr);
  }
});

test('a huge count is refused by each output that lists ticks, and read by the others', () => {
  const file = scratchFile('nanoseconds.folded', 'main;work 60000000000\n');
  for (const words of [['report', '--preprocess'], ['export', '--format', 'cpuprofile']]) {
    const { status, stdout, stderr } = attempt([...words, file]);
    assert.deepEqual([status, stdout, /the limit/.test(stderr)], [1, '', true], stderr);
  }
  for (const words of [['report'], ['flame'], ...['ndjson', 'trace', 'speedscope'].map((format) => ['export', '--format', format])]) {
    assert.ok(tickscope([...words, file]).length < 100_000, words.join(' '));
  }
});

test('a small compressed file is refused long before it has been expanded', () => {
  for (const [head, unit, message] of [
    [LOG_HEAD, 'tick,0x1,5,0,0x0,0\n', /:2\d{6}: \d+ bytes expand to more records/],
    [LOG_HEAD, 'code-deopt,1,2\n', /:\d{6}: \d+ bytes expand to more records/],
    [`${LOG_HEAD}script-source,1,a.js,`, 'a', /expand to [34]\d{7} in one piece/],
    ['{"nodes":[', '1,', /expand to [34]\d{7} in one piece/],
    ['a;b 1\na;c 1\na', ';a', /expand to [34]\d{7} in one piece/],
  ]) {
    const pack = (text) => output('zstd', ['-c'], { input: Buffer.from(text), encoding: 'buffer' });
    const pack4Mb = pack(unit.repeat(4e6 / unit.length));
    const { status, stderr } = attempt(['top', scratchFile('small.zst', Buffer.concat([pack(head), ...Array(100).fill(pack4Mb)]))]);
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
});
