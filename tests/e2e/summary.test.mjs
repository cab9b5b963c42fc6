// What the summary advises, on logs whose every sample is known.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MadeUpLog } from './support/made-up-log.mjs';
import { tickscope } from './support/tickscope.mjs';

test('where no function stands out, none is blamed for the stall or suggested', () => {
  const log = new MadeUpLog();
  const script = log.script('/app/app.js', '');
  const main = log.js('main', script).at();
  for (let i = 0; i < 20; i++) log.ticks(10, [log.js(`part${i}`, script).at(), main]);
  const summary = tickscope([log.save()]);
  assert.match(summary, /for 200 ms +many functions; most in part0 \(5%\)/);
  assert.match(summary, /Next\n +tickscope top .* --sort total/);
});

test('a minified line is not quoted from its start', () => {
  const log = new MadeUpLog();
  const script = log.script('/app/min.js', `${'unrelated();'.repeat(100)}function tiny(){whirl()}`);
  log.ticks(10, [log.js('tiny', script, 'function tiny', ['whirl']).at('whirl')]);
  assert.match(tickscope([log.save()]), /min\.js:1 .*\(minified; tiny starts at column 1201\)/);
});

test('room that a shortened path leaves goes to the names', () => {
  const log = new MadeUpLog();
  const script = log.script(`/${'a-long-folder-name'.repeat(4)}/a.js`, '');
  const name = 'a'.repeat(38);
  log.ticks(10, [log.native('Builtin', 'ABuiltinWithALongName'), log.js(name, script).at()]);
  assert.match(tickscope([log.save()]), new RegExp(`${name} .* …/a\\.js:1 +mostly ABuiltinWithALongName`));
});
