// Both checks compile the project, without optimisation to keep them short.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { output, projectRoot, scratchFolder } from '../e2e/support/tickscope.mjs';
import { assertDoesMainJob, boundaryChecks, buildAndRunExample, newProject, npmInstall } from './support.mjs';

// A repository of the files as they are now, committed or not.
const repository = scratchFolder();
output('git', ['init', '-q', repository]);
const git = (...args) => output('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false',
  `--git-dir=${repository}/.git`, `--work-tree=${projectRoot}`, ...args], { cwd: projectRoot });
git('add', '--all');
git('commit', '-q', '-m', 'Snapshot');

test('npm installs from a git URL', () => {
  const cwd = newProject();
  npmInstall(`git+file://${repository}`, cwd, { CMAKE_BUILD_TYPE: 'None' });
  assertDoesMainJob(['npx', '--offline', 'tickscope'], cwd);
});

test('FetchContent gives the libraries, and nothing else reaches the parent project', () => {
  const build = buildAndRunExample([`-DTICKSCOPE_GIT=file://${repository}`, '-DCMAKE_UNITY_BUILD=ON', '-DCMAKE_UNITY_BUILD_BATCH_SIZE=32'], boundaryChecks);
  const commands = output('ninja', ['-C', build, '-t', 'commands']);
  assert.doesNotMatch(commands.split('\n').find((line) => /-c \S*hot-paths\.dir/.test(line)), / -(W|O|D|std=\w+\+\+2)/);
  assert.doesNotMatch(commands, /duktape|gtest|tickscope_cli/);
  assert.match(fs.readFileSync(path.join(build, 'CMakeCache.txt'), 'utf8'), /^CMAKE_BUILD_TYPE:STRING=$/m);
  assert.ok(!fs.existsSync(path.join(build, 'compile_commands.json')));
  const prefix = scratchFolder();
  output('cmake', ['--install', build, '--prefix', prefix]);
  assert.deepEqual(fs.readdirSync(prefix), []);
});
