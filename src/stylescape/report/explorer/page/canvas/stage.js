// A canvas that pans and zooms, with a caption for what is pointed at and a lasso.

import { button, el, fill, showFailure, signButton, styled, themeColour } from "../base/dom.js";
import { clamp, least } from "../base/numbers.js";
import { byline, recordOf } from "../data/records.js";
import { counted, study } from "../data/study.js";
import { nothingPasses } from "../parts/advice.js";
import { address, go, goQuietly, indexIn } from "../state/address.js";
import { passing } from "../state/filters.js";
import { select, selected } from "../state/selection.js";
import { Camera } from "./camera.js";
import { followKeys, followPointers } from "./gestures.js";
import { CANVAS_FONT, opaqueContext, polygonTest, polyline } from "./shapes.js";
import { bitmaps } from "./tiles.js";

/** @import { Tile } from "./tiles.js" */
/**
 * @typedef {object} Scene
 * @property {(context: CanvasRenderingContext2D) => Tile[]} paint gives the tiles that it drew
 * @property {(visit: (item: number, x: number, y: number) => void) => void} locate visits every
 *   item that passes the filters, drawn or not, with its place on screen
 * @property {(inside: (x: number, y: number) => boolean) => number[]} enclosed what a lasso takes
 * @property {(item: number) => string[]} describe the values that placed or coloured an item
 */

const KEYS_HINT = "Arrow keys move between items, Enter opens one, Space selects it, + and − zoom.";

/** @type {WeakMap<Element, Stage>} by their canvases */
export const stages = new WeakMap();

export class Stage {
  camera = new Camera();
  canvas = el("canvas", { tabIndex: 0, role: "application" });
  context = opaqueContext(this.canvas);
  caption = el("div", { className: "caption", ariaLive: "polite", hidden: true });
  notice = el("div", "notice");
  /** @type {Tile[]} */
  tiles = [];
  /** @type {Tile | null} */
  pointed = null;
  /** @type {[number, number][] | null} the outline being drawn */
  lasso = null;
  lassoing = false;
  /** The camera's position when the address was last read or written. */
  position = "";
  /** Whether items are drawn as pictures. */
  pictures = false;
  ready = false;
  frame = 0;
  /** Runs while the camera moves, and a moment after. */
  timer = 0;

