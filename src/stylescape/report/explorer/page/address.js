// The address holds all the state of the page, so a link shows a colleague the same thing.

/** @typedef {Record<string, string | number | null>} Changes null removes a key */

function address() {
  return new URLSearchParams(location.hash.slice(1));
}

/**
 * A whole number in the address, if it is there and less than the limit.
 * @param {string} key
 * @param {number} limit
 */
function indexIn(key, limit) {
  const text = address().get(key) ?? "";
  return /^\d+$/.test(text) && Number(text) < limit ? Number(text) : null;
}

/** @param {Changes} changes */
function addressWith(changes) {
  const state = address();
  for (const [key, value] of Object.entries(changes)) {
    if (value === null || value === "") state.delete(key);
    else state.set(key, String(value));
  }
  return `#${state.toString().replaceAll("%2C", ",").replaceAll("%3A", ":")}`;
}

/**
 * Change the address, and the page with it. A small step leaves no mark in the history.
 * @param {Changes} changes
 */
function go(changes, { small = false } = {}) {
  history[small ? "replaceState" : "pushState"](null, "", addressWith(changes));
  return render();
}

/**
 * A link within the page. It keeps whatever else the address holds when it is followed.
 * @param {Changes} changes
 * @param {string} className
 * @param {...Child} children
 */
function link(changes, className, ...children) {
  const anchor = el("a", { className, href: addressWith(changes) }, ...children);
  for (const event of ["pointerdown", "focus", "click"]) {
    anchor.addEventListener(event, () => {
      anchor.href = addressWith(changes);
    });
  }
  return anchor;
}

/**
 * The changes that open a view afresh.
 * @param {string} view
 * @returns {Changes}
 */
function opening(view) {
  return { view, at: null, image: null, cluster: null, group: null, move: null, triad: null };
}

/** @param {Atlas} atlas */
function levelNumber(atlas) {
  return indexIn("level", atlas.levels.length) ?? atlas.chosen;
}

/** @param {Atlas} atlas */
function currentLevel(atlas) {
  return atlas.levels[levelNumber(atlas)];
}
