// The controls of single filters. Each counts what the other filters leave.

import { el, refill, styled } from "../base/dom.js";
import { figure, percent, whole } from "../base/format.js";
import { span } from "../base/numbers.js";
import { folded } from "../base/words.js";
import { itemsWhere } from "../data/study.js";
import { go } from "../state/address.js";
import { allowedValues, passing, passingOthers, rangeEnds } from "../state/filters.js";

/** @import { Control } from "../base/dom.js" */
/** @import { Measure } from "../data/study.js" */

const HISTOGRAM_BARS = 36;
const LISTED_VALUES = 60;
/** A pointer that has gone less far across is scrolling, or only trembling. */
const LEAST_DRAG = 8;

/**
 * Boxes to tick, one for each value of a column; a long list has a field that narrows it.
 * @param {string} key @param {string} name
 * @param {string[][]} cells the values of each distinct cell
 * @param {ArrayLike<number>} codes each item's place in those
 * @returns {Control}
 */
export function valueControl(key, name, cells, codes) {
  /** @param {number[]} items */
  const tally = (items) => {
    const sizes = new Uint32Array(cells.length);
    for (const item of items) sizes[codes[item]]++;
    /** @type {Map<string, number>} */
    const sums = new Map();
    sizes.forEach((size, code) => {
      for (const value of size ? cells[code] : []) sums.set(value, (sums.get(value) ?? 0) + size);
    });
    return sums;
  };
  let counts = tally(itemsWhere(() => true));
  let counted = "";
  // A list that must be cut starts with the commonest.
  const byCount = Number(counts.size > LISTED_VALUES);
  const { compare } = new Intl.Collator("en", { numeric: true });
  const values = [...counts]
    .sort((a, b) => byCount * (b[1] - a[1]) || compare(a[0], b[0]))
    .map(([value]) => value);
  const list = el("div", "values");
  const ariaLabel = `Find in ${name}`;
  const narrow = el("input", { type: "search", placeholder: "Find…", ariaLabel });
  /** @param {string} value */
  const row = (value) => {
    const count = counts.get(value) ?? 0;
    const checked = allowedValues(key).includes(value);
    const box = el("input", { type: "checkbox", value, checked });
    box.onchange = () => {
      const others = allowedValues(key).filter((other) => other !== value);
      go({ [key]: [...others, ...(box.checked ? [value] : [])].join("\n") });
    };
    return el(
      "label",
      count ? "" : "spent",
      box,
      el("span", {}, value),
      el("small", {}, whole(count)),
    );
  };
  const relist = () => {
    const [sought, allowed] = [folded(narrow.value), allowedValues(key)];
    const found = sought ? values.filter((value) => folded(value).includes(sought)) : values;
    // The order stays, but for values with nothing left, which sink.
    const isSpent = (/** @type {string} */ value) => !counts.has(value) && !allowed.includes(value);
    const sorted = [...found].sort((a, b) => Number(isSpent(a)) - Number(isSpent(b)));
    const listed = sorted.filter((value, at) => at < LISTED_VALUES || allowed.includes(value));
    const rest = found.length - listed.length;
    refill(list, ...listed.map(row), rest > 0 && el("small", {}, `and ${whole(rest)} more`));
  };
  narrow.oninput = relist;
  return {
    element: el("fieldset", {}, el("legend", {}, name), values.length > 12 && narrow, list),
    update() {
      if (counted === passing.key) return;
      counted = passing.key ?? "";
      counts = tally(passingOthers(key));
      relist();
    },
  };
}

/**
 * A histogram over two fields for the ends of a range. Dragging across the bars sets both.
 * @param {Measure} measure @param {Float32Array} values @returns {Control}
 */
export function rangeControl(measure, values) {
  const key = `range:${measure.key}`;
  const [low, high] = span(values);
  const width = (high - low) / HISTOGRAM_BARS || 1;
  const bars = Array.from({ length: HISTOGRAM_BARS }, () => el("i"));
  let counted = "";
  const count = () => {
    if (counted === passing.key) return;
    counted = passing.key ?? "";
    const counts = bars.map(() => 0);
    for (const item of passingOthers(key).filter((item) => Number.isFinite(values[item])))
      counts[Math.min(HISTOGRAM_BARS - 1, Math.floor((values[item] - low) / width))]++;
    const most = Math.max(1, ...counts);
    for (const [i, bar] of bars.entries())
      styled(bar, { height: percent(Math.sqrt(counts[i] / most)) });
  };
  const title = "Drag across to set a range";
  const histogram = el("div", { className: "histogram", title }, ...bars);
  /** The fields whose text is not yet in the address. */
  const typing = new Set();
  const fields = [low, high].map((end, side) =>
    el("input", {
      type: "number",
      step: "any",
      placeholder: figure(end),
      ariaLabel: `${measure.label} ${side ? "up to" : "from"}`,
      oninput: ({ target }) => typing.add(target),
      onchange: ({ target }) => {
        typing.delete(target);
        commit();
      },
    }),
  );
  const commit = () =>
    go({
      [key]: fields.some(({ value }) => value) ? fields.map(({ value }) => value).join() : null,
    });
  const shade = () => {
    const [from, to] = [Number(fields[0].value || -Infinity), Number(fields[1].value || Infinity)];
    bars.forEach((bar, i) => {
      bar.className = low + (i + 1) * width >= from && low + i * width <= to ? "" : "out";
    });
  };
  histogram.onpointerdown = (down) => {
    const box = histogram.getBoundingClientRect();
    histogram.setPointerCapture(down.pointerId);
    histogram.onpointermove = (move) => {
      const [across, up] = [move.clientX - down.clientX, move.clientY - down.clientY].map(Math.abs);
      if (across < LEAST_DRAG || (move.pointerType === "touch" && up > across)) return;
      const shares = [down, move]
        .map(({ clientX }) => (clientX - box.left) / box.width)
        .sort((a, b) => a - b);
      shares.forEach((share, side) => {
        fields[side].value = share > 0 && share < 1 ? figure(low + share * (high - low)) : "";
      });
      shade();
    };
  };
  const follow = () => {
    if (histogram.onpointermove) return;
    rangeEnds(key).forEach((end, side) => {
      if (!typing.has(fields[side])) fields[side].value = end;
    });
    shade();
  };
  histogram.onpointerup = histogram.onpointercancel = ({ type }) => {
    const dragged = histogram.onpointermove && type === "pointerup";
    histogram.onpointermove = null;
    if (dragged) commit();
    else follow();
  };
  const legend = el("legend", { title: measure.meaning }, measure.label);
  return {
    element: el("fieldset", {}, legend, histogram, el("div", "ends", fields[0], "to", fields[1])),
    update() {
      count();
      follow();
    },
  };
}
