// Jobs whose hot functions, lines and times are known. Tests find a line by the comment at its end.
const { execFileSync } = require('node:child_process');
const crypto = require('node:crypto');
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const { setImmediate: turn, setTimeout: sleep } = require('node:timers/promises');
const { promisify } = require('node:util');
const { Worker, isMainThread, parentPort, workerData } = require('node:worker_threads');
const { say, serve } = require('./planted.js');

const threadCpuMs = (thread = 'thread-self') => parseInt(fs.readFileSync(`/proc/${thread}/schedstat`, 'latin1')) / 1e6;

/** Calls `step` until this thread has had the processor for `ms`, and returns for how long it had it. */
function repeat(step, ms) {
  const start = threadCpuMs();
  for (let calls = 1; threadCpuMs() - start < ms;) {
    const before = performance.now();
    for (let i = 0; i < calls; i++) step();
    if (performance.now() - before < 5) calls *= 2;
  }
  return threadCpuMs() - start;
}

function inner(x) {
  for (let i = 0; i < 100; i++) {
    x = ((((((((x + i) % 9973 + 7) % 9967 + 1) % 9949 + 3) % 9941 + 5) % 9931 + 9) % 9929 + 2) % 9923 + 4) % 9907; // inner's work
  }
  return x;
}

let result = 1;

function outer() {
  for (let i = 0; i < 20; i++) {
    result = inner(result); // outer's call
  }
}

const larger = (ms) => repeat(outer, ms);
const smaller = (ms) => repeat(outer, ms);
const inWorker = (ms) => repeat(outer, ms);

function backtrack(length = 14) {
  return /^(a+)+b$/.test('a'.repeat(length)); // the match
}

const kept = new Array(50_000).fill(null);

function litter() {
  for (let i = 0; i < 1000; i++) kept[result++ % kept.length] = { list: [i, i] }; // the garbage
}

function collect() {
  globalThis.gc(); // the collection
}

function loop(ms) {
  for (const end = performance.now() + ms; performance.now() < end;) outer(); // the loop
}

function runChild(ms) {
  execFileSync('sleep', [String(ms / 1000)]); // the blocking call
}

function nap(ms) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms); // the wait
}

function spinForever() {
  for (let x = 0; ;) x = (x + 1) % 9973; // the endless loop
}

/** Calls a function in a turn of the event loop of its own, and returns how long it took. */
async function timeAlone(step, ms) {
  await sleep(40);
  const start = performance.now();
  step(ms);
  const took = performance.now() - start;
  await sleep(40);
  return took;
}

/** Makes made_N, which only via_N calls and which only works on line 4 + N % 7 of its script. */
function makeFunction(n) {
  return new Function(`function made_${n}(x) {
    ${'\n'.repeat(n % 7)}for (let i = 0; i < 300; i++) x = (x + i + ${n}) % 9973; return x; }
    return function via_${n}() { let x = 0; for (let i = 0; i < 100; i++) x = made_${n}(x); return x; }`)();
}

// Each of them only ever calls the made functions whose number leaves its own remainder by three.
const callers = [function caller0(made) { made(); }, function caller1(made) { made(); }, function caller2(made) { made(); }];

const workers = {};

const jobs = {
  work: (ms) => repeat(outer, ms),
  larger,
  smaller,
  match: (ms) => repeat(backtrack, ms),
  addon(file, ms) {
    const { burn } = require(file);
    return repeat(function callAddon() { burn(); }, ms); // the addon's call
  },
  split(rounds) {
    const spent = { larger: 0, smaller: 0 };
    for (let i = 0; i < rounds; i++) {
      spent.larger += larger(70);
      spent.smaller += smaller(30);
    }
    return spent;
  },
  async garbage(rounds) {
    for (let i = 0; i < rounds; i++) {
      repeat(litter, 40);
      repeat(outer, 20);
      collect();
      await turn();
    }
  },
  async stalls(ms) {
    const took = {};
    for (const step of [loop, runChild, nap]) took[step.name] = await timeAlone(step, ms);
    return took;
  },
  async slices(count) {
    for (let i = 0; i < count; i++) await turn(loop(2));
  },
  /** Returns the CPU time of all threads but this one. */
  async hash(ms) {
    const others = () => fs.readdirSync('/proc/self/task').filter((id) => Number(id) !== process.pid)
      .reduce((total, id) => total + threadCpuMs(`self/task/${id}`), 0);
    const before = others();
    while (others() - before < ms) await promisify(crypto.pbkdf2)('a', 'b', 3e5, 64, 'sha512');
    return others() - before;
  },
  churn(ms) {
    let n = 0;
    for (const start = threadCpuMs(); threadCpuMs() - start < ms; n++) {
      const made = makeFunction(n);
      for (let i = 0; i < 8; i++) callers[n % 3](made);
      if (n % 10 === 9) collect();
    }
    return n;
  },
  async listen() {
    await once(http.createServer().listen(0, '127.0.0.1'), 'listening');
  },
  /** Works in slices until the program ends. */
  keepBusy() {
    (function busy() { setImmediate(busy, loop(5)); })();
  },
  echoSignal(name) {
    process.on(name, () => say(name));
  },
  async startWorker(name) {
    workers[name] = new Worker(__filename, { name });
    await once(workers[name], 'message');
  },
  async inWorker(name, ms) {
    workers[name].postMessage(ms);
    return (await once(workers[name], 'message'))[0];
  },
  /** Answers just before it hangs. */
  hang(how) {
    say(how);
    ({ spinForever, backtrack, runChild, nap })[how](how === 'backtrack' ? 60 : 60_000); // the hang
  },
  hangInWorker(how) {
    new Worker(__filename, { workerData: how });
    return new Promise(() => {});
  },
};

if (require.main !== module) {
  module.exports = jobs;
} else if (isMainThread) {
  serve(jobs, { hasMaglev: Boolean(process.config.variables.v8_enable_maglev) });
} else if (workerData) {
  jobs.hang(workerData);
} else {
  parentPort.on('message', (ms) => parentPort.postMessage(inWorker(ms))).postMessage('ready');
}
