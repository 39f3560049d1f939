// Galleries of clusters and of groups: typical works first, with what sets each apart.

import { button, el, emptyNote, fill, meter, note, paged, styled } from "../base/dom.js";
import { percent, whole } from "../base/format.js";
import { sifted } from "../base/numbers.js";
import { load } from "../data/load.js";
import { counted, itemsWhere, study } from "../data/study.js";
import { groupAdvice, noMapNote, nothingPasses } from "../parts/advice.js";
import { levelControl } from "../parts/controls.js";
import { card, featureLink, galleryLink } from "../parts/links.js";
import { clusterSubjects } from "../parts/subjects.js";
import { address, indexIn, link, opening } from "../state/address.js";
import { passing, passingByCode } from "../state/filters.js";
import { partitionOf } from "../state/partitions.js";
import { addView } from "../state/registry.js";
import { select, selected } from "../state/selection.js";
import { galleryInAddress } from "./gallery-address.js";

/** @import { Integers } from "../data/study.js" */
/** @import { Changes } from "../state/address.js" */
/** @import { Kind, Partition } from "../state/partitions.js" */
/** @typedef {{column: number, effect: number, words: string}} Trait */
/** @typedef {{members: Integers, traits: Trait[], nearest: number[], alike?: boolean}} Gallery */

const GALLERIES_PAGE = 12;
const CARDS_PAGE = 96;
const TYPICAL_CARDS = 12;
const MIX_NAMED = 4;
const PLACES_KEPT = 8;

class GalleryView {
  levels = levelControl();
  sections = el("div");
  /** @type {Map<string, {list: HTMLElement, top: number}>} what was lately read, and how far */
  places = new Map();
  /** @type {{list: HTMLElement, top: number} | undefined} */
  place;

  /** @param {Kind} kind */
  constructor(kind) {
    this.kind = kind;
    this.back = link(opening(`${kind}s`), "back", `← All ${kind}s`);
    this.about = note(
      kind === "cluster"
        ? "Clusters are found from the measurements alone. The most typical members come first."
        : "The most typical members of each group come first.",
    );
    const levels = kind === "cluster" && this.levels.element;
    const top = el("div", "galleries-top", this.back, this.about, levels);
    this.element = el("div", "galleries", top, this.sections);
    this.element.onscroll = () => {
      if (this.place && this.element.isConnected) this.place.top = this.element.scrollTop;
    };
  }

  async update() {
    const partition = partitionOf(this.kind);
    const open = galleryInAddress(partition);
    /** @type {Gallery[]} */
    const galleries = await load(partition.script);
    this.levels.update();
    this.back.hidden = open === null;
    this.levels.element.hidden = this.about.hidden = open !== null;
    const key = JSON.stringify([partition.script, partition.names, open, passing.key]);
    // Behind an open image, a list changes only because a curator has moved the work.
    const top = address().has("image") ? (this.place?.top ?? 0) : 0;
    const place = this.places.get(key) ?? { list: listOf(partition, galleries, open), top };
    this.places.delete(key);
    this.places.set(key, place);
    for (const old of [...this.places.keys()].slice(0, -PLACES_KEPT)) this.places.delete(old);
    if (place !== this.place) fill(this.sections, place.list);
    // Out of the page, an element forgets how far it was scrolled.
    if (place !== this.place || !this.element.scrollTop) this.element.scrollTop = place.top;
    this.place = place;
    if (open !== null) this.keepAhead();
    for (const anchor of this.sections.querySelectorAll("a")) {
      anchor.classList.toggle("selected", selected.has(Number(anchor.dataset.item)));
    }
  }

  /** Add a page of cards when the open image is the last, so that Right has somewhere to go. */
  keepAhead() {
    const last = `.card:last-child[data-item="${indexIn("image", study.count)}"]`;
    const more = this.sections.querySelector("button.more:not([hidden])");
    if (more instanceof HTMLElement && this.sections.querySelector(last)) more.click();
  }
}

/**
 * The open gallery or all of them, as far as they pass the filters, and where other matches are.
 * @param {Partition} partition @param {Gallery[]} galleries @param {number | null} open
 */
