// The map: blocks of units that show one picture, and open as they grow on screen.

import { el, fill, note } from "../base/dom.js";
import { clamp, span } from "../base/numbers.js";
import { Stage } from "../canvas/stage.js";
import { bitmaps, drawTallies, drawTiles } from "../canvas/tiles.js";
import { load, loadImage } from "../data/load.js";
import { study, unitOf } from "../data/study.js";
import { noMapNote } from "../parts/advice.js";
import { ColourControls } from "../parts/controls.js";
import { passing } from "../state/filters.js";
import { currentLevel } from "../state/partitions.js";
import { addView } from "../state/registry.js";
import { selected } from "../state/selection.js";
import { blocksOf, nameStrips } from "./map/blocks.js";
import { commonColour, drawBorders, drawNames, nameHeight, tintGround } from "./map/ground.js";

/** @import { Tile } from "../canvas/tiles.js" */
/** @import { SomMap } from "../data/study.js" */
/** @import { Colouring } from "../parts/colours.js" */
/** @import { Block, Strip } from "./map/blocks.js" */
/**
 * @typedef {object} Division the map in blocks, at one range of zoom
 * @property {number} largest side of a block
 * @property {Block[]} blocks
 * @property {number[][]} members each block's items that pass the filters, its picture first
 * @property {Strip[]} strips of the clusters that have such items
 */

/** The least room for a picture, and for a mark, in a unit that has opened. */
const PICTURE_ROOM = 56;
const MARK_ROOM = 13;
const LARGEST_BLOCK = 4;
/** Units may be as oblong as a usual painting, so that the map fills the screen. */
const STRETCH = 1.45;

class MapView {
  stage = new Stage("Map", this);
  controls = new ColourControls();
  tints = note();
  /** The tinted relief, drawn once for a division and stretched to each frame. */
  ground = el("canvas");
  /** @type {Colouring | undefined} */
  colouring;
  /** @type {Float32Array[]} the lines that part clusters */
  borders = [];
  /** @type {Division | undefined} */
  divided;

  /** @param {SomMap} map @param {HTMLImageElement} relief */
  constructor(map, relief) {
    this.map = map;
    this.relief = relief;
    this.level = currentLevel(map);
    this.stage.camera.bounds = { left: 0, top: 0, right: map.extent[0], bottom: map.extent[1] };
    this.stage.camera.margins = { left: 8, right: 8, top: 8, bottom: 8 };
    if (study.pictures) this.stage.camera.stretch = STRETCH;
    const help = study.pictures
      ? "Images that look alike lie together. Each picture is typical of its patch, and + counts the rest: zoom in to see them."
      : "Rows that are alike lie together, each as a mark. Zoom in to open a crowded cell.";
    const joined = map.toroidal
      ? " The map is a torus: a cluster that leaves by one edge comes back by the opposite one."
      : "";
    const about = note(`${help} Dark ridges in the ground part cells that differ most.${joined}`);
    const { parts, matches } = this.controls;
    const aside = el("aside", {}, matches.element, ...parts, this.tints, about);
    this.element = el("div", "split", this.stage.element, aside);
  }

  async update() {
    const { starts, edgeSides, edgeLines, extent } = this.map;
    this.colouring = await this.controls.update("cluster", true);
    this.level = currentLevel(this.map);
    this.divided = undefined;
    const { labels } = this.level;
    this.borders = [...Array(edgeSides.length / 2).keys()]
      .filter((edge) => labels[edgeSides[2 * edge]] !== labels[edgeSides[2 * edge + 1]])
      .map((edge) => edgeLines.subarray(4 * edge, 4 * edge + 4));
    const fullest = span(
      Float32Array.from(labels, (_, unit) => starts[unit + 1] - starts[unit]),
    )[1];
    this.stage.camera.deepest = Math.max(2, Math.max(...extent) * Math.ceil(Math.sqrt(fullest)));
    const { key, ordered } = this.colouring;
    const own = study.pictures ? "The bar under a picture gives its own value. " : "";
    const shared = `The ground gives the ${ordered ? "median" : "commonest"} value of all that lie there.`;
    fill(this.tints, key !== "cluster" && own + shared);
    this.stage.update();
  }

