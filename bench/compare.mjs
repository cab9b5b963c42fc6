// How often `compare` is right beside a busy neighbour. It exits with 1 if a bar is missed.
// Usage: node bench/compare.mjs BUILD [TRIALS]
import { execFileSync, spawn } from 'node:child_process';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

import { median, percentMore, printTable, verdict } from './measure.mjs';

const tickscope = path.resolve(process.argv[2], 'tickscope');
const trials = Number(process.argv[3] ?? 50);
const cwd = fileURLToPath(new URL('.', import.meta.url));
const ROUNDS = 400;

/** @param {number} before @param {number} after @param {string[]} options */
const compare = (before, after, options = []) => JSON.parse(execFileSync(tickscope,
  ['compare', `node sort-words.cjs ${before}`, `node sort-words.cjs ${after}`, '--json', ...options], { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'] }));

// Start-up is part of a run, so 10% more CPU time takes more than 10% more rounds.
const doubled = compare(ROUNDS, 2 * ROUNDS, ['--runs', '12']);
const slowerRounds = Math.round(ROUNDS * (1 + 10 / doubled.change_percent));

// The neighbour never rests. It changes between computing and filling memory, on one thread or several.
const neighbour = spawn(process.execPath, ['-e', `for (let kept = [];;) {
  const fills = Math.random() < 0.5;
  for (const end = Date.now() + 2000 * Math.random(); Date.now() < end;) if (fills) kept[Math.random() * 2e4 | 0] = new Array(500).fill(end);
}`], { stdio: 'ignore' });
process.on('exit', () => neighbour.kill());

/** @type {{verdict: string, change_percent: number, before_runs_ms: number[]}[][]} */
const [equal, slower] = [[], []];
for (let trial = 0; trial < trials; trial++) {
  equal.push(compare(ROUNDS, ROUNDS));
  slower.push(compare(ROUNDS, slowerRounds));
}
neighbour.kill();

/** @param {string} name @param {typeof equal} results @param {string[]} counted @param {(share: number) => boolean} isMet */
function row(name, results, counted, isMet) {
  const count = results.filter((result) => counted.includes(result.verdict)).length;
  return [name, `${count} of ${trials}`, percentMore(1 + median(results.map((result) => result.change_percent)) / 100),
    String(median(results.map((result) => result.before_runs_ms.length))), verdict(isMet(count / trials))];
}
printTable([['beside a busy neighbour', 'trials', 'median change', 'median pairs', 'bar'],
  row('false alarms, at most 5%', equal, ['slower', 'faster'], (share) => share <= 0.05),
  row('10% slowdown found, at least 80%', slower, ['slower'], (share) => share >= 0.8)]);
