// The page leads to the function, and keeps the user's place.
import assert from 'node:assert/strict';
import test from 'node:test';
import { MadeUpLog } from './support/made-up-log.mjs';
import { shopLog } from './support/shop-log.mjs';
import { tickscopeJson } from './support/tickscope.mjs';
import { goldenInput, writePage } from './support/viewer.mjs';
import { attribute, back, boxOf, choose, drawn, flameBox, follow, press, readAll, search, stateOf, text, texts, visit, withViewer } from './support/viewer_page.mjs';

const shop = shopLog();
const shopPage = writePage(['html', shop]);
const phone = { width: 390, height: 760 };

/** Two minutes of waiting, with a stall of 95 ms in the middle, and eight longer ones at the start. */
function quietServer(culprit) {
  const log = new MadeUpLog();
  const script = log.script('/app/app.js', '');
  const [warmUp, slow, poll] = [log.js('warmUp', script).at(), log.js(culprit, script).at(), log.native('Builtin', 'Poll')];
  for (let i = 0; i < 8; i++) {
    log.ticks(100 + i, [warmUp]);
    log.wait(100, poll);
  }
  log.wait(58_000, poll);
  log.ticks(95, [slow]);
  log.wait(60_000, poll);
  return log.save(`${culprit}.log`);
}

function manyFunctions(count) {
  const log = new MadeUpLog();
  const script = log.script('/app/app.js', '');
  for (let i = 0; i < count; i++) log.ticks(1, [log.js(`f${i}`, script).at()]);
  return log.save();
}

test('next and previous go to matches that are too narrow and too deep to see', async () => {
  const log = new MadeUpLog();
  const script = log.script('/app/app.js', '');
  const [main, busy, step, left, right, needle, inner] = ['main', 'busy', 'step', 'left', 'right', 'needle', 'inner'].map((name) => log.js(name, script).at());
  log.ticks(9000, [busy, main]);
  log.ticks(3, [inner, needle, ...Array(99).fill(step), left, main]);
  log.ticks(5, [needle, ...Array(60).fill(step), right, main]);
  await withViewer(writePage(['html', log.save()]), { hash: '#view=flame' }, async (page) => {
    await search(page, 'needle');
    assert.match(await text(page, '.flame .hint'), /^Matches: 8\.0 ms/);
    const matchInSight = async () => {
      const rows = (await boxOf(page, '.flame canvas')).height / 20;
      return `${await flameBox(page, rows - 1, 0.5)} ${await flameBox(page, rows - 2, 0.5)}`.match(/needle[\d.]+ ms/)?.[0];
    };
    await press(page, 'Enter');
    assert.equal(await matchInSight(), 'needle5.0 ms');
    await follow(page, '.flame .toolbar a', 'Next');
    assert.equal(await matchInSight(), 'needle3.0 ms');
    assert.equal(await text(page, '.flame .places'), '2 of 2 places');
    await press(page, 'p');
    assert.equal(await matchInSight(), 'needle5.0 ms');
  });
});

test('the graph around a function has its callers above and its callees below', () => withViewer(shopPage, { hash: '#view=table' }, async (page) => {
  await follow(page, '.sortable td.name', 'price');
  await follow(page, '.details .around');
  const rows = [];
  for (let row = 0; row < 5; row++) rows.push((await flameBox(page, row, 0.1)).match(/^\D+\d+ ms/)[0]);
  assert.deepEqual(rows, ['emit81 ms', 'handle81 ms', 'price81 ms', 'price81 ms', 'round45 ms']);
  await page.mouse.down();
  await page.mouse.up();
  await drawn(page);
  assert.equal(await text(page, '.flame .details h2'), 'round');
  assert.match(await flameBox(page, 0, 0.9), /^emit45 ms/);
}));

test('a short stall in a long recording can be hit, and is selected on its own thread', async () => {
  const logs = [quietServer('parse'), quietServer('resize')];
  const stalls = tickscopeJson(['stalls', ...logs]).rows;
  const stall = stalls.find(({ name }) => name === 'resize');
  await withViewer(writePage(['html', ...logs]), {}, async (page) => {
    const [track, label] = [await boxOf(page, '.track'), await boxOf(page, '.lane-labels a[title^="1 "]')];
    const wall = Number(await attribute(page, '.status .wall', 'data-ms'));
    await page.mouse.click(track.x + (track.width * stall.start_ms) / wall + 5, label.y + label.height / 2);
    await drawn(page);
    assert.deepEqual(await stateOf(page), { range: `${stall.start_ms},${stall.start_ms + stall.duration_ms}`, thread: '1' });
    assert.match(await text(page, '.summary h1'), /^resize takes 100%/);
    assert.match(await text(page, '.stalls .under'), /thread 1 .*resize\.log/);

    await visit(page, '#');
    await follow(page, '.stalls a', 'All stalls');
    assert.equal((await texts(page, '.all-stalls tbody tr')).length, stalls.length);
    await follow(page, '.all-stalls td.name', 'parse');
    assert.match(await flameBox(page, 0, 0.5), /^parse9\d ms/);
  });
});

