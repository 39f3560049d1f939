// The two ways to divide the items: into clusters, at the level in the address, or into groups.

import { capital } from "../base/format.js";
import { study, unitOf } from "../data/study.js";
import { indexIn } from "./address.js";
import { curatedLevels } from "./curated.js";

/** @import { SomMap } from "../data/study.js" */
/** @typedef {"cluster" | "group"} Kind */
/**
 * @typedef {object} Partition one way to divide the items
 * @property {Kind} kind
 * @property {string[]} names
 * @property {string[]} colours
 * @property {ArrayLike<number>} codes one more than each item's place in `names`; 0 for none
 * @property {string} script that holds the galleries
 */

/** @type {WeakMap<object, typeof unitOf>} before a curator's moves */
const codesOfLevel = new WeakMap();

/** @param {SomMap} map */
export function levelNumber(map) {
  return indexIn("level", map.levels.length) ?? map.chosen;
}

/** @param {SomMap} map */
export function currentLevel(map) {
  return map.levels[levelNumber(map)];
}

/**
 * A cluster's name after the number that the exported tables give it.
 * @param {string} name @param {number} cluster
 */
export function numbered(name, cluster) {
  return `${cluster} · ${capital(name)}`;
}

/** @param {Kind} kind @returns {Partition} */
export function partitionOf(kind) {
  const { map } = study;
  if (kind === "group" || !map) {
    const colours = study.groups.map((_, index) => study.palette[index % study.palette.length]);
    return { kind: "group", names: study.groups, colours, codes: study.groupOf, script: "groups" };
  }
  const level = currentLevel(map);
  const names = level.names.map(numbered);
  const unmoved = codesOfLevel.get(level.labels) ?? unitOf.map((unit) => level.labels[unit] + 1);
  codesOfLevel.set(level.labels, unmoved);
  const { moves } = curatedLevels[levelNumber(map)];
  const codes = moves.size ? unmoved.slice() : unmoved;
  for (const [item, cluster] of moves) codes[item] = cluster + 1;
  return { kind, names, colours: level.colours, codes, script: `clusters-${levelNumber(map)}` };
}
