// Picks ranges, threads, routes, switches and functions at random in real profiles, as a user would, and holds every
// view to the commands. SEED and ROUNDS choose other and more picks.
import assert from 'node:assert/strict';
import path from 'node:path';
import test, { afterEach } from 'node:test';
import { killStarted, user } from './support/attach.mjs';
import { findProgram, node, program, projectRoot, record, scratchFolder, tickscope, tickscopeJson } from './support/tickscope.mjs';
import { goldenInput, writePage } from './support/viewer.mjs';
import { checkComparison, CHECKS_OF_SAMPLES, checkStatus, OTHER_CHECKS } from './support/viewer_checks.mjs';
import { choose, dragOverTimeline, follow, readAll, stateOf, visit, withViewer } from './support/viewer_page.mjs';

const SEED = Number(process.env.SEED ?? 1);
const ROUNDS = Number(process.env.ROUNDS ?? 2);
const SWITCHES = { runtime: 'Node internals', dependency: 'Dependencies', native: 'Native' };

afterEach(killStarted);

function randomNumbers(name) {
  let state = [...name].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 2147483647, SEED) + 1;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

const exactly = (words) => `^(${words.map((word) => word.replace(/[^\w ]/g, '\\$&')).join('|')})$`;

/**
 * The --hide options that hide exactly one category of these functions. No option names a category, so they list its
 * files, and the names of its functions that share a file with others. There are none if such a name is ambiguous.
 */
function optionsToHide(category, functions) {
  const others = functions.filter((row) => row.category !== category);
  const [files, names] = [others.map((row) => row.file), others.flatMap((row) => [row.name, row.readable_name])].map((list) => new Set(list));
  const words = [...new Set(functions.filter((row) => row.category === category).map((row) => (row.file && !files.has(row.file) ? row.file : row.name)))];
  if (words.some((word) => names.has(word))) return undefined;
  const unsampled = { runtime: ['^node:[a-z]'], dependency: ['/node_modules/'], native: [] }[category];
  const patterns = Array.from({ length: Math.ceil(words.length / 100) }, (_, i) => exactly(words.slice(100 * i, 100 * i + 100)));
  return [...patterns, ...unsampled].flatMap((pattern) => ['--hide', pattern]);
}

/** Flips switches at random, and returns the options that do the same. */
async function flipSwitches(page, random, functions) {
  if (random() < 0.2) return follow(page, '.switches label', 'Only my code').then(() => ['--app']);
  const options = [];
  for (const [category, label] of Object.entries(SWITCHES)) {
    const hide = random() < 0.4 && optionsToHide(category, functions);
    if (hide) await follow(page, '.switches label', label).then(() => options.push(...hide));
  }
  return options;
}

/** Takes a choice other than the first from a picker, half of the time. Returns its value and its label. */
async function chooseAtRandom(page, picker, random) {
  const choices = await readAll(page, `[aria-label=${picker}] option:not(:first-child)`, (option) => [option.value, option.text]);
  const choice = choices[Math.floor(2 * random() ** 1.5 * choices.length)];
  if (choice) await choose(page, picker, choice[0]);
  return choice;
}

/** Runs commands on some inputs. Both browsers ask the same questions, so the answers are kept. */
function askerOf(inputs) {
  const answers = new Map();
  return (...options) => (...command) => {
    const args = [...command, ...inputs, ...options.flat(), '--limit', '0'];
    if (!answers.has(String(args))) answers.set(String(args), tickscopeJson(args));
    return answers.get(String(args));
  };
}

