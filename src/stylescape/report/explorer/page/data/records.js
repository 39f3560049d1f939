// Each item's title, date and other text, and a table's own values.

import { load } from "./load.js";
import { study } from "./study.js";

/** @typedef {{path: string, title: string, date: string, link: string, group: string,
 *   attribution: string, name: string, shown: string[]}} ItemRecord */
const [RECORD_FIELDS, LINK] = [5, 3];
/** @type {Map<string, ReturnType<typeof coded>>} */
const shownColumns = new Map();

/** @param {number} item */
export async function recordOf(item) {
  return readRecord(await load(`records-${Math.floor(item / study.chunk)}`), item);
}

/** @returns {Promise<string[][]>[]} each chunk's columns */
function allChunks() {
  const length = Math.ceil(study.count / study.chunk);
  return Array.from({ length }, (_, chunk) => load(`records-${chunk}`));
}

/** @returns {Promise<(item: number) => ItemRecord>} a reader of any item's record */
export async function allRecords() {
  const chunks = await Promise.all(allChunks());
  return (item) => readRecord(chunks[Math.floor(item / study.chunk)], item);
}

/** Each chunk's columns of text, as they arrive, without links or groups. */
export function textChunks() {
  return allChunks().map(async (chunk) => (await chunk).filter((_, field) => field !== LINK));
}

/**
 * A published column as its distinct cells, so that each is read once.
 * @param {string} name
 */
export async function shownColumn(name) {
  const chunks = await Promise.all(allChunks());
  const field = RECORD_FIELDS + study.shown.indexOf(name);
  const column = shownColumns.get(name) ?? coded(chunks.flatMap((chunk) => chunk[field]));
  shownColumns.set(name, column);
  return column;
}

/**
 * @param {string[]} all
 * @returns {{cells: string[], codes: Uint32Array}} those that differ, and each one's place there
 */
function coded(all) {
  /** @type {Map<string, number>} */
  const places = new Map();
  const codes = new Uint32Array(all.length);
  all.forEach((cell, item) => {
    codes[item] = places.get(cell) ?? places.set(cell, places.size).size - 1;
  });
  return { cells: [...places.keys()], codes };
}

/** @param {string[][]} chunk @param {number} item @returns {ItemRecord} */
function readRecord(chunk, item) {
  const cells = chunk.map((column) => column[item % study.chunk]);
  const [path, title, date, link, attribution] = cells;
  const group = study.groups[study.groupOf[item] - 1] ?? "";
  const name =
    title ||
    (study.pictures ? path.slice(path.lastIndexOf("/") + 1) : path.replace(/^\d+$/, "Row $&"));
  return { path, title, date, link, group, attribution, name, shown: cells.slice(RECORD_FIELDS) };
}

/** @param {ItemRecord} record */
export function byline(record) {
  // Under --span, a group may be no more than the date's year.
  const group = record.date.includes(record.group) ? "" : record.group;
  return [group || record.attribution, record.date]
    .filter((part) => part && part !== record.name)
    .join(", ");
}

/** The names of a table's own values. */
export function valueNames() {
  return study.measures.slice(0, study.valueCount).map(({ label }) => label);
}

/**
 * A row's own values, each in the fewest digits that give it exactly; "" where it has none.
 * @param {number} item
 */
export async function exactValues(item) {
  const { valueCount: count, valueChunk: chunk } = study;
  if (!count) return [];
  /** @type {Uint8Array} */
  const bytes = await load(`values-${Math.floor(item / chunk)}`);
  const row = new Float64Array(bytes.buffer, 8 * count * (item % chunk), count);
  return Array.from(row, (value) => (Number.isNaN(value) ? "" : String(value)));
}
