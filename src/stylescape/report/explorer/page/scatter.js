// Items on two axes: a dot for each, and pictures for as many as fit without overlapping.

/** @typedef {{values: Float32Array, label: string, low: string, high: string, bands?: string[]}} Axis */

/** Beyond this many, dots are written straight into pixels. */
const MOST_ROUND_DOTS = 3000;
const PICTURE_SIDE = 46;
const LANDMARK_ROOM = 62;
const AXIS_ROOM = { left: 64, bottom: 46 };

class Scatter {
  /** @type {[Axis, Axis] | undefined} */
  axes;
  /** @type {Colouring | undefined} */
  colouring;
  /** Items that pass the filters and have a place, in the order in which they get pictures. */
  items = new Uint32Array();
  /** @type {{key: string, items: number[]}} those with a picture at the current step of zoom */
  hung = { key: "", items: [] };
  specks = el("canvas");
  /** @type {ImageData | undefined} */
  pixels;
  /** @type {(context: CanvasRenderingContext2D) => void} draws over the items */
  overlay = () => {};
  /** How far the items fade into the page, to let the overlay stand out. */
  veil = 0;
  /** @type {number[][]} points of the plane that pictures keep away from */
  landmarks = [];
  axisRoom = AXIS_ROOM.left;

  /** @param {string} name */
  constructor(name) {
    this.stage = new Stage(name, this);
  }

  /**
   * @param {[Axis, Axis]} axes
   * @param {Colouring} colouring
   * @param {boolean} square whether both axes have one scale
   */
  show(axes, colouring, square) {
    const [xs, ys] = axes.map(({ values }) => values);
    const { mask } = passing;
    this.axes = axes;
    this.colouring = colouring;
    this.items = hangingOrder().filter(
      (item) => mask[item] && Number.isFinite(xs[item] + ys[item]),
    );
    this.hung = { key: "", items: [] };
    const [[left, right], [bottom, top]] = axes.map(axisSpan);
    this.axisRoom = axes[1].bands ? 108 : AXIS_ROOM.left;
    const margins = { left: this.axisRoom + 32, right: 36, top: 76, bottom: AXIS_ROOM.bottom + 34 };
    Object.assign(this.stage.camera, { bounds: { left, right, top, bottom }, margins, square });
    this.stage.element.classList.add("with-axes");
    this.stage.update();
  }

  /** @param {(item: number, x: number, y: number) => void} visit */
  locate(visit) {
    if (!this.axes) return;
    const [xs, ys] = this.axes.map(({ values }) => values);
    const { scaleX, scaleY, shiftX, shiftY } = this.stage.camera;
    for (const item of this.items)
      visit(item, xs[item] * scaleX + shiftX, ys[item] * scaleY + shiftY);
  }

  /** @param {CanvasRenderingContext2D} context */
  paint(context) {
    const { axes, colouring, stage } = this;
    if (!axes || !colouring) return [];
    const { camera } = stage;
    const ticks = [
      ticksOf(axes[0], camera.scaleX, camera.shiftX, camera.width, 96),
      ticksOf(axes[1], camera.scaleY, camera.shiftY, camera.height, axes[1].bands ? 16 : 64),
    ];
    context.fillStyle = tone("rule");
    for (const [x] of ticks[0]) context.fillRect(Math.round(x), 0, 0.5, camera.height);
    for (const [y] of ticks[1]) context.fillRect(0, Math.round(y), camera.width, 0.5);
    const dots = this.paintDots(context, colouring);
    const pictures = stage.pictures ? this.pictureTiles(axes) : [];
    drawTiles(context, pictures, colouring, { pictures: true, underlined: true });
    if (this.veil) {
      context.globalAlpha = this.veil;
      context.fillStyle = tone("paper");
      context.fillRect(0, 0, camera.width, camera.height);
      context.globalAlpha = 1;
    }
    this.overlay(context);
    paintAxes(context, camera, axes, ticks, this.axisRoom);
    return [...pictures, ...dots];
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Colouring} colouring
   * @returns {Tile[]} the dots, or as many as can be told apart by pointing
   */
  paintDots(context, colouring) {
    const { camera } = this.stage;
    /** @type {Tile[]} */
    const dots = [];
    let crowded = false;
    this.locate((item, x, y) => {
      if (crowded || !camera.sees(x, y, 4)) return;
      crowded = dots.push({ item, x, y, size: this.items.length > 500 ? 5 : 8 }) > MOST_ROUND_DOTS;
    });
    if (crowded) this.paintSpecks(context, colouring);
    else drawTiles(context, dots, colouring, { pictures: false, underlined: false });
    return dots;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Colouring} colouring
   */
  paintSpecks(context, { colours, codes }) {
    const { camera } = this.stage;
    const [width, height] = [Math.ceil(camera.width / 2), Math.ceil(camera.height / 2)];
    if (this.pixels?.width !== width || this.pixels.height !== height) {
      this.pixels = new ImageData(width, height);
      Object.assign(this.specks, { width, height });
    }
    const cells = new Uint32Array(this.pixels.data.buffer).fill(0);
    const inks = Uint32Array.from(
      colours.map(channels),
      ([red, green, blue]) => red | (green << 8) | (blue << 16),
    );
    const opaque = selected.size ? 0x40000000 : 0xd0000000;
    this.locate((item, x, y) => {
      if (x < 0 || y < 0 || x >= 2 * width || y >= 2 * height) return;
      const cell = (y >> 1) * width + (x >> 1);
      if (selected.size && selected.has(item)) cells[cell] = inks[codes[item]] | 0xff000000;
      else cells[cell] ||= inks[codes[item]] | opaque;
    });
    this.specks.getContext("2d")?.putImageData(this.pixels, 0, 0);
    context.imageSmoothingEnabled = false;
    context.drawImage(this.specks, 0, 0, 2 * width, 2 * height);
    context.imageSmoothingEnabled = true;
  }

