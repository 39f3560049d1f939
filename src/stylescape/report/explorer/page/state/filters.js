// Which items pass the search and the filters. All views share the answer.

import { shownColumn } from "../data/records.js";
import { itemsWhere, measureOf, study, valuesOf } from "../data/study.js";
import { address } from "./address.js";
import { curatedLevels, namedSelections } from "./curated.js";
import { applySearch, foundIn, foundItems } from "./search.js";
import { selected, selectionVersion } from "./selection.js";

/** @import { Measure } from "../data/study.js" */
/** @import { Changes } from "./address.js" */
/** @typedef {{key: string, words: string, test: () => Promise<(item: number) => boolean>}} Filter */

/** @type {{key: string | null, mask: Uint8Array, count: number}} replaced whenever it changes */
export let passing = { key: null, mask: new Uint8Array(), count: 0 };
/** @type {Uint8Array} how many filters each item fails, counted up to 2 */
let failed = new Uint8Array();
/** @type {Map<string, (item: number) => boolean>} */
let tests = new Map();
export const NO_GROUP = "(unknown)";

/**
 * The values that a filter on metadata allows.
 * @param {string} key
 */
export function allowedValues(key) {
  return address().get(key)?.split("\n") ?? [];
}

/**
 * The values in a cell, which may list several: "Boats|Rivers". `--where` splits it alike.
 * @param {string} cell
 */
export function valuesIn(cell) {
  const values = cell.replaceAll("\n", " ").split(/[|;]/);
  return [...new Set(values.map((value) => value.trim()))].filter(Boolean);
}

/**
 * The two ends of a range, as typed; empty for an open end.
 * @param {string} key
 */
export function rangeEnds(key) {
  const [low, high] = (address().get(key) ?? "").split(",");
  return [low, high].map((end) => (end && Number.isFinite(Number(end)) ? end : ""));
}

/** @returns {Filter[]} */
export function activeFilters() {
  return [...address()].flatMap(([key, value]) => {
    const name = key.slice(key.indexOf(":") + 1);
    const measure = key.startsWith("range:") && measureOf(name);
    if (key === "q")
      return {
        key,
        words: /["“”]/.test(value) ? value : `“${value}”`,
        test: async () => (item) => foundIn[item] > 0,
      };
    if (key === "only")
      return { key, words: "Selected only", test: async () => (item) => selected.has(item) };
    if (key === "named") return namedFilter();
    if (key === "groups") return groupFilter();
    if (key.startsWith("is:") && study.shown.includes(name)) return metadataFilter(key, name);
    return measure ? rangeFilter(key, measure) : [];
  });
}

/** @returns {Filter} */
function groupFilter() {
  const names = allowedValues("groups");
  const allowed = [NO_GROUP, ...study.groups].map((name) => names.includes(name));
  const words = names.join(", ");
  return { key: "groups", words, test: async () => (item) => allowed[study.groupOf[item]] };
}

/** @returns {Filter} */
function namedFilter() {
  const names = allowedValues("named");
  const test = async () => {
    const items = new Set(names.flatMap((name) => namedSelections.get(name) ?? []));
    return (/** @type {number} */ item) => items.has(item);
  };
  return { key: "named", words: names.join(", "), test };
}

/** @param {string} key @param {string} name @returns {Filter} */
function metadataFilter(key, name) {
  const values = allowedValues(key);
  const test = async () => {
    const { cells, codes } = await shownColumn(name);
    const allowed = cells.map((cell) => valuesIn(cell).some((value) => values.includes(value)));
    return (/** @type {number} */ item) => allowed[codes[item]];
  };
  return { key, words: `${name}: ${values.join(", ")}`, test };
}

/** @param {string} key @param {Measure} measure @returns {Filter} */
function rangeFilter(key, measure) {
  const [from, to] = rangeEnds(key);
  // The values are single precision, so the ends must be too for 0.1 to equal 0.1.
  const [low, high] = [from || -Infinity, to || Infinity].map((end) => Math.fround(Number(end)));
  const test = async () => {
    const values = await valuesOf(measure);
    // A work dated by a range is found by any of its years.
    const leeways = measure.key === "year" ? study.leeways : null;
    return (/** @type {number} */ item) => {
      const leeway = leeways?.[item] || 0;
      return values[item] + leeway >= low && values[item] - leeway <= high;
    };
  };
  const words = [measure.label, from && `from ${from}`, to && `up to ${to}`].join(" ");
  return { key, words, test };
}

export async function applyFilters() {
  await applySearch();
  const [filters, state] = [activeFilters(), address()];
  /** @type {Record<string, () => unknown>} what else a filter's answer turns on */
  const besides = {
    only: () => selectionVersion,
    q: () => [state.get("in"), foundItems.length],
    named: () => [...namedSelections],
  };
  // Whatever lists the items that pass must also follow a work that is moved.
  const key = JSON.stringify([
    filters.map(({ key }) => [key, state.get(key), besides[key]?.()]),
    curatedLevels.map(({ moves }) => [...moves]),
  ]);
  if (key === passing.key) return;
  const made = await Promise.all(filters.map((filter) => filter.test()));
  tests = new Map(filters.map(({ key }, place) => [key, made[place]]));
  failed = new Uint8Array(study.count);
  for (const test of made) {
    for (let item = 0; item < failed.length; item++)
      if (failed[item] < 2 && !test(item)) failed[item]++;
  }
  const mask = new Uint8Array(failed.length);
  let count = 0;
  for (let item = 0; item < mask.length; item++) {
    mask[item] = failed[item] ? 0 : 1;
    count += mask[item];
  }
  passing = { key, mask, count };
}

/**
 * The items that pass every filter but one, which is what that one's counts are of.
 * @param {string} key
 */
export function passingOthers(key) {
  const test = tests.get(key);
  return itemsWhere((item) => !failed[item] || (failed[item] === 1 && test && !test(item)));
}

/**
 * Count the items that pass, for each code.
 * @param {ArrayLike<number>} codes @param {number} length one more than the highest
 */
export function passingByCode(codes, length) {
  const [counts, { mask }] = [new Uint32Array(length), passing];
  for (let item = 0; item < mask.length; item++) counts[codes[item]] += mask[item];
  return counts;
}

export function passingItems() {
  return itemsWhere((item) => passing.mask[item]);
}

/** @returns {Changes} */
export function withoutFilters() {
  return { in: null, ...Object.fromEntries(activeFilters().map(({ key }) => [key, null])) };
}

/** The selection or, without one, all that passes the filters. */
export function chosenItems() {
  if (selected.size) return [...selected].sort((a, b) => a - b);
  return foundItems.length ? foundItems.filter((item) => passing.mask[item]) : passingItems();
}
