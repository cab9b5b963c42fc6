// What the page says in the browser, in cases where a careless copy of a command's rule goes wrong.
import assert from 'node:assert/strict';
import test, { after } from 'node:test';
import { launchBrowser } from './support/browser.mjs';
import { MadeUpLog } from './support/made-up-log.mjs';
import { tickscopeJson } from './support/tickscope.mjs';
import { follow, texts, visit, withViewer, writePage } from './support/viewer.mjs';

const browser = await launchBrowser();
after(() => browser.close());

test('one deoptimisation on each thread, or many from one change, is no repetition', async () => {
  const logs = [0, 1].map(() => {
    const log = new MadeUpLog();
    const script = log.script('/app/app.js', 'function once() {}\nfunction together() {}\nfunction again() {}');
    const [once, together, again] = ['once', 'together', 'again'].map((name) => log.js(name, script, `function ${name}`));
    log.deopt(once, '/app/app.js:1:1', 'wrong map');
    for (let i = 0; i < 3; i++) {
      log.deopt(together, '/app/app.js:2:1', 'code dependencies', 'dependency-change');
    }
    for (let i = 0; i < 2; i++) {
      log.ticks(10, [again.at()]);
      log.deopt(again, '/app/app.js:3:1', 'not a Smi');
    }
    return log.save();
  });
  assert.deepEqual(tickscopeJson(logs).deopts.map((site) => site.name), ['again']);
  await withViewer(browser, writePage(['html', ...logs]), {}, async (page) => {
    assert.deepEqual(await texts(page, '.deopts a.name'), ['again']);
    await visit(page, '#range=0,15');
    assert.deepEqual(await texts(page, '.deopts a.name'), []);
  });
});
