// How well two groups are told apart: `two_group_accuracy` of groups/comparison.py.

import { dot, eachTie } from "./statistics.js";

const [MOST_JUDGED, FOLDS, RIDGE, Z_FOUND] = [150, 10, 1, 2.576];

/**
 * Solve a positive definite system by elimination, in place.
 * @param {Float64Array[]} matrix @param {number[]} values
 */
function solved(matrix, values) {
  const { length } = values;
  for (let i = 0; i < length; i++)
    for (let row = i + 1; row < length; row++) {
      const factor = matrix[i][row] / matrix[i][i];
      for (let j = row; j < length; j++) matrix[row][j] -= factor * matrix[i][j];
      values[row] -= factor * values[i];
    }
  for (let i = length - 1; i >= 0; i--) {
    for (let j = i + 1; j < length; j++) values[i] -= matrix[i][j] * values[j];
    values[i] /= matrix[i][i];
  }
  return values;
}

/**
 * The ranks of as many works of each group as are judged, the first group's first.
 * @param {Float32Array[]} sides a feature's values in the two groups
 */
export function judgedRanks(sides) {
  const length = Math.min(sides[0].length, sides[1].length, MOST_JUDGED);
  const thinned = sides.map((side) =>
    Float32Array.from({ length }, (_, i) => side[Math.floor((i * side.length) / length)]),
  );
  /** @type {Map<number, number>} */
  const ranks = new Map();
  eachTie(thinned, (value, rank) => ranks.set(value, rank));
  return thinned.flatMap((side) => Array.from(side, (value) => ranks.get(value) ?? 0));
}

/** @param {number[][]} columns each feature's `judgedRanks` */
export function accuracy(columns) {
  const size = columns[0].length / 2;
  const works = [...columns[0].keys()];
  const scores = works.map((work) =>
    Float64Array.from(columns, (ranks) => ((ranks[work] - size - 0.5) * Math.sqrt(3)) / size),
  );
  const kernel = scores.map((a) => scores.map((b) => dot(a, b) / columns.length + 1));
  let right = 0;
  for (let fold = 0; fold < Math.min(size, FOLDS); fold++) {
    const train = works.filter((work) => (work % size) % FOLDS !== fold);
    const ridged = train.map((i) =>
      Float64Array.from(train, (j) => kernel[i][j] + (i === j ? RIDGE : 0)),
    );
    const truth = train.map((work) => (work < size ? 1 : -1));
    const weights = solved(ridged, truth);
    for (const work of works.filter((one) => (one % size) % FOLDS === fold)) {
      const row = train.map((other) => kernel[work][other]);
      if (dot(row, weights) > 1e-9 === work < size) right++;
    }
  }
  const { length } = works;
  return { share: right / length, found: 2 * right - length > Z_FOUND * Math.sqrt(length) };
}
