// The header: the search field, the buttons for the drawers, and the keys that work anywhere.

import { byId, TEXT_FIELDS } from "../base/dom.js";
import { address, go, refresh } from "../state/address.js";
import { unsavedCount } from "../state/curation.js";
import { addPanel } from "../state/registry.js";
import { catalogueScanner } from "../state/search.js";
import { undoSelection } from "../state/selection.js";

const searchField = /** @type {HTMLInputElement} */ (byId("search"));

/** @param {string} q */
const search = (q) => go({ q, in: null, at: null }, { small: true });

addPanel(() => {
  let timer = 0;
  // The text loads while the visitor types.
  searchField.onfocus = catalogueScanner;
  searchField.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      timer = 0;
      search(searchField.value.trim());
    }, 150);
  };
  searchField.onchange = () => {
    clearTimeout(timer);
    timer = 0;
    const q = searchField.value.trim();
    if (q !== (address().get("q") ?? "")) search(q);
  };
  const drawers = ["filters", "curation"].map((id) => [byId(`show-${id}`), byId(id)]);
  for (const [toggle, drawer] of drawers) {
    toggle.onclick = () => {
      const opening = drawer.hidden;
      for (const [button, other] of drawers) {
        other.hidden = !(opening && other === drawer);
        button.ariaExpanded = String(!other.hidden);
      }
      refresh();
    };
  }
  document.onkeydown = (event) => {
    const { target, key, ctrlKey, metaKey, shiftKey } = event;
    if (target instanceof HTMLElement && target.matches(TEXT_FIELDS)) return;
    if (key === "/") searchField.focus();
    else if (key === "z" && (ctrlKey || metaKey) && !shiftKey) undoSelection();
    else return;
    event.preventDefault();
  };
  return {
    update() {
      const q = address().get("q") ?? "";
      if (!timer && searchField.value.trim() !== q) searchField.value = q;
      byId("show-curation").classList.toggle("unsaved", unsavedCount() > 0);
      byId("show-curation").title = unsavedCount() ? "Some changes are not yet in a file" : "";
    },
  };
});
