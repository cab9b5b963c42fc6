// What the page says in the browser, in cases where a careless copy of a command's rule goes wrong.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { MadeUpLog } from './support/made-up-log.mjs';
import { attempt, scratchFile, scratchFolder, tickscopeJson } from './support/tickscope.mjs';
import { goldenInput, writePage } from './support/viewer.mjs';
import { attribute, choose, flameBox, follow, press, shownText, text, texts, visit, withViewer } from './support/viewer_page.mjs';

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
  await withViewer(writePage(['html', ...logs]), {}, async (page) => {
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
  await withViewer(writePage(['diff', run('', 100), '--vs', run('//\n//\n//\n', 300)]), {}, async (page) => {
    for (const [side, slowed, other] of [[0, '100', '50'], [1, '300', '50']]) {
      for (const [row, ms] of [[1, slowed], [2, other]]) {
        await visit(page, `#view=comparison&side=${side}`);
        await follow(page, `.comparison tbody tr:nth-child(${row}) td.name`);
        assert.equal(await attribute(page, '.table .details .own', 'data-ms'), ms);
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
  await withViewer(writePage(['html', log.save()]), { hash: '#view=table' }, async (page) => {
    await follow(page, '.sortable td.name', 'walk');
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
  await withViewer(writePage(['html', log.save()]), {}, async (page) => {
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
  await withViewer(writePage(['html', heap]), {}, async (page) => {
    assert.equal(await text(page, '.summary h1'), 'remember takes 98% of the space.');
    assert.equal(await text(page, '.status'), 'space: 1.07 MB');
    for (const hash of ['#view=flame&search=load', '#view=flame&flame=inverted', '#view=source', '#view=table&pick=0', '#view=summary']) {
      await visit(page, hash);
      const titles = await page.$$eval('[title]', (elements) => elements.map((element) => element.title));
      const words = `${await shownText(page, 'body')} ${titles.join(' ')}`;
      assert.match(words, /\d [kM]B/, hash);
      assert.doesNotMatch(words, /\btime|sample|busy|\d m?s\b/i, hash);
    }
  });
  await withViewer(writePage(['diff', heap, '--vs', heap]), {}, async (page) => {
    assert.equal(await text(page, '.comparison td.after'), '1.05 MB');
  });
});

/** Functions of one script that take the given milliseconds, all called by main. */
function logOf(times, folder = '/app') {
  const log = new MadeUpLog();
  const script = log.script(`${folder}/app.js`, ['main', ...Object.keys(times)].map((name) => `function ${name}() {}`).join('\n'));
  const main = log.js('main', script, 'function main').at();
  for (const [name, ms] of Object.entries(times)) log.ticks(ms, [log.js(name, script, `function ${name}`).at(), main]);
  return log.save();
}

const isColoured = (page, row, share) => page.$eval('.flame canvas', (canvas, y, x) => {
  const [red, , blue] = canvas.getContext('2d').getImageData(x * canvas.width, y, 1, 1).data;
  return Math.abs(red - blue) > 20;
}, 20 * row + 2, share);

test('a filtered page names its filter in every view', async () => {
  const log = logOf({ parse: 100, render: 50 });
  await withViewer(writePage(['html', log, '--focus', 'par<s>?e|parse', '--range', '10,', '--thread', '0', '--jobs', '1']), {}, async (page) => {
    for (const hash of ['#view=table', '#view=flame']) {
      await visit(page, hash);
      assert.deepEqual((await text(page, '.filter code')).split(/ (?=--)/).sort(), ["--focus 'par<s>?e|parse'", '--range 10,', '--thread 0']);
    }
    assert.match(await page.title(), /filtered/);
  });
  await withViewer(writePage(['html', log]), {}, async (page) => assert.deepEqual(await texts(page, '.filter'), []));
});

test('a filtered page does not guess the cause of a stall from the samples that it has left', () =>
  withViewer(writePage(['html', logOf({ parse: 200, render: 100 }), '--focus', 'render']), {}, async (page) => {
    assert.equal(await text(page, '.stalls a.name'), 'main › parse');
    await visit(page, '#range=50,300');
    assert.match(await text(page, '.stalls a.name'), /^Cause unknown here/);
  }));

test('the Change graph leaves noise grey, gives its figures, and has every run', async () => {
  const before = [[400, 100], [460, 104], [340, 96]].map(([parse, render], run) => logOf({ parse, render }, `/checkout${run}`));
  const afterWith = (renders) => [430, 490, 370].map((parse, run) => logOf({ parse, render: renders[run] }, `/checkout${run}`));
  await withViewer(writePage(['diff', ...before, '--vs', ...afterWith([101, 98, 104])]), { hash: '#view=flame&flame=change' }, async (page) => {
    assert.match(await flameBox(page, 2, 0.3), /^parse.*400 ms before, 430 ms after, \+30 ms \(\+7\.5%\), within the noise/);
    assert.deepEqual([await isColoured(page, 2, 0.3), await isColoured(page, 2, 0.95)], [false, false]);
  });
  await withViewer(writePage(['diff', ...before, '--vs', ...afterWith([300, 303, 297])]), { hash: '#view=flame&flame=change' }, async (page) => {
    assert.deepEqual(await texts(page, '[aria-label=Profile] option'), ['Before', 'After'].flatMap((side) => [1, 2, 3].map((run) => `${side}, run ${run}`)));
    for (const [side, ms] of [100, 104, 96, 300, 303, 297].entries()) {
      await choose(page, 'Profile', side);
      assert.match(await flameBox(page, 2, 0.95), new RegExp(`^render${ms} ms.*100 ms before, 300 ms after, \\+200 ms \\(\\+200%\\)/`));
      assert.deepEqual([await isColoured(page, 2, 0.3), await isColoured(page, 2, 0.95)], [false, true]);
    }
  });
});

test('a switch gives the time of hidden frames to their callers, in stalls and in a comparison', async () => {
  const run = (ms) => {
    const log = new MadeUpLog();
    const handle = log.js('handle', log.script('/app/app.js', 'function handle() {}')).at();
    log.ticks(20, [handle]);
    log.ticks(ms, [log.js('clone', log.script('/app/node_modules/deep/index.js', 'function clone() {}')).at(), handle]);
    return log.save();
  };
  await withViewer(writePage(['diff', run(100), '--vs', run(300)]), {}, async (page) => {
    assert.deepEqual(await texts(page, '.comparison td:is(.name, .after)'), ['300 ms', 'clone', '20 ms', 'handle']);
    await press(page, 'd');
    assert.deepEqual(await texts(page, '.comparison td:is(.name, .after)'), ['320 ms', 'handle']);
    await press(page, '2');
    assert.equal(await text(page, '.stalls a.name'), 'handle');
    await press(page, 'd');
    assert.equal(await text(page, '.stalls a.name'), 'handle › clone');
  });
});

test('logs with their own clocks say so, and every note of the command is on the page', async () => {
  const damaged = scratchFile('cut.log', `${fs.readFileSync(logOf({ parse: 60 }), 'utf8')}tick,nonsense\ntick,0x1`);
  for (const args of [['html', damaged, logOf({ render: 70 })], ['diff', damaged, '--vs', logOf({ parse: 66 }), '--fail-if-slower', '1%']]) {
    const file = path.join(scratchFolder(), 'page.html');
    const notes = attempt([...args, '-o', file]).stderr.trim().split('\n').map((line) => line.replace('tickscope: ', ''));
    const expected = notes.slice(0, notes.findIndex((note) => note.startsWith('wrote ')));
    assert.ok(expected.length > 0);
    await withViewer(file, {}, async (page) => {
      assert.deepEqual(await texts(page, '.notes li'), expected.filter((note) => !note.startsWith('Inconclusive')));
      if (args[0] === 'html') assert.equal(await text(page, '.caveats'), "Each thread's times are on its own clock.");
    });
  }
});

test('"Find in flame graph" lights one function, not the names that contain its name', () =>
  withViewer(writePage(['html', logOf({ bindAll: 300, bind: 100 })]), { hash: '#view=table' }, async (page) => {
    await follow(page, '.sortable tr:nth-child(2) td.name');
    await follow(page, '.details .find');
    assert.match(await text(page, '.flame .hint'), /^bind: 100 ms/);
    assert.deepEqual([await isColoured(page, 2, 0.3), await isColoured(page, 2, 0.9)], [false, true]);
  }));
