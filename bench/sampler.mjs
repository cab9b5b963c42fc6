// What the embeddable sampler costs. Usage: node bench/sampler.mjs BUILD_FOLDER [ROUNDS]
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { median, timeOnce } from './measure.mjs';

const [build = 'build', rounds = '301'] = process.argv.slice(2);
const duk = path.resolve(build, 'tickscope-duk');
const workload = fileURLToPath(new URL('duktape-workload.cjs', import.meta.url));
const barPercent = 3;

/** @param {string[]} flags */
const timeDuktape = (flags) => timeOnce([duk, ...flags, workload]);

/**
 * The median, and the ranks around it that hold the true one 95 times in 100.
 * @param {number[]} percents
 */
function describe(percents) {
  const sorted = [...percents].sort((a, b) => a - b);
  const rank = Math.max(0, Math.floor(sorted.length / 2 - 0.98 * Math.sqrt(sorted.length)));
  const [low, high] = [sorted[rank], sorted[sorted.length - 1 - rank]];
  return { low, high, text: `${median(sorted).toFixed(1)}% (95% interval ${low.toFixed(1)}% to ${high.toFixed(1)}%)` };
}

/**
 * A shared machine's speed changes from second to second, so the runs are short and many, and each
 * is held against its neighbours. Each writes a new log: freeing an old one is no cost of sampling.
 * @param {string} log
 */
function measureOverhead(log) {
  const variants = [['--no-sampling'], ['--output', log], ['--no-sampling']];
  /** @type {number[][]} */
  const [off, on, offAgain] = [[], [], []];
  timeDuktape(variants[1]);
  for (let round = 0; round < Number(rounds); round++) {
    fs.rmSync(log);
    // Each takes each place in turn, so that drift favours none.
    for (const place of [0, 1, 2]) {
      const variant = (round + place) % 3;
      [off, on, offAgain][variant].push(timeDuktape(variants[variant]));
    }
  }
  const overhead = describe(on.map((time, i) => 100 * ((2 * time) / (off[i] + offAgain[i]) - 1)));
  const noise = describe(offAgain.map((time, i) => 100 * (time / off[i] - 1)));
  const ticks = fs.readFileSync(log, 'utf8').match(/^tick,/gm)?.length ?? 0;
  const verdict = overhead.high <= barPercent ? 'met' : overhead.low > barPercent ? 'MISSED' : 'too noisy to tell';
  console.log(`Duktape at 1 kHz: ${rounds} interleaved rounds of ${median(off).toFixed(0)} ms, ${ticks} samples in the last`);
  console.log(`  sampling on against off   ${overhead.text}; at most ${barPercent}%: ${verdict}`);
  console.log(`  noise, off against off    ${noise.text}`);
  if (verdict === 'MISSED') process.exitCode = 1;
}

function measurePublishing() {
  execFileSync('cmake', ['--build', build, '--target', 'publish-position']);
  /** @type {{empty: number, position: number, call: number}} */
  const each = JSON.parse(execFileSync(path.resolve(build, 'publish-position'), { encoding: 'utf8' }));
  console.log(`Publishing at 1 kHz, for a turn of a loop that takes ${each.empty.toFixed(2)} ns when empty`);
  console.log(`  a position                ${each.position.toFixed(2)} ns`);
  console.log(`  a call and its return     ${each.call.toFixed(2)} ns`);
}

if (fs.existsSync(duk)) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tickscope-bench-'));
  try {
    measureOverhead(path.join(folder, 'duktape.log'));
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
} else {
  console.log('Duktape: skipped, as tickscope-duk was not built; install duktape-dev');
}
measurePublishing();
