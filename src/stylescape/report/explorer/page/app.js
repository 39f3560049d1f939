// Starts the page, and keeps it in step with the address.

/** @typedef {{element: HTMLElement, update: () => Promise<void> | void}} View */

/**
 * @param {HTMLElement} element
 * @returns {View}
 */
const stillView = (element) => ({ element, update() {} });

/** @type {Map<string, () => View | Promise<View>>} */
const VIEWS = new Map(
  Object.entries({
    map: () => (study.atlas ? new MapView(study.atlas) : stillView(noMapNote())),
    plot: () => new PlotView(),
    clusters: () => (study.atlas ? new GalleryView("cluster") : stillView(noMapNote())),
    groups: () =>
      study.groups.length
        ? new GalleryView("group")
        : stillView(emptyNote("There are no groups", ...groupAdvice())),
    evolution: async () =>
      study.evolution
        ? new EvolutionView(await load("evolution"))
        : stillView(emptyNote("Evolution needs groups to compare", ...groupAdvice())),
  }),
);
/** @type {Map<string, View>} */
const openViews = new Map();
const filterPanel = new FilterPanel();
const detailView = new DetailView();
const searchField = /** @type {HTMLInputElement} */ (byId("search"));
/** Renders run one at a time, each from the address as it then stands. */
let rendering = Promise.resolve();
let rendersDue = 0;

function render() {
  rendersDue++;
  byId("view").ariaBusy = "true";
  rendering = rendering
    .then(() => (rendersDue > 1 ? undefined : renderNow()))
    .catch(showFailure)
    .then(() => {
      byId("view").ariaBusy = String(--rendersDue > 0);
    });
  return rendering;
}

async function renderNow() {
  const asked = address().get("view") ?? "";
  const name = VIEWS.has(asked) ? asked : study.atlas || !study.evolution ? "map" : "evolution";
  for (const tab of byId("views").children)
    tab.ariaCurrent = tab.id === `tab-${name}` ? "page" : null;
  if (document.activeElement !== searchField) searchField.value = address().get("q") ?? "";
  readSelection();
  await applyFilters();
  updateStatus();
  const view = openViews.get(name) ?? (await VIEWS.get(name)?.());
  if (!view) return;
  openViews.set(name, view);
  if (!view.element.isConnected) fill(byId("view"), view.element);
  await Promise.all([view.update(), filterPanel.update(), detailView.update()]);
}

/** @param {Error} error */
function showFailure(error) {
  console.error(error);
  detailView.dialog.close();
  fill(
    byId("view"),
    emptyNote(
      "The page could not go on",
      `${error.message} Keep the whole explorer folder together, and reload.`,
    ),
  );
}

function followTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  /** @param {boolean} dark */
  const setDark = (dark) => document.documentElement.classList.toggle("dark", dark);
  setDark(system.matches);
  system.onchange = () => {
    setDark(system.matches);
    render();
  };
  byId("theme").onclick = () => {
    setDark(!document.documentElement.classList.contains("dark"));
    render();
  };
}

function followHeader() {
  let timer = 0;
  searchField.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(() => go({ q: searchField.value.trim(), at: null }, { small: true }), 150);
  };
  searchField.onchange = () => {
    clearTimeout(timer);
    const q = searchField.value.trim();
    if (q !== (address().get("q") ?? "")) go({ q, at: null }, { small: true });
  };
  const [toggle, drawer] = [byId("show-filters"), byId("filters")];
  toggle.onclick = () => {
    drawer.hidden = !drawer.hidden;
    toggle.ariaExpanded = String(!drawer.hidden);
    render();
  };
  document.onkeydown = (event) => {
    if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    searchField.focus();
  };
}

async function start() {
  followTheme();
  await loadStudy();
  document.title = byId("title").textContent = study.title;
  const tabs = [...VIEWS.keys()].map((name) =>
    Object.assign(link(opening(name), "", capital(name)), { id: `tab-${name}` }),
  );
  fill(byId("views"), ...tabs);
  followHeader();
  window.onhashchange = render;
  await bitmaps.loadSheet();
  await render();
}

start().catch(showFailure);