function listOf(partition, galleries, open) {
  if (!passing.count) return nothingPasses();
  const { kind, codes, names } = partition;
  const { mask } = passing;
  const other = partitionOf(kind === "cluster" ? "group" : "cluster");
  const counts = passingByCode(codes, names.length + 1);
  const hasMatches = (/** @type {number} */ index) => counts[index + 1];
  const make = (/** @type {number} */ index) =>
    gallerySection(partition, other, index, galleries[index], open !== null);
  if (open !== null) {
    const all = link(opening(`${kind}s`), "", `See all ${kind}s`);
    const elsewhere = `What matches (${counted(passing.count)}) lies outside it. `;
    return hasMatches(open) ? make(open) : emptyNote(`No match in ${names[open]}`, elsewhere, all);
  }
  const list = paged(el("div"), [...galleries.keys()].filter(hasMatches), GALLERIES_PAGE, make);
  if (!counts[0]) return list;
  const loose = itemsWhere((item) => mask[item] && !codes[item]);
  const heading = el("h2", {}, `In no ${kind}`);
  const text = el(
    "div",
    "gallery-text",
    heading,
    el("p", "gallery-actions", counted(loose.length)),
  );
  const cards = paged(el("div", "cards"), loose, TYPICAL_CARDS, card);
  return el("div", {}, list, el("section", "gallery loose", text, cards));
}

/**
 * One cluster or group: its description beside its typical members, or all of them.
 * @param {Partition} partition @param {Partition} other the division whose mix is shown
 * @param {number} index @param {Gallery} gallery @param {boolean} open
 */
function gallerySection(partition, other, index, { members, traits, nearest, alike }, open) {
  const items = sifted(members, passing.mask);
  const size = `${items.length < members.length ? `${whole(items.length)} of ` : ""}${counted(members.length)}`;
  const seeAll = !open && galleryLink(partition, index);
  const selectAll = button("Select", () => select(items), { className: "quiet" });
  const actions = el("p", "gallery-actions", size, seeAll && fill(seeAll, "See all"), selectAll);
  const neighbours = nearest.slice(0, open ? 3 : 2).map((near) => galleryLink(partition, near));
  const own = { [partition.kind]: partition.kind === "group" ? partition.names[index] : index };
  const text = el(
    "div",
    "gallery-text",
    el("h2", {}, galleryLink(partition, index)),
    actions,
    !alike && el("h3", {}, "What sets it apart"),
    traits.length
      ? el("ul", "traits", ...traits.slice(0, open ? 8 : 4).map((trait) => traitRow(trait, own)))
      : note(alike ? "The groups cannot be told apart." : "Nothing stands out from the whole."),
    clusterSubjects(partition.script, index),
    ...(other.kind === partition.kind ? [] : mix(other, members)),
    nearest.length > 0 && el("h3", {}, `Nearest ${partition.kind}s`),
    el("div", "legend", ...neighbours),
  );
  const cards = el("div", "cards");
  const grid = open
    ? paged(cards, items, CARDS_PAGE, card)
    : fill(cards, ...Array.from(items.subarray(0, TYPICAL_CARDS), card));
  return el("section", { className: open ? "gallery open" : "gallery", tabIndex: -1 }, text, grid);
}

/** @param {Trait} trait @param {Changes} own names the gallery, for the plot to mark */
function traitRow({ column, effect, words }, own) {
  const { label, meaning } = study.measures[column];
  const title = `${label}: ${Math.abs(effect).toFixed(1)} standard deviations ${effect > 0 ? "above" : "below"} the average. ${meaning}`;
  const strength = meter(Math.min(1, Math.abs(effect) / 2.5));
  return el("li", { title }, featureLink(column, words, own), strength);
}

/**
 * How all of a gallery's items, filtered or not, divide among another partition's.
 * @param {Partition} other @param {Integers} items
 */
function mix(other, items) {
  const counts = new Uint32Array(other.names.length + 1);
  for (let place = 0; place < items.length; place++) counts[other.codes[items[place]]]++;
  const known = [...counts.entries()].filter(([code, count]) => code && count);
  known.sort((a, b) => b[1] - a[1]);
  if (!known.length) return [];
  const parts = known.slice(0, 30).map(([code, count]) =>
    styled(el("i", { title: `${other.names[code - 1]}: ${whole(count)}` }), {
      width: `${(100 * count) / items.length}%`,
      background: other.colours[code - 1],
    }),
  );
  const named = known
    .slice(0, MIX_NAMED)
    .map(([code, count]) =>
      galleryLink(other, code - 1, el("small", {}, percent(count / items.length))),
    );
  const heading = el(
    "h3",
    {},
    `Mix of ${other.kind}s${passing.count < study.count ? `, in all ${whole(items.length)}` : ""}`,
  );
  return [heading, el("div", "mix", ...parts), el("div", "legend", ...named)];
}

addView({
  id: "clusters",
  label: "Clusters",
  keys: ["cluster"],
  available: () => study.map,
  advice: noMapNote,
  create: () => new GalleryView("cluster"),
});
addView({
  id: "groups",
  label: "Groups",
  keys: ["group"],
  available: () => study.groups.length,
  advice: () => emptyNote("There are no groups", ...groupAdvice()),
  create: () => new GalleryView("group"),
});
