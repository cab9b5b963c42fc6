import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { buildFolder, output, scratchFolder } from '../e2e/support/tickscope.mjs';
import { boundaryChecks, buildAndRunExample } from './support.mjs';

const folder = scratchFolder();
const prefix = path.join(folder, 'moved');
output('cmake', ['--install', buildFolder, '--prefix', path.join(folder, 'first')]);
fs.renameSync(path.join(folder, 'first'), prefix);

test('the example builds against an installation, even one that was moved', () => {
  buildAndRunExample([`-DCMAKE_PREFIX_PATH=${prefix}`], boundaryChecks);
});

test('only the public headers and two archives are installed', () => {
  const find = (pattern) => output('find', [prefix, '-name', pattern, '-printf', '%f\n']).trim().split('\n').sort();
  assert.deepEqual(find('*.a'), ['libtickscope-sampler.a', 'libtickscope.a']);
  assert.deepEqual(fs.readdirSync(path.join(prefix, 'include')), ['tickscope']);
});
