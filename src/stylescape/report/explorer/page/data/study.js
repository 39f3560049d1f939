// The study's data. Items are numbered from 0, in the order of the exported table.

import { whole } from "../base/format.js";
import { fewAtATime, load, runScript } from "./load.js";

/** @typedef {Uint8Array | Uint16Array | Uint32Array} Integers */
/** @typedef {{labels: Integers, names: string[], shortNames: string[], sizes: number[],
 *   colours: string[]}} Level */
/** @typedef {{key: string, label: string, unit: string, meaning: string, high: string,
 *   low: string, family: string}} Measure */
/**
 * @typedef {object} SomMap
 * @property {number} columns
 * @property {[number, number]} extent width and height, in units
 * @property {boolean} toroidal whether opposite edges are joined
 * @property {Float32Array} corners each unit's top left x and y
 * @property {Integers} edgeSides the two units of each shared edge
 * @property {Float32Array} edgeLines and its x, y, x, y
 * @property {Integers} order items by unit, most typical first
 * @property {Integers} starts where each unit begins in `order`
 * @property {Level[]} levels coarse to fine
 * @property {number} chosen the level of the exported column `cluster`
 * @property {number} supported
 * @property {boolean} tossUp whether subsamples of the rows fail to bear that level out
 */
/**
 * @typedef {object} Study
 * @property {string} title
 * @property {number} count
 * @property {string} ids all in one text; see works.js
 * @property {number} chunk items in a script of records, neighbours or unusual features
 * @property {number} folderSize packs of pictures in a folder
 * @property {boolean} previewsPacked whether a preview brings others with it
 * @property {boolean} exactNeighbours
 * @property {boolean} pictures
 * @property {boolean} evolution
 * @property {string[]} scripts the further data that `load` can give
 * @property {string[]} palette
 * @property {string[]} shown names of further metadata
 * @property {string[]} groups
 * @property {Integers} groupOf one more than each item's place in `groups`; 0 for none
 * @property {Float32Array} years
 * @property {Float32Array | null} leeways from each year to either end of its range
 * @property {number} valueCount how many of the first measures a table has in full; 0 for images
 * @property {number} valueChunk rows in a script of those
 * @property {{items: Integers, aspects: number[], cell: number} | null} [sheet]
 * @property {SomMap | null} map
 * @property {Measure[]} measures the features first
 * @property {number} measureChunk measures in a script
 */

/** @type {Study} */
export let study;
/** @type {Uint32Array} each item's unit on the map */
export let unitOf;
/** @type {Measure[]} those of the study, after the year where there is one */
export let measures;

const MOST_KEPT_CELLS = 1e7;
const PLAIN_MEASURE = { unit: "", meaning: "", high: "", low: "", family: "Metadata" };

export async function loadStudy() {
  study = await load("study");
  const dated = study.years.some(Number.isFinite);
  measures = [
    ...(dated ? [{ ...PLAIN_MEASURE, key: "year", label: "Year" }] : []),
    ...study.measures,
  ];
  unitOf = new Uint32Array(study.count);
  if (!study.map) return;
  const { order, starts } = study.map;
  for (let unit = 0, place = 0; place < order.length; place++) {
    while (place >= starts[unit + 1]) unit++;
    unitOf[order[place]] = unit;
  }
}

/** @param {(item: number) => unknown} test */
export function itemsWhere(test) {
  const items = [];
  for (let item = 0; item < study.count; item++) if (test(item)) items.push(item);
  return items;
}

/** @param {string | null} key */
export function measureOf(key) {
  return measures.find((measure) => measure.key === key);
}

/**
 * @param {Measure} measure
 * @returns {Promise<Float32Array>} its value for each item; NaN where unknown
 */
export async function valuesOf(measure) {
  if (measure.key === "year") return study.years;
  const place = study.measures.indexOf(measure);
  return (await load(`measures-${Math.floor(place / study.measureChunk)}`))[
    place % study.measureChunk
  ];
}

/**
 * Sum up each feature's values. Those of a large study are not kept: they may not fit in memory.
 * @template Summary
 * @param {(values: Float32Array) => Summary} sumUp
 */
export async function overFeatures(sumUp) {
  const { length } = study.measures.filter(({ key }) => key.startsWith("feature:"));
  const chunks = [...Array(Math.ceil(length / study.measureChunk)).keys()];
  /** @type {Summary[][]} */
  const summaries = [];
  await fewAtATime(chunks, async (chunk) => {
    const name = `measures-${chunk}`;
    const kept = length * study.count <= MOST_KEPT_CELLS;
    const columns = await (kept ? load(name) : runScript(`data/${name}`));
    summaries[chunk] = columns.slice(0, length - chunk * study.measureChunk).map(sumUp);
  });
  return summaries.flat();
}

/**
 * So many images, or rows.
 * @param {number} count
 */
export function counted(count) {
  return `${whole(count)} ${study.pictures ? "image" : "row"}${count === 1 ? "" : "s"}`;
}
