// What a search finds: in the catalogue's text, and by whatever else has added a finder.

import { scanner, searchable, termsOf } from "../base/words.js";
import { textChunks } from "../data/records.js";
import { study } from "../data/study.js";
import { address } from "./address.js";
import { namedSelections, notes } from "./curated.js";
import { curationVersion } from "./curation.js";
import { currentLevel, partitionOf } from "./partitions.js";
import { finders } from "./registry.js";

/**
 * @typedef {object} Matches of one kind
 * @property {string} id
 * @property {string} label
 * @property {number[] | null} items best first; null if the words are not known
 * @property {string} [note]
 */

export const CATALOGUE = "catalogue";
/** @type {Matches[]} of the search in the address, the catalogue's first */
export let matches = [];
/** @type {Uint8Array} for each item that the search shows, 1 + the first of those that found it */
export let foundIn = new Uint8Array();
/** @type {number[]} those items, best first */
export let foundItems = [];
let searched = "";
/** @type {Promise<(term: string) => Uint8Array> | undefined} */
let scanning;

/** Give a function that marks the items whose catalogue entry holds a term. */
export function catalogueScanner() {
  scanning ??= Promise.all(textChunks().map((chunk) => chunk.then(scanner))).then((scans) => {
    const scanGroups = scanner([["", ...study.groups]]);
    return (term) => {
      const [marks, groups] = [study.count, study.groups.length + 1].map((n) => new Uint8Array(n));
      const { groupOf } = study;
      scanGroups(term, groups);
      if (groups.includes(1))
        for (let item = 0; item < marks.length; item++) marks[item] = groups[groupOf[item]];
      for (const [chunk, scan] of scans.entries()) scan(term, marks.subarray(chunk * study.chunk));
      return marks;
    };
  });
  scanning.catch(() => {
    scanning = undefined;
  });
  return scanning;
}

/** @param {string[]} terms @returns {Promise<Matches[]>} in the catalogue; by a cluster's name */
async function inText(terms) {
  const scan = await catalogueScanner();
  const { codes } = partitionOf("cluster");
  const names = study.map ? currentLevel(study.map).names : [];
  // The names are few and much alike, so only a word's start counts: "red" is not "textured".
  const starts = names.map((name) => ` ${searchable(name).replaceAll("\n", " \n ")}`);
  const curated = curatorsWords();
  /** @type {number[][]} */
  const lists = [[], [], []];
  // Each item's place in `lists` is that of the term which it meets least directly.
  const places = new Uint8Array(study.count);
  for (const term of terms) {
    const met = scan(term);
    const byCode = [3, ...starts.map((name) => (name.includes(` ${term}`) ? 2 : 3))];
    for (const [item, text] of curated) {
      if (met[item] || !text.includes(term)) continue;
      met[item] = 1;
      places[item] ||= 1;
    }
    for (let item = 0; item < met.length; item++)
      if (!met[item]) places[item] = Math.max(places[item], byCode[codes[item]] ?? 3);
  }
  for (let item = 0; item < places.length; item++)
    if (places[item] < lists.length) lists[places[item]].push(item);
  const [direct, byCurator, byName] = lists;
  return [
    { id: CATALOGUE, label: "In the catalogue", items: direct },
    { id: "curation", label: "In notes and selections", items: byCurator },
    { id: "clusters", label: "By cluster’s name", items: byName },
  ].filter(({ id, items }) => id === CATALOGUE || items.length);
}

/** Each item's note and the names of its selections, as a text to search. */
function curatorsWords() {
  const words = new Map([...notes].map(([item, { text }]) => [item, searchable(text)]));
  for (const [name, items] of namedSelections) {
    const text = searchable(name);
    for (const item of items) words.set(item, `${words.get(item) ?? ""}\n${text}`);
  }
  return words;
}

/** Bring the matches up to the address, where `in` keeps to one kind of match. */
export async function applySearch() {
  const [query, kind] = [address().get("q") ?? "", address().get("in")];
  const key = JSON.stringify([query, kind, address().get("level"), curationVersion]);
  if (key === searched) return;
  const others = finders.filter(({ available }) => !available || available());
  const asked = () => [
    inText(termsOf(query)),
    ...others.map(async ({ id, label, find }) => [{ id, label, ...(await find(query)) }]),
  ];
  matches = query ? (await Promise.all(asked())).flat() : [];
  const kept = matches.filter(({ id }) => id === kind);
  const [kinds, items] = [new Uint8Array(study.count), /** @type {number[]} */ ([])];
  for (const found of kept.length ? kept : matches) {
    const code = matches.indexOf(found) + 1;
    for (const item of found.items ?? []) {
      if (!kinds[item]) items.push(item);
      kinds[item] ||= code;
    }
  }
  [foundIn, foundItems] = [kinds, items];
  searched = key;
}
