// What sets two groups apart: the steps of groups/comparison.py, which a test holds these to.

/** @import { Measure } from "../../data/study.js" */
/** @typedef {{column: number, effect: number, low: number, high: number, q: number,
 *   repeats: number[]}} Difference */
/** @typedef {ReturnType<typeof examined>} Test */

export const FALSE_DISCOVERIES = 0.05;
const [Z_95, LEAST_WITHIN] = [1.959964, 1e-3];
const [REPEAT, WORDED_BONUS, SAMPLE] = [0.8, 1.25, 2000];

/** @param {ArrayLike<number>} values */
function mean(values) {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum / values.length;
}

/** @param {ArrayLike<number>} values */
function centred(values) {
  const [centre, apart] = [mean(values), new Float64Array(values)];
  for (let i = 0; i < apart.length; i++) apart[i] -= centre;
  return apart;
}

/** @param {ArrayLike<number>} a @param {ArrayLike<number>} b */
export function dot(a, b) {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/**
 * Go through the runs of equal values in two sets, from the least.
 * @param {Float32Array[]} sides
 * @param {(value: number, rank: number, size: number, ofFirst: number) => void} visit
 *   takes the run's mean rank from 1, its size, and how many of it are the first set's
 */
export function eachTie(sides, visit) {
  const [a, b] = sides.map((side) => side.slice().sort());
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    const [start, before] = [i + j, i];
    const ofA = j === b.length || a[i] <= b[j];
    const value = ofA ? a[i++] : b[j++];
    while (i < a.length && a[i] === value) i++;
    while (j < b.length && b[j] === value) j++;
    visit(value, (start + i + j + 1) / 2, i + j - start, i - before);
  }
}

/**
 * The chance of a normal score this far from 0: by a series near 0, else a continued fraction.
 * @param {number} z
 */
function twoSided(z) {
  const density = Math.exp((-z * z) / 2) * Math.sqrt(2 / Math.PI);
  let [series, fraction] = [1, z];
  for (let k = 60; k > 0; k--) {
    series = 1 + (series * z * z) / (2 * k + 1);
    fraction = z + k / fraction;
  }
  return z < 3 ? Math.min(1, 1 - density * z * series) : density / fraction;
}

/** Hedges' g, its standard error and p. @param {Float32Array[]} sides @param {Float64Array[]} apart */
function tested(sides, apart) {
  const [a, b] = sides;
  const [m, n, gap] = [a.length, b.length, mean(a) - mean(b)];
  const [total, freedom] = [m + n, m + n - 2];
  let [rankSum, ties, runs] = [0, 0, 0];
  eachTie(sides, (_, rank, size, ofFirst) => {
    rankSum += rank * ofFirst;
    ties += size * size * size - size;
    runs++;
  });
  if (runs === 1) return { effect: 0, error: 0, p: Number.NaN };
  const [first, second] = apart.map((side) => dot(side, side));
  const pooled = Math.max((first + second) / freedom, LEAST_WITHIN * gap ** 2);
  const effect = ((1 - 3 / (4 * freedom - 1)) * gap) / Math.sqrt(pooled);
  const ofGap = (first / (m - 1) / m + second / (n - 1) / n) / pooled;
  const error = Math.sqrt(ofGap + effect ** 2 / (2 * freedom));
  const excess = Math.abs(rankSum - (m * (total + 1)) / 2);
  const spread = Math.sqrt(((m * n) / 12) * (total + 1 - ties / (total * (total - 1))));
  return {
    effect,
    error,
    p: twoSided(Math.min((excess - 0.5) / spread, Math.abs(effect) / error)),
  };
}

/**
 * All that is needed of a feature: its test, and a sample of its values within the groups.
 * @param {Float32Array[]} sides its values in the two groups
 */
export function examined(sides) {
  const [a, b] = sides.map(centred);
  const step = Math.floor((a.length + b.length) / SAMPLE) + 1;
  const residuals = [];
  for (let row = 0; row < a.length + b.length; row += step)
    residuals.push(row < a.length ? a[row] : b[row - a.length]);
  const sample = centred(residuals);
  const length = Math.sqrt(dot(sample, sample)) || 1;
  return { ...tested(sides, [a, b]), scores: sample.map((value) => value / length) };
}

/** Benjamini and Hochberg's adjustment. @param {number[]} p */
function qValues(p) {
  const order = [...p.keys()].filter((at) => !Number.isNaN(p[at])).sort((i, j) => p[j] - p[i]);
  const q = p.map(() => 1);
  let least = 1;
  order.forEach((at, place) => {
    q[at] = least = Math.min(least, (p[at] * order.length) / (order.length - place));
  });
  return q;
}

/** Where a difference leads, in words. @param {Measure} measure @param {number} effect */
export function direction({ high, low, label }, effect) {
  const [ahead, behind] = effect > 0 ? [high, low] : [low, high];
  return ahead || (behind ? `less of ${behind}` : `${effect > 0 ? "higher" : "lower"} ${label}`);
}

/**
 * Fold the differences that go together within the groups, and then those that read alike.
 * @param {Difference[]} found @param {Test[]} tests @param {Measure[]} measures
 */
function folded(found, tests, measures) {
  /** @param {Difference} difference */
  const telling = ({ column, effect }) =>
    Math.abs(effect) * (measures[column][effect > 0 ? "high" : "low"] ? WORDED_BONUS : 1);
  /** @type {{leader: Difference, scores: Float64Array}[]} */
  const leaders = [];
  for (const difference of [...found].sort((a, b) => telling(b) - telling(a))) {
    const { scores } = tests[difference.column];
    const least = Math.max(REPEAT, Math.tanh(4 / Math.sqrt(Math.max(scores.length - 3, 1))));
    const like = leaders.find((one) => Math.abs(dot(one.scores, scores)) >= least);
    if (like) like.leader.repeats.push(difference.column);
    else leaders.push({ leader: difference, scores });
  }
  /** @type {Map<string, Difference>} */
  const first = new Map();
  const largest = leaders.map(({ leader }) => leader);
  largest.sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect) || a.column - b.column);
  for (const leader of largest) {
    const words = direction(measures[leader.column], leader.effect);
    first.get(words)?.repeats.push(leader.column, ...leader.repeats);
    if (!first.has(words)) first.set(words, leader);
  }
  return [...first.values()];
}

/**
 * The distinct differences beyond chance, largest first.
 * @param {Test[]} tests of each feature
 * @param {Measure[]} measures
 */
export function differences(tests, measures) {
  const q = qValues(tests.map(({ p }) => p));
  const all = tests.map(({ effect, error }, column) => {
    const [low, high] = [effect - Z_95 * error, effect + Z_95 * error];
    return { column, effect, low, high, q: q[column], repeats: [] };
  });
  const found = all.filter((difference) => difference.q < FALSE_DISCOVERIES);
  return { differing: found.length, distinct: folded(found, tests, measures) };
}
