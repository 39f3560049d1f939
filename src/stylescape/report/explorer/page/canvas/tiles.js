// Pictures for the canvases: loaded when on screen, kept within a budget, and drawn.

import { themeColour } from "../base/dom.js";
import { whole } from "../base/format.js";
import { clamp } from "../base/numbers.js";
import { fewAtATime, loadImage } from "../data/load.js";
import { bitmapOf } from "../data/pictures.js";
import { study } from "../data/study.js";
import { CANVAS_FONT, drawDisc } from "./shapes.js";

/** @import { Colouring } from "../parts/colours.js" */
/**
 * @typedef {object} Tile a square about x, y
 * @property {number} item
 * @property {number} x
 * @property {number} y
 * @property {number} size
 * @property {number[]} [room] a width and height for its picture, if not those of the square
 * @property {number[]} [drawn] the width and height that its picture took
 * @property {number} [hides] how many other items it stands for, or lies over
 * @property {boolean} [covered] whether another lies over it
 */

/** The sides at which pictures are kept. The first two come from thumbnails. */
const TIERS = [64, 128, 384, 1024];
/** Where previews come in packs, only the few tiles larger than this are worth one, at rest. */
const LEAST_FOR_A_PACK = 200;
const BITMAP_BYTES = 32e6;
const LOADS_AT_ONCE = 16;
/** Each load takes time from the frames, so few are begun while the camera moves. */
const LOADS_A_MOVING_FRAME = 2;

/** @param {number} pixels along a picture's longer side */
function tierFor(pixels) {
  return Math.min(TIERS.filter((side) => side * 1.15 < pixels).length, TIERS.length - 1);
}

/** @param {number} item @param {number} tier @param {number} side */
function bitmapAt(item, tier, side = TIERS[tier]) {
  return bitmapOf(tier < 2 ? "thumbnails" : "previews", item, side);
}

class Bitmaps {
  /** @type {Map<number, {bitmap: ImageBitmap | null, frame: number}>} by item and tier */
  kept = new Map();
  /** @type {number[]} what the last frame lacked; a new frame forgets what has left the screen */
  wanted = [];
  /** @type {Set<number>} */
  loading = new Set();
  /** @type {Map<number, number>} each cover's place on the sheet */
  covers = new Map();
  /** @type {ImageBitmap | null} */
  sheet = null;
  /** @type {Map<number, ImageBitmap> | null} while set, the only pictures that are drawn */
  copies = null;
  bytes = 0;
  allowance = Infinity;
  moving = false;
  frame = 0;
  onload = () => {};

  async loadSheet() {
    if (!study.sheet) return;
    this.sheet = await createImageBitmap(await loadImage("data/covers.jpg"));
    this.covers = new Map(Array.from(study.sheet.items, (item, place) => [item, place]));
  }

  /**
   * The width over the height of a unit's most typical picture; 1 for any other.
   * @param {number} item
   */
  aspectOf(item) {
    return study.sheet?.aspects[this.covers.get(item) ?? -1] ?? 1;
  }

  /** @param {boolean} moving */
  beginFrame(moving) {
    this.allowance = moving ? LOADS_A_MOVING_FRAME : Infinity;
    this.moving = moving;
    this.frame++;
    this.wanted = [];
  }

  /**
   * Draw the best picture of an item that is at hand, and ask for a better one if it is due.
   * @param {CanvasRenderingContext2D} context @param {Tile} tile
   * @returns {[number, number] | null} the width and height that it took
   */
  draw(context, { item, x, y, size, room: [wide, high] = [size, size] }) {
    const pixels = Math.max(wide, high) * devicePixelRatio;
    const small = study.previewsPacked && (this.moving || Math.max(wide, high) < LEAST_FOR_A_PACK);
    const key = item * TIERS.length + Math.min(tierFor(pixels), small ? 1 : Infinity);
    const place = this.covers.get(item);
    const { sheet } = study;
    const onSheet = !this.copies && sheet && this.sheet && place !== undefined;
    const sheetWillDo = onSheet && pixels <= sheet.cell * 1.15;
    if (!sheetWillDo && !this.kept.has(key)) this.wanted.push(key);
    const bitmap = this.copies ? this.copies.get(item) : !sheetWillDo && this.best(item, key);
    if (!bitmap && !onSheet) return null;
    const aspect = bitmap ? bitmap.width / bitmap.height : this.aspectOf(item);
    // On whole pixels a picture is both sharper and quicker to draw.
    const width = Math.round(Math.min(wide, high * aspect)) || 1;
    const height = Math.round(Math.min(high, wide / aspect)) || 1;
    const [left, top] = [Math.round(x - width / 2), Math.round(y - height / 2)];
    if (bitmap) context.drawImage(bitmap, left, top, width, height);
    else if (onSheet && this.sheet) {
      const across = this.sheet.width / sheet.cell;
      const [u, v] = [(place % across) * sheet.cell, Math.floor(place / across) * sheet.cell];
      const side = sheet.cell - 2;
      context.drawImage(this.sheet, u + 1, v + 1, side, side, left, top, width, height);
    }
    return [width, height];
  }

