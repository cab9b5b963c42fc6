import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { attempt, node, output, scratchFolder, sum, tickscope, tickscopeJson } from './support/tickscope.mjs';

// Each function works for a time on the clock, so that a loaded machine changes little.
const source = ({ parseMs, renderMs, blankLines = 0 }) => `${'\n'.repeat(blankLines)}
const text = JSON.stringify(Array.from({ length: 2000 }, (_, id) => ({ id })));
function parse() {
  for (const end = Date.now() + ${parseMs}; Date.now() < end;) JSON.parse(text);
}
[1].forEach(() => {
  for (const end = Date.now() + ${renderMs}; Date.now() < end;) text.split(',');
});
parse();
if (process.argv[2]) new (require('node:worker_threads').Worker)('1', { eval: true });
`;

/** Records runs in a checkout folder of their own, and returns it. */
function recordRuns(count, version, args = []) {
  const cwd = scratchFolder();
  fs.writeFileSync(path.join(cwd, 'app.js'), source(version));
  for (let i = 0; i < count; i++) output(node, ['--prof', 'app.js', ...args], { cwd });
  return cwd;
}

const logsIn = (folder) => fs.readdirSync(folder).filter((name) => name.endsWith('.log')).map((name) => path.join(folder, name));
const quick = recordRuns(6, { parseMs: 100, renderMs: 100 });
const slow = recordRuns(6, { parseMs: 900, renderMs: 100, blankLines: 7 });

test('six runs a side find a slowdown and its function, across checkouts and moved lines', () => {
  const diff = tickscopeJson(['diff', quick, '--vs', slow]);
  assert.equal(diff.verdict, 'slower');
  assert.equal(diff.before_runs_ms.length, 6);
  assert.ok(diff.change_low_percent < diff.change_percent && diff.change_percent < diff.change_high_percent);
  assert.equal(diff.rows[0].name, 'parse');
  assert.equal(diff.rows[0].file, path.join(slow, 'app.js'));
  assert.ok(diff.rows[0].before_ms > 0);
  const callback = diff.rows.find((row) => row.name === '(anonymous)' && row.line === 13 && row.category === 'app');
  assert.ok(callback.before_ms > 0 && callback.after_ms > 0);
  for (const side of ['before_ms', 'after_ms']) assert.ok(Math.abs(sum(diff.rows.map((row) => row[side])) - diff[side]) < 0.01);
});

test('the text gives the verdict, what could have been shown, and then functions', () => {
  assert.match(tickscope(['diff', slow, '--vs', quick]), /^Faster: [^]*99% confidence interval[^]*smallest change[^]*parse/);
});

test('one run a side shows a large gain, and says how little it proves', () => {
  const text = tickscope(['diff', logsIn(slow)[0], '--vs', logsIn(quick)[0], '--focus', 'app\\.js']);
  assert.match(text, /^Faster: [^]*One run proves little[^]*smallest change/);
});

test('a profile against itself is unchanged', () => {
  const [log] = logsIn(quick);
  const diff = tickscopeJson(['diff', log, '--vs', log, '--fail-if-slower', '0']);
  assert.equal(diff.verdict, 'unchanged');
  assert.equal(diff.before_ms, tickscopeJson(['top', log]).ticks_ms);
});

test('--fail-if-slower gives status 3 only beyond its limit', () => {
  const status = (before, after, limit) => attempt(['diff', before, '--vs', after, '--fail-if-slower', limit]).status;
  assert.equal(status(quick, slow, '5%'), 3);
  assert.equal(status(slow, quick, '5%'), 0);
  assert.equal(status(quick, slow, '2000%'), 0);
});

test('a worker belongs to the run of its process', () => {
  const folder = recordRuns(2, { parseMs: 10, renderMs: 10 }, ['worker']);
  assert.equal(logsIn(folder).length, 4);
  assert.equal(tickscopeJson(['diff', folder, '--vs', quick]).before_runs_ms.length, 2);
});

test('wrong usage has status 2, and an input is never overwritten', () => {
  for (const args of [[quick], [quick, '--vs'], [quick, '--vs', slow, '--vs', slow], ['-', '--vs', '-']]) {
    assert.equal(attempt(['diff', ...args]).status, 2, args.join(' '));
  }
  assert.match(attempt(['diff', quick, '--vs', slow, '-o', logsIn(slow)[5]]).stderr, /never overwritten/);
});

test('a folder that `run` made is one run, with its child processes', () => {
  const runs = path.join(scratchFolder(), 'runs');
  const cwd = recordRuns(0, { parseMs: 20, renderMs: 20 });
  for (const name of ['1', '2']) {
    tickscope(['run', '-o', path.join(runs, name), '--', 'sh', '-c', '"$0" app.js && "$0" app.js', path.basename(node)],
      { cwd, env: { ...process.env, PATH: `${path.dirname(node)}:${process.env.PATH}` } });
  }
  assert.equal(logsIn(path.join(runs, '1')).length, 2);
  const diff = tickscopeJson(['diff', runs, '--vs', path.join(runs, '1')]);
  assert.equal(diff.before_runs_ms.length, 2);
  const { ticks_ms, pool_ms, helpers_ms } = tickscopeJson(['summary', path.join(runs, '1')]);
  assert.deepEqual(diff.after_runs_ms.map((ms) => ms.toFixed(3)), [(ticks_ms + pool_ms + helpers_ms).toFixed(3)]);
});

test('the flame graph is red where time grew, and blue the other way round', () => {
  const redOverBlue = (before, after) => {
    const file = path.join(scratchFolder(), 'diff.svg');
    tickscope(['diff', before, '--vs', after, '-o', file]);
    const box = fs.readFileSync(file, 'utf8').split('<g ').find((part) => />parse</.test(part));
    const [red, , blue] = Buffer.from(box.match(/fill="#(\w{6})"/)[1], 'hex');
    return red - blue;
  };
  assert.ok(redOverBlue(quick, slow) > 50);
  assert.ok(redOverBlue(slow, quick) < -50);
});
