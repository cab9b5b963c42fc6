// A small JSON service for bench/attach.mjs. It prints its port. /cpu gives its CPU time so far.
'use strict';
const http = require('node:http');

const catalogue = Array.from({ length: 200 }, (_, id) => ({ id, name: `item ${(id * 7919) % 1009}`, cents: (id * 137) % 5000 }));

/** @param {number} limit */
function cheapest(limit) {
  return catalogue.filter((item) => item.cents <= limit).sort((a, b) => a.cents - b.cents).slice(0, 20);
}

const server = http.createServer((request, response) => {
  const url = new URL(request.url ?? '', 'http://localhost');
  response.setHeader('content-type', 'application/json');
  if (url.pathname === '/cpu') {
    const { user, system } = process.cpuUsage();
    response.end(String(user + system));
  } else {
    response.end(JSON.stringify(cheapest(Number(url.searchParams.get('limit')))));
  }
});
server.listen(0, '127.0.0.1', () => console.log(/** @type {import('node:net').AddressInfo} */ (server.address()).port));
process.on('SIGTERM', () => process.exit());
