// Finds out which of the heap sampler's samples are still alive.
//
// An isolate has one sampler. It reports either the live objects or all that were ever sampled, and
// in the second case it does not say which is which. But V8 knows: it keeps a record of five words
// for each sample, and clears one of them when the object dies. This reads those records from the
// process's own memory, which it never changes. `attach` evaluates this file in its target, so it
// is a single function that requires nothing.
'use strict';

/**
 * Call it after HeapProfiler.getSamplingProfile, which collects garbage, while the sampler still runs.
 * @param {typeof import('fs')} fs
 * @param {number} interval The sampler's, in bytes.
 * @param {number[]} sizes The `size` of each sample, by its `ordinal`.
 * @returns {number[] | null} The ordinals of the live samples. Null unless every record was found.
 */
module.exports = function findLiveSamples(fs, interval, sizes) {
  const PATIENCE_MS = 5000;
  // The record's members, as indexes of 32-bit words: the object's size, its node in the call tree,
  // a handle of the object, the sampler, and the ordinal.
  const [SIZE, NODE, HANDLE, SAMPLER, ORDINAL, WORDS] = [0, 2, 4, 6, 8, 10];
  const wanted = sizes.filter(Boolean).length;
  const buffer = new Uint32Array(1 << 18);
  /** For each address that may be the sampler's, whether each of its samples is alive. @type {Map<number, Map<number, boolean>>} */
  const samplers = new Map();

  /** A sample's reported size is that of all the objects that it stands for. @param {number} size */
  const reportedSize = (size) => size * Math.round(1 / (1 - Math.exp(-size / interval)));
  const wordAt = (/** @type {number} */ at) => buffer[at] + buffer[at + 1] * 2 ** 32;

  /** @param {number} length */
  function searchBuffer(length) {
    for (let at = 0; at + WORDS <= length; at += 2) {
      const ordinal = buffer[at + ORDINAL];
      if (ordinal === 0 || ordinal >= sizes.length || buffer[at + ORDINAL + 1] !== 0 || buffer[at + SIZE + 1] !== 0) continue;
      if (wordAt(at + NODE) === 0 || reportedSize(buffer[at + SIZE]) !== sizes[ordinal]) continue;
      const samples = samplers.get(wordAt(at + SAMPLER)) || new Map();
      samplers.set(wordAt(at + SAMPLER), samples.set(ordinal, samples.get(ordinal) || wordAt(at + HANDLE) !== 0));
    }
  }

  /** @param {number} memory @param {{start: number, end: number}} region */
  function searchRegion(memory, { start, end }) {
    for (let at = start; at < end && Date.now() < deadline; at += buffer.byteLength - 4 * WORDS) {
      try {
        searchBuffer(fs.readSync(memory, buffer, 0, Math.min(buffer.byteLength, end - at), at) / 4);
      } catch {
        return; // Another thread has unmapped it.
      }
    }
  }

  // The records come from malloc. That uses [heap] for the main thread, and for others it uses regions
  // that are aligned to 64 MiB, so those are searched first.
  function regions() {
    const lines = fs.readFileSync('/proc/self/maps', 'latin1').matchAll(/^(\w+)-(\w+) rw-p \w+ \S+ 0 *(\[heap\]|\[anon.*)?$/gm);
    return Array.from(lines, ([, from, to, name]) => {
      const start = parseInt(from, 16);
      return { start, end: parseInt(to, 16), rank: name === '[heap]' ? 0 : start % 2 ** 26 === 0 ? 1 : 2 };
    }).sort((a, b) => a.rank - b.rank);
  }

  if (wanted === 0) return [];
  const deadline = Date.now() + PATIENCE_MS;
  let memory = -1;
  try {
    memory = fs.openSync('/proc/self/mem', 'r');
    for (const region of regions()) {
      searchRegion(memory, region);
      const complete = [...samplers.values()].find((samples) => samples.size === wanted);
      if (complete) return [...complete.keys()].filter((ordinal) => complete.get(ordinal));
    }
  } catch {
    // This is not Linux, or the process has changed its user and may no longer read its memory.
  } finally {
    if (memory >= 0) fs.closeSync(memory);
  }
  return null;
};
