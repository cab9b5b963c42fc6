// Runs the static binary for this processor on Linux, and the WebAssembly build anywhere else.
'use strict';

const { existsSync } = require('fs');
const path = require('path');

const binary = path.join(__dirname, `../../${process.platform}-${process.arch}/tickscope`);

async function runNative() {
  const { Command, dieBySignal } = require('./command.cjs');
  const command = new Command({ program: binary, words: [binary, ...process.argv.slice(2)], environment: {}, outputFile: '' });
  await command.started;
  await command.ended;
  command.release();
  if (command.news.signal !== 0) dieBySignal(command.news.signal);
  process.exit(command.news.status);
}

if (process.env.TICKSCOPE_WASM === '1' || !existsSync(binary)) {
  require('./wasm.cjs');
} else {
  runNative().catch((error) => {
    console.error(`tickscope: ${binary}: cannot be run: ${error.code}; set TICKSCOPE_WASM=1 to use the WebAssembly build`);
    process.exit(1);
  });
}
