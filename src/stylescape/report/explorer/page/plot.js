// The plot: items on any two measures, or along time.

class PlotView {
  scatter = new Scatter("Plot");
  panel = new ColourPanel();
  choices = ["x", "y"].map((side) =>
    measureChoice(study.groups.length ? [["group", "Group"]] : [], (key) =>
      go({ [side]: key, at: null }),
    ),
  );
  meanings = [el("p", "note"), el("p", "note")];
  missing = el("p", "note");

  constructor() {
    const [across, up] = this.choices;
    const timeline = measureOf("year")
      ? button("Along time", () =>
          go({ x: "year", y: address().get("y") ?? "principal:1", at: null }),
        )
      : el("p", "note", "For a timeline, ", ...dateAdvice());
    const axes = [field("Across", across), this.meanings[0], field("Up", up), this.meanings[1]];
    const aside = el(
      "aside",
      {},
      ...axes,
      timeline,
      this.missing,
      el("hr"),
      this.panel.matches.element,
      ...this.panel.parts,
    );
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
      this.panel.update("group", false),
    ]);
    keys.forEach((key, side) => {
      this.choices[side].value = key;
      this.meanings[side].textContent = measureOf(key)?.meaning ?? "";
    });
    this.scatter.show([x, y], colouring, false);
    const unplaced = passing.count - this.scatter.items.length;
    this.missing.textContent = unplaced
      ? `Left out for want of a value: ${counted(unplaced)}.`
      : "";
  }
}

/**
 * @param {string} key of a measure, or "group"
 * @returns {Promise<Axis>}
 */
async function axisOf(key) {
  const measure = measureOf(key);
  if (measure) {
    const label = measure.unit ? `${measure.label} (${measure.unit})` : measure.label;
    return { ...measure, label, values: await valuesOf(measure) };
  }
  const values = Float32Array.from(study.groupOf, (code, item) =>
    code ? code - 1.3 + 0.6 * scrambled(item) : Number.NaN,
  );
  return { values, label: "Group", low: "", high: "", bands: study.groups };
}
