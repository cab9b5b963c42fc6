// What the checks of the packages share. scripts/check-packages runs them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { buildFolder, execute, node, output, projectRoot, record, scratchFolder } from '../e2e/support/tickscope.mjs';

const busyProgram = `
function spinForAWhile() {
  let sum = 0;
  for (const end = Date.now() + 300; Date.now() < end;) for (let i = 0; i < 1e5; i++) sum += i % 7;
  return sum;
}
console.log(spinForAWhile() > 0);
process.exitCode = Number(process.argv[2] ?? 0);
`;

/** The one file in build/packages with this ending. */
export function packageFile(ending) {
  const folder = path.join(buildFolder, 'packages');
  const names = fs.readdirSync(folder).filter((name) => name.endsWith(ending));
  assert.equal(names.length, 1, `${folder} has ${names}`);
  return path.join(folder, names[0]);
}

/** A new npm project with a program, app.js. */
export function newProject() {
  const folder = scratchFolder();
  fs.writeFileSync(path.join(folder, 'package.json'), '{"private": true}');
  fs.writeFileSync(path.join(folder, 'app.js'), busyProgram);
  return folder;
}

/** Installs into `cwd` with no registry and a cache of its own. */
export function npmInstall(what, cwd, env = {}) {
  const args = ['install', '--offline', '--no-audit', '--no-fund', '--cache', scratchFolder(), what];
  output('npm', args, { cwd, env: { ...process.env, ...env }, timeout: 1_200_000 });
}

/** A project whose `npm test` starts a worker and three kinds of child, each busy in a function of its own. */
export function writeFamily(folder) {
  fs.writeFileSync(path.join(folder, 'package.json'), '{"private": true, "scripts": {"test": "node family.js"}}');
  fs.writeFileSync(path.join(folder, 'family.js'), `
    const { execSync, fork, spawnSync } = require('child_process');
    const { Worker, workerData } = require('worker_threads');
    const role = workerData ?? process.argv[2] ?? 'Main';
    const busy = \`(function busyIn\${role}() { for (const end = Date.now() + 200; Date.now() < end;) for (let i = 0; i < 1e6; i++); })()\`;
    require('vm').runInThisContext(busy, { filename: __filename + role });
    if (role === 'Fork') process.send('hello');
    if (role === 'Main') {
      spawnSync(process.execPath, [__filename, 'Spawn'], { stdio: 'inherit' });
      execSync('node family.js Shell', { stdio: 'inherit' });
      new Worker(__filename, { workerData: 'Worker' }).on('exit', () => fork(__filename, ['Fork']).on('message', (text) => console.log(text)));
      process.exitCode = 7;
    }`);
}

/** Checks a recording of that project. `json` runs a command on it. */
export function assertRecordedFamily(json) {
  const names = json('top').rows.map((row) => row.name).filter((name) => name.startsWith('busyIn'));
  assert.deepEqual(names.sort(), ['busyInFork', 'busyInMain', 'busyInShell', 'busyInSpawn', 'busyInWorker']);
  const summary = json('summary');
  assert.deepEqual(summary.threads.map((thread) => thread.name.split(' ')[0]).sort(), ['main', 'main', 'main', 'main', 'worker']);
  assert.equal(summary.threads.filter((thread) => thread.name === 'main family.js').length, 4);
  assert.notEqual(summary.loop_delay, null);
}

/** Records a program with `tickscope run`, and reads a plain `node --prof` log. */
export function assertDoesMainJob([program, ...words], cwd) {
  const run = execute(program, [...words, 'run', '--', node, 'app.js', '7'], { cwd });
  assert.equal(run.status, 7, run.stderr);
  assert.equal(run.stdout, 'true\n');
  assert.match(run.stderr, /spinForAWhile/);
  assert.match(output(program, [...words, 'report', record([path.join(cwd, 'app.js')])], { cwd }), /spinForAWhile/);
}

/** Builds a copy of examples/library, checks what it prints, and returns its build folder. */
export function buildAndRunExample(cmakeFlags, extraCmake = '') {
  const source = scratchFolder();
  const build = path.join(source, 'build');
  fs.cpSync(path.join(projectRoot, 'examples/library'), source, { recursive: true });
  fs.appendFileSync(path.join(source, 'CMakeLists.txt'), extraCmake);
  output('cmake', ['-S', source, '-B', build, '-G', 'Ninja', ...cmakeFlags]);
  output('cmake', ['--build', build], { timeout: 1_200_000 });
  const log = record([path.join(newProject(), 'app.js')]);
  const fromFile = output(path.join(build, 'hot-paths'), [log]);
  assert.match(fromFile, /ms +spinForAWhile/);
  assert.equal(output(path.join(build, 'hot-paths'), [], { input: fs.readFileSync(log) }), fromFile);
  return build;
}

/** CMake that fails unless the sampler links from C, the library into a shared one, and the internal headers are out of reach. */
export const boundaryChecks = `
file(WRITE \${CMAKE_BINARY_DIR}/sampler.c "#include <tickscope/sampler.h>
int main(void) { void (*volatile used)(void) = (void (*)(void))tickscope_sampler_create; return used == 0; }\\n")
add_executable(uses-sampler \${CMAKE_BINARY_DIR}/sampler.c)
target_link_libraries(uses-sampler PRIVATE tickscope::sampler)

add_library(addon SHARED hot_paths.cc)
target_link_libraries(addon PRIVATE tickscope::tickscope)

file(WRITE \${CMAKE_BINARY_DIR}/private.cc "#include <tickscope/tickscope.h>
#if __has_include(<model/profile.h>) || __cplusplus > 201703L
#error tickscope leaks its headers or its language level
#endif\\n")
add_library(sees-only-public OBJECT \${CMAKE_BINARY_DIR}/private.cc)
set_target_properties(sees-only-public PROPERTIES CXX_STANDARD 17)
target_compile_options(sees-only-public PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(sees-only-public PRIVATE tickscope::tickscope)
`;

/** Asserts that `folder` has a copy of the repository's fleet/. */
export function assertHoldsFleetJob(folder) {
  const modulesIn = (parent) => fs.readdirSync(path.join(parent, 'fleet')).filter((name) => name.endsWith('.py'));
  assert.deepEqual(modulesIn(folder), modulesIn(projectRoot));
}
