// How the time of `diff` grows with the number of functions.
// Usage: node bench/diff.mjs BUILD
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { measure, printTable, verdict } from './measure.mjs';

const [FEW, MANY] = [50_000, 500_000];
const MOST_GROWTH = 12;
const FUNCTIONS_IN_FILE = 50;
const tickscope = path.resolve(process.argv[2] ?? 'build', 'tickscope');
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'tickscope-diff-'));

/**
 * A .cpuprofile with one sample in each function. The later version is in another folder, and its lines have moved.
 * A fifth of the functions are anonymous, and each file's first function calls the others.
 * @param {number} count @param {number} version
 */
function writeProfile(count, version) {
  const nodes = Array.from({ length: count }, (_, i) => {
    const [file, place] = [Math.floor(i / FUNCTIONS_IN_FILE), i % FUNCTIONS_IN_FILE];
    const url = `file:///build${version}/src/part${file % 100}/file${file}.js`;
    return { id: i + 2, parent: place === 0 ? 1 : i + 2 - place,
      callFrame: { functionName: place % 5 === 4 ? '' : `function${i}`, url, lineNumber: 10 * place + 3 * version, columnNumber: 2 } };
  });
  const file = path.join(scratch, `${count}-${version}.cpuprofile`);
  fs.writeFileSync(file, JSON.stringify({ nodes: [{ id: 1, callFrame: { functionName: '(root)' } }, ...nodes],
    samples: nodes.map(({ id }) => id), timeDeltas: nodes.map((_, i) => 1000 + ((i * (version + 7)) % 100)) }));
  return file;
}

try {
  const [few, many] = measure([FEW, MANY].map((count) => [tickscope, 'diff', writeProfile(count, 0), '--vs', writeProfile(count, 1)]), 6);
  const growth = many.ms / few.ms;
  printTable([['diff, functions a side', 'time', 'peak memory', 'growth', `at most ${MOST_GROWTH}`],
    [`${FEW}`, `${few.ms.toFixed(0)} ms`, `${few.megabytes.toFixed(0)} MB`, '', ''],
    [`${MANY}`, `${many.ms.toFixed(0)} ms`, `${many.megabytes.toFixed(0)} MB`, growth.toFixed(1), verdict(growth <= MOST_GROWTH)]]);
} finally {
  fs.rmSync(scratch, { recursive: true });
}
