import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { execute, output, projectRoot, scratchFolder } from '../e2e/support/tickscope.mjs';
import { assertDoesMainJob, assertHoldsFleetJob, newProject, packageFile } from './support.mjs';

// dpkg installs into a root of its own, where the C library is not registered. Slim images tell it
// to drop man pages.
const deb = packageFile('.deb');
const root = scratchFolder();
output('dpkg', [`--root=${root}`, `--log=${root}/dpkg.log`, '--force-depends,not-root,bad-path', '--path-include=*', '-i', deb]);
const tool = path.join(root, 'usr/bin/tickscope');
const cwd = newProject();
const commands = [...output(tool, ['--help']).split('Commands:')[1].split('\n\n')[0].matchAll(/^ {2}(\w+)/gm)].map((match) => match[1]);
const optionsOf = (command) => [...output(tool, [command, '--help']).matchAll(/^ {2}(?:\S+, )?(--[\w-]+)/gm)].map((match) => match[1]);

test('the installed tool does the main job', () => assertDoesMainJob([tool], cwd));

test('it depends on the C library alone, and apt would install it', () => {
  assert.match(output('dpkg-deb', ['-f', deb, 'Depends']), /^libc6 \([^)]*\)\n$/);
  assert.match(output('apt-get', ['--simulate', '--reinstall', 'install', deb]), /^Inst tickscope/m);
});

test('man shows every command and option, without a warning', () => {
  const env = { ...process.env, MANWIDTH: '80', LC_ALL: 'C.UTF-8' };
  const man = execute('man', ['--warnings', '-M', path.join(root, 'usr/share/man'), 'tickscope'], { env });
  assert.equal(man.stderr, '');
  assert.ok(commands.includes('diff'));
  for (const command of commands) {
    for (const words of [`tickscope ${command} [OPTIONS]`, ...optionsOf(command)]) assert.ok(man.stdout.includes(words), words);
  }
});

function bashOffers(...words) {
  const script = 'source "$1"; shift; COMP_WORDS=(tickscope "$@"); COMP_CWORD=$#; ' +
    '$(complete -p tickscope | sed "s/.* -F //; s/ .*//"); echo "${COMPREPLY[@]}"';
  return output('bash', ['-c', script, 'bash', path.join(root, 'usr/share/bash-completion/completions/tickscope'), ...words]).trim();
}

test('bash completes commands, options, values and the program to run', () => {
  assert.equal(bashOffers(''), commands.join(' '));
  for (const command of commands) assert.equal(bashOffers(command, '--'), [...optionsOf(command), '--help'].join(' '));
  assert.equal(bashOffers('top', '--by', 'f'), 'function file');
  assert.equal(bashOffers('top', '--sort', '=', 'o'), 'own');
  assert.equal(bashOffers('top', '-o', ''), '');
  assert.match(bashOffers('run', '--', 'nod'), /\bnode\b/);
});

test('zsh does too', () => {
  const offers = (line) => output('zsh', [path.join(projectRoot, 'tests/packages/complete.zsh'),
    path.join(root, 'usr/share/zsh/vendor-completions'), `tickscope ${line}`], { cwd, env: { ...process.env, TERM: 'vt100' } });
  assert.match(offers('di'), /Did my change help/);
  assert.match(offers('diff --f'), /--fail-if-slower[^]*--focus/);
  assert.match(offers('top --by '), /category[^]*package/);
  assert.match(offers('report --sep'), /--separate-ic/);
  assert.match(offers('top a'), /app\.js/);
  assert.match(offers('run -- nod'), /node/);
});

test('it has its copyright file', () => {
  assert.match(fs.readFileSync(path.join(root, 'usr/share/doc/tickscope/copyright'), 'utf8'), /^MIT License[^]*Linked in: libre2/);
});

test('it has the Spark job', () => assertHoldsFleetJob(path.join(root, 'usr/share/tickscope')));
