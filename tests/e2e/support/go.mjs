// Go and its pprof: the ones on PATH, or else those of Debian's golang-1.19-go.
import path from 'node:path';

import { findProgram, output } from './tickscope.mjs';

export const go = findProgram('go') ?? '/usr/lib/go-1.19/bin/go';

const pprof = (args) => output(go, ['tool', 'pprof', '-symbolize=none', ...args]);

/** `pprof -top` in full, as a map from name to [flat, cumulative]. */
export function pprofTop(file, ...options) {
  const text = pprof(['-top', '-nodefraction=0', '-nodecount=100000', ...options, path.resolve(file)]);
  const rows = text.matchAll(/^ *([\d.]+)[a-zA-Z]* +\S+% +\S+% +([\d.]+)[a-zA-Z]* +\S+% {2}(.*?)(?: \((?:partial-)?inline\))?$/gm);
  return new Map([...rows].map(([, flat, cumulative, name]) => [name, [Number(flat), Number(cumulative)]]));
}
