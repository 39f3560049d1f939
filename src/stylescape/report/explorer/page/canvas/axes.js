// The axes of a scatter: their extent, ticks and titles.

import { themeColour } from "../base/dom.js";
import { shortened } from "../base/format.js";
import { scrambled, span } from "../base/numbers.js";
import { measureOf, study, valuesOf } from "../data/study.js";
import { titleOf } from "../parts/colours.js";

/** @import { Camera } from "./camera.js" */
/** @typedef {{values: Float32Array, label: string, low: string, high: string, bands?: string[],
 *   reach?: number[]}} Axis `reach` holds further values that it must span */
/** @typedef {[number, string]} Tick a place on screen, and its text */

export const AXIS_ROOM = { left: 64, bottom: 46 };
const FEWEST_LETTERS = 12;

/** @param {Axis} axis */
export function axisSpan({ values, bands, reach = [] }) {
  if (bands) return [-0.4, bands.length - 0.6];
  const [low, high] = span(reach.length ? Float32Array.of(...span(values), ...reach) : values);
  const room = low < high ? 0 : Math.abs(low) / 100 || 1;
  return [low - room, high + room];
}

/**
 * Round values, or the names of bands, across the screen.
 * @param {Axis} axis @param {number} scale @param {number} shift
 * @param {number} length of the screen
 * @param {number} room the least distance between ticks
 * @returns {Tick[]}
 */
export function ticksOf({ bands }, scale, shift, length, room) {
  const [low, high] = [-shift / scale, (length - shift) / scale].sort((a, b) => a - b);
  const rough = room / Math.abs(scale);
  const power = 10 ** Math.floor(Math.log10(rough));
  const round = power * ([1, 2, 5].find((times) => times * power >= rough) ?? 10);
  const step = bands ? Math.ceil(rough) : round;
  const first = Math.ceil(low / step);
  return Array.from(
    { length: Math.floor(high / step) - first + 1 },
    (_, i) => (first + i) * step,
  ).flatMap((value) => {
    const tidy = Number(value.toPrecision(10));
    const extreme = tidy && (Math.abs(tidy) >= 1e6 || Math.abs(tidy) < 1e-3);
    const text = bands ? bands[value] : extreme ? tidy.toExponential() : String(tidy);
    return text ? [[value * scale + shift, shortened(text, innerWidth < 600 ? 11 : 18)]] : [];
  });
}

/**
 * @param {CanvasRenderingContext2D} context @param {Camera} camera @param {[Axis, Axis]} axes
 * @param {Tick[][]} ticks
 */
export function paintAxes(context, { width, height, axisRoom }, axes, ticks) {
  const { left } = axisRoom;
  const bottom = height - AXIS_ROOM.bottom;
  context.fillStyle = themeColour("paper");
  context.fillRect(0, 0, left, height);
  context.fillRect(0, bottom, width, AXIS_ROOM.bottom + 1);
  context.fillStyle = themeColour("faint");
  context.textAlign = "right";
  for (const [y, text] of ticks[1])
    if (y > 8 && y < bottom) context.fillText(text, left - 6, y, left - 30);
  context.textAlign = "center";
  for (const [x, text] of ticks[0])
    if (x > left && x < width - 12) context.fillText(text, x, bottom + 11);
  paintTitle(context, axes[0], [(left + width) / 2, height - 13], width - left, 0);
  paintTitle(context, axes[1], [14, bottom / 2], bottom, -Math.PI / 2);
}

/**
 * What an axis's two ends look like and, in the room that they leave, its name.
 * @param {CanvasRenderingContext2D} context @param {Axis} axis @param {[number, number]} middle
 * @param {number} length @param {number} angle
 */
function paintTitle(context, { label, low, high }, middle, length, angle) {
  context.save();
  context.translate(...middle);
  context.rotate(angle);
  const ends = [`← ${low}`, `${high} →`];
  const [first, last] = ends.map((end) => context.measureText(end).width + 24);
  const worded = low && high && first + last < 1.2 * length;
  const room = worded ? length - first - last : length;
  if (worded) {
    const squeeze = Math.min(1, length / (first + last));
    context.textAlign = "left";
    context.fillText(ends[0], 12 - length / 2, 0, squeeze * first - 18);
    context.textAlign = "right";
    context.fillText(ends[1], length / 2 - 12, 0, squeeze * last - 18);
  }
  const letters = Math.floor((label.length * room) / context.measureText(label).width);
  context.textAlign = "center";
  context.fillStyle = themeColour("ink");
  if (letters >= Math.min(label.length, FEWEST_LETTERS))
    context.fillText(shortened(label, letters), worded ? (first - last) / 2 : 0, 0);
  context.restore();
}

/**
 * @param {string} key of a measure, or "group"
 * @returns {Promise<Axis>}
 */
export async function axisOf(key) {
  const measure = measureOf(key);
  if (measure) return { ...measure, label: titleOf(measure), values: await valuesOf(measure) };
  const values = Float32Array.from(study.groupOf, (code, item) =>
    code ? code - 1.3 + 0.6 * scrambled(item) : Number.NaN,
  );
  return { values, label: "Group", low: "", high: "", bands: study.groups };
}
