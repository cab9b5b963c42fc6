// Makes known amounts of garbage and of live objects. Run it with inlining off.
const { Worker, isMainThread } = require('node:worker_threads');
const { serve } = require('./planted.js');

// An array of this many small integers takes 10 kB.
const LENGTH = 1250;
const held = (exports.held = { table: [], cache: [], leak: [], last: null });

function buildTable() {
  for (let i = 0; i < 2000; i++) held.table.push(new Array(LENGTH));
}

function makeGarbage() {
  for (let i = 0; i < 10; i++) held.last = new Array(LENGTH);
}

function fillCache(step) {
  for (let i = 0; i < 2; i++) held.cache[(2 * step + i) % 2000] = new Array(LENGTH);
}

function leak() {
  held.leak.push(new Array(LENGTH));
}

/** Allocates 20 MB for a table, 400 MB of garbage and 80 MB for a cache of 20 MB. It may also leak 40 MB. */
function work(leaks) {
  buildTable();
  for (let step = 0; step < 4000; step++) {
    makeGarbage();
    fillCache(step);
    if (leaks) leak();
  }
}

if (isMainThread) {
  serve({
    work,
    workInWorker: () => new Promise((resolve) => new Worker(__filename).on('exit', resolve)),
    hang() {
      console.log('"hanging"');
      for (;;);
    },
    stopGracefully: () => void process.on('SIGINT', () => setTimeout(() => process.exit(7), 2500)),
  });
} else {
  setImmediate(() => work(true));
}
