// The requests that end in a selection, by route, as `tickscope requests` sums them.
import { touches } from './selection.js';
import { hottestByColumn } from './totals.js';
import { remembered } from './weights.js';

/** Largest sum of latencies first. `busy` and `waiting` are sums over a route's requests. */
export const routesIn = remembered((/** @type {import('./selection.js').Selection} */ selection) => {
  const { requests, routes, samples } = selection.profile;
  const sums = (routes ?? []).map(() => ({ latencies: /** @type {number[]} */ ([]), busy: 0, waiting: 0 }));
  for (let i = 0; i < requests.end.length; i++) {
    if (!touches(selection, requests.thread[i], requests.end[i])) continue;
    const sum = sums[requests.route[i]];
    sum.latencies.push(requests.latency[i]);
    sum.busy += requests.busy[i];
    sum.waiting += requests.latency[i] - requests.busy[i];
  }
  const hottest = hottestByColumn(selection, samples.route, false);
  return sums
    .map(({ latencies, busy, waiting }, route) => {
      const sorted = Float64Array.from(latencies).sort();
      const percentile = (/** @type {number} */ percent) => sorted[Math.ceil((sorted.length * percent) / 100) - 1];
      return {
        route,
        count: sorted.length,
        p50: percentile(50),
        p99: percentile(99),
        busy,
        waiting,
        hottest: hottest.at(route),
      };
    })
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.busy + b.waiting - a.busy - a.waiting);
});
