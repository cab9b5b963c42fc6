// Recording Deno: its command lines, and modules that it fetches from a server.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { attempt, binary, findProgram, scratchFolder, tickscope, tickscopeJson } from './support/tickscope.mjs';

const deno = process.env.TICKSCOPE_DENO ?? findProgram('deno');
const needsDeno = { skip: !deno && 'needs Deno on PATH or in TICKSCOPE_DENO' };

/** Options for a command in a new folder with these files, and with a cache of its own. */
function project(files) {
  const cwd = scratchFolder();
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(cwd, name), text);
  return { cwd, env: { ...process.env, DENO_DIR: scratchFolder(), DENO_NO_UPDATE_CHECK: '1', NO_PROXY: '127.0.0.1' } };
}

test('the thread is named after the script, and not after the value of an option', needsDeno, () => {
  for (const words of ['run --preload ./early.ts app.ts late.ts', '-L info run --seed 1 app.ts', '-Ac deno.json app.ts']) {
    const where = project({ 'app.ts': 'for (const end = Date.now() + 30; Date.now() < end; );', 'early.ts': '', 'deno.json': '{}' });
    where.env.FORCE_COLOR = '1';
    tickscope(['run', '-o', 'out', '--', deno, ...words.split(' ')], where);
    assert.deepEqual(tickscopeJson(['summary', 'out'], where).threads.map((thread) => thread.name), ['main app.ts'], words);
  }
});

test('TypeScript from a server is shown at its own lines, and counts for its package', needsDeno, async (t) => {
  const modules = { inScoped: '/@team/sums/2.0.1/mod.ts', inVersioned: '/x/sums@v1.4.0/mod.ts?lean', inOwn: '/shared/sums' };
  const server = http.createServer((request, response) => {
    const name = Object.keys(modules).find((key) => modules[key] === request.url);
    response.setHeader('Content-Type', 'application/typescript');
    response.end(`type Milliseconds =\n  number;\n\nexport function ${name}(ms: Milliseconds) {
      for (const end = Date.now() + ms; Date.now() < end; ) for (let i = 0; i < 1e4; i++);\n}\n`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  const origin = `http://127.0.0.1:${server.address().port}`;
  const where = project({ 'app.ts': Object.entries(modules).map(([name, url]) => `import { ${name} } from '${origin}${url}'; ${name}(80);`).join('\n') });
  await promisify(execFile)(binary, ['run', '-o', 'out', '--', deno, 'run', '--allow-import', 'app.ts'], where);

  const { rows } = tickscopeJson(['top', 'out'], where);
  const shown = Object.keys(modules).map((name) => rows.find((row) => row.name === name)).map((row) => [row.line, row.category]);
  assert.deepEqual(shown, [[4, 'dependency'], [4, 'dependency'], [4, 'app']]);
  const packages = tickscopeJson(['top', 'out', '--by', 'package'], where).rows.map((row) => row.name);
  assert.ok(packages.includes('@team/sums') && packages.includes('sums'), `${packages}`);
  assert.match(tickscopeJson(['lines', 'out', '--function', 'inScoped'], where).rows[0].text, /^for \(const end/);

  fs.rmSync(where.env.DENO_DIR, { recursive: true });
  assert.match(attempt(['top', 'out'], where).stderr, /Deno's cache has no source map/);
});
