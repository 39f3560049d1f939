// Items' pictures, out of the packs that `explorer/pictures.py` writes.

import { bytesOf, load, runScript } from "./load.js";
import { study } from "./study.js";

/** @typedef {"thumbnails" | "previews"} Kind */
/** @typedef {[number[], ...string[]]} Pack its items, then their pictures */

/** The bytes of packs that are kept, for those of their pictures that are not yet asked for. */
const KEPT_BYTES = 12e6;
/** @type {Map<string, {pack: Promise<Pack>, bytes: number}>} the last used last */
const kept = new Map();

/** @param {string} path */
function packAt(path) {
  const entry = kept.get(path) ?? { pack: runScript(path), bytes: 0 };
  if (!kept.delete(path))
    entry.pack.then(
      (pack) => {
        for (const part of pack) entry.bytes += part.length;
        forgetOldest();
      },
      () => kept.delete(path),
    );
  kept.set(path, entry);
  return entry.pack;
}

function forgetOldest() {
  let total = 0;
  for (const [path, { bytes }] of [...kept].reverse()) {
    if (total > KEPT_BYTES && bytes) kept.delete(path);
    total += bytes;
  }
}

/**
 * @param {Kind} kind @param {number} item
 * @returns {Promise<string>} an address that holds the picture
 */
export async function pictureOf(kind, item) {
  const number = (await load("packs"))[kind][item];
  const path = `${kind}/${Math.floor(number / study.folderSize)}/${number}`;
  const [items, ...pictures] = await packAt(path);
  const place = items.indexOf(item);
  if (place < 0) throw new Error(`The file ${path}.js is from another run.`);
  return pictures[place];
}

/**
 * A picture for a canvas, decoded away from the page's own thread.
 * @param {Kind} kind @param {number} item @param {number} side that it is not to exceed
 */
export async function bitmapOf(kind, item, side) {
  const address = await pictureOf(kind, item);
  const bytes = bytesOf(address.slice(address.indexOf(",") + 1));
  const whole = await createImageBitmap(new Blob([bytes], { type: "image/jpeg" }));
  const scale = side / Math.max(whole.width, whole.height);
  if (scale >= 1) return whole;
  const [resizeWidth, resizeHeight] = [whole.width, whole.height].map((n) => Math.ceil(n * scale));
  return createImageBitmap(whole, { resizeWidth, resizeHeight, resizeQuality: "medium" }).finally(
    () => whole.close(),
  );
}
