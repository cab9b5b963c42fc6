// An HTTP server on loopback that blocks once for 200 ms, among many short requests that arrive
// back to back. Prints how long the block took by its own clock.
'use strict';

const { spawn } = require('child_process');
const http = require('http');

const REQUESTS = 300;
const CONNECTIONS = 8;
let clockedMs = 0;

function plantedStall() {
  const start = process.hrtime.bigint();
  let sum = 0;
  for (const end = Date.now() + 200; Date.now() < end;) for (let i = 0; i < 2e4; i++) sum += Math.sqrt(i);
  clockedMs = Number(process.hrtime.bigint() - start) / 1e6;
  return sum;
}

function shortWork() {
  let sum = 0;
  for (let i = 0; i < 5e3; i++) sum += Math.cbrt(i);
  return sum;
}

function serve() {
  const server = http.createServer(function handle(request, response) {
    response.end(String(request.url === '/stall' ? plantedStall() : shortWork()));
  });
  server.listen(0, '127.0.0.1', () => {
    spawn(process.execPath, [__filename, server.address().port], { stdio: 'inherit' }).on('exit', (status) => {
      console.log(clockedMs);
      process.exit(status);
    });
  });
}

async function sendRequests(port) {
  const agent = new http.Agent({ keepAlive: true });
  const get = (path) => new Promise((resolve, reject) => {
    http.get({ host: '127.0.0.1', port, path, agent }, (response) => response.resume().on('end', resolve)).on('error', reject);
  });
  let sent = 0;
  await Promise.all(Array.from({ length: CONNECTIONS }, async () => {
    while (sent < REQUESTS) await get(++sent === REQUESTS / 2 ? '/stall' : '/');
  }));
  agent.destroy();
}

if (process.argv[2]) sendRequests(process.argv[2]);
else serve();
