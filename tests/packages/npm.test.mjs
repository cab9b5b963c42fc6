import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test, { afterEach } from 'node:test';
import { killStarted, user } from '../e2e/support/attach.mjs';
import { execute, node, output, record, scratchFolder } from '../e2e/support/tickscope.mjs';
import { assertDoesMainJob, assertHoldsFleetJob, newProject, npmInstall, packageFile } from './support.mjs';

const cwd = newProject();
npmInstall(packageFile('.tgz'), cwd);
const installed = path.join(cwd, 'node_modules/tickscope');
const command = path.join(cwd, 'node_modules/.bin/tickscope');
afterEach(killStarted);

test('npx runs the tarball\'s tool', () => assertDoesMainJob(['npx', '--offline', 'tickscope'], cwd));

test('installing it runs nothing and fetches nothing', () => {
  const manifest = JSON.parse(fs.readFileSync(path.join(installed, 'package.json')));
  assert.deepEqual(Object.keys(manifest).filter((key) => /scripts|dependencies/i.test(key)), []);
  assert.deepEqual([manifest.os, manifest.cpu, manifest.libc], [undefined, undefined, undefined]);
  assert.ok(fs.statSync(packageFile('.tgz')).size < 10e6);
});

test('its binaries for Linux need no library', () => {
  for (const [processor, machine] of [['x64', /X86-64/], ['arm64', /AArch64/]]) {
    const headers = output('readelf', ['-hld', `${installed}/dist/linux-${processor}/tickscope`]);
    assert.match(headers, machine);
    assert.doesNotMatch(headers, /NEEDED|INTERP/);
  }
});

test('its binary reads a log where there is no C library, even one in UTF-16', { skip: process.getuid() !== 0 && 'chroot needs root' }, () => {
  const root = scratchFolder();
  fs.copyFileSync(`${installed}/dist/linux-x64/tickscope`, `${root}/tickscope`);
  fs.writeFileSync(`${root}/v8.log`, `\ufeff${fs.readFileSync(record([path.join(cwd, 'app.js')]), 'utf8')}`, 'utf16le');
  assert.match(output('chroot', [root, '/tickscope', 'top', 'v8.log']), /spinForAWhile/);
});

test('its binary attaches', async () => {
  const target = await user.start([node, '-e', 'console.log(0); (function spinForEver() { for (;;); })()']);
  assert.match(output(command, ['attach', String(target.pid), '--duration', '300ms'], { cwd }), /spinForEver/);
});

test('it has the Spark job', () => assertHoldsFleetJob(installed));

test('it has the licences of what it links', () => {
  const text = fs.readFileSync(path.join(installed, 'dist/THIRD-PARTY-LICENSES'), 'utf8');
  for (const name of ['fmt', 'protozero', 'rapidjson', 'robin-map', 're2', 'zlib', 'deflate', 'zstd', 'stdc', 'libc6', 'musl']) {
    assert.match(text, new RegExp(`^Linked in: .*${name}`, 'm'));
  }
  assert.match(text, /GCC RUNTIME LIBRARY EXCEPTION/);
});

for (const [name, TICKSCOPE_WASM] of [['native', ''], ['WebAssembly', '1']]) {
  const env = { ...process.env, TICKSCOPE_WASM };

  test(`${name}: a signal reaches the profiled program once, whether it is sent to the command or to its group`, async () => {
    const server = "let count = 40; process.on('SIGINT', () => setTimeout(() => process.exit(count), ++count && 400)); console.log(0); setTimeout(() => {}, 60000)";
    for (const sign of [1, -1]) {
      const run = await user.start([command, 'run', '--', node, '-e', server], { env });
      process.kill(sign * run.pid, 'SIGINT');
      assert.equal(await run.ended, 41, run.stderr);
    }
  });

  test(`${name}: it dies of the signal that killed the program, after the summary`, async () => {
    const run = await user.start([command, 'run', '--', node, '-e', 'console.log(0); setTimeout(() => {}, 60000)'], { env });
    process.kill(-run.pid, 'SIGINT');
    assert.equal(await run.ended, 'SIGINT');
    assert.match(run.stderr, /recorded in/);
  });

  test(`${name}: the program gets the descriptors that the command was given`, () => {
    const script = '"$0" run -- sh -c "echo file >&3; echo pipe >&4" 3>out.txt 4> >(cat) | cat; cat out.txt';
    assert.equal(output('bash', ['-c', script, command], { cwd, env }), 'pipe\nfile\n');
  });

  test(`${name}: it reads from and writes to pipes, and stops quietly when nobody reads on`, () => {
    const log = record([path.join(cwd, 'app.js')]);
    const script = '"$0" top <(cat "$1"); cat "$1" | "$0" top -; "$0" export --format ndjson "$1" "$1" "$1" "$1" | head -c 1; echo " ${PIPESTATUS[0]}"';
    const { stdout, stderr } = execute('bash', ['-c', script, command, log], { env });
    assert.match(stdout, /spinForAWhile.*spinForAWhile.*\{ 141\n$/s);
    assert.doesNotMatch(stderr, /pipe/i);
  });
}
