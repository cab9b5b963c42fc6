// The bytecode command and `run --bytecode`, on real engines.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  attempt, buildFolder, execute, findProgram, node, output, program, projectRoot, record, scratchFile,
  scratchFolder, sum, tickscope, tickscopeJson,
} from './support/tickscope.mjs';

const built = (name) => [path.join(buildFolder, name)].find((file) => fs.existsSync(file));
const duk = built('tickscope-duk');
const example = built('sampled-interpreter');
const jsc = findProgram('jsc');
const bun = findProgram('bun');
const needs = (found, name) => ({ skip: !found && `${name} was not found` });
const hotOpcode = program('hot-opcode.js');
const named = (rows, name) => rows.find((row) => row.name === name);

function run(command, flags = [], env = {}) {
  const folder = path.join(scratchFolder(), 'run');
  const result = attempt(['run', '--bytecode', '-o', folder, ...flags, '--', ...command], { env: { ...process.env, ...env } });
  return { ...result, folder, report: tickscopeJson(['bytecode', folder]) };
}

function assertHotOpcode(report, opcode) {
  const [block] = report.blocks;
  assert.equal(block.name, 'hot');
  assert.equal(report.opcodes[0].name, opcode);
  const [hottest] = [...block.instructions].sort((a, b) => b.ticks - a.ticks);
  assert.deepEqual([hottest.opcode, hottest.line, block.lines[0].line], [opcode, 5, 5]);
  assert.equal(sum(block.instructions.map((row) => row.ticks)) + block.without_instruction, block.ticks);
}

