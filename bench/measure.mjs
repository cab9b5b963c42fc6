// Times whole processes, and prints tables.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** @typedef {{ ms: number, megabytes: number }} Cost */

/** @param {number[]} values */
export const median = (values) => [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)];

/** @param {number} ratio */
export const percentMore = (ratio) => `${ratio >= 1 ? '+' : ''}${(100 * (ratio - 1)).toFixed(1)}%`;

/** The word for a bar. A miss makes the benchmark fail. @param {boolean} isMet */
export function verdict(isMet) {
  if (!isMet) process.exitCode = 1;
  return isMet ? 'met' : 'MISSED';
}

/**
 * Runs a command with its output read and thrown away. Throws if it fails.
 * @param {string[]} command
 * @returns {number} Milliseconds on the clock.
 */
export function timeOnce([program, ...args]) {
  const start = performance.now();
  const { status, stderr, error } = spawnSync(program, args, { stdio: ['ignore', 'ignore', 'pipe'], maxBuffer: 1 << 28 });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed: ${error ?? stderr}`);
  return performance.now() - start;
}

/**
 * Runs the commands in turn, `rounds` times over, so that noise meets them alike. The first round
 * runs under GNU time for the peak memory, and counts for time only if it is the only one.
 * @param {string[][]} commands
 * @param {number} rounds
 * @returns {Cost[]} Median time and peak memory of each.
 */
export function measure(commands, rounds) {
  const report = path.join(os.tmpdir(), `tickscope-bench-${process.pid}.txt`);
  const first = commands.map((command) => ({
    ms: timeOnce(['/usr/bin/time', '-f', '%M', '-o', report, ...command]),
    megabytes: (Number(fs.readFileSync(report, 'utf8')) * 1024) / 1e6,
  }));
  fs.rmSync(report);
  const times = Array.from({ length: rounds - 1 }, () => commands.map(timeOnce));
  return first.map((cost, index) => (rounds > 1 ? { ...cost, ms: median(times.map((round) => round[index])) } : cost));
}

/** @param {string[][]} rows The first is the header. All but the first column align right. */
export function printTable(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  for (const row of rows) {
    console.log(row.map((cell, column) => (column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]))).join('   '));
  }
  console.log();
}
