// The drawer in which filters are set.

import { byId, el, fill, note } from "../base/dom.js";
import { shownColumn } from "../data/records.js";
import { measureOf, measures, study, valuesOf } from "../data/study.js";
import { dateAdvice } from "../parts/advice.js";
import { measureChoice } from "../parts/controls.js";
import { rangeControl, valueControl } from "../parts/facets.js";
import { choiceFinder } from "../parts/finder.js";
import { address } from "../state/address.js";
import { namedSelections } from "../state/curated.js";
import { NO_GROUP, valuesIn } from "../state/filters.js";
import { addPanel } from "../state/registry.js";

/** @import { Control } from "../base/dom.js" */
/** @import { Measure } from "../data/study.js" */

class FilterPanel {
  /** @type {Control[]} */
  controls = [];
  /** @type {Map<Measure, Control>} */
  ranges = new Map();
  adder = el("fieldset");

  async build() {
    const named = study.shown.filter((name) => !measureOf(`shown:${name}`));
    const columns = await Promise.all(named.map(shownColumn));
    if (study.groups.length) {
      const cells = [NO_GROUP, ...study.groups].map((name) => [name]);
      this.controls.push(valueControl("groups", "Group", cells, study.groupOf));
    }
    this.controls.push(selectionsControl());
    columns.forEach(({ cells, codes }, place) => {
      const name = named[place];
      this.controls.push(valueControl(`is:${name}`, name, cells.map(valuesIn), codes));
    });
    const choice = measureChoice([["", "Choose…"]], async (key) => {
      const measure = measureOf(key);
      if (measure) await this.addRange(measure);
      choice.value = "";
    });
    choice.ariaLabel = "Range of a feature";
    const undated = !measureOf("year") && note("To filter by year, ", ...dateAdvice());
    fill(this.adder, el("legend", {}, "Range of a feature"), choice, choiceFinder(choice), undated);
    fill(byId("filters"), ...this.controls.map(({ element }) => element), this.adder);
  }

  /** @param {Measure} measure */
  async addRange(measure) {
    const values = await valuesOf(measure);
    if (this.ranges.has(measure)) return;
    const control = rangeControl(measure, values);
    this.ranges.set(measure, control);
    this.controls.push(control);
    this.adder.before(control.element);
    control.update();
  }

  async update() {
    if (byId("filters").hidden) return;
    if (!this.adder.isConnected) await this.build();
    const state = address();
    for (const measure of measures) {
      if (measure.family === "Metadata" || state.has(`range:${measure.key}`))
        await this.addRange(measure);
    }
    for (const control of this.controls) control.update();
  }
}

/** @returns {Control} */
function selectionsControl() {
  const element = el("div");
  /** @type {{of: typeof namedSelections, control: Control} | undefined} */
  let built;
  const update = () => {
    if (built?.of !== namedSelections) {
      /** @type {string[][]} the first for works in no selection, then one for each other work */
      const cells = [[]];
      const codes = new Uint32Array(study.count);
      for (const [name, items] of namedSelections) {
        for (const item of items) {
          codes[item] ||= cells.push([]) - 1;
          cells[codes[item]].push(name);
        }
      }
      const control = valueControl("named", "Named selection", cells, codes);
      built = { of: namedSelections, control };
      fill(element, control.element).hidden = !namedSelections.size;
    }
    built.control.update();
  };
  return { element, update };
}

addPanel(() => new FilterPanel());
