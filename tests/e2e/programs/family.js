// Starts a relative in each way that Node offers. Each is busy in a function named after that way.
const { execSync, fork, spawn } = require('node:child_process');
const { once } = require('node:events');
const { Worker, workerData } = require('node:worker_threads');

function work(name) {
  new Function(`(function ${name}() { for (let i = 0, x = 0; i < 3e7; i++) x = (x + i) | 0; })()`)();
}

async function main() {
  process.chdir('/');
  // One after the other, so that the second may get the first one's address.
  await once(new Worker(__filename, { workerData: 'inWorker' }), 'exit');
  await once(new Worker(__filename, { workerData: 'inWorkerWithArgv', execArgv: process.execArgv }), 'exit');
  await once(fork(__filename, ['inFork']), 'exit');
  await once(spawn('node', [__filename, 'inSpawnByName']), 'exit');
  await once(spawn(process.execPath, [__filename, 'inSpawnByPath'], { env: {} }), 'exit');
  execSync(`${process.execPath} "${__filename}" inShell`);
}

const role = workerData ?? process.argv[2];
if (role) work(role);
else main();
