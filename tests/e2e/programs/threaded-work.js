// A main thread, a named worker and the thread pool, all busy in bursts. It prints its id, and works for some seconds.
'use strict';
const { pbkdf2 } = require('crypto');
const { isMainThread, Worker, workerData } = require('worker_threads');

function fib(n) {
  return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

function spin(ms, work) {
  for (const end = Date.now() + ms; Date.now() < end;) work();
}

function resizeImages() {
  spin(90, () => fib(18));
}

function parseOrders() {
  const text = JSON.stringify(Array.from({ length: 500 }, (_, id) => ({ id, note: `order ${id}` })));
  spin(70, () => JSON.parse(text).filter(({ note }) => /\d5$/.test(note)));
}

const end = workerData ?? Date.now() + Number(process.argv[2]);
const repeat = (work, pauseMs) => setTimeout(() => Date.now() < end && (work(), repeat(work, pauseMs)), pauseMs);
const hashPassword = () => Date.now() < end && pbkdf2('secret', 'salt', 30_000, 32, 'sha512', hashPassword);

if (isMainThread) {
  new Worker(__filename, { name: 'thumbnails', workerData: end }).on('online', () => {
    console.log(JSON.stringify({ pid: process.pid }));
    repeat(parseOrders, 130);
    setTimeout(() => [1, 2, 3, 4, 5, 6].forEach(hashPassword), (end - Date.now()) / 2);
  });
} else {
  repeat(resizeImages, 170);
}
