// Pictures as elements, each loaded when it comes into view.

import { el } from "../base/dom.js";
import { fewAtATime } from "../data/load.js";
import { pictureOf } from "../data/pictures.js";
import { study } from "../data/study.js";

const LOADS_AT_ONCE = 8;
const [PAUSE_MS, REST_MS] = [400, 1000];
/** @type {WeakMap<Element, number>} the item of each picture that lacks its preview */
const unfinished = new WeakMap();
/** @type {Set<HTMLImageElement>} those of them in view, whose turn has not come */
const waiting = new Set();
let loading = 0;
let [pause, rest] = [0, 0];

const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    const image = /** @type {HTMLImageElement} */ (target);
    if (isIntersecting) waiting.add(image);
    else waiting.delete(image);
    if (isIntersecting && study.previewsPacked) sketch(image);
  }
  // Where a preview brings others with it, none is loaded for what is only scrolled or typed past.
  clearTimeout(pause);
  pause = setTimeout(loadWaiting, study.previewsPacked ? PAUSE_MS : 0);
});

function loadWaiting() {
  pause = 0;
  for (const image of waiting) {
    if (loading === LOADS_AT_ONCE) break;
    waiting.delete(image);
    loading++;
    finish(image).then(() => {
      loading--;
      if (!pause) loadWaiting();
    });
  }
  // The browser's own printing waits for nothing, so those out of view get thumbnails in time.
  clearTimeout(rest);
  if (!loading) rest = setTimeout(() => fewAtATime([...document.images], sketch), REST_MS);
}

/**
 * Show a thumbnail until the preview comes. A missing file leaves a blank.
 * @param {HTMLImageElement} image
 */
async function sketch(image) {
  const item = unfinished.get(image);
  if (item === undefined || image.srcset) return;
  const address = await pictureOf("thumbnails", item).catch(() => "");
  // At this density it fills a card, as its preview will.
  if (address && unfinished.has(image)) image.srcset = `${address} 0.4x`;
}

/**
 * Give a picture its preview, whether it is in view or not. A missing file leaves it as it is.
 * @param {HTMLImageElement} image
 */
export async function finish(image) {
  const item = unfinished.get(image);
  const address = item !== undefined && (await pictureOf("previews", item).catch(() => ""));
  if (!address) return;
  unfinished.delete(image);
  watcher.unobserve(image);
  image.src = address;
  image.removeAttribute("srcset");
}

/** @param {number} item @param {{alt?: string, foremost?: boolean}} options */
export function pictureElement(item, { alt = "", foremost = false } = {}) {
  const image = el("img", { alt });
  unfinished.set(image, item);
  watcher.observe(image);
  if (foremost) finish(image);
  return image;
}
