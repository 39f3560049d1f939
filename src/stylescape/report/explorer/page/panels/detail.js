// One item: a large view, its metadata, what is unusual about it, and its nearest neighbours.

import { ARROWS, button, byId, el, fill, signButton, styled, TEXT_FIELDS } from "../base/dom.js";
import { figure } from "../base/format.js";
import { clamp } from "../base/numbers.js";
import { load } from "../data/load.js";
import { byline, exactValues, recordOf } from "../data/records.js";
import { study, unitOf } from "../data/study.js";
import { card, featureLink, galleryLink } from "../parts/links.js";
import { pictureElement } from "../parts/pictures.js";
import { address, addressWith, go, indexIn, link, opening, refresh } from "../state/address.js";
import { curationVersion } from "../state/curation.js";
import { passing, withoutFilters } from "../state/filters.js";
import { leaveImages } from "../state/history.js";
import { partitionOf } from "../state/partitions.js";
import { addPanel, detailParts } from "../state/registry.js";
import { selected, toggleSelected } from "../state/selection.js";

/** @import { Child } from "../base/dom.js" */
/** @import { ItemRecord } from "../data/records.js" */
/** @import { Integers, SomMap } from "../data/study.js" */
/**
 * @typedef {object} Neighbours of a chunk of items; each array has a row for each item
 * @property {number} size
 * @property {Integers} neighbours
 * @property {Float32Array} distances
 * @property {Integers} shared 1 + 2 × a feature's place, and 1 more if it is high in both; or 0
 */
/**
 * @typedef {object} Unusual likewise
 * @property {number} size
 * @property {Integers} unusual places in `study.measures`
 * @property {Integers} percentiles
 * @property {Float32Array} [values] of images; a table has its own in full
 */

const UNUSUAL_LISTED = 6;

class DetailPanel {
  dialog = /** @type {HTMLDialogElement} */ (byId("detail"));
  selectButton = button("", () => this.item !== null && toggleSelected(this.item));
  /** @type {number | null} */
  item = null;

  /** @type {Element | null} where the keyboard was */
  opener = null;
  facts = el("div");
  /** The version of the curation that the facts are of. */
  curated = 0;

  constructor() {
    this.dialog.onclose = () => !this.dialog.open && this.item !== null && this.leave();
    this.dialog.oncancel = (event) => {
      event.preventDefault();
      this.leave();
    };
    // Not on a click, which a drag from a text field to the backdrop also is.
    this.dialog.onmousedown = ({ target }) => {
      this.dialog.onclick = (up) => {
        if (target === this.dialog && up.target === target) this.leave();
      };
    };
    this.dialog.onkeydown = (event) => {
      if (event.target instanceof Element && event.target.matches(TEXT_FIELDS)) return;
      const step = event.altKey || event.metaKey ? 0 : ARROWS[event.key]?.[0];
      const next = step && this.beside(step);
      if (next) go({ image: next }, { small: true });
    };
  }

  /**
   * The item before or after this one in the gallery behind the dialog.
   * @param {number} step
   */
  beside(step) {
    const anchors = [...byId("view").querySelectorAll("a")];
    const items = anchors.flatMap(({ dataset }) => dataset.item ?? []);
    const place = items.indexOf(String(this.item));
    return place < 0 ? undefined : items[place + step];
  }

  leave() {
    if (!address().has("image")) return;
    const point = this.opener instanceof HTMLCanvasElement ? this.item : null;
    leaveImages(addressWith({ image: null, point }));
    refresh();
  }

  /** Give the keyboard back to the card of the item that was last open. */
  close() {
    const { item } = this;
    this.item = null;
    this.dialog.close();
    const card = item !== null && byId("view").querySelector(`a[data-item="${item}"]`);
    if (card instanceof HTMLElement && !(this.opener instanceof HTMLCanvasElement)) card.focus();
  }

  async update() {
    const item = indexIn("image", study.count);
    if (item === null) return this.close();
    this.selectButton.textContent = selected.has(item) ? "Deselect" : "Select";
    const same = item === this.item && this.dialog.open;
    if (same && this.curated === curationVersion) return;
    this.curated = curationVersion;
    const parts = detailParts.filter(({ available }) => !available || available());
    const chunk = Math.floor(item / study.chunk);
    const [record, alike, unusual, exact, rows] = await Promise.all([
      recordOf(item),
      load(`neighbours-${chunk}`),
      load(`unusual-${chunk}`),
      exactValues(item),
      Promise.all(parts.map((part) => part.facts?.(item) ?? [])),
    ]);
    const [actions, sections, wide] = await Promise.all(
      /** @type {const} */ (["actions", "section", "wide"]).map((place) =>
        Promise.all(same ? [] : parts.map((part) => part[place]?.(item))),
      ),
    );
    fill(this.facts, facts(item, record, rows.flat()));
    if (same) return;
    this.item = item;
    const close = signButton("×", "Close", () => this.leave());
    const onMap = study.map && mapLink(study.map, item);
    const label = el(
      "div",
      "label",
      el("h2", { id: "detail-title" }, record.name),
      el("p", "byline", byline(record)),
      this.facts,
      el("p", "label-actions", this.selectButton, onMap, catalogueLink(record.link), ...actions),
      ...sections,
      el("h3", {}, "What is unusual about it"),
      el("ul", "unusual", ...unusualRows(item, unusual, exact)),
    );
    const picture =
      study.pictures &&
      el("div", "preview", pictureElement(item, { alt: record.name, foremost: true }));
    const cards = neighbourCards(item, alike);
    const heading = `Most alike${study.exactNeighbours ? "" : ", among those nearby on the map"}`;
    const nearest =
      cards.length > 0 && el("div", "nearest", el("h3", {}, heading), el("div", "cards", ...cards));
    fill(
      this.dialog,
      el(
        "div",
        picture ? "sheet" : "sheet plain",
        close,
        picture,
        label,
        ...wide.map((part) => part && el("div", "nearest", part)),
        nearest,
      ),
    );
    if (!this.dialog.open) {
      this.opener = document.querySelector(":focus-visible");
      this.dialog.showModal();
    }
    close.focus();
    this.dialog.scrollTop = 0;
  }
}

