// tickscope beside `node --prof-process` and `wc -l`, and its other commands beside `report`.
// Usage: node bench/import.mjs BUILD LOGS, a folder of *.log files.
// A log of 2 GB or more is only read for the cost of a byte; without one, a longer one is made up.
// Set PEER_LIMIT_MB to spare Node's tool the logs above that size; it needs minutes for each 100 MB.
import fs from 'node:fs';
import path from 'node:path';
import { measure, printTable, timeOnce } from './measure.mjs';

const [build, folder] = process.argv.slice(2);
const tickscope = path.resolve(build, 'tickscope');
const peerLimit = Number(process.env.PEER_LIMIT_MB ?? Infinity);
const allLogs = fs.readdirSync(folder).filter((name) => name.endsWith('.log'))
  .map((name) => ({ name, file: path.join(folder, name), megabytes: fs.statSync(path.join(folder, name)).size / 1e6 }))
  .sort((a, b) => a.megabytes - b.megabytes);
const logs = allLogs.filter(({ megabytes }) => megabytes < 2000);
if (logs.length === 0) throw new Error(`${folder} holds no *.log file under 2 GB`);

const otherCommands = [
  'summary', 'top', 'tree', 'tree --bottom-up', 'lines', 'deopts', 'ics', 'bytecode', 'stalls', 'timeline', 'flame', 'symbols',
  'rewrite', 'html -o /dev/null',
  ...['folded', 'pprof', 'cpuprofile', 'speedscope', 'trace', 'ndjson'].map((format) => `export --format ${format}`),
];

/** @param {string} label @param {import('./measure.mjs').Cost} cost @param {number} baseMs */
const row = (label, { ms, megabytes }, baseMs) =>
  [label, `${ms.toFixed(1)} ms`, `${megabytes.toFixed(0)} MB`, (ms / baseMs).toFixed(ms > 100 * baseMs ? 0 : 2)];

/** @param {(typeof logs)[number]} log */
function compareOn({ name, file, megabytes }) {
  const report = [tickscope, 'report', file];
  const [ours, counting] = measure([report, ['wc', '-l', file]], 12);
  const rows = [[`${name}, ${megabytes.toFixed(1)} MB`, 'time', 'peak memory', 'time / report'], row('tickscope report', ours, ours.ms), row('wc -l', counting, ours.ms)];
  if (megabytes <= peerLimit) {
    // Node's tool takes long enough for the machine's speed to change, so it has report on both sides.
    const rounds = Array.from({ length: 3 }, () => {
      const before = measure([report], 6)[0];
      const [peer] = measure([[process.execPath, '--prof-process', file]], 1);
      return { ...peer, ratio: peer.ms / ((before.ms + measure([report], 6)[0].ms) / 2) };
    });
    const [, middle] = rounds.sort((a, b) => a.ratio - b.ratio);
    rows.push(row('node --prof-process', middle, middle.ms / middle.ratio));
  }
  if (megabytes >= 5) {
    const [again, ...others] = measure([report, ...otherCommands.map((words) => [tickscope, ...words.split(' '), file])], 6);
    rows.push(...others.map((cost, index) => row(`tickscope ${otherCommands[index]}`, cost, again.ms)));
  }
  printTable(rows);
}

/**
 * Writes one long log of one process: `log`, then its ticks again and again, each time later.
 * @param {string} log @param {string} target @param {number} bytes
 */
function lengthen(log, target, bytes) {
  const text = fs.readFileSync(log, 'latin1');
  const ticks = [...text.matchAll(/^(tick,\w+,)(\d+)(,.*\n)/gm)];
  const span = Number(ticks[ticks.length - 1][2]);
  fs.writeFileSync(target, text, 'latin1');
  for (let lap = 1; fs.statSync(target).size < bytes; lap++) {
    fs.appendFileSync(target, ticks.map(([, head, time, tail]) => head + (Number(time) + lap * span) + tail).join(''), 'latin1');
  }
}

/** The cost of a byte in the largest log and in one of 2 GB, from a file and through a gzip pipe. */
function compareScale() {
  const scratch = fs.mkdtempSync(path.join(build, 'scale-'));
  try {
    const largest = logs[logs.length - 1];
    const giant = allLogs[logs.length]?.file ?? path.join(scratch, 'ticks-repeated.log');
    if (!fs.existsSync(giant)) lengthen(largest.file, giant, 2 ** 31);
    const cases = [largest.file, giant].flatMap((file, index) => {
      const packed = path.join(scratch, `${index}.gz`);
      timeOnce(['sh', '-c', 'gzip -1 <"$1" >"$2" && sync', 'sh', file, packed]);
      return [{ file, how: '', command: [tickscope, 'report', file] },
        { file, how: ', gzip pipe', command: ['sh', '-c', 'cat "$1" | "$2" report -', 'sh', packed, tickscope] }];
    });
    const costs = measure(cases.map(({ command }) => command), 8);
    const rows = [['report on', 'time', 'peak memory', 'ns / byte'],
      ...cases.map(({ file, how }, index) => row(path.basename(file) + how, costs[index], fs.statSync(file).size / 1e6))];
    printTable(rows);
  } finally {
    fs.rmSync(scratch, { recursive: true });
  }
}

logs.forEach(compareOn);
if (logs[logs.length - 1].megabytes >= 100) compareScale();
