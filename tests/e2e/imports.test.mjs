// `imports` and the summary's start-up, against modules that time themselves.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { testOfRecording } from './support/attach.mjs';
import { node, scratchFolder, tickscope, tickscopeJson } from './support/tickscope.mjs';

const spin = (ms) => `for (const end = Date.now() + ${ms}; Date.now() < end;) for (let i = 0; i < 1e4; i++) globalThis.sink = i;\n`;

function recordProject(entry, files) {
  const cwd = scratchFolder();
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    fs.writeFileSync(path.join(cwd, name), text);
  }
  tickscope(['run', '-o', 'recorded', '--', node, entry], { cwd });
  const report = tickscopeJson(['imports', 'recorded'], { cwd });
  const relative = (file) => file && file.slice(file.indexOf(cwd) + cwd.length + 1);
  const modules = Object.fromEntries(report.rows.map((row) => [relative(row.file), { ...row, importer: relative(row.importer) }]));
  return { report, modules, summary: tickscopeJson(['recorded'], { cwd }) };
}

const assertNear = (found, ms) => assert.ok(found > 0.75 * ms && found < 1.25 * ms + 10, `${found} ms, not ${ms}`);

const SYSTEMS = { cjs: (name) => `require('${name}');\n`, mjs: (name) => `import '${name}';\n` };
for (const [ending, load] of Object.entries(SYSTEMS)) {
  testOfRecording(`each .${ending} module gets its own time, its total and its importer`, () => {
    const [main, config, tables, heavy] = ['main', 'config', 'tables', 'node_modules/heavy/index'].map((name) => `${name}.${ending}`);
    const { report, modules, summary } = recordProject(main, {
      [main]: `${load(`./${config}`)}${load(`heavy/index.${ending}`)}setTimeout(function serve() { ${spin(150)} setTimeout(() => {}, 100); }, 300);`,
      [config]: load(`./${tables}`) + spin(60),
      [tables]: `function build() { ${spin(200)} }\nbuild();`,
      [heavy]: spin(120),
    });
    assert.deepEqual(Object.keys(modules), [config, tables, heavy]);
    for (const [name, importer, self, total] of [[config, main, 60, 260], [tables, config, 200, 200], [heavy, main, 120, 120]]) {
      assert.equal(modules[name].importer, importer);
      assertNear(modules[name].self_ms, self);
      assertNear(modules[name].total_ms, total);
    }
    assert.deepEqual([modules[heavy].package, modules[config].package, report.packages.map((row) => row.package)], ['heavy', null, ['heavy']]);
    assertNear(summary.startup.steady_ms, 150);
    assert.ok(summary.startup.busy_ms > 300);
    assert.ok(summary.next.some((command) => command.startsWith('tickscope imports')));
  });

  testOfRecording(`the time to compile a large .${ending} module is that module's`, () => {
    const functions = Array.from({ length: 60_000 }, (_, i) => `function unused${i}(a, b) { return [a + ${i}, { b, c: (d) => d * a }]; }\n`);
    const { report, modules } = recordProject(`main.${ending}`, {
      [`main.${ending}`]: ['small', 'large', 'last'].map((name) => load(`./${name}.${ending}`)).join(''),
      [`small.${ending}`]: '', [`large.${ending}`]: functions.join(''), [`last.${ending}`]: '',
    });
    assert.equal(Object.keys(modules)[0], `large.${ending}`);
    assert.ok(report.rows[0].self_ms > 30 && report.rows[0].self_ms > 0.85 * report.imports_ms, JSON.stringify(report));
  });
}

testOfRecording('an ES module may import CommonJS, and load another on demand', () => {
  const { modules } = recordProject('main.mjs', {
    'main.mjs': "import './old.cjs';\nsetTimeout(() => import('./late.mjs'), 10);",
    'old.cjs': spin(80),
    'late.mjs': spin(130),
  });
  assert.deepEqual(Object.entries(modules).map(([name, row]) => [name, row.importer]), [['late.mjs', 'main.mjs'], ['old.cjs', 'main.mjs']]);
});

testOfRecording('an entry script is known without its extension, also among dependencies', () => {
  const { report, modules } = recordProject('node_modules/tool/tool', {
    'node_modules/tool/tool.js': `require('vm').runInThisContext('1', require('path').resolve('config.js'));\n${spin(200)}`,
  });
  assert.deepEqual(Object.keys(modules).filter((file) => file.endsWith('tool.js')), []);
  assertNear(report.entry_ms, 200);
});
