// What the programs that tests attach to have in common.
const fs = require('node:fs');
const readline = require('node:readline');

/** Prints a line of JSON at once, also in a worker or just before a hang. */
function say(value) {
  fs.writeSync(1, `${JSON.stringify(value ?? null)}\n`);
}

/** Says that the program is ready. Then each line [JOB, ...ARGS] of stdin calls a job, whose result is said. */
function serve(jobs, ready = {}) {
  const all = { ping: () => 'pong', exit: () => process.exit(), ...jobs };
  readline.createInterface(process.stdin).on('close', all.exit).on('line', async (line) => {
    const [job, ...args] = JSON.parse(line);
    say(await all[job](...args));
  });
  say({ pid: process.pid, ...ready });
}

module.exports = { say, serve };
