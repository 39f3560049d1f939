// Any two groups: what sets them apart, and the works that show it.

import { el, emptyNote, fill, meter, note, paged, styled } from "../../base/dom.js";
import { capital, percent, whole } from "../../base/format.js";
import { leaders, picked } from "../../base/numbers.js";
import { load } from "../../data/load.js";
import { counted, overFeatures, study } from "../../data/study.js";
import { field } from "../../parts/controls.js";
import { card, featureLink } from "../../parts/links.js";
import { address, go } from "../../state/address.js";
import { addView } from "../../state/registry.js";
import { accuracy, judgedRanks } from "./accuracy.js";
import { differences, direction, examined, FALSE_DISCOVERIES } from "./statistics.js";
import "./compare.css";

/** @import { Integers } from "../../data/study.js" */
/** @import { Difference } from "./statistics.js" */
/** @typedef {{originals: Integers, files: Integers[], hidden: Integers}} Facts */

const KEYS = ["a", "b"];
const [PAGE, EXAMPLES, FEW_WORKS] = [8, 3, 8];

/**
 * Each group's works: the first copy of an image, and none of one that is in both.
 * @param {string[]} names @param {Integers} originals
 */
function countedOnce(names, originals) {
  const firsts = names.map((name) => {
    const code = study.groups.indexOf(name) + 1;
    /** @type {Map<number, number>} */
    const first = new Map();
    study.groupOf.forEach((own, item) => {
      if (own === code && !first.has(originals[item])) first.set(originals[item], item);
    });
    return first;
  });
  return firsts.map((own, side) =>
    [...own.values()].filter((item) => !firsts[1 - side].has(originals[item])),
  );
}

/** A bar toward the group that has more. @param {Difference} difference @param {number} reach */
function effectBar({ effect, low, high }, reach) {
  /** @param {string} kind @param {number} from @param {number} to */
  const span = (kind, from, to) =>
    styled(el("i", kind), {
      left: `${50 - (50 * Math.max(from, to)) / reach}%`,
      width: `${(50 * Math.abs(to - from)) / reach}%`,
    });
  return el("div", "effect-bar", span("size", 0, effect), span("interval", low, high));
}

/**
 * @param {Difference} difference @param {string[]} names @param {number[][]} examples works
 * @param {number} reach
 */
function differenceRow(difference, names, examples, reach) {
  const { column, effect, low, high, q, repeats } = difference;
  const measure = study.measures[column];
  const [a, b] = [effect, -effect].map((way, side) => {
    const heading = el("h3", {}, `${names[side]}: ${direction(measure, way)}`);
    return el(
      "div",
      "side",
      heading,
      el("div", "cards", ...examples[side].map((item) => card(item))),
    );
  });
  const sign = Math.sign(effect);
  const [size, ...ends] = [effect, ...(sign > 0 ? [low, high] : [high, low])].map((value) =>
    (sign * value).toFixed(2),
  );
  const folded = note(`With ${whole(repeats.length)} more that nearly repeat it`);
  folded.title = repeats.map((other) => study.measures[other].label).join("\n");
  const middle = el(
    "div",
    { className: "effect", title: measure.meaning },
    featureLink(column, measure.label),
    effectBar(difference, reach),
    el("p", {}, `${size} deviations more in ${names[sign > 0 ? 0 : 1]}`),
    note(`95% interval ${ends.join(" to ")}; q = ${q.toPrecision(2)}`),
    repeats.length > 0 && folded,
  );
  const row = el("div", "difference", a, middle, b);
  row.dataset.key = measure.key;
  return row;
}

/** @param {ReturnType<typeof accuracy>} features @param {ReturnType<typeof accuracy>} files */
function checks(features, files) {
  /** @type {[string, number][]} */
  const scores = [
    [features.found ? "By its features" : "By its features (may be luck)", features.share],
    ["By its file’s size and compression", files.share],
    ["By chance", 0.5],
  ];
  const bars = scores.map(([name, share]) =>
    el("li", {}, el("span", {}, name), meter(share), percent(share)),
  );
  return el(
    "div",
    {},
    el("p", {}, "How often a work left out goes to the right one of the two:"),
    el("ul", "traits scores", ...bars),
    files.found && el("p", "warning", "Part of the difference may be the scans and not the works."),
  );
}

/** @param {string[]} names @param {Facts} facts */
async function comparison(names, { originals, files, hidden }) {
  if (names[0] === names[1]) return [emptyNote("Choose two groups", "These two are the same.")];
  const works = countedOnce(names, originals);
  const fewest = Math.min(works[0].length, works[1].length);
  if (fewest < 2) return [emptyNote("Too few works", "Each group needs two of its own.")];
  const unseen = new Set(hidden);
  const shown = works.map((items) => items.filter((item) => !unseen.has(item)));
  /** @param {ArrayLike<number>} values */
  const split = (values) => works.map((items) => picked(values, items));
  const features = await overFeatures((values) => {
    const sides = split(values);
    const test = examined(sides);
    const ways = test.effect > 0 ? [1, -1] : [-1, 1];
    const examples = shown.map((items, side) => leaders(items, values, ways[side], EXAMPLES));
    return { ...test, ranks: judgedRanks(sides), examples };
  });
  const { differing, distinct } = differences(features, study.measures);
  const groups = names.map((name, side) => `${name} (${counted(works[side].length)})`);
  const all = `of ${whole(features.length)} features`;
  const verdict = differing
    ? `differ in ${whole(differing)} ${all}: ${whole(distinct.length)} without near-repeats. Up to ${percent(FALSE_DISCOVERIES)} of them may be chance.`
    : `differ beyond chance in none ${all}.${fewest < FEW_WORKS ? " So few works can hide even a large difference." : ""}`;
  /** @param {Difference} difference */
  const technical = ({ column }) => Number(!study.measures[column].high);
  distinct.sort((a, b) => technical(a) - technical(b));
  const reach = Math.max(...distinct.map(({ low, high }) => Math.max(-low, high)));
  const words = el(
    "div",
    {},
    el("p", "verdict", capital(`${groups.join(" and ")} ${verdict}`)),
    note("Whole groups are compared, whatever the filters, and copies of an image count once."),
  );
  return [
    el(
      "div",
      "overall",
      words,
      checks(
        accuracy(features.map(({ ranks }) => ranks)),
        accuracy(files.map(split).map(judgedRanks)),
      ),
    ),
    paged(el("div"), distinct, PAGE, (difference) =>
      differenceRow(difference, names, features[difference.column].examples, reach),
    ),
  ];
}

async function create() {
  /** @type {Facts} */
  const facts = await load("compare");
  const choices = KEYS.map((key) => {
    const options = study.groups.map((name) => el("option", { value: name }, name));
    const choice = el("select", { onchange: () => go({ [key]: choice.value }) }, ...options);
    return choice;
  });
  const pair = el("div", "pair", field("Compare", choices[0]), field("With", choices[1]));
  const result = el("div");
  let built = "";
  async function update() {
    const names = KEYS.map((key, side) => {
      const name = address().get(key) ?? "";
      choices[side].value = study.groups.includes(name) ? name : study.groups[side];
      return choices[side].value;
    });
    if (built === JSON.stringify(names)) return;
    fill(result, ...(await comparison(names, facts)));
    built = JSON.stringify(names);
  }
  return { element: el("div", "galleries compare", pair, result), update };
}

addView({
  id: "compare",
  label: "Compare",
  available: () => study.scripts.includes("compare"),
  keys: KEYS,
  create,
});