  /**
   * The pictures in view. They are chosen over the whole plane, so panning does not change them.
   * @param {[Axis, Axis]} axes
   */
  pictureTiles([{ values: xs }, { values: ys }]) {
    const { camera } = this.stage;
    const step = Math.SQRT2 ** Math.floor(2 * Math.log2(camera.zoom) + 1e-9);
    const side = PICTURE_SIDE * clamp(camera.width / 800, 0.65, 1) * Math.min(2.5, step ** 0.35);
    const key = [step, camera.width, camera.height].join();
    if (key !== this.hung.key) {
      const shrink = step / camera.zoom / (side + 5);
      const { left, top } = camera.bounds;
      const [perX, perY] = [camera.scaleX * shrink, camera.scaleY * shrink];
      this.hung = {
        key,
        items: spreadOut(
          this.items,
          (item) => (xs[item] - left) * perX,
          (item) => (ys[item] - top) * perY,
        ),
      };
    }
    const size = side * (camera.zoom / step) ** 0.35;
    return this.hung.items.flatMap((item) => {
      const [x, y] = [camera.x(xs[item]), camera.y(ys[item])];
      const clear = () =>
        this.landmarks.every(
          ([markX, markY]) => Math.hypot(camera.x(markX) - x, camera.y(markY) - y) > LANDMARK_ROOM,
        );
      return camera.sees(x, y, size / 2) && clear() ? [{ item, x, y, size }] : [];
    });
  }
}

/** @type {Uint32Array | undefined} */
let hangingItems;

/** All items: first the map's covers, whose pictures are at hand, then the rest well mixed. */
function hangingOrder() {
  if (hangingItems) return hangingItems;
  const covers = new Set(study.sheet?.items);
  const [first, rest] = [
    Uint32Array.from(covers),
    new Uint32Array(study.count).map((_, item) => item).filter((item) => !covers.has(item)),
  ];
  for (const items of [first, rest]) {
    items.forEach((item, place) => {
      const other = Math.floor(scrambled(place) * (place + 1));
      [items[place], items[other]] = [items[other], item];
    });
  }
  hangingItems = new Uint32Array(study.count);
  hangingItems.set(first);
  hangingItems.set(rest, first.length);
  return hangingItems;
}

/**
 * A number from 0 to 1 that looks random, and is the same on every visit.
 * @param {number} seed
 */
function scrambled(seed) {
  return Math.abs(Math.sin(12.9898 * seed + 1) * 43758.5453) % 1;
}

/**
 * Keep each item in turn unless a square of side 1 about it would overlap one already kept.
 * @param {Uint32Array} items
 * @param {(item: number) => number} xOf from 0
 * @param {(item: number) => number} yOf from 0
 */
function spreadOut(items, xOf, yOf) {
  let [width, height] = [0, 0];
  for (const item of items)
    [width, height] = [Math.max(width, xOf(item)), Math.max(height, yOf(item))];
  const across = Math.floor(width) + 3;
  const taken = new Int32Array(across * (Math.floor(height) + 3)).fill(-1);
  const around = [0, -1, 1].flatMap((row) => [0, -1, 1].map((column) => row * across + column));
  const kept = [];
  for (const item of items) {
    const [x, y] = [xOf(item), yOf(item)];
    const cell = (Math.floor(y) + 1) * across + Math.floor(x) + 1;
    const blocked = around.some((offset) => {
      const other = taken[cell + offset];
      return other >= 0 && Math.abs(xOf(other) - x) < 1 && Math.abs(yOf(other) - y) < 1;
    });
    if (blocked) continue;
    taken[cell] = item;
    kept.push(item);
  }
  return kept;
}
