// Formats numbers for people. Amounts are written exactly as src/present/words/units.cc writes them.

/** @typedef {import('../data/types.js').Measure} Measure */

/**
 * As toFixed(), but an exact tie goes to the even digit, as it does in C++.
 * @param {number} value
 * @param {number} decimals
 */
function fixed(value, decimals) {
  const isTie = Math.abs(value * 2 ** (decimals + 1)) % 2 === 1;
  return (isTie ? (2 * Math.round((value * 10 ** decimals) / 2)) / 10 ** decimals : value).toFixed(decimals);
}

/** @param {number} micros */
export function formatDuration(micros) {
  const size = Math.abs(micros);
  if (size === 0) return '0 ms';
  if (size < 999_500) return `${fixed(micros / 1000, size < 9950 ? 1 : 0)} ms`;
  return `${fixed(micros / 1000 / 1000, size < 9_995_000 ? 2 : 1)} s`;
}

/** @param {number} bytes */
function formatBytes(bytes) {
  if (Math.abs(bytes) < 1000) return `${bytes} B`;
  let [size, prefixes] = [bytes / 1000, 'kMGTP'];
  for (; Math.abs(size) >= 999.5 && prefixes.length > 1; prefixes = prefixes.slice(1)) size /= 1000;
  return `${fixed(size, Math.abs(size) < 9.995 ? 2 : Math.abs(size) < 99.95 ? 1 : 0)} ${prefixes[0]}B`;
}

/**
 * "380 ms", "1.05 MB" or "14,870".
 * @param {number} amount
 * @param {Measure} measure
 */
export const formatAmount = (amount, { unit }) =>
  ({ micros: formatDuration, bytes: formatBytes, count: thousands })[unit](Math.round(amount));

/** @param {Measure} measure */
export const isTime = ({ unit }) => unit === 'micros';

/**
 * "12 samples". Only a profile of time counts its samples.
 * @param {number} ticks
 * @param {Measure} measure
 */
export const formatSamples = (ticks, measure) => isTime(measure) && formatCount(ticks, 'sample');

/**
 * A point in time, with enough digits to tell apart times that differ by `step`.
 * @param {number} micros
 * @param {number} step
 */
export function formatInstant(micros, step) {
  const [unit, name] = Math.abs(micros) < 1e6 && step < 1e6 ? [1e3, 'ms'] : [1e6, 's'];
  return `${(micros / unit).toFixed(Math.max(0, Math.min(6, Math.ceil(Math.log10(unit / step) - 1e-9))))} ${name}`;
}

/**
 * A change with its sign, such as "+40 ms".
 * @param {number} change
 * @param {(size: number) => string} format
 */
export const withSign = (change, format) => (change === 0 ? '' : change > 0 ? '+' : '−') + format(Math.abs(change));

/** @param {{before: number, after: number}} amounts */
export const formatRelativeChange = ({ before, after }) =>
  before === 0 ? 'new' : after === 0 ? 'gone' : withSign(after / before - 1, formatPercent);

/** @param {number} share */
export function formatPercent(share) {
  if (share > 0 && share < 0.0005) return '<0.1%';
  return `${(share * 100).toFixed(share < 0.0995 && share > 0 ? 1 : 0)}%`;
}

export const thousands = (/** @type {number} */ count) => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

/** @param {number} count @param {string} noun */
export const formatCount = (count, noun) => `${thousands(count)} ${noun}${count === 1 ? '' : 's'}`;

/**
 * The marks of a time axis: round times in the range, at least 80 pixels apart.
 * @param {[number, number]} range
 * @param {number} width
 */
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
