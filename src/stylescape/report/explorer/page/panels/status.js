// The line that counts what is shown and selected, and saves it as CSV.

import { button, byId, el, refill, showFailure } from "../base/dom.js";
import { whole } from "../base/format.js";
import { counted, study } from "../data/study.js";
import { saveCsv } from "../parts/csv.js";
import { address, go, indexIn } from "../state/address.js";
import { activeFilters, passing, passingItems, withoutFilters } from "../state/filters.js";
import { addPanel } from "../state/registry.js";
import { matches } from "../state/search.js";
import {
  LONGEST_IN_ADDRESS,
  select,
  selected,
  selectedAbsent,
  undoable,
  undoSelection,
} from "../state/selection.js";

/** What a link named and this collection lacks. */
function absentNote() {
  const image = address().has("image") && indexIn("image", study.count) === null;
  const what = image
    ? "The linked work"
    : selectedAbsent && `${whole(selectedAbsent)} of the linked works`;
  const verb = image || selectedAbsent === 1 ? "is" : "are";
  return what ? el("span", "warning", `${what} ${verb} no longer on this page.`) : null;
}

/** Where a search has several kinds of match: each one's count, on a button that keeps to it. */
function kindsOfMatch() {
  if (matches.length < 2) return [];
  return matches.map(({ id, label, items, note }) => {
    const only = address().get("in") === id;
    const count = items ? whole(items.length) : "word not known";
    const kind = button(`${label}: ${count}`, () => go({ in: only ? null : id }), {
      ariaPressed: String(only),
      disabled: !items && !only,
    });
    return el("span", "kind", kind, note && el("small", {}, note));
  });
}

function updateStatus() {
  const filters = activeFilters();
  const chips = filters.map(({ key, words }) => {
    const title = `Remove this filter: ${words}`;
    return button(words, () => go({ [key]: null }), { className: "chip", title });
  });
  const tally = `${filters.length ? `${whole(passing.count)} of ` : ""}${counted(study.count)}`;
  const unshared = selected.size > LONGEST_IN_ADDRESS ? " (too many to send as a link)" : "";
  const selection = selected.size > 0 && [
    el("strong", {}, `${whole(selected.size)} selected${unshared}`),
    !address().has("only") && button("Show only these", () => go({ only: 1 })),
    button("Deselect", () => select([])),
  ];
  const save = button("Save as CSV", () => saveCsv().catch(showFailure), { id: "save" });
  save.title = `Save a table of ${counted(selected.size || passing.count)}`;
  const title = "Bring back the last selection (Ctrl+Z)";
  const undo = undoable.length > 0 && button("Undo", undoSelection, { title });
  const clear =
    filters.length > 0 && button("Clear all", () => go(withoutFilters()), { className: "quiet" });
  const selectable = filters.length > 0 && passing.count > 0 && !selection;
  const all = selectable && button("Select these", () => select(passingItems()));
  const actions = el("span", "actions", ...(selection || [all]), undo, save);
  refill(
    byId("status"),
    el("output", {}, tally),
    absentNote(),
    ...chips,
    clear,
    ...kindsOfMatch(),
    actions,
  );
}

addPanel(() => ({ update: updateStatus }));