/** @param {Integers | Float32Array} array @param {{size: number}} details @param {number} item */
function rowOf(array, { size }, item) {
  const [width, row] = [array.length / size, item % study.chunk];
  return Array.from(array.subarray(row * width, (row + 1) * width));
}

/**
 * @param {number} item @param {ItemRecord} record
 * @param {[string, Child][]} added by other modules
 */
function facts(item, record, added) {
  const [clusters, groups] = [partitionOf("cluster"), partitionOf("group")];
  /** @param {string} name @param {Child} value */
  const row = (name, value) => (value ? [el("dt", {}, name), el("dd", {}, value)] : []);
  return fill(
    el("dl"),
    ...row("Cluster", study.map && galleryLink(clusters, clusters.codes[item] - 1)),
    ...row("Group", record.group && galleryLink(groups, groups.codes[item] - 1)),
    ...row("Catalogued as", record.attribution),
    ...added.flatMap(([name, value]) => row(name, value)),
    ...study.shown.flatMap((name, place) => row(name, record.shown[place])),
    ...row("Link", !catalogueLink(record.link) && record.link),
    ...row("File", study.pictures && record.path),
  );
}

/**
 * Only web addresses are followed: any other kind could run code or open a local file.
 * @param {string} href
 */
function catalogueLink(href) {
  return (
    /^https?:\/\//i.test(href) &&
    el("a", { href, target: "_blank", rel: "noopener noreferrer" }, "Catalogue entry ↗")
  );
}

/** @param {SomMap} map @param {number} item */
function mapLink({ corners, extent, starts }, item) {
  const unit = unitOf[item];
  const [u, v] = extent.map((side, axis) => ((corners[2 * unit + axis] + 0.5) / side).toFixed(5));
  const across = Math.ceil(Math.sqrt(starts[unit + 1] - starts[unit]));
  const zoom = Math.max(1.6, (Math.max(...extent) * Math.max(2, across)) / 5).toFixed(2);
  const filters = passing.mask[item] ? {} : withoutFilters();
  const changes = { ...opening("map"), ...filters, at: [u, v, zoom].join(), point: item };
  return link(changes, "", "Show on the map");
}

/** @param {number} item @param {Unusual} details @param {string[]} exact a table's values */
function unusualRows(item, details, exact) {
  const [columns, percentiles] = [details.unusual, details.percentiles].map((array) =>
    rowOf(array, details, item),
  );
  const values = details.values
    ? rowOf(details.values, details, item)
    : columns.map((column) => Number(exact[column]));
  /** @type {Map<string, HTMLElement>} */
  const rows = new Map();
  // Features of one family tend to say the same thing, so each family gets a turn before any gets two.
  const families = columns.map((column) => study.measures[column].family);
  const turns = families.map(
    (family, rank) => families.slice(0, rank).filter((other) => other === family).length,
  );
  [...columns.entries()]
    .sort((a, b) => turns[a[0]] - turns[b[0]])
    .forEach(([rank, column]) => {
      const { label, unit, meaning, high, low } = study.measures[column];
      const above = percentiles[rank] > 50;
      const words = (above ? high : low) || `${above ? "high" : "low"} ${label}`;
      if (Math.abs(percentiles[rank] - 50) <= 10 || rows.has(words)) return;
      const percentile = clamp(percentiles[rank], 1, 99);
      const track = el("span", "track", styled(el("i", "dot"), { left: `${percentile}%` }));
      const measured = el("small", {}, `${label}${unit && ` (${unit})`}: ${figure(values[rank])}`);
      const place = el("small", {}, `percentile ${percentile}`);
      const feature = featureLink(column, words, { work: item });
      rows.set(words, el("li", { title: meaning }, feature, track, measured, place));
    });
  return rows.size
    ? [...rows.values()].slice(0, UNUSUAL_LISTED)
    : [el("li", "note", "Nothing: it is near the middle in every feature.")];
}

/**
 * The nearest items, each with its distance and what the two have most in common.
 * @param {number} item @param {Neighbours} details
 */
function neighbourCards(item, details) {
  const [items, distances, shared] = [details.neighbours, details.distances, details.shared].map(
    (array) => rowOf(array, details, item),
  );
  return items.map((other, rank) => {
    const feature = study.measures[(shared[rank] - 1) >> 1];
    const neighbour = card(other);
    neighbour.append(el("small", {}, `Distance ${figure(distances[rank])}`));
    if (feature)
      neighbour.append(el("em", {}, `Both: ${shared[rank] % 2 ? feature.low : feature.high}`));
    return neighbour;
  });
}

addPanel(() => new DetailPanel());
