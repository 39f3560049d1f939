// Small sums over numbers and lists.

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.min(high, Math.max(low, value));
}

/**
 * How often each value occurs.
 * @template Value
 * @param {Iterable<Value>} values
 */
export function tallied(values) {
  /** @type {Map<Value, number>} */
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/**
 * The items that a mask lets through, in their order. A typed array's own filter is slow.
 * @param {ArrayLike<number>} items @param {ArrayLike<number>} mask
 */
export function sifted(items, mask) {
  const kept = new Uint32Array(items.length);
  let count = 0;
  for (let place = 0; place < items.length; place++)
    if (mask[items[place]]) kept[count++] = items[place];
  return kept.subarray(0, count);
}

/**
 * The few items of greatest value, in order.
 * @param {ArrayLike<number>} items @param {Float32Array} values @param {number} sign -1 for the least
 * @param {number} count
 */
export function leaders(items, values, sign, count) {
  /** @type {number[]} */
  const best = [];
  for (let at = 0, last = -Infinity; at < items.length; at++) {
    const item = items[at];
    if (sign * values[item] <= last) continue;
    let place = best.length;
    while (place && sign * values[item] > sign * values[best[place - 1]]) place--;
    best.splice(place, 0, item);
    if (best.length > count) best.pop();
    if (best.length === count) last = sign * values[best[count - 1]];
  }
  return best;
}

/**
 * Some items' values.
 * @param {ArrayLike<number>} values @param {ArrayLike<number>} items
 */
export function picked(values, items) {
  const some = new Float32Array(items.length);
  for (let place = 0; place < items.length; place++) some[place] = values[items[place]];
  return some;
}

/**
 * The known values' quantiles, from a sample of a large collection.
 * @param {Float32Array} values @param {number[]} shares
 */
export function quantiles(values, shares) {
  let known = 0;
  for (let i = 0; i < values.length; i++) if (Number.isFinite(values[i])) known++;
  const step = Math.ceil(known / 5000);
  const sample = new Float32Array(Math.ceil(known / step) || 0);
  for (let i = 0, seen = 0; i < values.length; i++)
    if (Number.isFinite(values[i]) && seen++ % step === 0) sample[(seen - 1) / step] = values[i];
  sample.sort();
  return shares.map((share) => sample[Math.round(share * (sample.length - 1))] ?? 0);
}

/**
 * The least and the greatest known value.
 * @param {Float32Array} values @returns {[number, number]}
 */
export function span(values) {
  let low = Infinity;
  let high = -Infinity;
  for (let i = 0; i < values.length; i++) {
    if (values[i] < low) low = values[i];
    if (values[i] > high) high = values[i];
  }
  return low <= high ? [low, high] : [0, 1];
}

/**
 * The entry of least finite cost.
 * @template Entry
 * @param {Iterable<Entry>} entries @param {(entry: Entry) => number} cost
 * @returns {Entry | null}
 */
export function least(entries, cost) {
  let [best, lowest] = [/** @type {Entry | null} */ (null), Infinity];
  for (const entry of entries) {
    const price = cost(entry);
    if (price < lowest) [best, lowest] = [entry, price];
  }
  return best;
}

/**
 * A number from 0 to 1 that looks random, and is the same on every visit.
 * @param {number} seed
 */
export function scrambled(seed) {
  return Math.abs(Math.sin(12.9898 * seed + 1) * 43758.5453) % 1;
}
