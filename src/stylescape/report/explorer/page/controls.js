// Controls and advice that several views share.

/**
 * A list of all measures by family, after the choices given.
 * @param {[string, string][]} first keys and names
 * @param {(key: string) => unknown} choose
 */
function measureChoice(first, choose) {
  const choice = el("select", { onchange: () => choose(choice.value) });
  choice.append(...first.map(([value, name]) => el("option", { value }, name)));
  const leading = ["Metadata", "Projected axes"];
  const families = new Map(leading.map((label) => [label, el("optgroup", { label })]));
  for (const { key, label, family, meaning } of measures) {
    const group = families.get(family) ?? el("optgroup", { label: capital(family || "features") });
    group.append(el("option", { value: key, title: meaning }, label));
    families.set(family, group);
  }
  choice.append(...[...families.values()].filter((group) => group.children.length));
  return choice;
}

/**
 * @param {string} name
 * @param {HTMLElement} control
 */
function field(name, control) {
  control.ariaLabel = name;
  return el("label", "field", el("span", {}, name), control);
}

/**
 * Buttons that step through the levels of clusters.
 * @returns {Control}
 */
function levelControl() {
  const { atlas } = study;
  if (!atlas) return { element: el("div", { hidden: true }), update() {} };
  /** @param {number} by */
  const step = (by) =>
    go({ level: clamp(levelNumber(atlas) + by, 0, atlas.levels.length - 1), cluster: null });
  const [fewer, more] = [button("Fewer", () => step(-1)), button("More", () => step(1))];
  const [count, note] = [el("output"), el("p", "note")];
  /** @param {number} level */
  const clusters = (level) => {
    const { length } = atlas.levels[level].names;
    return `${length} cluster${length === 1 ? "" : "s"}`;
  };
  return {
    element: el("div", "levels", el("div", "stepper", fewer, count, more), note),
    update() {
      const level = levelNumber(atlas);
      count.textContent = clusters(level);
      fewer.ariaDisabled = String(level === 0);
      more.ariaDisabled = String(level === atlas.levels.length - 1);
      note.textContent =
        level > atlas.supported
          ? `The data shows clear gaps for ${clusters(atlas.supported)}; finer ones shade into each other.`
          : "Clear gaps in the data part these clusters.";
      note.hidden = atlas.levels[level].names.length === 1;
    },
  };
}

/**
 * A feature in plain words, leading to a plot of it for every group.
 * @param {number} column its place in `study.measures`
 * @param {string} words
 */
function featureLink(column, words) {
  const changes = {
    ...opening("plot"),
    x: study.measures[column].key,
    y: study.groups.length ? "group" : null,
  };
  return link(changes, "entry", el("span", {}, capital(words)));
}

const MATCHES_PAGE = 6;

/**
 * The selection, or else what the filters leave, as cards: a few are easily lost on a canvas.
 * @returns {Control}
 */
function matchesControl() {
  const element = el("div", "matches");
  let built = "";
  const update = () => {
    const key = [passing.key, selectionVersion].join();
    if (key === built) return;
    built = key;
    const items = selected.size || passing.count < study.count ? chosenItems() : [];
    element.hidden = !items.length;
    const heading = el("h3", {}, selected.size ? "Selected" : "Matches");
    fill(element, heading, paged(el("div", "cards"), items, MATCHES_PAGE, card), el("hr"));
  };
  return { element, update };
}

/** The controls and legend beside the map and the plot. */
class ColourPanel {
  choice = measureChoice(categories(), (colour) => go({ colour }));
  levels = levelControl();
  legend = el("div");
  matches = matchesControl();
  parts = [field("Colour by", this.choice), this.levels.element, this.legend];

  /**
   * @param {string} preferred
   * @param {boolean} hasBorders whether the view shows clusters whatever its colours
   */
  async update(preferred, hasBorders) {
    const colouring = await colouringBy(colourKey(preferred));
    this.choice.value = colouring.key;
    this.levels.update();
    this.matches.update();
    this.levels.element.hidden = !hasBorders && colouring.key !== "cluster";
    fill(this.legend, colouring.legend);
    return colouring;
  }
}

/** @returns {Child[]} */
function dateAdvice() {
  if (!study.pictures)
    return [
      "give ",
      el("code", {}, "stylescape evolve"),
      " a ",
      el("code", {}, "--date COLUMN"),
      ".",
    ];
  return ["run again with a table of dates: ", el("code", {}, "--metadata TABLE --date COLUMN")];
}

/** @returns {Child[]} */
function groupAdvice() {
  if (!study.pictures)
    return [
      "Name the column of groups: ",
      el("code", {}, "stylescape evolve TABLE --group COLUMN"),
      ".",
    ];
  const options = el("code", {}, "--metadata TABLE --group COLUMN");
  return ["Put each artist’s images in a sub-folder, or run again with ", options, "."];
}

function noMapNote() {
  return emptyNote(
    "This study has no map",
    "To lay the table out on one, run ",
    el("code", {}, "stylescape cluster TABLE"),
    ".",
  );
}