test('lanes have the names of their threads, and a click on one chooses it', () => withViewer(writePage(['html', goldenInput('shop')]), {}, async (page) => {
  const { threads } = tickscopeJson([goldenInput('shop')]);
  assert.deepEqual(await texts(page, '.lane-labels a'), threads.map(({ thread, name }) => `${thread} ${name}`));
  await follow(page, '.lane-labels a', 'worker');
  assert.equal(await attribute(page, '.status .totals', 'data-ticks'), String(threads[1].ticks));
  const main = await boxOf(page, '.lane-labels a');
  await page.mouse.click(700, main.y + main.height / 2);
  await drawn(page);
  assert.deepEqual(await stateOf(page), { thread: '0' });
}));

test('only the busy threads have lanes, and the others are a click away', async () => {
  const logs = Array.from({ length: 12 }, (_, thread) => manyFunctions(thread + 1));
  await withViewer(writePage(['html', ...logs]), {}, async (page) => {
    assert.deepEqual((await texts(page, '.lane-labels a')).map((label) => label.split(' /')[0]), ['6', '7', '8', '9', '10', '11', '6 more threads']);
    await follow(page, '.lane-labels a', 'more');
    assert.equal((await texts(page, '.threads tbody tr')).length, 12);
  });
});

test('the search finds what is on the screen', () => withViewer(shopPage, {}, async (page) => {
  await search(page, 'JSON.parse');
  assert.deepEqual(await texts(page, '.hot-functions a.name'), ['parse', 'JSON.parse']);
  assert.deepEqual(await texts(page, '.hot-lines .path'), ['/shop/app.js:6']);
  await search(page, 'wrong map');
  assert.deepEqual(await texts(page, '.deopts a.name'), ['price']);
  await follow(page, '.tab', 'Table');
  for (const words of ['app.js:8', 'price ', ' price']) {
    await search(page, words);
    assert.deepEqual(await texts(page, '.sortable td.name'), ['price']);
    assert.equal(await page.$eval('input[type=search]', (input) => input.value), words);
  }
}));

test('Source lists a file that only calls others', async () => {
  const log = new MadeUpLog();
  const [main, work] = ['main', 'work'].map((name) => log.js(name, log.script(`/app/${name}.js`, `function ${name}() {}`)).at());
  log.ticks(10, [work, main]);
  await withViewer(writePage(['html', log.save()]), { hash: '#view=source' }, async (page) => {
    assert.deepEqual(await texts(page, '.file .path'), ['/app/work.js', '/app/main.js']);
    await follow(page, '.file a', 'main.js');
    assert.equal(await attribute(page, '[data-line="1"] .total', 'data-ticks'), '10');
  });
});

test('a table stays where it is when a row far down is chosen', () => withViewer(writePage(['html', manyFunctions(900)]), { hash: '#view=table' }, async (page) => {
  const rowTop = async () => (await boxOf(page, 'bdi[title=f699]'))?.top;
  await page.$eval('.table .scroller', (scroller) => (scroller.scrollTop = 690 * 26));
  await page.waitForSelector('bdi[title=f699]');
  const before = await rowTop();
  await follow(page, 'bdi[title=f699]');
  assert.equal(await text(page, '.table .details h2'), 'f699');
  assert.equal(await rowTop(), before);
  await press(page, 'i');
  assert.equal(await rowTop(), before);
  await press(page, ...Array(60).fill('ArrowDown'), 'Enter');
  assert.equal(await text(page, '.table .details h2'), 'f759');
  await page.reload();
  await drawn(page);
  const { top } = await boxOf(page, 'tr[aria-current]');
  assert.ok(top > 200 && top < 880);
}));

test('each table has its own order', () => withViewer(writePage(['diff', shop, '--vs', shopLog(20)]), {}, async (page) => {
  const order = () => readAll(page, 'th[aria-sort]', (heading) => `${heading.textContent} ${heading.ariaSort}`);
  await follow(page, 'th button', 'Change');
  await follow(page, '.tab', 'Table');
  assert.deepEqual(await order(), ['Self descending']);
  await follow(page, 'th button', 'Name');
  await follow(page, '.tab', 'Comparison');
  assert.deepEqual(await order(), ['Change in own time ascending']);
}));

