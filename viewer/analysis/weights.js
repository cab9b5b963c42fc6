/** @typedef {{time: number, ticks: number}} Weight */

/** Busy time and ticks for each of a number of things. */
export class Weights {
  /** @param {number} count */
  constructor(count) {
    this.time = new Float64Array(count);
    this.ticks = new Float64Array(count);
  }

  /** @param {number} id @param {number} time @param {number} ticks */
  add(id, time, ticks) {
    this.time[id] += time;
    this.ticks[id] += ticks;
  }

  /** @param {number} id @returns {Weight} */
  at(id) {
    return { time: this.time[id], ticks: this.ticks[id] };
  }

  /** The ids that were sampled, heaviest first. */
  ranked() {
    const ids = [];
    for (let id = 0; id < this.ticks.length; id++) if (this.ticks[id] > 0) ids.push(id);
    return ids.sort((a, b) => this.time[b] - this.time[a] || this.ticks[b] - this.ticks[a] || a - b);
  }
}

/**
 * From 0 to 1: of busy time, or of ticks if there is no busy time.
 * @param {Weight} part @param {Weight} whole
 */
export function shareOf(part, whole) {
  return whole.time > 0 ? part.time / whole.time : part.ticks / (whole.ticks || 1);
}

/**
 * Makes `compute` run once for each object and key.
 * @template {object} Owner
 * @template Result
 * @template {string | number | void} [Key=void]
 * @param {(owner: Owner, key: Key) => Result} compute
 * @param {number} [most] How many keys of one owner to remember.
 * @returns {(owner: Owner, key: Key) => Result}
 */
export function remembered(compute, most = 4) {
  /** @type {WeakMap<Owner, Map<Key, Result>>} */
  const owners = new WeakMap();
  return (owner, key) => {
    const results = owners.get(owner) ?? new Map();
    owners.set(owner, results);
    if (!results.has(key)) {
      if (results.size >= most) results.delete(results.keys().next().value);
      results.set(key, compute(owner, key));
    }
    return results.get(key);
  };
}
