import assert from 'node:assert/strict';

import { attempt, tickscope } from './tickscope.mjs';

/** Each command must succeed, or say in one line why it cannot. */
export function runEveryCommand(file) {
  for (const command of ['summary', 'top', 'tree', 'report', 'flame', 'html -o -', 'export --format trace', `diff ${file} --vs`]) {
    assert.notEqual(tickscope([...command.split(' '), file]), '', command);
  }
  for (const command of ['lines', 'deopts', 'ics', 'bytecode', 'timeline', 'stalls', 'symbols']) {
    const { status, stdout, stderr } = attempt([command, file]);
    assert.ok(status === 0 || status === 1, `${command}: ${stderr}`);
    assert.notEqual(stdout + stderr, '', command);
    assert.doesNotMatch(stderr, /cannot read/, command);
  }
  assert.match(attempt(['rewrite', file]).stderr, /not a V8 log/);
}
