// The tarball under a real Node for Windows, on Wine. scripts/test-wine sets that up.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { execute, scratchFolder, tickscope } from '../e2e/support/tickscope.mjs';
import { goldenInput } from '../e2e/support/viewer.mjs';
import { assertRecordedFamily, newProject, packageFile, writeFamily } from './support.mjs';

const onDriveZ = (file) => `Z:${file.replaceAll('/', '\\')}`;
const cwd = path.join(scratchFolder(), 'my project');
fs.renameSync(newProject(), cwd);
const temporary = fs.mkdtempSync(path.join(scratchFolder(), 'my témp'));
const env = { ...process.env, LC_ALL: 'C.UTF-8', MY_TEMP: onDriveZ(temporary) };

/** Runs a line of cmd.exe. Under Wine, Node can write only to files, and the status of a batch file is 1 for any failure. */
function cmd(line) {
  const files = ['stdout', 'stderr'].map((name) => path.join(scratchFolder(), name));
  const settings = [`PATH=${onDriveZ(process.env.TICKSCOPE_WINDOWS_NODE)};${onDriveZ(cwd)}\\node_modules\\.bin;%PATH%`, 'TEMP=%MY_TEMP%'];
  fs.writeFileSync(path.join(cwd, 'line.cmd'), [...settings.map((setting) => `@set ${setting}`), `@${line.startsWith('node ') ? '' : 'call '}${line}`, '@echo %errorlevel% >status.txt', ''].join('\r\n'));
  execute('wine', ['cmd', '/c', 'line.cmd'], { cwd, env, stdio: [fs.openSync(path.join(cwd, 'package.json')), ...files.map((file) => fs.openSync(file, 'w'))] });
  const [stdout, stderr] = files.map((file) => fs.readFileSync(file, 'utf8'));
  return { status: Number(fs.readFileSync(path.join(cwd, 'status.txt'), 'utf8')), stdout, stderr };
}

function succeed(line) {
  const { status, stdout, stderr } = cmd(line);
  assert.equal(status, 0, `${line}\n${stdout}\n${stderr}`);
  return stdout;
}

test("Windows' npm installs it", () => {
  succeed(`npm install --offline --no-audit --no-fund "${onDriveZ(packageFile('.tgz'))}"`);
  // The launcher that npm writes relies on a quirk of cmd.exe that Wine 8 lacks, so a plainer one takes its place.
  const launcher = path.join(cwd, 'node_modules/.bin/tickscope.cmd');
  const [, script] = /_prog=node".*"%_prog%" +("[^"]+") %\*/s.exec(fs.readFileSync(launcher, 'utf8'));
  fs.writeFileSync(launcher, `@node ${script.replace('%dp0%', '%~dp0')} %*\r\n`);
  assert.match(succeed('tickscope --version'), /^tickscope \d/);
});

test('it records a program, and quotes its lines by their short paths', () => {
  const run = cmd('node node_modules\\tickscope\\dist\\bin\\tickscope run --all-lines -o "runs\\first one" -- node app.js 7');
  assert.deepEqual([run.status, run.stdout], [7, 'true\n'], run.stderr);
  assert.match(run.stderr, /spinForAWhile.* app\.js:2/);
  assert.match(succeed(/tickscope lines "runs.first one" --function \w+/.exec(run.stderr)[0]), /for \(const end/);
  assert.match(succeed(`tickscope top "${onDriveZ(cwd)}\\runs\\first one"`), /spinForAWhile/);
  assert.match(tickscope(['top', 'runs/first one'], { cwd }), /spinForAWhile/);
  succeed('tickscope html "runs\\first one" -o runs\\page.html');
  assert.deepEqual(fs.readdirSync(path.join(cwd, 'runs')), ['first one', 'page.html']);
});

test('it reads a plain --prof log, and gives the same rows as on Linux', () => {
  succeed('node --prof --no-logfile-per-isolate --logfile=v8.log app.js');
  assert.match(succeed('tickscope report .\\v8.log'), /spinForAWhile/);
  const input = goldenInput('shop.cpuprofile');
  assert.equal(succeed(`tickscope top --json "${onDriveZ(input)}"`), tickscope(['top', '--json', input]));
  assert.equal(cmd('tickscope top absent.log').status, 1);
});

test('it records `npm test`, with workers and children', () => {
  writeFamily(cwd);
  const run = cmd('tickscope run -o family -- npm --silent test');
  assert.deepEqual([run.status !== 0, run.stdout.endsWith('hello\n')], [true, true], run.stderr);
  assertRecordedFamily((name) => JSON.parse(succeed(`tickscope ${name} family --json`)));
  assert.deepEqual(fs.readdirSync(temporary).filter((name) => name.startsWith('tickscope')), []);
});

test('compare runs commands, also through the shell', () => {
  fs.writeFileSync(path.join(cwd, 'busy.js'), 'for (const end = Date.now() + Number(process.argv[2]); Date.now() < end;) for (let i = 0; i < 1e5; i++);');
  const result = JSON.parse(succeed('tickscope compare "node busy.js 0" "node .\\busy.js 1500" --runs 4 --json'));
  assert.ok(result.after_ms > result.before_ms + 750, JSON.stringify(result));
});