  /** The blocks at this zoom. Shifted rows make no squares, so there each unit stands alone. */
  division() {
    const { camera, pictures } = this.stage;
    const { map, level, colouring } = this;
    const wanted = clamp(Math.min(camera.width, camera.height) / 8, 44, 90);
    const joins = pictures && map.extent[0] === map.columns;
    const unit = Math.sqrt(camera.scaleX * camera.scaleY);
    const largest = joins ? Math.min(LARGEST_BLOCK, Math.ceil(wanted / unit)) : 1;
    if (this.divided?.largest === largest) return this.divided;
    const blocks = blocksOf(map, level.labels, largest);
    // Of its units' most typical pictures, a block shows the one that fills it best.
    const { order, starts } = map;
    const misfits = Array.from(starts, (start) =>
      Math.abs(Math.log((bitmaps.aspectOf(order[start]) * camera.scaleY) / camera.scaleX)),
    );
    const { mask } = passing;
    const members = blocks.map(({ units }) => {
      const filled = units.filter((unit) => starts[unit] < starts[unit + 1]);
      const items = [];
      for (const unit of filled.sort((a, b) => misfits[a] - misfits[b]))
        for (let at = starts[unit]; at < starts[unit + 1]; at++)
          if (mask[order[at]]) items.push(order[at]);
      return items;
    });
    const colours = blocks.map(({ cluster }, place) =>
      !colouring || colouring.key === "cluster"
        ? level.colours[cluster]
        : commonColour(colouring, members[place]),
    );
    tintGround(this.ground, this.relief, map, blocks, colours);
    const present = new Set(blocks.filter((_, at) => members[at].length).map((b) => b.cluster));
    const strips = nameStrips(blocks, largest).filter(({ cluster }) => present.has(cluster));
    this.divided = { largest, blocks, members, strips };
    return this.divided;
  }

  /**
   * A block's tiles at this zoom: a centred grid of equal squares, below any name.
   * @param {Block} block @param {number[]} items @returns {Tile[]}
   */
  tilesOf({ x, y, side, named }, items) {
    const { camera, pictures } = this.stage;
    const [width, height] = [side * camera.scaleX, side * camera.scaleY];
    const lesser = Math.min(width, height);
    // With all of the map in view, a unit shows one picture however large the screen is.
    const due = pictures ? Math.max(PICTURE_ROOM, (0.75 * lesser) / camera.zoom) : MARK_ROOM;
    const most = side > 1 ? 1 : Math.ceil(Math.sqrt(items.length));
    const across = clamp(Math.floor((0.92 * lesser) / due), 1, most);
    const shown = withSelected(items, across * across);
    const [name, gap] = [named ? nameHeight(camera) : 0, clamp(lesser / 20, 2, 12)];
    const [stepX, stepY] = [width - gap, height - gap - name].map((inner) =>
      clamp(inner / across, 2, pictures ? Infinity : 2 * MARK_ROOM),
    );
    const left = camera.x(x) + (width - (across - 1) * stepX) / 2;
    const top = camera.y(y) + (height + name - (Math.ceil(shown.length / across) - 1) * stepY) / 2;
    const share = pictures ? (across > 1 ? 0.93 : 1) : 0.72;
    const bar = pictures && this.colouring?.key !== "cluster" ? clamp(stepY / 10, 1, 8) : 0;
    const room = [stepX * share, stepY * share - bar];
    return shown.map((item, place) => ({
      item,
      x: left + (place % across) * stepX,
      y: top + Math.floor(place / across) * stepY,
      size: Math.min(...room),
      room,
      hides: place === shown.length - 1 ? items.length - shown.length : 0,
    }));
  }