/** `filter` is what the page is made with. `views` are those that it must have, besides the usual ones. */
function checkAtRandom(name, inputs, views, filter = []) {
  const askWith = askerOf([...inputs, ...filter]);
  const functions = ['time', ...(views.includes('memory') ? ['allocated'] : [])].flatMap((measure) => tickscopeJson(['top', ...inputs, '--measure', measure, '--limit', '0']).rows);
  return withViewer(writePage(['html', ...inputs, ...filter]), {}, async (page) => {
    const random = randomNumbers(name);
    const pick = (list) => list[Math.floor(random() * list.length)];
    const tabs = await readAll(page, '.tab', (tab) => tab.dataset.key);
    for (const view of views) assert.ok(tabs.includes(view), `there is no view "${view}"`);
    for (let round = 0; round < ROUNDS; round++) {
      await visit(page, '#view=summary');
      if (round % 4 !== 1) await dragOverTimeline(page, 0.01 + 0.5 * random(), 0.52 + 0.47 * random());
      const { range } = await stateOf(page);
      const [thread, route] = [await chooseAtRandom(page, 'Thread', random), await chooseAtRandom(page, 'Route', random)];
      const byRange = range ? ['--range', range] : [];
      const byThread = thread ? ['--thread', thread[0]] : [];
      const byRoute = route ? ['--route', exactly([route[1]])] : [];
      const switches = await flipSwitches(page, random, functions);
      const ask = Object.assign(askWith(byRange, byThread, byRoute, switches), {
        withoutSwitches: askWith(byRange, byThread, byRoute),
        withOnlySwitches: askWith(switches),
        ofAllThreads: askWith(byRange, byRoute, switches),
        ofAllRoutes: askWith(byRange, byThread, switches),
        ofWholePage: askWith(),
      });
      await checkStatus(page, ask);
      for (const view of tabs) {
        await follow(page, `.tab[data-key=${view}]`);
        if (view in OTHER_CHECKS || ask('summary').ticks > 0) await { ...CHECKS_OF_SAMPLES, ...OTHER_CHECKS }[view](page, ask, pick);
      }
    }
  });
}

function recordRun(...command) {
  const folder = path.join(scratchFolder(), 'run');
  tickscope(['run', '-o', folder, ...command]);
  return folder;
}

test('the TypeScript compiler', (t) => checkAtRandom(t.name, [record([path.join(projectRoot, 'bench/check-types.cjs'), '1'], process.execPath)], ['stalls']));

test('a server with requests and heap samples', (t) => checkAtRandom(t.name, [goldenInput('cafe')], ['requests', 'memory', 'threads']));

test('a run with a worker and a busy pool, whole and through a filter', async (t) => {
  const folder = recordRun('--deopts', '--', node, program('threaded-work.js'), '1500');
  await checkAtRandom(t.name, [folder], ['stalls', 'threads']);
  await checkAtRandom('filtered', [folder], ['stalls', 'threads'], ['--ignore', 'JSON.parse']);
});

test('an attached process', async (t) => {
  const target = await user.startProgram('threaded-work.js', [], ['4000']);
  const folder = path.join(user.folder(), 'run');
  user.text('attach', target.pid, '-o', folder, '--duration', '2.8s');
  target.kill();
  await checkAtRandom(t.name, [folder], ['stalls', 'threads']);
});

const jsc = findProgram('jsc');
test("JavaScriptCore's bytecode", { skip: !jsc && 'needs jsc' }, (t) =>
  checkAtRandom(t.name, [recordRun('--bytecode', '--', jsc, program('hot-opcode.js'))], ['bytecode']));

test('a comparison of three runs a side', async (t) => {
  const logs = Array.from({ length: 6 }, () => record([program('word-index.js')]));
  const sides = [...logs.slice(0, 3), '--vs', ...logs.slice(3)];
  const [askWith, functions] = [askerOf(sides), tickscopeJson(['top', ...logs, '--limit', '0']).rows];
  await withViewer(writePage(['diff', ...sides]), {}, async (page) => {
    const random = randomNumbers(t.name);
    for (let round = 0; round < 3 * ROUNDS; round++) {
      await visit(page, '#view=comparison');
      await checkComparison(page, askWith(await flipSwitches(page, random, functions)));
    }
  });
});
