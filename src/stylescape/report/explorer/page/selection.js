// The selection, the line that reports on it, and saving it as CSV.

/** @type {Set<number>} */
let selected = new Set();
let selectionVersion = 0;
/** What the address said of the selection when it was last read or written. */
let selectionText = "";
const LONGEST_IN_ADDRESS = 1500;
const TOO_MANY = "many";

/** @param {Iterable<number>} items */
function select(items) {
  selected = new Set(items);
  selectionVersion++;
  const fits = selected.size <= LONGEST_IN_ADDRESS;
  selectionText = fits
    ? [...selected].map((item) => item.toString(36)).join(".")
    : `${TOO_MANY}-${selectionVersion}`;
  return go({ selected: selectionText, ...(selected.size ? {} : { only: null }) }, { small: true });
}

/** @param {number} item */
function toggleSelected(item) {
  return select(
    selected.has(item) ? [...selected].filter((other) => other !== item) : [...selected, item],
  );
}

function readSelection() {
  const text = address().get("selected") ?? "";
  if (text === selectionText) return;
  const items = text.startsWith(TOO_MANY)
    ? []
    : text.split(".").map((code) => Number.parseInt(code, 36));
  selected = new Set(items.filter((item) => item >= 0 && item < study.count));
  selectionVersion++;
  selectionText = text;
}

/**
 * Quote a cell. An apostrophe keeps a spreadsheet from running text as a formula.
 * @param {string | number} value
 */
function csvCell(value) {
  const text = String(value);
  const formula =
    /^\s*[=+\-@]|^[\t\r]/.test(text) && !/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text);
  const safe = formula ? `'${text}` : text;
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** The selection or, without one, all that passes the filters. */
function chosenItems() {
  if (selected.size) return [...selected].sort((a, b) => a - b);
  return [...passing.mask.keys()].filter((item) => passing.mask[item]);
}

async function saveCsv() {
  const { atlas } = study;
  const read = await allRecords();
  // `cluster` means what it does in the exported tables; another level gets a column of its own.
  const levels = atlas ? [...new Set([atlas.levels[atlas.chosen], currentLevel(atlas)])] : [];
  const clusters = levels.map((level, other) =>
    other ? `cluster_of_${level.names.length}` : "cluster",
  );
  const places = atlas ? ["row", "column", ...clusters] : [];
  const header = ["path", "title", "group", "date", "year", "link", ...places, ...study.shown];
  const rows = chosenItems().map((item) => {
    const { path, title, group, date, link, shown } = read(item);
    const year = Number.isFinite(study.years[item]) ? Number(study.years[item].toFixed(2)) : "";
    const unit = unitOf[item];
    const place = atlas ? [Math.floor(unit / atlas.columns), unit % atlas.columns] : [];
    return [
      path,
      title,
      group,
      date,
      year,
      link,
      ...place,
      ...levels.map(({ labels }) => labels[unit]),
      ...shown,
    ];
  });
  const text = [header, ...rows].map((row) => `${row.map(csvCell).join()}\r\n`).join("");
  // Excel reads UTF-8 only after a byte order mark.
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  el("a", { href, download: "selection.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function updateStatus() {
  const filters = activeFilters();
  const chips = filters.map(({ key, words }) =>
    button(words, () => go({ [key]: null }), {
      className: "chip",
      title: `Remove this filter: ${words}`,
    }),
  );
  const tally = `${filters.length ? `${whole(passing.count)} of ` : ""}${counted(study.count)}`;
  const unshared = selected.size > LONGEST_IN_ADDRESS ? " (too many to send as a link)" : "";
  const selection = selected.size > 0 && [
    el("strong", {}, `${whole(selected.size)} selected${unshared}`),
    !address().has("only") && button("Show only these", () => go({ only: 1 })),
    button("Deselect", () => select([])),
  ];
  const save = button("Save as CSV", () => saveCsv().catch(showFailure), { id: "save" });
  save.title = `Save a table of ${counted(selected.size || passing.count)}`;
  fill(
    byId("status"),
    el("output", {}, tally),
    ...chips,
    el("span", "actions", ...(selection || []), save),
  );
}
