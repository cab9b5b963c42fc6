// Time and peak memory for large JSON profiles, beside Node's for JSON.parse.
// Usage: node bench/formats.mjs BUILD
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { measure, printTable } from './measure.mjs';

const TRACE_BYTES = 500e6;
const tickscope = path.resolve(process.argv[2] ?? 'build', 'tickscope');
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'tickscope-formats-'));

/** A real profile of the TypeScript compiler. Nearly all of it is nodes. */
function recordCpuprofile() {
  const program = fileURLToPath(new URL('check-types.cjs', import.meta.url));
  execFileSync(process.execPath, ['--cpu-prof', '--cpu-prof-interval=100', '--cpu-prof-name=types.cpuprofile', program, '20'], { cwd: scratch, stdio: 'ignore' });
  return path.join(scratch, 'types.cpuprofile');
}

/** The other extreme: an hour of samples in a few functions. */
function writeLongCpuprofile() {
  const nodes = Array.from({ length: 1000 }, (_, i) => ({ id: i + 1, parent: i > 0 ? 1 : undefined, callFrame: { functionName: i > 0 ? `f${i}` : '(root)', url: 'a.js', lineNumber: i } }));
  const samples = Array.from({ length: 3_600_000 }, (_, i) => 2 + (i % 999));
  const file = path.join(scratch, 'long.cpuprofile');
  fs.writeFileSync(file, JSON.stringify({ nodes, samples, timeDeltas: samples.map((id) => 500 + id) }));
  return file;
}

/**
 * A trace that holds a profile in chunks, among tasks and other events of the sampled thread.
 * @param {string} cpuprofile
 */
function writeTrace(cpuprofile) {
  const { nodes, samples, timeDeltas, startTime } = JSON.parse(fs.readFileSync(cpuprofile, 'utf8'));
  const file = path.join(scratch, 'large.trace.json');
  const out = fs.openSync(file, 'w');
  const ids = { pid: 1, tid: 1, id: '0x1', ph: 'P', ts: startTime };
  let bytes = fs.writeSync(out, `{"traceEvents":[${JSON.stringify({ ...ids, name: 'Profile', args: { data: { startTime } } })}`);
  /** @param {object[]} events */
  const write = (events) => (bytes += fs.writeSync(out, events.map((event) => `,\n${JSON.stringify(event)}`).join('')));
  for (let at = 0; at < Math.max(nodes.length, samples.length); at += 100) {
    const cpuProfile = { nodes: nodes.slice(at, at + 100), samples: samples.slice(at, at + 100) };
    write([{ ...ids, name: 'ProfileChunk', args: { data: { cpuProfile, timeDeltas: timeDeltas.slice(at, at + 100) } } }]);
  }
  for (let ts = startTime; bytes < TRACE_BYTES;) {
    write(Array.from({ length: 1000 }, (_, i) => ({ args: {}, cat: 'disabled-by-default-devtools.timeline', dur: 9, name: i % 2 ? 'RunTask' : 'UpdateLayer', ph: 'X', pid: 1, tdur: 8, tid: 1, ts: (ts += 5), tts: ts })));
  }
  fs.writeSync(out, ']}');
  fs.closeSync(out);
  return file;
}

/** @param {string} title @param {string} file @param {number} bar @returns {string[]} A row of the table. */
function measureFile(title, file, bar) {
  const megabytes = fs.statSync(file).size / 1e6;
  const parse = [process.execPath, '-e', 'JSON.parse(require("fs").readFileSync(process.argv[1], "utf8"))', file];
  const [ours, peer] = measure([[tickscope, 'top', file], parse], megabytes < 100 ? 8 : 1);
  const share = ours.megabytes / megabytes;
  return [title, `${megabytes.toFixed(0)} MB`, `${ours.ms.toFixed(0)} ms`, `${ours.megabytes.toFixed(0)} MB`, share.toFixed(2),
    `${bar}: ${share <= bar ? 'met' : 'MISSED'}`, `${peer.ms.toFixed(0)} ms, ${peer.megabytes.toFixed(0)} MB`, (ours.ms / peer.ms).toFixed(2)];
}

try {
  const cpuprofile = recordCpuprofile();
  printTable([['top', 'size', 'time', 'peak', 'peak / size', 'at most', 'JSON.parse', 'time / JSON.parse'],
    measureFile('.cpuprofile, mostly nodes', cpuprofile, 2),
    measureFile('.cpuprofile, mostly samples', writeLongCpuprofile(), 2),
    measureFile('trace', writeTrace(cpuprofile), 0.25)]);
} finally {
  fs.rmSync(scratch, { recursive: true });
}
