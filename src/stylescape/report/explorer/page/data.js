// The study's data. Items are numbered from 0, in the order of the exported table.

/** @typedef {Uint8Array | Uint16Array | Uint32Array} Wholes */
/** @typedef {{labels: Wholes, names: string[], shortNames: string[], sizes: number[],
 *   places: Wholes}} Level */
/** @typedef {{key: string, label: string, unit: string, meaning: string, high: string,
 *   low: string, family: string}} Measure */
/**
 * @typedef {object} Atlas
 * @property {number} columns
 * @property {[number, number]} extent width and height, in units
 * @property {Float32Array} corners each unit's top left x and y
 * @property {Wholes} wallSides the two units of each shared edge
 * @property {Float32Array} wallLines and its x, y, x, y
 * @property {Wholes} order items by unit, most typical first
 * @property {Wholes} starts where each unit begins in `order`
 * @property {Level[]} levels coarse to fine
 * @property {number} chosen the level of the exported column `cluster`
 * @property {number} supported
 */
/**
 * @typedef {object} Study
 * @property {string} title
 * @property {number} count
 * @property {number} chunk items in a script of records or details
 * @property {number} folderSize pictures in a folder
 * @property {boolean} exactNeighbours
 * @property {boolean} pictures
 * @property {boolean} evolution
 * @property {string[]} palette
 * @property {string[]} shown names of further metadata
 * @property {string[]} groups
 * @property {Wholes} groupOf one more than each item's place in `groups`; 0 for none
 * @property {Float32Array} years
 * @property {{items: Wholes, aspects: number[], cell: number} | null} sheet
 * @property {Atlas | null} atlas
 * @property {Measure[]} measures the features first
 * @property {number} measureChunk measures in a script
 */
/** @typedef {{path: string, title: string, date: string, link: string, group: string,
 *   name: string, shown: string[]}} ItemRecord */

/** @type {Study} */
let study;
/** @type {Uint32Array} each item's unit on the map */
let unitOf;
/** @type {Measure[]} those of the study, after the year where there is one */
let measures;
/** @type {Map<string, Promise<any>>} */
const scripts = new Map();
/** @type {Map<string, (payload: unknown) => void>} */
const awaited = new Map();
const ARRAYS = {
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  float32: Float32Array,
};
const PLAIN_MEASURE = { unit: "", meaning: "", high: "", low: "", family: "Metadata" };
const RECORD_FIELDS = 4;

/**
 * Load a script of data, once. A page opened from disk may not fetch.
 * @param {string} name
 */
function load(name) {
  const script =
    scripts.get(name) ??
    new Promise((resolve, reject) => {
      awaited.set(name, resolve);
      const tag = el("script", { src: `data/${name}.js`, onload: () => tag.remove() });
      tag.onerror = () => {
        scripts.delete(name);
        reject(new Error(`The file data/${name}.js did not load.`));
      };
      document.head.append(tag);
    });
  scripts.set(name, script);
  return script;
}

/**
 * Called by each script of data.
 * @param {string} name
 * @param {string} json
 */
function receive(name, json) {
  awaited.get(name)?.(JSON.parse(json, (_, value) => (value?.$array ? unpack(value) : value)));
}

/** @param {{$array: keyof typeof ARRAYS, bytes: string}} packed */
function unpack(packed) {
  const text = atob(packed.bytes);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new ARRAYS[packed.$array](bytes.buffer);
}

async function loadStudy() {
  study = await load("study");
  const dated = study.years.some(Number.isFinite);
  measures = [
    ...(dated ? [{ ...PLAIN_MEASURE, key: "year", label: "Year" }] : []),
    ...study.measures,
  ];
  unitOf = new Uint32Array(study.count);
  if (!study.atlas) return;
  const { order, starts } = study.atlas;
  for (let unit = 0, place = 0; place < order.length; place++) {
    while (place >= starts[unit + 1]) unit++;
    unitOf[order[place]] = unit;
  }
}

/** @param {string | null} key */
function measureOf(key) {
  return measures.find((measure) => measure.key === key);
}

/**
 * @param {Measure} measure
 * @returns {Promise<Float32Array>} its value for each item; NaN where unknown
 */
async function valuesOf(measure) {
  if (measure.key === "year") return study.years;
  const place = study.measures.indexOf(measure);
  return (await load(`measures-${Math.floor(place / study.measureChunk)}`))[
    place % study.measureChunk
  ];
}

/**
 * The known values' quantiles, from a sample of a large collection.
 * @param {Float32Array} values
 * @param {number[]} shares
 */
function quantiles(values, shares) {
  const known = values.filter(Number.isFinite);
  const step = Math.ceil(known.length / 5000);
  const sample = known.filter((_, i) => i % step === 0).sort();
  return shares.map((share) => sample[Math.round(share * (sample.length - 1))] ?? 0);
}

/**
 * The least and the greatest known value.
 * @param {Float32Array} values
 * @returns {[number, number]}
 */
function span(values) {
  let low = Infinity;
  let high = -Infinity;
  for (let i = 0; i < values.length; i++) {
    if (values[i] < low) low = values[i];
    if (values[i] > high) high = values[i];
  }
  return low <= high ? [low, high] : [0, 1];
}

/** @param {number} item */
async function recordOf(item) {
  return readRecord(await load(`records-${Math.floor(item / study.chunk)}`), item);
}

/** @returns {Promise<(item: number) => ItemRecord>} a reader of any item's record */
async function allRecords() {
  const length = Math.ceil(study.count / study.chunk);
  const chunks = await Promise.all(Array.from({ length }, (_, chunk) => load(`records-${chunk}`)));
  return (item) => readRecord(chunks[Math.floor(item / study.chunk)], item);
}

/**
 * @param {string[][]} chunk
 * @param {number} item
 * @returns {ItemRecord}
 */
function readRecord(chunk, item) {
  const cells = chunk.map((column) => column[item % study.chunk]);
  const [path, title, date, link] = cells;
  const group = study.groups[study.groupOf[item] - 1] ?? "";
  const name =
    title ||
    (study.pictures ? path.slice(path.lastIndexOf("/") + 1) : path.replace(/^\d+$/, "Row $&"));
  return { path, title, date, link, group, name, shown: cells.slice(RECORD_FIELDS) };
}

/** @param {ItemRecord} record */
function byline(record) {
  return [record.group, record.date].filter((part) => part && part !== record.name).join(", ");
}

/**
 * @param {"thumbnails" | "previews"} kind
 * @param {number} item
 */
function pictureOf(kind, item) {
  return `${kind}/${Math.floor(item / study.folderSize)}/${item}.jpg`;
}

/**
 * So many images, or rows.
 * @param {number} count
 */
function counted(count) {
  return `${whole(count)} ${study.pictures ? "image" : "row"}${count === 1 ? "" : "s"}`;
}
