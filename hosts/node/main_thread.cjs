// Lets the worker ask wasm.cjs for a service, and wait for the answer.
'use strict';

const { receiveMessageOnPort, workerData } = require('worker_threads');

/** @param {string} name @param {unknown[]} values @returns {any} */
module.exports = function askMainThread(name, ...values) {
  /** @type {{port: import('worker_threads').MessagePort, isAnswered: Int32Array}} */
  const { port, isAnswered } = workerData;
  Atomics.store(isAnswered, 0, 0);
  port.postMessage([name, ...values]);
  while (Atomics.load(isAnswered, 0) === 0) Atomics.wait(isAnswered, 0, 0);
  const reply = receiveMessageOnPort(port)?.message;
  if ('code' in reply) throw Object.assign(new Error(name), reply);
  return reply.value;
};
