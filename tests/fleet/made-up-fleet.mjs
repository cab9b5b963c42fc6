// Writes the profiles of a fleet, in many formats, with some paths that the job must skip.
import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';

import { MadeUpLog } from '../e2e/support/made-up-log.mjs';
import { node, program, projectRoot, record, scratchFolder, tickscope } from '../e2e/support/tickscope.mjs';

const golden = (name) => path.join(projectRoot, 'tests/golden/inputs', name);

/** Each label, with its share of the hosts. The last would harm a job that took it for a path, a pattern or a number. */
const LABELS = [['cart', '1.9', 0.6], ['cart', '1.10', 0.25], ['-caf\u00e9 \'$(x)\' %2F..*', '..', 0.15]];

function recordedProfiles() {
  const run = path.join(scratchFolder(), 'run');
  tickscope(['run', '-o', run, '--', node, program('word-index.js')]);
  const compressed = path.join(scratchFolder(), 'v8.log.gz');
  fs.writeFileSync(compressed, gzipSync(fs.readFileSync(golden('timers.log'))));
  return [run, record([program('word-index.js')]), compressed, path.join(projectRoot, 'tests/e2e/fixtures/attach-v1'),
    ...['shop', 'cafe', 'mapped.log', 'shop.cpuprofile', 'cart.pprof', 'cart.folded', 'jsc.json'].map(golden)];
}

/** A log with a function that no other host has, so that a profile counted twice cannot hide one that was lost. */
function logOfHost(host) {
  const log = new MadeUpLog();
  const script = log.script('/app/server.js', 'function serve() {}\nfunction only() {}');
  const [serve, only] = [log.js('serve', script, 'function serve'), log.js(`onlyOn${host}`, script, 'function only')];
  log.ticks(1 + (host % 17), [only.address + 4, serve.address + 4]);
  log.ticks(2, [serve.address + 4]);
  return log.records.join('\n').concat('\n');
}

/** Returns the paths that are to be skipped, each with what its reason must say. */
function writeStrays(root) {
  const log = fs.readFileSync(golden('timers.log'));
  return new Map([
    ['README', 'A note', /pattern goes on/],
    ['cart/old/a.log', log, /does not match v\{version\}/, 'cart/old'],
    ['cart/v1.9/cut.log', log.subarray(0, -20), /cut short/],
    ['cart/v1.9/noise.log', 'Listening on 8080\n', /noise\.log/],
    ['cart/v1.10/a-heap.pprof', fs.readFileSync(golden('heap.pprof')), /it measures/],
    ['ruined/v1/empty.log', '', /empty/],
  ].map(([name, contents, reason, listedAs = name]) => {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), contents);
    return [path.join(root, listedAs), reason];
  }));
}

/** Writes `count` sound profiles. `labels` has the `service`, `version` and `inputs` of each label. */
export function writeFleet(count) {
  const root = scratchFolder();
  const recorded = recordedProfiles();
  let host = 0;
  let sharesSoFar = 0;
  const labels = LABELS.map(([service, version, share]) => {
    const folder = path.join(root, service, `v${version}`);
    fs.mkdirSync(folder, { recursive: true });
    const inputs = [];
    for (sharesSoFar += share; host < Math.round(sharesSoFar * count); host++) {
      const source = host % 2 === 0 ? undefined : recorded[(host >> 1) % recorded.length];
      inputs.push(path.join(folder, `host${host}-${path.basename(source ?? 'v8.log')}`));
      if (source) fs.cpSync(source, inputs.at(-1), { recursive: true });
      else fs.writeFileSync(inputs.at(-1), logOfHost(host));
    }
    return { service, version, inputs };
  });
  return { pattern: `${root}/{service}/v{version}`, root, labels, strays: writeStrays(root) };
}
