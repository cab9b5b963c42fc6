import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { node, output } from '../e2e/support/tickscope.mjs';
import { assertDoesMainJob, newProject, npmInstall, packageFile } from './support.mjs';

const cwd = newProject();
npmInstall(packageFile('.tgz'), cwd);
const installed = path.join(cwd, 'node_modules/tickscope');
const command = path.join(cwd, 'node_modules/.bin/tickscope');

test('npx runs the tarball\'s tool', () => assertDoesMainJob(['npx', '--offline', 'tickscope'], cwd));

test('installing it runs nothing and fetches nothing', () => {
  const manifest = JSON.parse(fs.readFileSync(path.join(installed, 'package.json')));
  assert.deepEqual(Object.keys(manifest).filter((key) => /scripts|dependencies/i.test(key)), []);
  assert.deepEqual(manifest.cpu, [process.arch]);
});

test('its binary needs only the C library', () => {
  const needed = [...output('readelf', ['-d', command]).matchAll(/\(NEEDED\).*\[(.*)\]/g)].map((match) => match[1]);
  assert.ok(needed.includes('libc.so.6'));
  assert.deepEqual(needed.filter((name) => !/^(libc\.so|libm\.so|ld-linux)/.test(name)), []);
});

test('it has the licences of what it links', () => {
  const text = fs.readFileSync(path.join(installed, 'dist/THIRD-PARTY-LICENSES'), 'utf8');
  for (const name of ['fmt', 'protozero', 'rapidjson', 'robin-map', 're2', 'zlib', 'deflate', 'zstd', 'stdc']) {
    assert.match(text, new RegExp(`^Linked in: .*${name}`, 'm'));
  }
  assert.match(text, /GCC RUNTIME LIBRARY EXCEPTION/);
});

test('a signal reaches the profiled program', async () => {
  const server = "process.on('SIGTERM', () => process.exit(42)); console.log('up'); setTimeout(() => {}, 60000)";
  fs.writeFileSync(path.join(cwd, 'server.js'), server);
  const child = spawn(command, ['run', '--', node, 'server.js'], { cwd, stdio: ['ignore', 'pipe', 'ignore'] });
  await once(child.stdout, 'data');
  child.kill('SIGTERM');
  assert.deepEqual(await once(child, 'exit'), [42, null]);
});
