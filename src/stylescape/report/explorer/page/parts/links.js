// Links to an item, a gallery or a feature.

import { el, showFailure, styled } from "../base/dom.js";
import { capital } from "../base/format.js";
import { byline, recordOf } from "../data/records.js";
import { study } from "../data/study.js";
import { link, opening } from "../state/address.js";
import { CATALOGUE, foundIn, matches } from "../state/search.js";
import { selected } from "../state/selection.js";
import { pictureElement } from "./pictures.js";

/** @import { Child } from "../base/dom.js" */
/** @import { Partition } from "../state/partitions.js" */

/** @param {number} index of a group, or any other category but a cluster */
export function paletteColour(index) {
  return study.palette[index % study.palette.length];
}

/** @param {string} colour */
export function swatch(colour) {
  return styled(el("i", "swatch"), { background: colour });
}

/**
 * A link to one gallery.
 * @param {Partition} partition @param {number} index @param {Child} [extra]
 */
export function galleryLink({ kind, names, colours }, index, extra) {
  const changes = { ...opening(`${kind}s`), [kind]: kind === "group" ? names[index] : index };
  return link(changes, "entry", swatch(colours[index]), el("span", {}, names[index]), extra);
}

/**
 * An item's picture and label, leading to its own page.
 * @param {number} item
 */
export function card(item) {
  const [name, line] = [el("strong"), el("span")];
  const picture = study.pictures && pictureElement(item);
  const kind = `card${picture ? "" : " plain"}${selected.has(item) ? " selected" : ""}`;
  const anchor = link({ image: item }, kind, picture && el("div", "mount", picture), name, line);
  const found = matches[foundIn[item] - 1];
  if (found && found.id !== CATALOGUE) anchor.append(el("mark", {}, found.label));
  anchor.dataset.item = String(item);
  recordOf(item).then((record) => {
    anchor.title = name.textContent = record.name;
    line.textContent = byline(record);
  }, showFailure);
  return anchor;
}

/**
 * A feature in plain words, leading to a plot of it for every group.
 * @param {number} column its place in `study.measures`
 * @param {string} words
 * @param {import("../state/address.js").Changes} [marked] the cluster, group or work to mark there
 */
export function featureLink(column, words, marked) {
  const axes = { x: study.measures[column].key, y: study.groups.length ? "group" : null };
  return link({ ...opening("plot"), ...axes, ...marked }, "entry", el("span", {}, capital(words)));
}