  /** @param {string} name @param {Scene} scene */
  constructor(name, scene) {
    this.scene = scene;
    this.canvas.ariaLabel = `${name}. ${KEYS_HINT}`;
    this.lassoButton = button("Lasso", () => this.setLassoing(!this.lassoing), {
      title: "Draw round items to select them (or drag with Shift)",
      ariaPressed: "false",
    });
    this.picturesButton = button("Pictures", () => go({ marks: this.pictures ? 1 : null }), {
      title: "Show pictures, or plain marks",
    });
    const tools = el(
      "div",
      "stage-tools",
      study.pictures && this.picturesButton,
      this.lassoButton,
      signButton("−", "Zoom out", () => this.zoomBy(1 / 1.6)),
      signButton("+", "Zoom in", () => this.zoomBy(1.6)),
      button("Fit", () => this.fit(), { title: "Show all that matches, or everything" }),
    );
    const plane = el("div", "plane", this.canvas, this.caption, this.notice);
    this.element = el("div", "stage", plane, tools);
    // For browser tests, which cannot read a canvas.
    Object.defineProperties(this.canvas, {
      tiles: { get: () => this.tiles.map(({ item, x, y, size }) => ({ item, x, y, size })) },
      fullTiles: { get: () => this.tiles },
    });
    stages.set(this.canvas, this);
    followPointers(this);
    followKeys(this);
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  /** Follow the address. Views call this last, when their scene can be painted. */
  update() {
    const position = address().get("at") ?? "";
    // While the camera moves the address lags behind it, and must not pull it back.
    if (position !== this.position || !this.timer) this.camera.text = this.position = position;
    this.pictures = study.pictures && !address().has("marks");
    this.picturesButton.ariaPressed = String(this.pictures);
    fill(this.notice, !passing.count && nothingPasses());
    this.ready = true;
    bitmaps.onload = () => this.redraw();
    this.draw();
    const sought = indexIn("point", study.count);
    if (sought === null) return;
    goQuietly({ point: null });
    requestAnimationFrame(() => {
      this.canvas.focus();
      this.point(this.tiles.find(({ item }) => item === sought) ?? null);
    });
  }

  redraw() {
    this.frame ||= requestAnimationFrame(() => this.draw());
  }

  draw() {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    const { canvas, camera } = this;
    if (!this.ready || !canvas.clientWidth || !canvas.clientHeight) return;
    [camera.width, camera.height] = [canvas.clientWidth, canvas.clientHeight];
    camera.settle();
    bitmaps.beginFrame(this.timer > 0);
    this.tiles = this.paintOn(this.context, devicePixelRatio);
    bitmaps.fetchWanted();
    this.drawPointer();
  }

  /** @param {CanvasRenderingContext2D} context @param {number} ratio of its pixels to the screen's */
  paintOn(context, ratio) {
    const [{ canvas }, { camera }] = [context, this];
    const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * ratio));
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    context.font = CANVAS_FONT;
    context.textBaseline = "middle";
    context.lineJoin = context.lineCap = "round";
    context.fillStyle = themeColour("paper");
    context.fillRect(0, 0, camera.width + 1, camera.height + 1);
    return this.scene.paint(context);
  }

  /**
   * The scene on a canvas that can be read back, as the sheet, an image file, has not touched it.
   * @param {number} ratio of its pixels to the screen's
   */
  async copy(ratio) {
    const context = opaqueContext(el("canvas"));
    await bitmaps.sharpen(this.tiles, ratio, () => this.paintOn(context, ratio));
    return context.canvas;
  }

  drawPointer() {
    const { context, caption, camera } = this;
    context.strokeStyle = context.fillStyle = themeColour("accent");
    context.lineWidth = 2;
    if (this.lasso) {
      const outline = polyline(this.lasso);
      context.stroke(outline);
      context.globalAlpha = 0.12;
      context.fill(outline, "evenodd");
      context.globalAlpha = 1;
    }
    const item = this.pointed?.item;
    this.pointed = this.tiles.find((tile) => tile.item === item) ?? null;
    caption.hidden = !this.pointed;
    if (!this.pointed) return;
    const { x, y, size, drawn: [width, height] = [size, size] } = this.pointed;
    context.strokeRect(x - width / 2 - 3, y - height / 2 - 3, width + 6, height + 6);
    const below = y + size / 2 + 10;
    const top =
      below + caption.offsetHeight < camera.height
        ? below
        : y - size / 2 - 10 - caption.offsetHeight;
    const left = clamp(x - caption.offsetWidth / 2, 4, camera.width - caption.offsetWidth - 4);
    styled(caption, { left: `${left}px`, top: `${Math.max(4, top)}px` });
  }

  /** Note that the camera has moved. The address follows once it rests. */
  moved() {
    this.pointed = null;
    this.redraw();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.timer = 0;
      if (!this.canvas.isConnected) return;
      this.redraw();
      this.position = this.camera.text;
      goQuietly({ at: this.position });
    }, 200);
  }

  /**
   * Zoom about what is pointed at, or else the middle.
   * @param {number} factor
   */
  zoomBy(factor) {
    const { pointed } = this;
    this.camera.zoomBy(factor, pointed?.x, pointed?.y);
    this.moved();
    this.pointed = pointed;
  }

  /** Frame what passes the filters or, if that is framed already, everything. */
  fit() {
    const { camera } = this;
    const before = camera.text;
    const filtered = passing.count > 0 && passing.count < study.count;
    // Twice, as a scene may place its items more finely at the new zoom.
    for (let turn = 0; filtered && turn < 2; turn++) {
      /** @type {number[][]} */
      const points = [];
      this.scene.locate((_, x, y) => points.push(camera.inPlane(x, y)));
      if (points.length) camera.frame(points);
    }
    if (camera.zoom === 1 || camera.text === before) camera.text = "";
    this.moved();
  }

  /**
   * The tile that is seen at a point or, failing that, the nearest mark within a finger's reach.
   * @param {number} x @param {number} y
   */
  tileAt(x, y) {
    if (!this.camera.shows(x, y)) return null;
    return least(this.tiles, (tile) => {
      const [right, down] = [Math.abs(tile.x - x), Math.abs(tile.y - y)];
      if (tile.drawn && right <= tile.drawn[0] / 2 && down <= tile.drawn[1] / 2) return -1;
      const near = Math.max(right, down) <= Math.max(tile.size / 2, 10);
      return near && !tile.covered ? Math.hypot(right, down) : Infinity;
    });
  }

  /** @param {Tile | null} tile */
  point(tile) {
    if (tile?.item === this.pointed?.item) return;
    this.pointed = tile;
    this.canvas.classList.toggle("over", Boolean(tile));
    this.redraw();
    if (!tile) return;
    recordOf(tile.item).then((record) => {
      if (this.pointed?.item !== tile.item) return;
      const hidden = tile.hides && `Also here: ${counted(tile.hides)}`;
      const lines = [byline(record), ...this.scene.describe(tile.item), hidden];
      const spans = lines.map((line) => (line ? el("span", {}, line) : null));
      fill(this.caption, el("strong", {}, record.name), ...spans);
      this.redraw();
    }, showFailure);
  }

  /** @param {boolean} on */
  setLassoing(on) {
    this.lassoing = on;
    this.lassoButton.ariaPressed = String(on);
    this.canvas.classList.toggle("lassoing", on);
  }

  /** @param {boolean} adding whether what was selected stays so */
  closeLasso(adding) {
    const inside = polygonTest(this.lasso ?? []);
    const items = this.scene.enclosed((x, y) => this.camera.shows(x, y) && inside(x, y));
    this.setLassoing(false);
    if (items.length) select(adding ? [...selected, ...items] : items);
    else this.redraw();
  }
}