test('Back keeps the theme, and so does a reload', () => withViewer(shopPage, {}, async (page) => {
  const theme = () => attribute(page, 'html', 'data-theme');
  const first = await theme();
  await press(page, '2', 't', '3');
  const chosen = await theme();
  assert.notEqual(chosen, first);
  await back(page);
  await back(page);
  assert.deepEqual([await theme(), await text(page, '.tab[aria-current]')], [chosen, 'Summary']);
  await page.reload();
  await drawn(page);
  assert.equal(await theme(), chosen);
}));

test('a zoomed timeline follows the range', () => withViewer(shopPage, { hash: '#range=0,20&window=0,40' }, async (page) => {
  await press(page, 'r', ...Array(8).fill('ArrowRight'));
  const { range, window } = await stateOf(page);
  assert.deepEqual([Math.round(range.split(',')[1] - window.split(',')[1]), Math.round(window.split(',')[0]) > 15], [0, true]);
  await press(page, 'l');
  const state = await stateOf(page);
  assert.equal(state.window, state.range);
}));

test('a touch that turns into scrolling leaves the range alone', () =>
  withViewer(shopPage, { hash: '#range=100,200' }, async (page) => {
    const { x, y } = await boxOf(page, '.track');
    for (const distance of [0, 40]) {
      await page.mouse.move(x + 900, y + 30);
      await page.mouse.down();
      await page.mouse.move(x + 900 + distance, y + 40);
      await page.$eval('.track', (track) => track.dispatchEvent(new globalThis.PointerEvent('pointercancel')));
      await page.mouse.up();
      await drawn(page);
      assert.equal(await attribute(page, '.status .wall', 'title'), '--range 100,200');
    }
  }));

test('the address takes every range that --range takes, and says if it cannot', () => withViewer(shopPage, {}, async (page) => {
  for (const range of ['0.1s,0.25s', '100ms,', ',200000us', 'auto,.3s', '1e2,0.005m']) {
    await visit(page, `#range=${range}`);
    assert.equal(await attribute(page, '.status .totals', 'data-ticks'), String(tickscopeJson(['top', shop, '--range', range]).ticks), range);
  }
  await visit(page, '#range=2s,1.5s');
  assert.match(await text(page, '.caveats'), /"2s,1\.5s" in the address was not understood/);
}));

test('shortcuts work while a picker has the focus, and do not change its choice', () =>
  withViewer(writePage(['html', shop, shopLog(20), shopLog(30)]), {}, async (page) => {
    await choose(page, 'Thread', 1);
    await press(page, 't', '0', 'A', 'i', '3');
    const { thread, view, theme, hidden } = await stateOf(page);
    assert.deepEqual([thread, view, Boolean(theme), Boolean(hidden)], ['1', 'table', true, true]);
  }));

test('PageDown scrolls a fresh page, and the longest stall is the first Tab away', async () => {
  await withViewer(writePage(['html', manyFunctions(200)]), { hash: '#view=table' }, async (page) => {
    await press(page, 'PageDown');
    assert.ok(await page.$eval('.table .scroller', (scroller) => scroller.scrollTop) > 300);
  });
  const log = quietServer('parse');
  const [first, second] = tickscopeJson(['stalls', log]).rows.map((row) => `${row.start_ms},${row.start_ms + row.duration_ms}`);
  await withViewer(writePage(['html', log]), { viewport: { width: 1280, height: 500 } }, async (page) => {
    await press(page, 'PageDown');
    assert.ok(await page.$eval('.summary', (scroller) => scroller.scrollTop) > 50);
    await press(page, 'Tab', 'Enter');
    assert.equal((await stateOf(page)).range, first);
    await press(page, 'l');
    assert.equal((await stateOf(page)).range, second);
  });
});

test('on a phone every view fits, the table has names and the source has code', () => withViewer(writePage(['html', goldenInput('cafe')]), { viewport: phone }, async (page) => {
  for (const view of await readAll(page, '.tab', (tab) => tab.dataset.key)) {
    await visit(page, `#view=${view}&pick=3`);
    const { right, height } = await boxOf(page, 'main > *');
    assert.ok(right <= phone.width && height > 300, view);
    assert.equal(await page.evaluate(() => globalThis.document.body.scrollWidth), phone.width, view);
  }
  await visit(page, '#view=table&pick=3');
  assert.ok((await boxOf(page, '.sortable td.name')).width > 150);
  await visit(page, '#view=source');
  assert.ok((await boxOf(page, '.line code')).left < phone.width - 200);
}));

test('line numbers stay when the source is scrolled sideways', () => withViewer(shopPage, { hash: '#view=source', viewport: phone }, async (page) => {
  const lefts = async () => [(await boxOf(page, '[data-line="6"] .number')).left, (await boxOf(page, '[data-line="6"] code')).left];
  const [number, code] = await lefts();
  await page.$eval('.source .scroller', (scroller) => (scroller.scrollLeft = 20));
  assert.deepEqual(await lefts(), [number, code - 20]);
}));
