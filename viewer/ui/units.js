// Numbers for people, as src/present/words/units.cc writes them.

/** @param {number} micros */
export function formatDuration(micros) {
  const size = Math.abs(micros);
  if (size === 0) return '0 ms';
  if (size < 999_500) return `${(micros / 1000).toFixed(size < 9950 ? 1 : 0)} ms`;
  return `${(micros / 1e6).toFixed(size < 9_995_000 ? 2 : 1)} s`;
}

/** A point in time, with enough digits to tell steps apart. @param {number} micros @param {number} step */
export function formatInstant(micros, step) {
  const [unit, name] = Math.abs(micros) < 1e6 && step < 1e6 ? [1e3, 'ms'] : [1e6, 's'];
  return `${(micros / unit).toFixed(Math.max(0, Math.min(6, Math.ceil(Math.log10(unit / step) - 1e-9))))} ${name}`;
}

/** @param {number} share */
export function formatPercent(share) {
  if (share > 0 && share < 0.0005) return '<0.1%';
  return `${(share * 100).toFixed(share < 0.0995 && share > 0 ? 1 : 0)}%`;
}

const thousands = (/** @type {number} */ count) => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

/** @param {number} count @param {string} noun */
export const formatCount = (count, noun) => `${thousands(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Round times from `start` to `end`, about 100 pixels apart. @param {[number, number]} range @param {number} width */
export function axisMarks([start, end], width) {
  const least = Math.max(1, ((end - start) * 80) / width);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const first = Math.ceil(start / step);
  return Array.from({ length: Math.max(0, Math.floor(end / step) - first + 1) }, (_, i) => {
    const time = (first + i) * step;
    return { x: ((time - start) * width) / (end - start), label: formatInstant(time, step) };
  });
}