test('Duktape charges an expensive opcode to itself', needs(duk, 'tickscope-duk'), () => {
  const { status, stderr, report, folder } = run([duk, hotOpcode]);
  assert.equal(status, 0);
  assertHotOpcode(report, 'MOD');
  assert.match(stderr, /Blocks[^]*#1 hot[^]*MOD r\d+, r\d+, 3\.7[^]*Opcodes/);
  assert.deepEqual(tickscopeJson(['tree', folder]).roots[0].children[0].children[0].name, 'hot');
  assert.equal(tickscopeJson(['lines', folder]).rows[0].line, 5);
  for (const command of ['summary', 'top', 'report', 'flame']) {
    assert.match(tickscope([command, folder, '--output', '-']), /hot/, command);
  }
  for (const command of ['deopts', 'ics', 'timeline', 'stalls']) assert.equal(tickscopeJson([command, folder]).schema, 1);
});

test('Duktape splits 70 to 30 within 4 points', needs(duk, 'tickscope-duk'), () => {
  const { blocks } = run([duk, program('seventy-thirty.js')], ['--interval', '200us']).report;
  const [seventy, thirty] = ['seventy', 'thirty'].map((name) => named(blocks, name).ticks);
  assert.ok(Math.abs((100 * seventy) / (seventy + thirty) - 70) <= 4, `${seventy} to ${thirty}`);
});

test('time in a native function of Duktape is in call, on the calling instruction', needs(duk, 'tickscope-duk'), () => {
  const { report, folder } = run([duk, scratchFile('native.js', `
    var text = JSON.stringify(new Array(20000));
    function parse() { return JSON.parse(text).length; }
    for (var end = Date.now() + 300, i = 0; i < 50 || Date.now() < end; i++) parse();`)]);
  assert.equal(report.blocks[0].name, 'parse');
  assert.equal(report.opcodes[0].name, 'CALL');
  assert.ok(report.opcodes[0].in_call > 0.8 * report.opcodes[0].ticks);
  const [first] = tickscopeJson(['top', folder]).rows;
  assert.deepEqual([first.name, first.kind], ['parse', 'native']);
});

test('Duktape follows coroutines, throws and functions that are collected', needs(duk, 'tickscope-duk'), () => {
  const { status, stdout, report, folder } = run([duk, scratchFile('churn.js', `
    function worker() { for (;;) { for (var i = 0; i < 3000; i++); Duktape.Thread.yield(0); } }
    var thread = new Duktape.Thread(worker);
    function resumer() { Duktape.Thread.resume(thread); }
    for (var n = 0; n < 1000; n++) {
      var parity = n % 2 ? 'odd' : 'even';
      var made = eval('(function ' + parity + '() { for (var i = 0; i < 3000; i++) "' + parity + '" < i; throw 1; })');
      try { made(); } catch (thrown) { resumer(); }
      if (n % 10 == 0) Duktape.gc();
    }
    print(scriptArgs[0]);`), 'done'], ['--interval', '100us']);
  assert.deepEqual([status, stdout], [0, 'done\n']);
  for (const name of ['odd', 'even']) {
    assert.ok(named(report.blocks, name).instructions.some((row) => row.text.includes(`"${name}"`)));
  }
  const callers = JSON.stringify(tickscopeJson(['tree', folder, '--bottom-up', '--root', 'worker']));
  assert.match(callers, /"resumer"/);
  const categories = tickscopeJson(['top', folder, '--by', 'category']).rows.map((row) => row.name);
  assert.ok(categories.includes('gc') && categories.includes('compile'), categories.join());
});

test('tickscope-duk reports failures, and keeps the log of a script that throws', needs(duk, 'tickscope-duk'), () => {
  const cwd = scratchFolder();
  const thrown = execute(duk, [scratchFile('throws.js', 'throw new Error("mine")')], { cwd });
  assert.equal(thrown.status, 1);
  assert.match(thrown.stderr, /Error: mine/);
  assert.match(execute(duk, ['missing.js'], { cwd }).stderr, /cannot read missing\.js/);
  assert.match(fs.readFileSync(path.join(cwd, 'duktape.log'), 'utf8'), /profiler,end\n$/);
  fs.writeFileSync(path.join(cwd, 'mine.js'), 'print(1)');
  assert.equal(execute(duk, ['-o', './mine.js', 'mine.js'], { cwd }).status, 2);
  assert.equal(fs.readFileSync(path.join(cwd, 'mine.js'), 'utf8'), 'print(1)');
  assert.equal(execute(duk, ['--hertz', '0', hotOpcode], { cwd }).status, 2);
  assert.match(execute(duk, ['-o', 'no/folder', hotOpcode], { cwd }).stderr, /cannot write no\/folder/);
});

test('a Duktape that is killed in a long native call leaves a log that says so', needs(duk, 'tickscope-duk'), async () => {
  const log = scratchFile('hang.log', '');
  const child = spawn(duk, ['-o', log, scratchFile('hang.js', '/^(a+)+$/.test(new Array(60).join("a") + "b")')]);
  while (child.exitCode === null && fs.readFileSync(log, 'utf8').split('tickscope-waiting').length < 3) await sleep(20);
  child.kill('SIGKILL');
  const { stdout, stderr } = attempt([log, '--json']);
  assert.match(stderr, /the last \d+ ms have no stack/);
  assert.ok(JSON.parse(stdout).unsampled_ms > 0);
});

const integerLoop = `function hot(count) {
  var value = 1;
  for (var i = 0; i < count; i++)
    // Nothing but a chain of remainders.
    value = i % 1000003 % 100003 % 10007 % 1009 % 101 % 11 % 7;
  return value;
}
for (var end = Date.now() + 500, turn = 0; turn < 200 || Date.now() < end; turn++) hot(10000);`;

test('node --jitless has the hot function, opcode and line on top', () => {
  const script = scratchFile('loop.js', integerLoop);
  const { report, stderr } = run([node, '--jitless', script]);
  const [block] = report.blocks;
  assert.deepEqual([block.name, report.opcodes[0].name, block.lines[0].line], ['hot', 'ModSmi', 5]);
  assert.ok(block.instructions.some((row) => row.text.startsWith('ModSmi') && row.line === 5));
  assert.match(stderr, /V8 logs which opcode runs, but not where/);

  const plain = tickscopeJson(['bytecode', record(['--jitless', script])]);
  assert.deepEqual([plain.opcodes[0].name, plain.opcodes[0].in_call], ['ModSmi', null]);
  assert.match(plain.caveats.join(), /without a listing/);
});

const inlined = `function inner(x) { return (x * 31 + 7) % 1000003; }
function outer() { for (var i = 0, x = 1; i < 1e5; i++) x = inner(x); return x; }
for (var end = Date.now() + 400, turn = 0; turn < 300 || Date.now() < end; turn++) outer();`;

for (const [name, engine, prefix] of [['jsc', jsc, 'JSC_'], ['bun', bun, 'BUN_JSC_']]) {
  test(`${name} has the hot function, opcode and line on top`, needs(engine, name), () => {
    const { report, stderr } = run([engine, hotOpcode]);
    assertHotOpcode(report, 'mod');
    assert.doesNotMatch(stderr, /Predecessors/);
  });

  test(`${name} gives tiers and inlined frames`, needs(engine, name), () => {
    const { report, folder } = run([engine, scratchFile('inlined.js', inlined)], [], { [`${prefix}useConcurrentJIT`]: '0' });
    assert.equal(report.blocks[0].name, 'inner');
    assert.ok(named(report.blocks[0].tiers, 'optimized'));
    assert.equal(tickscopeJson(['bytecode', folder, '--no-inline']).blocks[0].name, 'outer');
  });

  test(`${name} keeps its streams and status, and is sampled until its last timer`, needs(engine, name), () => {
    const [out, err] = name === 'jsc' ? ['print', 'printErr'] : ['console.log', 'console.error'];
    const { status, stdout, stderr, report } = run([engine, scratchFile('late.js', `
      function late() { for (var end = Date.now() + 200, i = 0; i < 1e6 || Date.now() < end; i++); return "a\\nb"; }
      ${err}("[ 1] mine"); ${out}("out");
      setTimeout(function () { late(); ${err}("  last = word"); }, 20);`)]);
    assert.deepEqual([status, stdout], [0, 'out\n']);
    assert.ok(stderr.startsWith('[ 1] mine\n  last = word\n'), stderr);
    assert.ok(named(report.blocks, 'late'));
    assert.deepEqual(report.blocks.filter((block) => /save/i.test(block.name)), []);
    assert.equal(run([engine, scratchFile('throws.js', 'throw 1')]).status, name === 'jsc' ? 3 : 1);
  });
}

test('text without a line end on the stderr of Bun is not taken for a listing', needs(bun, 'bun'), () => {
  const script = scratchFile('progress.js', 'process.stderr.write("Working... "); function f() {} f(); process.stderr.write("done\\n")');
  assert.match(run([bun, script]).stderr, /^Working\.\.\. done\n/);
});

test("the result of Bun's profile() is read", needs(bun, 'bun'), () => {
  const script = scratchFile('profiled.js', `import { profile } from 'bun:jsc';
    console.log(JSON.stringify(profile(() => require(${JSON.stringify(hotOpcode)}))));`);
  const traces = scratchFile('traces.json', output(bun, [script], { env: { ...process.env, BUN_JSC_alwaysGeneratePCToCodeOriginMap: '1' } }));
  const [block] = tickscopeJson(['bytecode', traces]).blocks;
  assert.deepEqual([block.name, block.lines[0].line], ['hot', 5]);
});

test('traces saved by hand join either kind of listing', needs(jsc, 'jsc'), () => {
  const script = scratchFile('by-hand.js',
    `startSamplingProfiler(); load(${JSON.stringify(hotOpcode)}); print(JSON.stringify(samplingProfilerStackTraces()));`);
  const json = path.join(scratchFolder(), 'profile.json');
  const { stdout, stderr } = execute(jsc, ['--alwaysGeneratePCToCodeOriginMap=1', '-d', '-p', json, script]);
  const traces = scratchFile('traces.json', stdout);
  for (const listing of [scratchFile('dump.txt', stderr), json]) {
    assertHotOpcode(tickscopeJson(['bytecode', traces, '--listing', listing]), 'mod');
  }
  const unlisted = tickscopeJson(['bytecode', traces]);
  assert.deepEqual([unlisted.opcodes, unlisted.blocks[0].lines[0].line], [[], 5]);
  assert.match(unlisted.caveats.join(), /--listing/);
  assert.match(attempt(['bytecode', traces, '--listing', script]).stderr, /by-hand\.js: no bytecode listing/);
});

test("the embedding guide's example goes from source to a report", needs(example, 'sampled-interpreter'), () => {
  const cwd = scratchFolder();
  const prefix = path.join(cwd, 'prefix');
  let interpreter = example;
  // A library that was built with sanitizers would need them in its user too.
  if (!/TICKSCOPE_SANITIZE:STRING=./.test(fs.readFileSync(path.join(buildFolder, 'CMakeCache.txt'), 'utf8'))) {
    output('cmake', ['--install', buildFolder, '--prefix', prefix, '--component', 'sampler']);
    const env = { ...process.env, PKG_CONFIG_PATH: output('find', [prefix, '-name', 'pkgconfig']).trim() };
    const flags = output('pkg-config', ['--cflags', '--libs', 'tickscope-sampler'], { env }).trim().split(' ');
    output('cc', ['-O2', path.join(projectRoot, 'examples/sampled_interpreter.c'), ...flags], { cwd });
    interpreter = path.join(cwd, 'a.out');
  }
  output(interpreter, [], { cwd });
  const { blocks, opcodes } = tickscopeJson(['bytecode', 'example.log'], { cwd });
  assert.deepEqual([blocks[0].name, blocks[0].lines[0].line, opcodes[0].name], ['shrink', 9, 'POWER']);
});
