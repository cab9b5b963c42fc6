// What the page says in the browser, in cases where a careless copy of a command's rule goes wrong.
import assert from 'node:assert/strict';
import test, { after } from 'node:test';
import { launchBrowser } from './support/browser.mjs';
import { MadeUpLog } from './support/made-up-log.mjs';
import { tickscopeJson } from './support/tickscope.mjs';
import { follow, goldenInput, texts, visit, withViewer, writePage } from './support/viewer.mjs';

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

test('a comparison leads to the right callback on each side, after the lines have moved', async () => {
  const run = (comments, firstMs) => {
    const log = new MadeUpLog();
    const script = log.script('/app/app.js', `${comments}a.forEach((x) => {\n  first(x);\n});\nb.forEach((y) => {\n  second(y);\n});`);
    log.ticks(firstMs, [log.js('', script, '(x)').at()]);
    log.ticks(50, [log.js('', script, '(y)').at()]);
    return log.save();
  };
  // The first callback moves to the very line and column that the second one had.
  await withViewer(browser, writePage(['diff', run('', 100), '--vs', run('//\n//\n//\n', 300)]), {}, async (page) => {
    for (const [side, slowed, other] of [[0, '100', '50'], [1, '300', '50']]) {
      for (const [row, ms] of [[1, slowed], [2, other]]) {
        await visit(page, `#view=comparison&side=${side}`);
        await follow(page, `.comparison tbody tr:nth-child(${row}) td.name`);
        assert.equal(await page.getAttribute('.table .details .own', 'data-ms'), ms);
      }
      await visit(page, `#view=flame&flame=change&side=${side}`);
      const isRed = await page.$eval('.flame canvas', (canvas) => [0.3, 0.93].map((share) => {
        const [red, , blue] = canvas.getContext('2d').getImageData(share * canvas.width, 22, 1, 1).data;
        return red > blue + 40;
      }));
      assert.deepEqual(isRed, [true, false]);
    }
  });
});

test('the callers and the callees of a recursive function each add up to no more than its total', async () => {
  const log = new MadeUpLog();
  const script = log.script('/app/app.js', '');
  const [main, walk, visitor, leaf] = ['main', 'walk', 'visitor', 'leaf'].map((name) => log.js(name, script).at());
  log.ticks(30, [leaf, walk, walk, main]);
  log.ticks(20, [leaf, walk, visitor, walk, main]);
  log.ticks(10, [leaf, walk, main]);
  await withViewer(browser, writePage(['html', log.save()]), { hash: '#view=table' }, async (page) => {
    await follow(page, '.sortable td.name:has-text("walk")');
    assert.deepEqual(await texts(page, '.table .callers :is(a, .time)'), ['main', '60 ms']);
    assert.deepEqual(await texts(page, '.table .callees :is(a, .time)'), ['walk', '30 ms', 'visitor', '20 ms', 'leaf', '10 ms']);
  });
});

test('a stall that the range cuts has the length and the cause of its part, and a short part is none', async () => {
  const log = new MadeUpLog();
  const script = log.script('/app/app.js', '\n\nfunction handle() {}');
  const [handle, parse, render] = ['handle', 'parse', 'render'].map((name) => log.js(name, script, 'function').at());
  log.ticks(200, [parse, handle]);
  log.ticks(100, [render, handle]);
  await withViewer(browser, writePage(['html', log.save()]), {}, async (page) => {
    const stalls = () => texts(page, '.stalls tbody :is(a, .figure)');
    assert.deepEqual(await stalls(), ['handle › parse', '300 ms']);
    await visit(page, '#range=181,281');
    assert.deepEqual(await stalls(), ['handle › render', '100 ms']);
    await visit(page, '#range=270,400');
    assert.deepEqual(await stalls(), []);
  });
});

test('a heap profile is shown in bytes, with no word of time or samples', async () => {
  const heap = goldenInput('heap.pprof');
  await withViewer(browser, writePage(['html', heap]), {}, async (page) => {
    assert.equal(await page.textContent('.summary h1'), 'remember takes 98% of the space.');
    assert.equal(await page.textContent('.status'), 'space: 1.07 MB');
    for (const hash of ['#view=flame&search=load', '#view=flame&flame=inverted', '#view=source', '#view=table&pick=0', '#view=summary']) {
      await visit(page, hash);
      const titles = await page.$$eval('[title]', (elements) => elements.map((element) => element.title));
      const words = `${await page.innerText('body')} ${titles.join(' ')}`;
      assert.match(words, /\d [kM]B/, hash);
      assert.doesNotMatch(words, /\btime|sample|busy|\d m?s\b/i, hash);
    }
  });
  await withViewer(browser, writePage(['diff', heap, '--vs', heap]), {}, async (page) => {
    assert.equal(await page.locator('.comparison td.after').first().textContent(), '1.05 MB');
  });
});
