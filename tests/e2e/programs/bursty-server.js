// An HTTP server on loopback that clocks its own handlers. It prints its port, and answers
// /truth with what it has measured.
'use strict';

const spent = {};

/** Each handler has a loop of its own, so that no helper can be inlined into all of them. */
function handler(name, ms) {
  return new Function('spent', `return function ${name}() {
    const start = performance.now();
    for (let sum = 0; performance.now() - start < ${ms};) for (let i = 0; i < 500; i++) sum = (sum + i) % 9973;
    spent.${name} = (spent.${name} ?? 0) + performance.now() - start;
  }`)(spent);
}

const routes = { '/short': handler('short', 0.4), '/medium': handler('medium', 4), '/block': handler('block', 150) };

function handle(request, response) {
  routes[request.url]?.();
  const { user, system } = process.cpuUsage();
  response.end(JSON.stringify({ spent, wall: performance.now(), idle: performance.nodeTiming.idleTime, cpu: (user + system) / 1000 }));
}

const server = require('http').createServer(handle);
server.listen(0, '127.0.0.1', () => console.log(server.address().port));
