// The tarball's binary for 64-bit Arm, under qemu-user. `make test-qemu` runs this.
import assert from 'node:assert/strict';
import path from 'node:path';
import test, { afterEach } from 'node:test';
import { killStarted, until, user } from '../e2e/support/attach.mjs';
import { attempt, execute, node } from '../e2e/support/tickscope.mjs';
import { goldenInput } from '../e2e/support/viewer.mjs';
import { jsonCases } from '../golden/cases.mjs';
import { assertDoesMainJob, newProject, npmInstall, packageFile } from './support.mjs';

const cwd = newProject();
npmInstall(packageFile('.tgz'), cwd);
const binary = path.join(cwd, 'node_modules/tickscope/dist/linux-arm64/tickscope');
afterEach(killStarted);

test("it records and reads this machine's Node", () => assertDoesMainJob(['qemu-aarch64', binary], cwd));

test("it gives the x64 build's JSON on the golden inputs", () => {
  const options = { cwd: goldenInput('.'), encoding: 'latin1' };
  const different = jsonCases.filter((words) => execute('qemu-aarch64', [binary, ...words], options).stdout !== attempt(words, options).stdout);
  assert.deepEqual(different.map((words) => words.join(' ')), []);
});

test('it attaches through the inspector', async () => {
  const spin = 'console.log(0); setInterval(function spinAWhile() { for (const end = Date.now() + 20; Date.now() < end;); }, 1)';
  // V8's profiler misses a loop that was optimised as it ran, which emulation leaves time for.
  const target = await user.start([node, '--no-use-osr', '--inspect-port=0', '-e', spin]);
  const attach = user.launch(['qemu-aarch64', binary, 'attach', target.pid, '--method', 'inspector', '--duration', '1s']);
  await until(() => attach.stderr.includes('recording into'), 'the recording');
  assert.equal(await attach.ended, 0, attach.stderr);
  assert.match(attach.stdout, /spinAWhile/);
});
