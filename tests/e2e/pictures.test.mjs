import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { launchBrowser, openPage } from './support/browser.mjs';
import { attempt, execute, program, record, scratchFile, scratchFolder, sum, tickscope, tickscopeJson } from './support/tickscope.mjs';

const NAMES = ['</script><b>x', `'a'"b"`, '`touch ran`', '@m_a^b{c}', ']]>&amp;\\', 'two\nlines', '"`touch ran`#'];
const shown = (name) => name.replace('\n', '\\n');

// Under `main`, each name runs for 100 ms as a function, and is also a timer's.
function logOfNames() {
  const lines = ['v8-version,13,6,233,17,-node.49,0', 'profiler,begin,1000'];
  const address = (index) => `0x${(index + 1).toString(16)}000`;
  ['main', ...NAMES].forEach((name, i) => lines.push(`code-creation,JS,9,0,${address(i)},256,${name} /app/a.js:${i + 2}:1,${address(i)}00,~`));
  let time = 0;
  NAMES.forEach((name, i) => {
    const escaped = name.replaceAll('\\', '\\\\').replace('\n', '\\n');
    lines.push(`timer-event-start,x${escaped},${time}`);
    for (let tick = 0; tick < 100; tick++) lines.push(`tick,${address(i + 1)},${(time += 1000)},0,0x0,0,${address(0)}`);
    lines.push(`timer-event-end,x${escaped},${time}`, `tick,0x10,${(time += 20_000)},0,0x0,8`);
  });
  return scratchFile('names.log', `${lines.join('\n')}\n`);
}

const cwd = scratchFolder();
const namesLog = logOfNames();

function draw(name, args) {
  tickscope([...args, '-o', name], { cwd });
  return path.join(cwd, name);
}

function drawWithGnuplot(name, args) {
  const { status, stdout, stderr } = execute('gnuplot', [draw(`${name}.gnuplot`, args)], { cwd, env: { ...process.env, LC_ALL: 'C.UTF-8' } });
  assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
  fs.writeFileSync(path.join(cwd, `${name}.svg`), stdout);
  return path.join(cwd, `${name}.svg`);
}

/* global document */
const textsOf = (page) => page.evaluate(() => [...document.querySelectorAll('text')].map((text) => text.textContent.replaceAll('\u2060', '').trim()));

const overlapsOf = (page) => page.evaluate(() => {
  const labels = [...document.querySelectorAll('text')].map((text) => [text.textContent.trim(), text.getBoundingClientRect()]);
  const overlap = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 3 && b.top < a.bottom - 3;
  return labels.flatMap(([text, box], i) => labels.slice(0, i).filter(([, other]) => overlap(box, other)).map(([other]) => `${text} / ${other}`));
});

test('pictures in a browser', async (t) => {
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const open = (file) => openPage(browser, file, { viewport: { width: 1600, height: 600 } });

  await t.test('names stay text in the timeline, by SVG and by gnuplot', async () => {
    for (const file of [draw('names.svg', ['timeline', namesLog]), drawWithGnuplot('plotted', ['timeline', namesLog])]) {
      const { page, errors } = await open(file);
      const texts = await textsOf(page);
      for (const name of NAMES) {
        assert.ok(texts.includes(`x${shown(name)}`), `${file}: no lane ${name} in ${texts.join('\n')}`);
        assert.ok(texts.includes(`100 ms ${shown(name)}`), `${file}: no stall ${name}`);
      }
      assert.equal(await page.locator('b, script, parsererror').count(), 0);
      assert.deepEqual(errors, []);
    }
    assert.ok(!fs.existsSync(path.join(cwd, 'ran')));
  });

  await t.test('no labels overlap in the pictures of a real run', async () => {
    const log = record(['--log-internal-timer-events', '--log-deopt', program('word-index.js')]);
    for (const file of [draw('real.svg', ['timeline', log]), drawWithGnuplot('real-plotted', ['timeline', log, log]), draw('flames.svg', ['flame', log])]) {
      const { page } = await open(file);
      assert.ok((await textsOf(page)).length > 20);
      assert.deepEqual(await overlapsOf(page), [], file);
    }
  });

  await t.test('the flame graph has tooltips, zooms and searches', async () => {
    const { page, errors, requests } = await open(draw('flame.svg', ['flame', namesLog]));
    const box = page.locator('#boxes g', { hasText: NAMES[0] });
    const width = async () => (await box.boundingBox()).width;
    const texts = await textsOf(page);
    for (const name of NAMES) assert.ok(texts.includes(shown(name)), name);

    await box.hover();
    assert.match(await page.locator('#details').textContent(), /^<\/script><b>x +\/app\/a.js:3 +100 ms \(14.3%\)/);
    const before = await width();
    await box.click();
    assert.ok(await width() > 6.9 * before);
    assert.deepEqual(await page.locator('#boxes g:visible text').allTextContents(), ['all', 'main', NAMES[0]]);
    await page.keyboard.press('Escape');
    assert.ok(Math.abs(await width() - before) < 1);

    await page.keyboard.press('/');
    await page.keyboard.type('touch');
    assert.equal(await page.locator('#found').textContent(), '28.6% in 2 boxes');
    for (const [query, found] of [['main|touch', '100.0% in 3 boxes'], ['a^b{', '14.3% in 1 box'], ['(', 'no match']]) {
      await page.locator('#search').fill(query);
      assert.equal(await page.locator('#found').textContent(), found);
    }
    assert.equal(await page.locator('b, parsererror').count(), 0);
    assert.deepEqual([...errors, ...requests], []);
  });
});

test('flame honours filters, --bottom-up and --json', () => {
  const roots = (...flags) => tickscopeJson(['flame', namesLog, '--state', 'js', ...flags]).roots.map((root) => root.name);
  assert.deepEqual(roots(), ['main']);
  assert.deepEqual(roots('--bottom-up', '--focus', 'script'), [NAMES[0]]);
  assert.doesNotMatch(tickscope(['flame', namesLog, '--ignore', 'touch']), /touch/);
});

test('a plain log has sampled lanes that share out its range', () => {
  const log = record([program('word-index.js')]);
  const { timers, pauses } = tickscopeJson(['timeline', log]);
  assert.ok([...timers, ...pauses].every((item) => item.sampled));
  assert.ok(Math.abs(sum(timers.map((timer) => timer.percent)) - 100) < 3, JSON.stringify(timers));
  assert.deepEqual(tickscopeJson(['timeline', log, '--range', '10,0.02s']).range_ms, [10, 20]);
  assert.deepEqual(tickscopeJson(['timeline', log, '--state', 'js']).timers.map(({ name }) => name).filter((name) => !/idle|unsampled/.test(name)), ['js']);
  const text = tickscope(['timeline', log, log]);
  assert.match(text, /Thread 1, on its own clock[^]*js ~ +[\d.]+% │.*[▁-█]/);
  assert.ok(text.split('\n').every((line) => line.length <= 100), text);
});

test('an empty range still makes a picture', () => {
  for (const range of ['5,5', '1h,']) drawWithGnuplot('empty', ['timeline', namesLog, '--range', range]);
});

test('wrong sizes and endings are wrong usage', () => {
  for (const args of [['timeline', '-o', 'x.png'], ['flame', '-o', 'x.png'], ['flame', '--width', '5'], ['timeline', '--distortion', '-1']]) {
    assert.equal(attempt([...args, namesLog], { cwd }).status, 2, args.join(' '));
  }
});
