// deopts, ics, and top by tier and package, on what a real engine logs.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { test } from 'node:test';
import { attempt, findProgram, node, program, projectRoot, record, scratchFile, scratchFolder, tickscope, tickscopeJson } from './support/tickscope.mjs';

const shapes = program('many-shapes.js');
const plantedLine = fs.readFileSync(shapes, 'utf8').split('\n').findIndex((line) => line.includes('planted')) + 1;
// A loaded machine could otherwise finish a shape before its code is optimised.
const promptly = '--no-concurrent-recompilation';

// Deno's source maps are in its cache, so recording and reading must agree on where that is.
Object.assign(process.env, { DENO_DIR: scratchFolder(), DENO_NO_UPDATE_CHECK: '1' });

function run(...words) {
  const folder = scratchFolder();
  tickscope(['run', '-o', folder, ...words]);
  return folder;
}

function assertPlantedAreFound(folder, file) {
  const [deopt] = tickscopeJson(['deopts', folder]).rows;
  assert.deepEqual([deopt.name, path.basename(deopt.file), deopt.line, deopt.reason, deopt.repeated], ['price', file, plantedLine, 'wrong map', true]);
  const site = tickscopeJson(['ics', folder, '--hide', '^(node|ext):']).rows.find((row) => row.state === 'megamorphic');
  assert.deepEqual([site.name, path.basename(site.file), site.line, site.keys], ['price', file, plantedLine, ['cents']]);
  assert.match(tickscope([folder]), new RegExp(`Repeated deoptimisations\\n  price +\\d+x +wrong map .*${file}:${plantedLine}\\n`));
}

test('a planted deoptimisation and megamorphic site are found', () => {
  const folder = run('--ics', '--deopts', '--', node, promptly, shapes);
  assertPlantedAreFound(folder, 'many-shapes.js');
  assert.match(tickscope(['deopts', folder]), /price .*many-shapes.js:3:\d+ +eager +wrong map/);
  assert.match(tickscope(['ics', folder, '--focus', 'price']), /price .*megamorphic +\d+ +load \.cents/);
  assert.equal(tickscopeJson([folder]).deopts[0].name, 'price');
  assert.ok(tickscopeJson(['deopts', folder, '--ignore', 'price']).rows.every((row) => row.name !== 'price'));
});

test('they are found in the original source after minification', () => {
  const outfile = path.join(scratchFolder(), 'bundle.js');
  createRequire(path.join(projectRoot, 'tests/'))('esbuild').buildSync({ entryPoints: [shapes], outfile, bundle: true, minify: true, sourcemap: true });
  assertPlantedAreFound(run('--ics', '--deopts', '--', node, promptly, outfile), 'many-shapes.js');
});

const deno = process.env.TICKSCOPE_DENO ?? findProgram('deno');

test('they are found in TypeScript under Deno', { skip: !deno && 'needs Deno on PATH or in TICKSCOPE_DENO' }, () => {
  const typed = scratchFile('shapes.ts', fs.readFileSync(shapes, 'utf8').replace(/^.*/, 'interface Item { cents: number }').replaceAll('(item) {', '(item: Item) {'));
  assertPlantedAreFound(run('--ics', '--', deno, 'run', `--v8-flags=${promptly}`, typed), 'shapes.ts');
});

test('a log that cannot answer names the missing flag', () => {
  const log = record([shapes]);
  for (const [command, flag] of [['deopts', /--log-deopt/], ['ics', /run --ics.*--log-ic/]]) {
    const { status, stdout, stderr } = attempt([command, log, '--json']);
    assert.deepEqual([status, JSON.parse(stdout).recorded, JSON.parse(stdout).rows], [0, false, []]);
    assert.match(stderr, flag);
  }
  assert.match(tickscope([log]), /--log-deopt/);
});

const loop = (name, count) => `function ${name}() { let x = 0; for (let i = 0; i < ${count}; i++) x = (x + i) | 0; return x; }\n`;

test('top --by tier lists the hot function that was never optimised', () => {
  const script = scratchFile('tiers.js', `${loop('stuck', 1e6)}${loop('quick', 1e7)}%NeverOptimizeFunction(stuck); for (let i = 0; i < 20; i++) stuck(), quick();`);
  const folder = run('--', node, '--allow-natives-syntax', promptly, script);
  const top = tickscopeJson(['top', folder, '--by', 'tier']);
  assert.ok(top.rows.some((row) => row.name === 'quick' && row.tier === 'optimized'));
  assert.deepEqual(top.never_optimized.map((row) => row.name).filter((name) => /stuck|quick/.test(name)), ['stuck']);
  assert.match(tickscope(['top', folder, '--by', 'tier']), /Hot, but never optimised.*\n(.*\n)*.* (interpreted|baseline) +stuck /);
});

test('top --by package rolls up plain, nested, scoped and pnpm layouts', () => {
  const root = scratchFolder();
  const write = (file, text) => {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fs.writeFileSync(path.join(root, file), text);
  };
  const work = `${loop('work', 5e7)}work();`;
  write('app.js', `${work} for (const name of ['plain', '@scope/kit', 'linked', '@org/linked']) require(name);`);
  write('node_modules/plain/index.js', `${work} require('./lib/more'); require('nested');`);
  for (const file of ['plain/lib/more.js', 'plain/node_modules/nested/index.js', '@scope/kit/index.js']) write(`node_modules/${file}`, work);
  fs.mkdirSync(path.join(root, 'node_modules/@org'));
  for (const name of ['linked', '@org/linked']) {
    const stored = `node_modules/.pnpm/${name.replace('/', '+')}@1.0.0_peer@2.0.0/node_modules/${name}`;
    write(`${stored}/index.js`, work);
    fs.symlinkSync(path.join(root, stored), path.join(root, 'node_modules', name));
  }
  const { rows } = tickscopeJson(['top', record([path.join(root, 'app.js')]), '--by', 'package']);
  const names = (category) => rows.filter((row) => row.category === category).map((row) => row.name).sort();
  assert.deepEqual(names('dependency'), ['@org/linked', '@scope/kit', 'linked', 'nested', 'plain']);
  assert.deepEqual([names('app'), names('runtime')], [['(app)'], ['(runtime)']]);
});
