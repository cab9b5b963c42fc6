// docs/walkthrough.md: one recording of examples/store leads to each of its six problems.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { testOfRecording } from './support/attach.mjs';
import { recordServer } from './support/servers.mjs';
import { binary, output, projectRoot, tickscope, tickscopeJson } from './support/tickscope.mjs';
import { writePage } from './support/viewer.mjs';
import { attribute, follow, tableRows, text, texts, topRows, visit, withViewer } from './support/viewer_page.mjs';

const cwd = path.join(projectRoot, 'examples/store');

/** "orders.js:13", for the first line of a file that holds `text`. */
function placeOf(file, text) {
  const line = fs.readFileSync(path.join(cwd, file), 'utf8').split('\n').findIndex((row) => row.includes(text)) + 1;
  assert.ok(line > 0);
  return `${file}:${line}`;
}
const placeIn = ({ file, line }) => `${path.basename(file)}:${line}`;

const regExp = placeOf('accounts.js', '.test(email)');
const dependency = placeOf('catalog.js', 'cloneDeep');
const pool = placeOf('accounts.js', 'await deriveKey');
const leak = placeOf('visits.js', 'function noteVisit');
const serialAwaits = placeOf('orders.js', 'await fetchItem');

function checkSummary(summary) {
  const appLine = (place) => summary.app_lines.find((row) => placeIn(row) === place);
  assert.equal(appLine(regExp)?.callee?.kind, 'regexp');
  assert.equal(appLine(dependency)?.callee?.package, 'lodash');
  assert.ok(summary.pool_full_ms >= 200);
  assert.deepEqual([placeIn(summary.pool_callers[0]), summary.pool_callers[0].work], [pool, 'pbkdf2']);
  assert.equal(placeIn(summary.heap_growth), leak);
  const orders = summary.routes.find((row) => row.route === 'GET /orders/:id');
  assert.deepEqual([orders.mostly_waits, orders.waits_in_a_row, placeIn(orders.waits_at)], [true, 12, serialAwaits]);
  assert.equal(placeIn(summary.routes.find((row) => row.route === 'POST /login').waits_at), pool);
  assert.ok(summary.imports.some((row) => row.file.endsWith('/regions.js') && row.importer.endsWith('/server.js')));
}

function checkOfferedCommands(folder, { next }) {
  const env = { ...process.env, PATH: `${path.dirname(binary)}:${process.env.PATH}` };
  const shown = next.filter((command) => !command.includes('--open')).map((command) => output('sh', ['-c', command], { cwd, env }));
  assert.equal(new Set([tickscope([folder], { cwd }), ...shown]).size, shown.length + 1);
  for (const place of [regExp, dependency, pool, leak, serialAwaits, ' regions.js '])
    assert.ok(shown.some((text) => text.includes(place)), `${place} is not in what these print:\n${next.join('\n')}`);
}

const checkPage = (folder) => withViewer(writePage(['html', folder]), {}, async (page) => {
  const findings = (await texts(page, '.summary .report')).join();
  for (const place of [regExp, dependency, pool, leak, serialAwaits, 'regions.js']) assert.ok(findings.includes(place), place);

  await visit(page, '#view=requests');
  assert.deepEqual(await texts(page, '.requests td.name'), tickscopeJson(['requests', folder]).rows.map((row) => row.route));
  await follow(page, '.requests .report a', serialAwaits);
  assert.match((await texts(page, '.source')).join(), /await fetchItem/);

  await visit(page, '#view=table');
  await follow(page, '.switches label', 'Only my code');
  assert.deepEqual(await tableRows(page), topRows(tickscopeJson(['top', folder, '--app'])));

  await visit(page, '#view=threads');
  assert.match(await text(page, '.threads .intro'), new RegExp(`The pool was saturated.*pbkdf2.*${pool}`));

  await visit(page, '#view=memory');
  assert.match(await text(page, '.memory .warning'), /The heap keeps growing: noteVisit/);
  await follow(page, '.memory .card + .card a.name', 'noteVisit');
  const holder = tickscopeJson(['top', folder, '--measure', 'live']).rows.find((row) => row.name === 'noteVisit');
  assert.equal(await attribute(page, '.table .details .own', 'data-ticks'), String(holder.own));
});

testOfRecording('one recording leads to all six problems, in the summary, its commands and the page', async () => {
  const server = await recordServer(['--heap', '--requests'], ['server.js', '0'], { cwd });
  output(process.execPath, ['load.js', server.port], { cwd });
  await server.stop();
  assert.match(server.stderr, /The heap keeps growing: noteVisit/);
  const summary = tickscopeJson([server.folder], { cwd });
  checkSummary(summary);
  checkOfferedCommands(server.folder, summary);
  await checkPage(server.folder);
});
