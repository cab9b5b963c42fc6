// A primary that starts copies of planted-work.js, in a cluster or below a shell, and passes jobs on to them.
const { spawn } = require('node:child_process');
const cluster = require('node:cluster');
const { once } = require('node:events');
const path = require('node:path');
const { serve } = require('./planted.js');

const script = path.join(__dirname, 'planted-work.js');
const children = new Map();
const answerOf = async (child) => JSON.parse(await once(child.stdout, 'data'));

/** Waits until a child is ready, and returns the id of its Node process. */
async function adopt(child) {
  const { pid } = await answerOf(child);
  children.set(pid, child);
  return pid;
}

cluster.setupPrimary({ exec: script, silent: true });
serve({
  fork: () => adopt(cluster.fork().process),
  // The second command keeps the shell from replacing itself with Node.
  startBelowShell: () => adopt(spawn('sh', ['-c', '"$@"; true', 'sh', process.execPath, ...process.execArgv, script])),
  pass(pid, ...job) {
    children.get(pid).stdin.write(`${JSON.stringify(job)}\n`);
    return answerOf(children.get(pid));
  },
});
