// Items on two axes: a dot for each, and pictures for as many as fit without overlapping.

import { el, themeColour } from "../base/dom.js";
import { clamp, picked } from "../base/numbers.js";
import { channels, reading } from "../parts/colours.js";
import { passing } from "../state/filters.js";
import { selected } from "../state/selection.js";
import { AXIS_ROOM, axisSpan, paintAxes, ticksOf } from "./axes.js";
import { Cover, pictureOrder, spreadOut } from "./cover.js";
import { Stage } from "./stage.js";
import { drawTallies, drawTiles } from "./tiles.js";

/** @import { Colouring } from "../parts/colours.js" */
/** @import { Axis } from "./axes.js" */
/** @import { Tile } from "./tiles.js" */

/** Beyond this many, dots are written straight into pixels. */
const MOST_ROUND_DOTS = 3000;
const PICTURE_SIDE = 46;
const LANDMARK_ROOM = 62;

export class Scatter {
  /** @type {[Axis, Axis] | undefined} */
  axes;
  /** @type {Colouring | undefined} */
  colouring;
  /** Items that pass the filters and have a place, in the order in which they get pictures. */
  items = new Uint32Array();
  /** Their coordinates, in that order. */
  xs = new Float32Array();
  ys = new Float32Array();
  /** @type {{key: string, places: number[]}} those with a picture at the current step of zoom */
  placed = { key: "", places: [] };
  raster = el("canvas");
  /** @type {ImageData | undefined} */
  pixels;
  /** @type {(context: CanvasRenderingContext2D) => void} draws over the items */
  overlay = () => {};
  /** How far the items fade into the page, to let the overlay stand out. */
  fade = 0;
  /** @type {number[][]} points of the plane that pictures keep away from */
  landmarks = [];
  /** @type {Set<number> | null} items that stand out, in place of the selection */
  marked = null;
  cover = new Cover();

  /** @param {string} name */
  constructor(name) {
    this.stage = new Stage(name, this);
  }

  /**
   * @param {[Axis, Axis]} axes @param {Colouring} colouring
   * @param {boolean} square whether both axes have one scale
   */
  show(axes, colouring, square) {
    const [xs, ys] = axes.map(({ values }) => values);
    const { mask } = passing;
    this.axes = axes;
    this.colouring = colouring;
    const placed = mask.slice();
    for (let item = 0; item < placed.length; item++)
      if (!Number.isFinite(xs[item] + ys[item])) placed[item] = 0;
    this.items = pictureOrder(
      placed,
      axes.flatMap(({ values, bands }) => (bands ? [] : [values])).reverse(),
      this.marked ?? selected,
    );
    [this.xs, this.ys] = [xs, ys].map((values) => picked(values, this.items));
    this.placed = { key: "", places: [] };
    const [[left, right], [bottom, top]] = axes.map(axisSpan);
    const forNames = clamp(innerWidth / 4, 100, 150);
    const axisRoom = { ...AXIS_ROOM, left: axes[1].bands ? forNames : AXIS_ROOM.left };
    const gap = Math.min(innerWidth, innerHeight) < 500 ? 18 : 32;
    const margins = {
      left: axisRoom.left + gap,
      right: gap,
      top: gap,
      bottom: axisRoom.bottom + gap,
    };
    const [bounds, stretch] = [{ left, right, top, bottom }, square ? 1 : Infinity];
    Object.assign(this.stage.camera, { bounds, axisRoom, margins, stretch });
    this.stage.update();
  }

  /** @param {(item: number, x: number, y: number) => void} visit */
  locate(visit) {
    const { camera } = this.stage;
    this.items.forEach((item, place) => {
      visit(item, camera.x(this.xs[place]), camera.y(this.ys[place]));
    });
  }

  /** @param {(x: number, y: number) => boolean} inside */
  enclosed(inside) {
    const { camera } = this.stage;
    return [...this.items.filter((_, at) => inside(camera.x(this.xs[at]), camera.y(this.ys[at])))];
  }

  /** @param {number} item */
  describe(item) {
    const plotted = (this.axes ?? []).map(({ label, values, bands }) =>
      label && !bands ? `${label}: ${reading(values[item])}` : "",
    );
    return [...new Set([...plotted, this.colouring?.describe(item) ?? ""])];
  }

  /** @param {CanvasRenderingContext2D} context */
  paint(context) {
    const { axes, colouring, stage } = this;
    if (!axes || !colouring) return [];
    const { camera } = stage;
    const roomAcross = axes[0].bands ? 110 : Math.min(96, camera.width / 7);
    const ticks = [
      ticksOf(axes[0], camera.scaleX, camera.shiftX, camera.width, roomAcross),
      ticksOf(axes[1], camera.scaleY, camera.shiftY, camera.height, axes[1].bands ? 16 : 64),
    ];
    context.fillStyle = themeColour("rule");
    for (const [x] of ticks[0]) context.fillRect(Math.round(x), 0, 0.5, camera.height);
    for (const [y] of ticks[1]) context.fillRect(0, Math.round(y), camera.width, 0.5);
    const marked = this.marked ?? selected;
    const pictures = stage.pictures ? this.pictureTiles() : [];
    const dots = this.dotTiles();
    const crowded = dots.length > MOST_ROUND_DOTS;
    if (crowded) this.paintRaster(context, colouring, marked);
    drawTiles(context, pictures, colouring, { pictures: true, underlined: true, marked });
    this.countHidden(pictures, dots, crowded);
    const seen = crowded ? [] : dots.filter(({ covered }) => !covered).reverse();
    drawTiles(context, seen, colouring, { pictures: false, underlined: false, marked });
    drawTallies(context, [...seen, ...pictures]);
    if (this.fade) {
      context.globalAlpha = this.fade;
      context.fillStyle = themeColour("paper");
      context.fillRect(0, 0, camera.width, camera.height);
      context.globalAlpha = 1;
    }
    this.overlay(context);
    paintAxes(context, camera, axes, ticks);
    return [...pictures, ...dots];
  }

