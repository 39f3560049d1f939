// What colour each item has, and the legend that says why.

import { el, note, paged, styled } from "../base/dom.js";
import { whole } from "../base/format.js";
import { clamp, quantiles, span } from "../base/numbers.js";
import { shownColumn } from "../data/records.js";
import { counted, measureOf, measures, study, valuesOf } from "../data/study.js";
import { address } from "../state/address.js";
import { passingByCode } from "../state/filters.js";
import { partitionOf } from "../state/partitions.js";
import { galleryLink, swatch } from "./links.js";

/** @import { Measure } from "../data/study.js" */
/**
 * @typedef {object} Colouring
 * @property {string} key
 * @property {string[]} colours the first is for items with no value
 * @property {ArrayLike<number>} codes each item's place in `colours`
 * @property {boolean} ordered whether codes are steps along a scale
 * @property {HTMLElement} legend
 * @property {(item: number) => string} describe its value, unless its byline gives that
 */

export const UNKNOWN_COLOUR = "#9a968f";
const RAMP_STOPS = ["#46307e", "#365c8d", "#277f8e", "#1fa187", "#4ac16d", "#a0da39", "#f4d925"];
const RAMP_STEPS = 32;
const LEGEND_PAGE = 40;
const OTHERS_COLOUR = "#5c5954";
/** Of a column's values, so many of the commonest get a colour of their own. */
const MOST_VALUES = 40;
const COLUMN = "column:";

/**
 * A value as it is read off a key or a plot. A year keeps its fraction, and is not rounded up.
 * @param {number} value
 */
export function reading(value) {
  return String(Number(value.toPrecision(Math.abs(value) >= 1000 ? 6 : 4)));
}

/** @param {Measure} measure */
export function titleOf({ label, unit }) {
  return unit ? `${label} (${unit})` : label;
}

/** @param {string} colour as #rrggbb */
export function channels(colour) {
  return [1, 3, 5].map((start) => Number.parseInt(colour.slice(start, start + 2), 16));
}

/** @param {number} share from 0 to 1 */
function rampColour(share) {
  const along = share * (RAMP_STOPS.length - 1);
  const [from, to] = [Math.floor(along), Math.ceil(along)].map((stop) =>
    channels(RAMP_STOPS[stop]),
  );
  const mixed = from.map((value, i) => Math.round(value + (along % 1) * (to[i] - value)));
  return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

/** @returns {[string, string][]} the keys and names of what can be coloured by, measures aside */
export function categories() {
  /** @type {[string, string][]} */
  const found = study.map ? [["cluster", "Cluster"]] : [];
  if (study.groups.length) found.push(["group", "Group"]);
  for (const name of study.shown)
    if (!measureOf(`shown:${name}`)) found.push([COLUMN + name, name]);
  return found;
}

/**
 * The key that the address asks for if this study has it, else the view's own choice.
 * @param {string} preferred
 */
export function colourKey(preferred) {
  const keys = [...categories().map(([key]) => key), ...measures.map(({ key }) => key)];
  return [address().get("colour") ?? "", preferred].find((key) => keys.includes(key)) ?? keys[0];
}

/** @param {string} key @returns {Promise<Colouring>} */
export async function colouringBy(key) {
  const measure = measureOf(key);
  if (measure) return scaleColouring(measure, await valuesOf(measure));
  if (key.startsWith(COLUMN)) return columnColouring(key.slice(COLUMN.length));
  const partition = partitionOf(key === "cluster" ? "cluster" : "group");
  const counts = passingByCode(partition.codes, partition.names.length + 1);
  const present = [...partition.names.keys()].filter((index) => counts[index + 1]);
  /** @param {number} index */
  const row = (index) => galleryLink(partition, index, el("small", {}, whole(counts[index + 1])));
  const legend = paged(el("div", "legend"), present, LEGEND_PAGE, row);
  if (counts[0]) legend.append(note(swatch(UNKNOWN_COLOUR), `${counted(counts[0])} with no group`));
  const { codes, colours, names } = partition;
  /** @param {number} item */
  const describe = (item) => (key === "cluster" ? `Cluster ${names[codes[item] - 1]}` : "");
  return { key, colours: [UNKNOWN_COLOUR, ...colours], codes, ordered: false, legend, describe };
}

/** @param {string} name of a published column of text @returns {Promise<Colouring>} */
async function columnColouring(name) {
  const { cells, codes: places } = await shownColumn(name);
  const sizes = cells.map(() => 0);
  for (let item = 0; item < places.length; item++) sizes[places[item]]++;
  const commonest = [...cells.keys()].filter((at) => cells[at]).sort((a, b) => sizes[b] - sizes[a]);
  const values = commonest.slice(0, MOST_VALUES).map((at) => cells[at]);
  const names = ["Unknown", ...values, `${whole(commonest.length - values.length)} other values`];
  const colours = [UNKNOWN_COLOUR, ...study.palette.slice(0, values.length), OTHERS_COLOUR];
  const codeOf = cells.map((cell) => (cell ? values.indexOf(cell) + 1 || values.length + 1 : 0));
  const codes = places.map((place) => codeOf[place]);
  const counts = passingByCode(codes, names.length);
  const rows = [...names.keys(), 0].slice(1).map((code) => {
    const count = counts[code];
    const parts = [swatch(colours[code]), el("span", {}, names[code])];
    return count ? el("div", "entry", ...parts, el("small", {}, whole(count))) : null;
  });
  const describe = (/** @type {number} */ item) =>
    cells[places[item]] && `${name}: ${cells[places[item]]}`;
  const legend = el("div", "legend", ...rows);
  return { key: COLUMN + name, colours, codes, ordered: false, legend, describe };
}

/** @param {Measure} measure @param {Float32Array} values @returns {Colouring} */
function scaleColouring(measure, values) {
  // The scale runs over all values, unless a few far ones would flatten the rest.
  const [[least, most], inner] = [span(values), quantiles(values, [0.02, 0.98])];
  const reach = (inner[1] - inner[0]) / 3 || Infinity;
  const low = least < inner[0] - reach ? inner[0] : least;
  const high = most > inner[1] + reach ? inner[1] : most;
  const ends = [
    reading(low) + (low > least ? ` or less (down to ${reading(least)})` : ""),
    reading(high) + (high < most ? ` or more (up to ${reading(most)})` : ""),
  ];
  const codes = new Uint8Array(values.length);
  values.forEach((value, item) => {
    codes[item] = 1 + Math.round(clamp((value - low) / (high - low || 1), 0, 1) * (RAMP_STEPS - 1));
  });
  const steps = Array.from({ length: RAMP_STEPS }, (_, step) =>
    rampColour(step / (RAMP_STEPS - 1)),
  );
  const legend = el(
    "div",
    {},
    styled(el("div", "ramp"), { background: `linear-gradient(to right, ${RAMP_STOPS})` }),
    el("div", "ramp-ends", ...ends.map((end) => el("span", {}, end))),
    el("div", "ramp-ends", el("span", {}, measure.low), el("span", {}, measure.high)),
    note(measure.meaning, measure.unit && ` Unit: ${measure.unit}.`),
    codes.includes(0) && note(swatch(UNKNOWN_COLOUR), "Unknown"),
  );
  /** @param {number} item */
  const describe = (item) => (codes[item] ? `${titleOf(measure)}: ${reading(values[item])}` : "");
  const colours = [UNKNOWN_COLOUR, ...steps];
  return { key: measure.key, colours, codes, ordered: true, legend, describe };
}
