// The tarball's WebAssembly build, which TICKSCOPE_WASM=1 chooses on Linux.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test, { afterEach } from 'node:test';
import { stripVTControlCharacters } from 'node:util';
import { killStarted, until, user } from '../e2e/support/attach.mjs';
import { attempt, execute, node, output, projectRoot, scratchFile, scratchFolder } from '../e2e/support/tickscope.mjs';
import { goldenInput } from '../e2e/support/viewer.mjs';
import { jsonCases } from '../golden/cases.mjs';
import { assertDoesMainJob, assertRecordedFamily, newProject, npmInstall, packageFile, writeFamily } from './support.mjs';

const cwd = newProject();
npmInstall(packageFile('.tgz'), cwd);
const command = path.join(cwd, 'node_modules/.bin/tickscope');
process.env.TICKSCOPE_WASM = '1';
afterEach(killStarted);

test('npx runs it', () => assertDoesMainJob(['npx', '--offline', 'tickscope'], cwd));

test("it gives the native build's JSON, messages and statuses on the golden inputs, byte for byte", () => {
  assert.ok(jsonCases.length > 100);
  const options = { cwd: goldenInput('.'), encoding: 'latin1' };
  const outcome = ({ status, stdout, stderr }) => JSON.stringify([status, stdout, stderr]);
  const different = jsonCases.filter((words) => outcome(execute(command, words, options)) !== outcome(attempt(words, options)));
  assert.deepEqual(different.map((words) => words.join(' ')), []);
});

const conformance = path.join(projectRoot, '../shared/conformance');
test('it passes the conformance suite', { skip: !fs.existsSync(conformance) && 'there is no ../shared/conformance' }, () => {
  const { status, stdout } = execute('python3', [conformance, command], { timeout: 900_000 });
  assert.equal(status, 0, stdout);
});

test('it records `npm test`, with workers and children, in folders with awkward names', () => {
  const [project, TMPDIR] = ["it's 100% a project", "the tool's folder"].map((name) => fs.mkdtempSync(path.join(scratchFolder(), name)));
  writeFamily(project);
  const run = execute(command, ['run', '-o', 'recorded', '--', 'npm', '--silent', 'test'], { cwd: project, env: { ...process.env, TMPDIR } });
  assert.deepEqual([run.status, run.stdout], [7, 'hello\n'], run.stderr);
  assertRecordedFamily((name) => JSON.parse(output(command, [name, 'recorded', '--json'], { cwd: project })));
  assert.deepEqual(fs.readdirSync(TMPDIR).filter((name) => name.startsWith('tickscope')), []);
});

test('a child runs unharmed although the run ends at once, or its folder is gone', async () => {
  const mark = path.join(scratchFolder(), 'mark');
  const leaving = `child_process.spawn(process.execPath, ['-e', 'fs.writeFileSync("${mark}", "")'], { detached: true, stdio: 'ignore' }).unref()`;
  execute(command, ['run', '--', node, '-e', leaving], { cwd });
  await until(() => fs.existsSync(mark), 'the child');
  const homeless = `fs.rmdirSync(process.cwd()); console.log(child_process.spawnSync('node', ['-p', '6 * 7'], { encoding: 'utf8' }).stdout)`;
  assert.equal(output(command, ['run', '-o', path.join(scratchFolder(), 'run'), '--', node, '-e', homeless], { cwd: scratchFolder() }), '42\n\n');
});

test('Ctrl-C keeps the heap samples, and still ends a stuck program', async () => {
  const grow = 'setTimeout(function hoard() { globalThis.kept = Array.from({ length: 1e6 }, () => ({})); console.log(0); ';
  for (const [rest, expected] of [['setTimeout(() => {}, 60000); }, 20)', /Still held by\n.*MB/], ['for (;;); }, 20)', /saved no heap samples/]]) {
    const run = await user.start([command, 'run', '--heap', '--', node, '-e', grow + rest]);
    process.kill(-run.pid, 'SIGINT');
    assert.equal(await run.ended, 'SIGINT');
    assert.match(run.stderr, expected);
  }
});

test('compare gives its verdict and status', () => {
  const busy = (ms) => `node -e 'for (const end = Date.now() + ${ms}; Date.now() < end;);'`;
  const { status, stdout } = execute(command, ['compare', busy(50), busy(400), '--runs', '4', '--fail-if-slower', '5%', '--json'], { cwd });
  assert.deepEqual([status, JSON.parse(stdout).verdict], [3, 'slower']);
});

test('a terminal gets colours, and its width', () => {
  const shown = output('script', ['-qec', `stty cols 70; ${command} top ${goldenInput('shop')} 2>/dev/null`, '/dev/null'], { env: { ...process.env, TERM: 'xterm' } });
  assert.ok(shown.includes('\x1b['));
  assert.ok(Math.max(...stripVTControlCharacters(shown).split('\r\n').filter((line) => line.includes('%')).map((line) => line.length)) <= 70);
});

test('an interrupted command leaves no output behind', async () => {
  const folder = scratchFolder();
  const exporter = user.launch([command, 'export', scratchFile('long.folded', 'main;work 90000000\n'), '-o', 'out.cpuprofile'], { cwd: folder });
  await until(() => fs.readdirSync(folder).length > 0, 'the draft');
  exporter.signal('SIGINT');
  assert.deepEqual([await exporter.ended, fs.readdirSync(folder)], ['SIGINT', []]);
});

test('attach and dump say what they lack, and a missing command is status 127', () => {
  for (const name of ['attach', 'dump']) {
    const { status, stderr } = execute(command, [name, String(process.pid)], { cwd });
    assert.equal(status, 1);
    assert.match(stderr, /build for Linux.*tickscope run/);
  }
  assert.equal(execute(command, ['run', '--', 'no-such-command'], { cwd }).status, 127);
});