  /** @returns {Tile[]} the dots in view, or as many as can be told apart by pointing */
  dotTiles() {
    const { camera } = this.stage;
    const size = this.items.length > 500 ? 5 : 8;
    /** @type {Tile[]} */
    const dots = [];
    for (let place = 0; place < this.items.length && dots.length <= MOST_ROUND_DOTS; place++) {
      const [x, y] = [camera.x(this.xs[place]), camera.y(this.ys[place])];
      if (camera.sees(x, y, size)) dots.push({ item: this.items[place], x, y, size });
    }
    return dots;
  }

  /**
   * Count on each picture, and each round dot, the items that lie under it.
   * @param {Tile[]} pictures @param {Tile[]} dots
   * @param {boolean} crowded whether there are more items in view than those dots
   */
  countHidden(pictures, dots, crowded) {
    const { cover } = this;
    cover.clear(this.stage.camera);
    for (const tile of pictures) cover.add(tile, tile.drawn?.[0] ?? 0, tile.drawn?.[1] ?? 0);
    if (crowded && pictures.length) cover.countAll(this, this.stage.camera);
    for (const dot of dots) {
      const over = cover.at(dot.x, dot.y);
      dot.covered = Boolean(over);
      if (crowded) continue;
      if (!over) cover.add(dot, dot.size / 2 + 1, dot.size / 2 + 1);
      else if (over.item !== dot.item) over.hides = (over.hides ?? 0) + 1;
    }
  }

  /** @param {CanvasRenderingContext2D} context @param {Colouring} colouring @param {Set<number>} marked */
  paintRaster(context, { colours, codes }, marked) {
    const { camera } = this.stage;
    const [width, height] = [Math.ceil(camera.width / 2), Math.ceil(camera.height / 2)];
    if (this.pixels?.width !== width || this.pixels.height !== height) {
      this.pixels = new ImageData(width, height);
      Object.assign(this.raster, { width, height });
    }
    const cells = new Uint32Array(this.pixels.data.buffer).fill(0);
    const inks = Uint32Array.from(
      colours.map(channels),
      ([red, green, blue]) => red | (green << 8) | (blue << 16),
    );
    const opaque = marked.size ? 0x40000000 : 0xd0000000;
    const { items, xs, ys } = this;
    const { scaleX, scaleY, shiftX, shiftY } = camera;
    for (let place = 0; place < items.length; place++) {
      const x = (xs[place] * scaleX + shiftX) / 2;
      const y = (ys[place] * scaleY + shiftY) / 2;
      if (x < 0 || y < 0 || x >= width || y >= height) continue;
      const cell = (y | 0) * width + (x | 0);
      if (marked.size && marked.has(items[place]))
        cells[cell] = inks[codes[items[place]]] | 0xff000000;
      else cells[cell] ||= inks[codes[items[place]]] | opaque;
    }
    this.raster.getContext("2d")?.putImageData(this.pixels, 0, 0);
    context.imageSmoothingEnabled = false;
    context.drawImage(this.raster, 0, 0, 2 * width, 2 * height);
    context.imageSmoothingEnabled = true;
  }

  /**
   * The pictures in view. They are chosen over the whole plane, so panning does not change them.
   * @returns {Tile[]}
   */
  pictureTiles() {
    const { camera } = this.stage;
    const { items, xs, ys } = this;
    const step = Math.SQRT2 ** Math.floor(2 * Math.log2(camera.zoom) + 1e-9);
    const side = PICTURE_SIDE * clamp(camera.width / 800, 0.65, 1) * Math.min(2.5, step ** 0.35);
    const key = [step, camera.width, camera.height].join();
    if (key !== this.placed.key) {
      const shrink = step / camera.zoom / (side + 5);
      const { left, top } = camera.bounds;
      const [perX, perY] = [camera.scaleX * shrink, camera.scaleY * shrink];
      const [across, down] = [xs.map((x) => (x - left) * perX), ys.map((y) => (y - top) * perY)];
      this.placed = { key, places: spreadOut(across, down) };
    }
    const size = side * (camera.zoom / step) ** 0.35;
    const landmarks = this.landmarks.map(([x, y]) => [camera.x(x), camera.y(y)]);
    return this.placed.places
      .map((at) => ({ item: items[at], x: camera.x(xs[at]), y: camera.y(ys[at]), size }))
      .filter(({ x, y }) => camera.sees(x, y, size / 2))
      .filter((tile) =>
        landmarks.every(([x, y]) => Math.hypot(tile.x - x, tile.y - y) > LANDMARK_ROOM),
      );
  }
}
