// A program to attach to. Its arguments name the habits below. It prints "ready", and then does
// what each line of its input names.
const { execFileSync, spawn } = require('node:child_process');
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const http = require('node:http');
const { Worker, isMainThread, workerData } = require('node:worker_threads');

function burn(ms) { for (const end = Date.now() + ms; Date.now() < end;); }

// Each thread has a function of its own, so a profile shows which thread it is of. They are callers,
// because Node 20 can leave out an innermost function that was compiled before profiling began.
function spinInMain() { burn(5); }
function spinInFirstWorker() { burn(5); }
function spinInLateWorker() { burn(5); }
function spinLastOfAll() { burn(150); }

const say = (text) => fs.writeSync(1, `${text}\n`);
const startWorker = (habit) => new Worker(__filename, { workerData: habit }).unref();

// Answers as an inspector does until the WebSocket is open, and then sends `frame`.
function feignInspector(frame) {
  const server = http.createServer((request, response) => response.end('[{"type":"node","id":"1"}]'));
  server.on('upgrade', (request, socket) => {
    const accept = createHash('sha1').update(`${request.headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`).digest('base64');
    socket.on('error', () => {});
    socket.write(`HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`);
    socket.write(Buffer.from(frame));
  });
  server.listen(0, '127.0.0.1', () => say('serving'));
}

const habits = {
  spin: () => setInterval(spinInMain, 10).unref(),
  hang() { for (;;) spinInMain(); },
  worker: () => startWorker('firstWork'),
  lateWorker: () => startWorker('lateWork'),
  firstWork: () => setInterval(spinInFirstWorker, 10),
  lateWork: () => setInterval(spinInLateWorker, 10),
  serve: () => http.createServer().on('connection', () => say('the app was contacted')).listen(0, '127.0.0.1').unref(),
  serveInWorker: () => startWorker('serveForEver'),
  serveForEver() { habits.serve().ref().on('listening', () => say('serving')); },
  feignHugeMessage() { habits.listenForSignal(); startWorker('announceTerabyte'); },
  feignBrokenMessage() { habits.listenForSignal(); startWorker('sendOpenBrace'); },
  announceTerabyte: () => feignInspector([0x81, 127, 0, 0, 1, 0, 0, 0, 0, 0]),
  sendOpenBrace: () => feignInspector([0x81, 1, 0x7b]),
  listenForSignal: () => process.on('SIGUSR1', () => say('own listener')),
  dropHandler: () => process.on('SIGUSR1', say).off('SIGUSR1', say),
  openInspector: () => require('node:inspector').open(0),
  sayPort: () => say(`debugPort ${process.debugPort}`),
  // Stays in native code until the file "go" exists.
  block: () => execFileSync('sh', ['-c', 'echo blocked; while [ ! -e go ] && kill -0 $PPID; do sleep 0.05; done'], { stdio: ['ignore', 1, 'ignore'] }),
  child: () => spawn(process.execPath, [...process.execArgv, __filename, 'spin'], { stdio: ['pipe', 1, 2] }),
  briefChild: () => spawn(process.execPath, [...process.execArgv, '-e', 'setTimeout(() => {}, 600 - 1000 * process.uptime())']),
  finish() { spinLastOfAll(); process.exitCode = 7; process.stdin.destroy(); },
  exit() { spinLastOfAll(); process.exit(7); },
};

if (isMainThread) {
  for (const habit of process.argv.slice(2)) habits[habit]();
  process.stdin.on('data', (lines) => String(lines).trim().split('\n').forEach((habit) => habits[habit]()));
  setImmediate(() => say(`ready ${process.pid}`));
} else {
  habits[workerData]();
}
