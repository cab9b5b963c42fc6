// Sums of samples, and a cache for what is computed from them.

/**
 * @typedef {object} Weight
 * @property {number} amount In the unit of the profile's measure. For time, it is busy time.
 * @property {number} ticks
 */

/**
 * Orders weights as the commands do.
 * @param {Weight} a
 * @param {Weight} b
 */
export const heavierFirst = (a, b) => b.amount - a.amount || b.ticks - a.ticks;

/** A weight for each id from 0 to `count` - 1. */
export class Weights {
  /** @param {number} count */
  constructor(count) {
    this.amount = new Float64Array(count);
    this.ticks = new Float64Array(count);
  }

  /** @param {number} id @param {number} amount @param {number} ticks */
  add(id, amount, ticks) {
    this.amount[id] += amount;
    this.ticks[id] += ticks;
  }

  /** @param {number} id @returns {Weight} */
  at(id) {
    return { amount: this.amount[id], ticks: this.ticks[id] };
  }

  /** @param {number[]} ids @returns {Weight} */
  sum(ids) {
    return {
      amount: ids.reduce((sum, id) => sum + this.amount[id], 0),
      ticks: ids.reduce((sum, id) => sum + this.ticks[id], 0),
    };
  }

  /**
   * Negative if `a` ranks before `b`. Among equal weights the lower id is first.
   * @param {number} a
   * @param {number} b
   */
  compare(a, b) {
    return heavierFirst(this.at(a), this.at(b)) || a - b;
  }

  /** The ids that were sampled, in order. */
  sampled() {
    const ids = [];
    for (let id = 0; id < this.ticks.length; id++) if (this.ticks[id] > 0) ids.push(id);
    return ids;
  }

  /**
   * The sampled ids, heaviest first.
   * @param {(id: number) => unknown} [accepts] Chooses among them.
   */
  ranked(accepts = () => true) {
    return this.sampled()
      .filter(accepts)
      .sort((a, b) => this.compare(a, b));
  }

  /**
   * The `count` heaviest of the sampled ids that `accepts` takes. It does not sort the rest.
   * @param {number} count
   * @param {(id: number) => unknown} accepts
   * @param {{nameRank: number}[]} [functions] If the ids are functions, ties are broken by name.
   */
  heaviest(count, accepts, functions) {
    const compare = (/** @type {number} */ a, /** @type {number} */ b) =>
      heavierFirst(this.at(a), this.at(b)) || (functions ? functions[a].nameRank - functions[b].nameRank : a - b);
    const ids = /** @type {number[]} */ ([]);
    for (const id of this.sampled()) {
      if ((ids.length === count && compare(id, ids[count - 1]) > 0) || !accepts(id)) continue;
      ids.splice(ids.findLastIndex((other) => compare(other, id) < 0) + 1, 0, id);
      ids.length = Math.min(count, ids.length);
    }
    return ids;
  }
}

/**
 * Adds to one of a few weights, for which a whole Weights would be too large.
 * @param {Map<number, Weight>} weights
 * @param {number} id
 * @param {number} amount
 * @param {number} ticks
 */
export function addTo(weights, id, amount, ticks) {
  const weight = weights.get(id);
  if (!weight) return void weights.set(id, { amount, ticks });
  weight.amount += amount;
  weight.ticks += ticks;
}

/**
 * The function with the most weight, and among equals the first by name. There must be one.
 * @param {Iterable<[number, Weight]>} weights
 * @param {{nameRank: number}[]} functions
 */
export function heaviestFunction(weights, functions) {
  const [fn, weight] = [...weights].reduce((best, other) =>
    (heavierFirst(other[1], best[1]) || functions[other[0]].nameRank - functions[best[0]].nameRank) < 0 ? other : best,
  );
  return { fn, weight };
}

/**
 * The part's share of the whole, from 0 to 1: by amount, or by ticks if the whole has no amount.
 * @param {Weight} part
 * @param {Weight} whole
 */
export function shareOf(part, whole) {
  return whole.amount > 0 ? part.amount / whole.amount : part.ticks / (whole.ticks || 1);
}

/**
 * Caches the results of `compute` by its two arguments. They are freed with the first, the owner.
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