  /** @param {(tiles: Tile[], items: number[], block: Block) => void} visit each block that has items */
  eachBlock(visit, onScreen = false) {
    const { camera } = this.stage;
    const { blocks, members } = this.division();
    blocks.forEach((block, place) => {
      const [items, half] = [members[place], block.side / 2];
      const seen = camera.sees(
        camera.x(block.x + half),
        camera.y(block.y + half),
        half * Math.max(camera.scaleX, camera.scaleY),
      );
      if (items.length && (seen || !onScreen)) visit(this.tilesOf(block, items), items, block);
    });
  }

  /** @param {(item: number, x: number, y: number) => void} visit */
  locate(visit) {
    this.eachBlock((tiles, items) => {
      const own = new Map(tiles.map((tile) => [tile.item, tile]));
      for (const item of items) {
        const { x, y } = own.get(item) ?? tiles[tiles.length - 1];
        visit(item, x, y);
      }
    });
  }

  /**
   * What a block hides is taken only with all that it shows.
   * @param {(x: number, y: number) => boolean} inside
   */
  enclosed(inside) {
    /** @type {number[][]} */
    const taken = [];
    this.eachBlock((tiles, items) => {
      const within = tiles.filter(({ x, y }) => inside(x, y));
      taken.push(within.length === tiles.length ? items : within.map(({ item }) => item));
    }, true);
    return taken.flat();
  }

  /** @param {number} item */
  describe(item) {
    return [this.colouring?.describe(item) ?? ""];
  }

  /** @param {CanvasRenderingContext2D} context */
  paint(context) {
    const { colouring, stage } = this;
    if (!colouring) return [];
    const { camera, pictures } = stage;
    const { strips } = this.division();
    const [left, right] = [0, this.map.extent[0]].map((x) => Math.round(camera.x(x)));
    const [top, bottom] = [0, this.map.extent[1]].map((y) => Math.round(camera.y(y)));
    const tinted = colouring.key === "cluster";
    context.drawImage(this.ground, left, top, right - left, bottom - top);
    drawBorders(context, camera, this.borders, tinted);
    /** @type {Tile[]} */
    const tiles = [];
    /** @type {Tile[]} */
    const counted = [];
    this.eachBlock((own, _, block) => {
      const last = own[own.length - 1];
      // A mark is too small to carry a number, which goes in the corner of a unit that has room.
      const [x, y, size] = [camera.x(block.x + 0.5), camera.y(block.y + 0.5), camera.scaleY - 4];
      const drawn = [camera.scaleX - 4, size];
      counted.push(pictures || size < PICTURE_ROOM ? last : { ...last, x, y, size, drawn });
      for (const tile of own) if (camera.sees(tile.x, tile.y, tile.size)) tiles.push(tile);
    }, true);
    // A picture needs a bar of its own colour unless the ground has it, as it has not for a moved work.
    /** @param {Tile} tile */
    const barred = ({ item }) =>
      !tinted || colouring.codes[item] !== this.level.labels[unitOf[item]] + 1;
    for (const underlined of [false, true]) {
      const some = tiles.filter((tile) => barred(tile) === underlined);
      drawTiles(context, some, colouring, { pictures, underlined, marked: selected });
    }
    drawTallies(context, counted);
    // For browser tests, which cannot read a canvas.
    Object.assign(stage.canvas, {
      names: drawNames(context, camera, strips, this.level.shortNames),
    });
    return tiles;
  }
}

/**
 * The first so many items, where selected ones from further on take the place of the last others.
 * @param {number[]} items @param {number} count
 */
function withSelected(items, count) {
  const shown = items.slice(0, count);
  if (!selected.size) return shown;
  const waiting = items.slice(count).filter((item) => selected.has(item));
  for (let place = shown.length - 1; place >= 0; place--) {
    if (!selected.has(shown[place])) shown[place] = waiting.shift() ?? shown[place];
  }
  return shown;
}

addView({
  id: "map",
  label: "Map",
  home: true,
  available: () => study.map,
  advice: noMapNote,
  create: async () =>
    new MapView(/** @type {SomMap} */ (study.map), await loadImage(await load("relief"))),
});
