// Which items of a plot get pictures, and which lie hidden under another.

import { leaders, scrambled, sifted, span } from "../base/numbers.js";
import { study } from "../data/study.js";

/** How many items at each end of an axis come before all the rest. */
const EXTREMES = 5;

/** @type {Uint32Array | undefined} */
let mixed;

/** All items: first the map's covers, whose pictures are at hand, then the rest well mixed. */
function mixedItems() {
  if (mixed) return mixed;
  const covers = new Set(study.sheet?.items);
  const first = Uint32Array.from(covers);
  const rest = new Uint32Array(study.count).map((_, i) => i).filter((item) => !covers.has(item));
  for (const items of [first, rest]) {
    items.forEach((item, place) => {
      const other = Math.floor(scrambled(place) * (place + 1));
      [items[place], items[other]] = [items[other], item];
    });
  }
  mixed = new Uint32Array(study.count);
  mixed.set(first);
  mixed.set(rest, first.length);
  return mixed;
}

/**
 * Items in the order in which they get pictures: the marked before the others and, of both, those
 * at the ends of the axes first.
 * @param {Uint8Array} placed whether each item is on the plot
 * @param {Float32Array[]} scales the axes whose ends matter, the foremost first
 * @param {Set<number>} marked
 */
export function pictureOrder(placed, scales, marked) {
  const items = sifted(mixedItems(), placed);
  const ends = scales.flatMap((values) =>
    [1, -1].map((sign) => leaders(items, values, sign, EXTREMES)),
  );
  const extremes = [...new Set(ends[0]?.flatMap((_, rank) => ends.map((end) => end[rank])))];
  const [chosen, others] = [new Uint8Array(placed.length), placed.slice()];
  for (const item of marked) [chosen[item], others[item]] = [1, 0];
  const order = new Uint32Array(items.length);
  let count = 0;
  for (const mask of [chosen, others]) {
    const first = sifted(extremes, mask);
    for (const item of first) mask[item] = 0;
    for (const part of [first, sifted(items, mask)]) {
      order.set(part, count);
      count += part.length;
    }
  }
  return order;
}

/**
 * Keep each point in turn unless a square of side 1 about it would overlap one already kept.
 * @param {Float32Array} xs from 0
 * @param {Float32Array} ys from 0
 */
export function spreadOut(xs, ys) {
  const across = Math.floor(span(xs)[1]) + 3;
  const taken = new Int32Array(across * (Math.floor(span(ys)[1]) + 3)).fill(-1);
  const around = [0, -1, 1].flatMap((row) => [0, -1, 1].map((column) => row * across + column));
  const kept = [];
  for (let place = 0; place < xs.length; place++) {
    const cell = (Math.floor(ys[place]) + 1) * across + Math.floor(xs[place]) + 1;
    let blocked = false;
    for (let side = 0; side < around.length && !blocked; side++) {
      const other = taken[cell + around[side]];
      blocked =
        other >= 0 && Math.abs(xs[other] - xs[place]) < 1 && Math.abs(ys[other] - ys[place]) < 1;
    }
    if (blocked) continue;
    taken[cell] = place;
    kept.push(place);
  }
  return kept;
}

/** @import { Tile } from "./tiles.js" */

/** The tile that lies on top at each pixel of the screen. */
export class Cover {
  /** @type {Tile[]} */
  tiles = [];
  /** One more than a place in `tiles`; 0 where nothing lies. */
  pixels = new Uint16Array();
  width = 0;
  height = 0;

  /** @param {{width: number, height: number}} screen */
  clear({ width, height }) {
    if (this.pixels.length === width * height) this.pixels.fill(0);
    else this.pixels = new Uint16Array(width * height);
    Object.assign(this, { width, height, tiles: [] });
  }

  /** @param {Tile} tile @param {number} width of what it hides @param {number} height */
  add(tile, width, height) {
    const code = this.tiles.push(tile);
    const left = Math.max(0, Math.round(tile.x - width / 2));
    const right = Math.min(this.width, Math.round(tile.x + width / 2));
    const bottom = Math.min(this.height, Math.round(tile.y + height / 2));
    for (let row = Math.max(0, Math.round(tile.y - height / 2)); row < bottom; row++) {
      if (left < right) this.pixels.fill(code, row * this.width + left, row * this.width + right);
    }
  }

  /** @param {number} x @param {number} y */
  codeAt(x, y) {
    const onScreen = x >= 0 && y >= 0 && x < this.width && y < this.height;
    return onScreen ? this.pixels[(y | 0) * this.width + (x | 0)] : 0;
  }

  /** @param {number} x @param {number} y */
  at(x, y) {
    const code = this.codeAt(x, y);
    return code ? this.tiles[code - 1] : null;
  }

  /**
   * Count on each tile the other items that lie under it.
   * @param {{xs: Float32Array, ys: Float32Array}} points of all items, the tiles' own among them
   * @param {import("./camera.js").Camera} camera
   */
  countAll({ xs, ys }, { scaleX, scaleY, shiftX, shiftY }) {
    const counts = new Uint32Array(this.tiles.length + 1);
    for (let place = 0; place < xs.length; place++)
      counts[this.codeAt(xs[place] * scaleX + shiftX, ys[place] * scaleY + shiftY)]++;
    this.tiles.forEach((tile, place) => {
      tile.hides = counts[place + 1] - Number(this.at(tile.x, tile.y) === tile);
    });
  }
}
