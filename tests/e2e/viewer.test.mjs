import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { MadeUpLog } from './support/made-up-log.mjs';
import { shopLog } from './support/shop-log.mjs';
import { program, projectRoot, record, scratchFile, scratchFolder, tickscope, tickscopeJson } from './support/tickscope.mjs';
import { writePage } from './support/viewer.mjs';
import { attribute, back, boxOf, choose, dragOverTimeline, drawn, flameBox, follow, press, search, shownText, stateOf, tableRows, text, texts, topRows, visit, withAllRows, withViewer } from './support/viewer_page.mjs';

const shop = shopLog();
const shopPage = writePage(['html', shop]);

test('the page opens on findings, each a link to its evidence, and Back returns', () => withViewer(shopPage, {}, async (page) => {
  assert.equal(await text(page, '.summary h1'), 'parse takes 76% of the busy time, mostly JSON.parse.');
  assert.deepEqual(await texts(page, '.hot-functions a.name'), tickscopeJson([shop]).functions.map((row) => row.name));

  await follow(page, '.hot-lines a');
  assert.match(await text(page, '.line.hottest[aria-current][data-line="6"]'), /284 ms.*JSON\.parse\(request/);
  assert.equal(await attribute(page, '[data-line="2"] .total', 'data-ticks'), '284');
  await back(page);

  await follow(page, '.deopts a');
  assert.match(await text(page, '[data-line="9"] + .deopt'), /Deoptimised 3 times · wrong map/);
  await back(page);

  await follow(page, '.stalls a');
  const [stall] = tickscopeJson(['stalls', shop]).rows;
  assert.equal((await stateOf(page)).range, `${stall.start_ms},${stall.start_ms + stall.duration_ms}`);
  assert.match(await flameBox(page, 2, 0.5), /^parse204 ms/);
  await back(page);

  await follow(page, '.hot-functions a.name');
  assert.deepEqual(await texts(page, '.table .callers a'), ['handle']);
  assert.deepEqual(await texts(page, '.table .callees a'), ['JSON.parse', 'Scavenge']);
}));

test('the page and the summary name the same cause, and not the way into it', async () => {
  const log = new MadeUpLog();
  const hash = log.js('hash', log.script('/app/app.js', 'function hash() {}')).at();
  const [doorway, job, round] = ['Builtin_HandleApiCall', 'RunJob', 'Sha512Round'].map((name) => log.native('Builtin', name));
  log.ticks(20, [round, job, doorway, hash]);
  const file = log.save();
  assert.equal(tickscopeJson([file]).functions[0].mostly_in, 'RunJob');
  await withViewer(writePage(['html', file]), {}, async (page) => assert.match(await text(page, '.summary h1'), /mostly RunJob\.$/));
});

test('a dragged range gives the numbers of top, by function, file and package, on a real log', async () => {
  const log = record([program('word-index.js')]);
  await withViewer(writePage(['html', log]), { hash: '#view=table' }, async (page) => {
    assert.deepEqual(await tableRows(page), topRows(tickscopeJson(['top', log])));
    await dragOverTimeline(page, 0.9, 0.2);
    const { range } = await stateOf(page);
    for (const [by, label] of [['function', 'Functions'], ['file', 'Files'], ['package', 'Packages']]) {
      await follow(page, '.segmented a', label);
      const top = tickscopeJson(['top', log, '--range', range, '--by', by]);
      assert.ok(top.ticks > 0);
      assert.deepEqual(await tableRows(page), topRows(top));
      assert.equal(await attribute(page, '.status .totals', 'data-ticks'), String(top.ticks));
    }
  });
});

test('ranges that start in a collection or hold only idle ticks, and the switches, agree with top', () =>
  withViewer(shopPage, { hash: '#view=table' }, async (page) => {
    for (const range of ['7,30', '7.001,30', '9,300', '40,51']) {
      await visit(page, `#view=table&range=${range}`);
      assert.deepEqual(await tableRows(page), topRows(tickscopeJson(['top', shop, '--range', range])), range);
    }
    await visit(page, '#view=table');
    const hidden = [];
    for (const [label, pattern] of [['Dependencies', 'node_modules'], ['Native', '^(JsonParse|Scavenge|Poll)$'], ['Node internals', '^node:']]) {
      await follow(page, '.switches label', label);
      hidden.push('--hide', pattern);
      assert.deepEqual(await tableRows(page), topRows(tickscopeJson(['top', shop, ...hidden])), label);
    }
  }));

test('sums that are kept from one range to the next stay right', async () => {
  const log = shopLog(7000);
  await withViewer(writePage(['html', log]), { hash: '#view=table' }, async (page) => {
    for (const range of ['20,7300', '2300,6900', '7,7400', '7.001,7400']) {
      await visit(page, `#view=table&range=${range}`);
      assert.deepEqual(await tableRows(page), topRows(tickscopeJson(['top', log, '--range', range])), range);
    }
  });
});

test('idle, unsampled and logging time are those of the summary', async () => {
  const log = record([program('word-index.js')]);
  await withViewer(writePage(['html', log, shop]), {}, async (page) => {
    for (const range of ['0,100000', '33.3,250']) {
      await visit(page, `#range=${range}`);
      const [, times] = tickscope([log, shop, '--range', range]).match(/: (.* busy.*?) {3}[\d,]+ samples/);
      assert.equal((await text(page, '.status .totals')).split(' · ')[0], `2 threads together: ${times}`);
    }
  });
});

test('the flame graph zooms, inverts, searches and follows the range', () => withViewer(shopPage, { hash: '#view=flame' }, async (page) => {
  assert.match(await flameBox(page, 3, 0.1), /^parse284 ms/);
  assert.match(await flameBox(page, 3, 0.9), /^price81 ms/);
  await page.mouse.down();
  await page.mouse.up();
  assert.match(await flameBox(page, 3, 0.1), /^price81 ms/);
  assert.match(await flameBox(page, 5, 0.1), /^round45 ms/);
  await page.reload();
  await drawn(page);
  assert.match(await flameBox(page, 3, 0.1), /^price/);
  await back(page);
  assert.match(await flameBox(page, 3, 0.1), /^parse/);

  await follow(page, '.segmented a', 'Inverted');
  assert.match(await flameBox(page, 1, 0.1), /^JSON\.parse248 ms/);
  assert.match(await flameBox(page, 2, 0.1), /^parse248 ms/);
  await search(page, 'PRI');
  assert.match(await text(page, '.flame .hint'), /^Matches: 81 ms/);
  await visit(page, '#view=flame&range=0,50');
  assert.match(await flameBox(page, 3, 0.1), /^parse10 ms/);
}));

test('calls too narrow for a box are shown as one, not left as a gap', async () => {
  const log = new MadeUpLog();
  const script = log.script('/app/wide.js', '');
  const main = log.js('main', script).at();
  for (let i = 0; i < 3000; i++) log.ticks(1, [log.js(`leaf${i}`, script).at(), main]);
  await withViewer(writePage(['html', log.save()]), { hash: '#view=flame' }, async (page) => {
    assert.match(await flameBox(page, 2, 0.9), /^3,000 smaller functions3\.00 s/);
  });
});

test('the wheel zooms the time order about the pointer, and pans it', () => withViewer(shopPage, { hash: '#view=flame&flame=time&range=100,500' }, async (page) => {
  const turnWheel = async (x, y) => {
    const before = await page.evaluate(() => globalThis.location.href);
    await page.mouse.wheel({ deltaX: x, deltaY: y });
    await page.waitForFunction((url) => globalThis.location.href !== url, { polling: 20 }, before);
    return (await stateOf(page)).range.split(',').map((ms) => Math.round(ms));
  };
  const { x, y, width } = await boxOf(page, '.flame canvas');
  await page.mouse.move(x + width / 4, y + 10);
  await page.keyboard.down('Control');
  assert.deepEqual(await turnWheel(0, -200), [150, 350]);
  await page.keyboard.up('Control');
  assert.deepEqual(await turnWheel(Math.round(width / 2), 0), [250, 450]);
}));

test('time for which the engine gave no line is shown at its function', async () => {
  const log = new MadeUpLog();
  const script = log.script('/app/app.js', 'function placed() {\n  spin();\n}\nfunction vague() {\n  spin();\n}');
  log.ticks(10, [log.js('placed', script, 'function placed', ['spin']).at('spin')]);
  log.ticks(30, [log.baseline('vague', script, 'function vague')]);
  await withViewer(writePage(['html', log.save()]), {}, async (page) => {
    assert.equal(await attribute(page, '.hot-lines .unplaced .own', 'data-ticks'), '30');
    await follow(page, '.hot-lines .unplaced a');
    assert.match(await text(page, '[data-line="4"] + .unplaced'), /30 ms.*Somewhere in vague/);
  });
});

test('keys reach the views, the search, the range, the theme and the help', () => withViewer(shopPage, { hash: '#theme=dark' }, async (page) => {
  const paper = () => page.$eval('body', (body) => globalThis.getComputedStyle(body).backgroundColor);
  assert.notEqual(await paper(), 'rgb(255, 255, 255)');
  await press(page, 't');
  assert.equal(await paper(), 'rgb(255, 255, 255)');
  await press(page, '2', 'ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowRight', 'Enter');
  assert.equal(await text(page, '.flame .details h2'), 'price');
  await press(page, 's');
  assert.equal((await stateOf(page)).line, '9');
  await press(page, 'n');
  assert.equal((await stateOf(page)).line, '6');
  await press(page, '3', 'Escape', '/', 'm', 'o', 'n', 'Enter', 'Enter');
  assert.deepEqual(await texts(page, '.sortable td.name'), ['round']);
  assert.equal(await text(page, '.table .details h2'), 'round');
  await press(page, 'Escape');
  await follow(page, 'th button', 'Name');
  assert.deepEqual((await texts(page, '.sortable td.name')).slice(0, 3), ['emit', 'handle', 'JSON.parse']);
  await press(page, 'r', '+', 'ArrowLeft');
  assert.match((await stateOf(page)).range, /^[\d.]+,[\d.]+$/);
  await press(page, '?');
  assert.ok(await page.$('dialog[open]'));
}));

test('the thread picker agrees with --thread', async () => {
  const logs = [shop, shopLog(20)];
  await withViewer(writePage(['html', ...logs]), { hash: '#view=table' }, async (page) => {
    assert.deepEqual(await tableRows(page), topRows(tickscopeJson(['top', ...logs])));
    await choose(page, 'Thread', '1');
    assert.deepEqual(await tableRows(page), topRows(tickscopeJson(['top', ...logs, '--thread', '1'])));
  });
});

/** Goes through every view, and checks that each name is shown, and that none became an element. */
async function checkNamesAreText(log) {
  const top = tickscopeJson(['top', log]);
  await withViewer(writePage(['html', log]), {}, async (page) => {
    for (const hash of ['#view=flame&pick=0', '#view=flame&flame=time', '#view=flame&flame=around&found=0', '#view=stalls', '#view=source', '#view=summary&search=%3Cimg', '#view=table&by=file&pick=0', '#view=table&pick=1']) {
      await visit(page, hash);
    }
    assert.deepEqual(await tableRows(page), topRows(top));
    const shown = await withAllRows(page, () => texts(page, '.sortable td.name'));
    for (const { readable_name: name, kind } of top.rows) {
      if (kind === 'js' && !/[\n\u202e]/.test(name)) assert.ok(shown.includes(name), name);
    }
    assert.equal((await page.$$('main :is(img, script, svg, iframe, style), [onerror], [onload]')).length, 0);
  });
}

test('markup in names, paths, reasons and sources stays text', async () => {
  const markup = ['</script><script>alert(1)</script>', '<img src=x onerror=alert(2)>', '"><svg onload=alert(3)>', '<!--', '&lt;b&gt;',
    '{{script}}', '${alert(4)}', '__proto__', 'constructor', '日本語🔥', 'right\u202eleft'];
  const log = new MadeUpLog();
  const script = log.script('/app/<img src=y onerror=alert(5)>.js', markup.join('\n'));
  for (const name of markup) {
    const fn = log.js(name, script, name);
    log.ticks(10, [fn.at()]);
    for (let i = 0; i < 2; i++) log.deopt(fn, `${script.url}:1:1`, markup[1]);
  }
  log.ticks(5, [log.native('RegExp', markup[0])]);
  const file = log.save('<b>.log');
  await checkNamesAreText(file);
  await withViewer(writePage(['html', file]), { hash: '#view=source' }, async (page) => {
    assert.deepEqual(await texts(page, '.line[data-line] code'), markup);
  });
});

const specialNames = path.join(projectRoot, '../shared/data/cases/names-special.log');
test('the names of names-special.log stay text', { skip: !fs.existsSync(specialNames) && 'no ../shared beside the project' }, () => checkNamesAreText(specialNames));

test('long files open at their hottest line, and minified ones list their functions', async () => {
  const log = new MadeUpLog();
  const long = log.script('/app/long.js', `${'//\n'.repeat(500_000)}function far() {\n  spin();\n}`);
  const minified = log.script('/app/min.js', `${'a();'.repeat(200_000)}function tiny(){whirl()}`);
  log.ticks(30, [log.js('far', long, 'function far', ['spin']).at('spin')]);
  log.ticks(10, [log.js('tiny', minified, 'function tiny', ['whirl']).at('whirl')]);
  await withViewer(writePage(['html', log.save()]), { hash: '#view=source' }, async (page) => {
    const hottest = await boxOf(page, '.line.hottest[data-line="500002"]');
    assert.ok(hottest.y > 0 && hottest.y < 880);
    assert.ok((await page.$$('.line')).length < 100);
    await visit(page, '#view=summary');
    assert.equal(await text(page, '.hot-lines code'), 'spin();');
    await visit(page, '#view=source');
    await follow(page, '.files a', 'min.js');
    assert.match(await text(page, '.line.excerpt'), /tiny, column 800001 function tiny\(\)\{whirl\(\)\}/);
    assert.ok((await text(page, '[data-line="1"]')).length < 1000);
  });
});

test('heat is shown on the original of a source map', async () => {
  const map = { version: 3, sources: ['app.ts'], sourcesContent: ['// typed\nfunction run(): void {\n\n  spin<number>();\n}'], names: [], mappings: 'AACA;AAEA' };
  const log = new MadeUpLog();
  const script = log.script('/app/app.js',
    `function run() {\nspin(); }\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(JSON.stringify(map)).toString('base64')}`);
  log.ticks(10, [log.js('run', script, 'function run', ['spin']).at('spin')]);
  await withViewer(writePage(['html', log.save()]), { hash: '#view=source' }, async (page) => {
    assert.equal(await text(page, '.line.hottest[data-line="4"] code'), '  spin<number>();');
  });
});

test('--no-source keeps the heat of lines and loses their text', () => withViewer(writePage(['html', shop, '--no-source']), { hash: '#view=source' }, async (page) => {
  assert.equal(await text(page, '.line.hottest[data-line="6"] code'), 'in parse');
  assert.match(await text(page, '.source .hint'), /--no-source/);
}));

test('recorded bytecode has the figures of the bytecode command, in any range', async () => {
  const folder = path.join(scratchFolder(), 'run');
  tickscope(['run', '--bytecode', '--html', '-o', folder, '--', process.execPath, '--jitless', program('word-index.js')]);
  await withViewer(path.join(folder, 'tickscope.html'), { hash: '#view=bytecode' }, async (page) => {
    const ticksIn = (table) => page.$$eval(`${table} td.own`, (cells) => cells.map((cell) => Number(cell.dataset.ticks)));
    const check = async (range) => {
      const { blocks, opcodes } = tickscopeJson(['bytecode', folder, '--range', range]);
      assert.deepEqual(await ticksIn('.blocks'), blocks.slice(0, 100).map((block) => block.ticks));
      assert.deepEqual(await ticksIn('.opcodes'), opcodes.map((opcode) => opcode.ticks));
      assert.deepEqual((await ticksIn('.instructions')).filter(Boolean), blocks[0].instructions.map((row) => row.ticks).filter(Boolean));
    };
    const samples = tickscope(['export', folder, '--format', 'ndjson']).trim().split('\n').map(JSON.parse);
    const fromCollection = `${samples.find((sample) => sample.state === 'gc' && sample.owner).time_ms},100000`;
    await visit(page, `#view=bytecode&range=${fromCollection}`);
    await check(fromCollection);
    await dragOverTimeline(page, 0.5, 0.95);
    await check((await stateOf(page)).range);
    assert.ok((await texts(page, '.instructions code')).includes('Return'));
    assert.match(await text(page, '.caveats'), /Counts for instructions and their lines are rough/);
  });
});

test('diff -o X.html opens on the comparison, and leads into either run', async () => {
  const args = ['diff', shop, '--vs', shopLog(20)];
  await withViewer(writePage(args), {}, async (page) => {
    const { rows: [largest] } = tickscopeJson(args);
    assert.match(await text(page, '.verdict h1'), /374 ms → 194 ms/);
    assert.equal(await text(page, '.comparison td.name'), largest.name);
    assert.equal(await attribute(page, '.comparison td.after', 'data-ms'), String(largest.after_ms));
    await follow(page, '.comparison td.name');
    assert.equal(await attribute(page, '.table .details .own', 'data-ms'), String(largest.after_ms));
    await choose(page, 'Profile', '0');
    assert.deepEqual(await tableRows(page), topRows(tickscopeJson(['top', shop])));
    await visit(page, '#view=flame&flame=change');
    assert.match(await flameBox(page, 3, 0.1), /^parse104 ms/);
  });
});

test('logs without times or ticks, and addresses that make no sense, still give a page', async () => {
  const timeless = scratchFile('v8.log', 'profiler,"begin",1\ncode-creation,LazyCompile,0x1000,100,"old a.js:1"\ntick,0x1010,0x0,0\n');
  await withViewer(writePage(['html', timeless]), { hash: '#view=flame&flame=time&range=1,2' }, async (page) => {
    assert.ok(await page.$('.timeline[hidden]'));
    assert.match(await flameBox(page, 1, 0.5), /^old/);
  });
  await withViewer(writePage(['html', new MadeUpLog().save()]), {}, async (page) => {
    assert.equal(await shownText(page, 'main'), 'This profile has no samples.');
    assert.match(await shownText(page, '.notes ul'), /tick/);
  });
  await withViewer(shopPage, {}, async (page) => {
    for (const view of ['flame', 'table', 'source', 'bytecode', 'stalls', 'threads', 'memory', 'constructor']) {
      await visit(page, `#view=${view}&side=7&thread=9&route=3&found=999&hidden=99999&zoom=x.99&pick=999&file=999&line=999999&by=__proto__&flame=change&sort=-&range=9,1&window=5,5`);
      assert.doesNotMatch(await shownText(page, 'body'), /NaN|undefined/);
    }
    await visit(page, '#range=5000,6000');
    assert.equal(await shownText(page, 'main'), 'No sample was taken in this selection.');
  });
});
