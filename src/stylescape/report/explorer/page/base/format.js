// Numbers and text as the page words them.

const GROUPED = new Intl.NumberFormat("en");

/** @param {number} value */
export function whole(value) {
  return GROUPED.format(value);
}

/**
 * A measurement, to three digits.
 * @param {number} value
 */
export function figure(value) {
  const size = Math.abs(value);
  if (size && (size < 1e-3 || size >= 1e7)) return value.toExponential(2);
  return String(size >= 1000 ? Math.round(value) : Number(value.toPrecision(3)));
}

/** @param {number} share */
export function percent(share) {
  return `${Math.round(100 * share)}%`;
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string} text @param {number} limit */
export function shortened(text, limit) {
  return text.length > limit ? `${text.slice(0, limit - 1).trim()}…` : text;
}
