// What lies under and between the map's pictures: tinted relief, borders and clusters' names.

import { themeColour } from "../../base/dom.js";
import { clamp } from "../../base/numbers.js";
import { CANVAS_FONT, opaqueContext } from "../../canvas/shapes.js";
import { channels } from "../../parts/colours.js";
import { numbered } from "../../state/partitions.js";

/** @import { Camera } from "../../canvas/camera.js" */
/** @import { SomMap } from "../../data/study.js" */
/** @import { Colouring } from "../../parts/colours.js" */
/** @import { Block, Strip } from "./blocks.js" */

const TINT = 0.36;

/**
 * Tint the relief block by block.
 * @param {HTMLCanvasElement} ground @param {HTMLImageElement} relief @param {SomMap} map
 * @param {Block[]} blocks @param {(string | null)[]} colours of those blocks
 */
export function tintGround(ground, relief, { columns, extent }, blocks, colours) {
  const { width, height } = relief;
  Object.assign(ground, { width, height });
  const context = opaqueContext(ground);
  const unit = height / extent[1];
  const base = channels(themeColour("ground"));
  context.drawImage(relief, 0, 0);
  context.globalCompositeOperation = "multiply";
  blocks.forEach(({ x, y, side }, place) => {
    const colour = colours[place];
    const tint = colour ? channels(colour) : base;
    context.fillStyle = `rgb(${base.map((value, i) => value + TINT * (tint[i] - value))})`;
    context.fillRect(Math.round(x * unit), y * unit, side * unit, side * unit);
  });
  if (extent[0] === columns) return;
  context.globalCompositeOperation = "source-over";
  context.fillStyle = themeColour("paper");
  for (let row = 0; row < extent[1]; row++) {
    context.fillRect(row % 2 ? 0 : width - unit / 2, row * unit, unit / 2, unit);
  }
}

/**
 * The colour of some items, always one that an item has: the middle one's on a scale, or else the
 * commonest. Null if none is known.
 * @param {Colouring} colouring @param {number[]} items
 */
export function commonColour({ colours, codes, ordered }, items) {
  const counts = new Uint32Array(colours.length);
  for (const item of items) counts[codes[item]]++;
  const known = items.length - counts[0];
  if (!known) return null;
  let best = 0;
  if (ordered) for (let below = 0; 2 * below < known; ) below += counts[++best];
  else
    for (const item of items)
      if (codes[item] && (!best || counts[codes[item]] > counts[best])) best = codes[item];
  return colours[best];
}

/**
 * @param {CanvasRenderingContext2D} context @param {Camera} camera
 * @param {Float32Array[]} borders each as x, y, x, y
 * @param {boolean} tinted whether clusters differ in colour, so that a gap is enough to part them
 */
export function drawBorders(context, camera, borders, tinted) {
  const thickness = tinted ? clamp(camera.scaleX / 40, 1, 5) : 0.75;
  context.fillStyle = themeColour(tinted ? "paper" : "ink");
  for (const [x0, y0, x1, y1] of borders) {
    const width = (x1 - x0) * camera.scaleX + 2 * thickness;
    const height = (y1 - y0) * camera.scaleY + 2 * thickness;
    context.fillRect(camera.x(x0) - thickness, camera.y(y0) - thickness, width, height);
  }
}

/**
 * The height of a name, in pixels; 0 where units are too small for one to be read.
 * @param {Camera} camera
 */
export function nameHeight({ scaleY }) {
  return scaleY < 12 ? 0 : clamp(scaleY / 2, 11, 18);
}

/**
 * Write as much of each cluster's name as its strip holds.
 * @param {CanvasRenderingContext2D} context @param {Camera} camera @param {Strip[]} strips
 * @param {string[]} names of its clusters
 * @returns {{cluster: number, x: number, y: number, width: number, height: number}[]} where
 */
export function drawNames(context, camera, strips, names) {
  const height = nameHeight(camera);
  if (!height) return [];
  const [paper, ink] = [themeColour("paper"), themeColour("ink")];
  context.font = CANVAS_FONT.replace("12px", `${Math.min(12, height - 1)}px`);
  context.textAlign = "center";
  const boxes = strips.map(({ cluster, ...strip }) => {
    const room = strip.width * camera.scaleX - 3;
    const name = numbered(names[cluster], cluster);
    let text = name;
    for (let end = name.length - 1; end > 0 && context.measureText(text).width + 8 > room; end--)
      text = end > 8 ? `${name.slice(0, end).trim()}…` : String(cluster);
    const width = Math.min(room, context.measureText(text).width + 14);
    const [x, y] = [camera.x(strip.x + strip.width / 2), camera.y(strip.y) + height / 2 + 1];
    context.beginPath();
    context.roundRect(x - width / 2, y - height / 2 + 1, width, height - 2, height / 2);
    context.fillStyle = paper;
    context.fill();
    context.fillStyle = ink;
    context.fillText(text, x, y + 0.5, width);
    return { cluster, x, y, width, height: height - 2 };
  });
  context.font = CANVAS_FONT;
  return boxes;
}
