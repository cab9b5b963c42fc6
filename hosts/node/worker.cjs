// The thread that runs the WebAssembly build under Node.
'use strict';

const { workerData } = require('worker_threads');
const runTickscope = require('../exchange.cjs');
const files = require('./files.cjs');
const askMainThread = require('./main_thread.cjs');
const programs = require('./programs.cjs');

runTickscope(require(workerData.loader), askMainThread('compiled'), { ...files, ...programs }, workerData.words)
  .then((status) => askMainThread('exit', status));