  /** @param {number} item @param {number} key the tier to prefer */
  best(item, key) {
    let entry = this.kept.get(key);
    for (let tier = TIERS.length - 1; tier >= 0 && !entry?.bitmap; tier--) {
      entry = this.kept.get(item * TIERS.length + tier);
    }
    if (entry) entry.frame = this.frame;
    return entry?.bitmap;
  }

  fetchWanted() {
    while (this.loading.size < LOADS_AT_ONCE && this.wanted.length && this.allowance) {
      const key = /** @type {number} */ (this.wanted.shift());
      if (!this.loading.has(key) && !this.kept.has(key)) this.fetch(key);
    }
  }

  /** @param {number} key */
  async fetch(key) {
    const [item, tier] = [Math.floor(key / TIERS.length), key % TIERS.length];
    this.loading.add(key);
    this.allowance--;
    // A missing file leaves a blank tile, and is not asked for again.
    const bitmap = await bitmapAt(item, tier).catch(() => null);
    this.loading.delete(key);
    this.kept.set(key, { bitmap, frame: this.frame });
    this.bytes += bitmap ? 4 * bitmap.width * bitmap.height : 0;
    if (this.bytes > BITMAP_BYTES) this.evict();
    this.fetchWanted();
    this.onload();
  }

  /**
   * Paint once with every picture at its sharpest, and none from the sheet.
   * @param {Tile[]} tiles @param {number} ratio of pixels to the screen's @param {() => void} paint
   */
  async sharpen(tiles, ratio, paint) {
    /** @type {Map<number, ImageBitmap>} */
    const copies = new Map();
    await fewAtATime(tiles, async ({ item, drawn }) => {
      const side = drawn && ratio * Math.max(...drawn);
      if (side) copies.set(item, await bitmapAt(item, tierFor(side), side));
    });
    this.copies = copies;
    paint();
    this.copies = null;
    for (const copy of copies.values()) copy.close();
  }

  /** Free a quarter of the budget, longest unseen first, and never what is on screen. */
  evict() {
    for (const [key, { bitmap, frame }] of [...this.kept].sort((a, b) => a[1].frame - b[1].frame)) {
      if (this.bytes < 0.75 * BITMAP_BYTES || frame === this.frame) return;
      this.bytes -= bitmap ? 4 * bitmap.width * bitmap.height : 0;
      bitmap?.close();
      this.kept.delete(key);
    }
  }
}

export const bitmaps = new Bitmaps();

/**
 * Draw tiles as pictures, or as round marks. Marking some items fades all the others.
 * @param {CanvasRenderingContext2D} context @param {Tile[]} tiles @param {Colouring} colouring
 * @param {{pictures: boolean, underlined: boolean, marked: Set<number>}} look
 */
export function drawTiles(context, tiles, colouring, { pictures, underlined, marked }) {
  context.strokeStyle = themeColour("ink");
  context.lineWidth = 2;
  for (const tile of tiles) {
    const { item, x, y, size } = tile;
    const chosen = marked.has(item);
    context.globalAlpha = marked.size && !chosen ? 0.35 : 1;
    if (!pictures || underlined) context.fillStyle = colouring.colours[colouring.codes[item]];
    if (!pictures) {
      drawDisc(context, x, y, size / 2);
      if (chosen) context.stroke();
      continue;
    }
    const drawn = bitmaps.draw(context, tile);
    tile.drawn = drawn ?? [size, size];
    const [width, height] = tile.drawn;
    if (!drawn) {
      context.fillStyle = "#8883";
      context.fillRect(x - size / 2, y - size / 2, size, size);
    } else if (underlined)
      context.fillRect(x - width / 2, y + height / 2, width, clamp(size / 14, 2, 5));
    if (chosen) context.strokeRect(x - width / 2 - 1, y - height / 2 - 1, width + 2, height + 2);
  }
  context.globalAlpha = 1;
}

/** On a smaller tile a number would hide the picture, so a bare + stands for it. */
const LEAST_FOR_A_TALLY = 36;

/**
 * Show on each tile that it hides others: a mark by a ring, a picture by their number.
 * @param {CanvasRenderingContext2D} context @param {Tile[]} tiles
 */
export function drawTallies(context, tiles) {
  const [paper, ink] = [themeColour("paper"), themeColour("ink")];
  context.font = CANVAS_FONT.replace("12px", "10px");
  Object.assign(context, { textAlign: "right", strokeStyle: ink, lineWidth: 0.75 });
  for (const { x, y, size, drawn, hides } of tiles) {
    if (!hides) continue;
    if (!drawn) {
      context.beginPath();
      context.arc(x, y, size / 2 + 1.5, 0, 2 * Math.PI);
      context.stroke();
      continue;
    }
    const [right, bottom] = [Math.round(x + drawn[0] / 2), Math.round(y + drawn[1] / 2)];
    const text = size < LEAST_FOR_A_TALLY ? "+" : `+${whole(hides)}`;
    const [width, height] = text === "+" ? [7, 7] : [5.6 * text.length + 4, 12];
    context.fillStyle = `${paper}d8`;
    context.fillRect(right - width, bottom - height, width, height);
    context.fillStyle = ink;
    context.fillText(text, right - (height - 6) / 3, bottom - height / 2 + 0.5);
  }
  context.font = CANVAS_FONT;
}
