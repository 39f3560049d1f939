// The plot: items on any two measures, or along time.

import { button, el, fill, note } from "../base/dom.js";
import { axisOf } from "../canvas/axes.js";
import { Scatter } from "../canvas/scatter.js";
import { recordOf } from "../data/records.js";
import { counted, itemsWhere, measureOf, study } from "../data/study.js";
import { dateAdvice } from "../parts/advice.js";
import { ColourControls, field, measureChoice } from "../parts/controls.js";
import { address, go, indexIn } from "../state/address.js";
import { passing } from "../state/filters.js";
import { partitionOf } from "../state/partitions.js";
import { addView } from "../state/registry.js";
import { selected } from "../state/selection.js";
import { galleryInAddress } from "./gallery-address.js";

class PlotView {
  scatter = new Scatter("Plot");
  controls = new ColourControls();
  choices = ["x", "y"].map((side) =>
    measureChoice(study.groups.length ? [["group", "Group"]] : [], (key) =>
      go({ [side]: key, at: null }),
    ),
  );
  meanings = [note(), note()];
  missing = note();
  marking = el("p", "warning");

  constructor() {
    const [across, up] = this.choices;
    const timeline = measureOf("year")
      ? button("Along time", () =>
          go({ x: "year", y: address().get("y") ?? "principal:1", at: null }),
        )
      : note("For a timeline, ", ...dateAdvice());
    const axes = [field("Across", across), this.meanings[0], field("Up", up), this.meanings[1]];
    const colours = [el("hr"), this.controls.matches.element, ...this.controls.parts];
    const signs = note(
      "A + on a picture counts what lies under it; a ring marks dots that coincide. Zoom in, or lasso them.",
    );
    const aside = el("aside", {}, this.marking, ...axes, timeline, this.missing, ...colours, signs);
    this.element = el("div", "split", this.scatter.stage.element, aside);
  }

  async update() {
    const usual = ["principal:1", measureOf("principal:2") ? "principal:2" : "principal:1"];
    const keys = ["x", "y"].map((side, place) => {
      const key = address().get(side) ?? "";
      return measureOf(key) || (key === "group" && study.groups.length) ? key : usual[place];
    });
    const [x, y, colouring] = await Promise.all([
      axisOf(keys[0]),
      axisOf(keys[1]),
      this.controls.update("group", false),
    ]);
    keys.forEach((key, side) => {
      this.choices[side].value = key;
      this.meanings[side].textContent = measureOf(key)?.meaning ?? "";
    });
    const marked = await markedItems();
    const clear = button("Clear", () => go({ work: null, cluster: null, group: null }), {
      className: "quiet",
    });
    fill(this.marking, ...(marked ? [`Marked: ${marked.name} `, clear] : []));
    this.scatter.marked = marked && new Set([...marked.items, ...selected]);
    this.scatter.show([x, y], colouring, false);
    const unplaced = passing.count - this.scatter.items.length;
    this.missing.textContent = unplaced
      ? `Left out for want of a value: ${counted(unplaced)}.`
      : "";
  }
}

/** The work, cluster or group whose trait led to this plot. */
async function markedItems() {
  const work = indexIn("work", study.count);
  if (work !== null) return { name: (await recordOf(work)).name, items: [work] };
  const partition = partitionOf(address().has("cluster") ? "cluster" : "group");
  const index = galleryInAddress(partition);
  if (index === null) return null;
  const items = itemsWhere((item) => partition.codes[item] === index + 1);
  return { name: partition.names[index], items };
}

addView({ id: "plot", label: "Plot", keys: ["work"], create: () => new PlotView() });
