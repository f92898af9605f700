// Arithmetic, and numbers as text.

const NUMBER_FORMAT = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

/** @param {number} value */
export const figure = (value) => NUMBER_FORMAT.format(value);

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * A percentage that is never rounded to none or all.
 * @param {number} value
 */
export function percent(value) {
  if (value > 0 && value < 0.1) return "<0.1%";
  return value > 99.9 && value < 100 ? ">99.9%" : `${figure(value)}%`;
}

/**
 * @param {number} first
 * @param {number} last
 */
export const span = (first, last) => (first === last ? figure(first) : `${figure(first)}–${figure(last)}`);

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @param {number[]} values */
export const greatest = (values) => values.reduce((most, value) => Math.max(most, value), 0);

/**
 * @template T
 * @param {number} length
 * @param {(index: number) => T} make
 */
export const times = (length, make) => Array.from({ length }, (_, index) => make(index));

/**
 * The sum of each run of `size` values.
 * @param {number[]} values
 * @param {number} size
 */
export const binned = (values, size) =>
  times(Math.ceil(values.length / size), (bin) => sum(values.slice(bin * size, (bin + 1) * size)));
