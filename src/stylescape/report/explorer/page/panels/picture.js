// Saves the view, with its key, as a picture for print.

import { button, byId, el, showFailure, styled, themeColour } from "../base/dom.js";
import { opaqueContext } from "../canvas/shapes.js";
import { stages } from "../canvas/stage.js";
import { fewAtATime, loadImage } from "../data/load.js";
import { study } from "../data/study.js";
import { download } from "../parts/files.js";
import { finish } from "../parts/pictures.js";
import { addPanel } from "../state/registry.js";
import "./picture.css";

/** At 300 pixels an inch, the width of a sheet of A4 held sideways. */
const WIDTH = 3500;
/** Safari draws no larger canvas. */
const MOST_PIXELS = 16e6;

/**
 * A copy of the view that needs no file: its styles are written out, and its pictures held in it.
 * @param {HTMLElement} view @param {number} ratio of the picture's pixels to the screen's
 */
async function standaloneCopy(view, ratio) {
  const copy = /** @type {HTMLElement} */ (view.cloneNode(true));
  const [originals, twins] = [view, copy].map((root) => [root, ...root.querySelectorAll("*")]);
  const pairs = originals.map(
    (original, place) => /** @type {HTMLElement[]} */ ([original, twins[place]]),
  );
  for (const [original, twin] of pairs) {
    const style = getComputedStyle(original);
    twin.style.cssText = Array.from(
      style,
      (name) => `${name}:${style.getPropertyValue(name)}`,
    ).join(";");
    if (original instanceof HTMLOptionElement) twin.toggleAttribute("selected", original.selected);
  }
  for (const [original, twin] of pairs) {
    if (!(original instanceof HTMLCanvasElement)) continue;
    const canvas = (await stages.get(original)?.copy(ratio)) ?? original;
    const image = el("img", { src: canvas.toDataURL("image/jpeg", 0.97) });
    image.style.cssText = twin.style.cssText;
    twin.replaceWith(image);
  }
  return styled(copy, { margin: "0" });
}

/** @param {HTMLElement} view @returns {Promise<Blob | null>} */
async function pictureOf(view) {
  await fewAtATime([...view.querySelectorAll("img")], (image) =>
    finish(image).then(() => image.decode().catch(() => {})),
  );
  const { offsetWidth: width, offsetHeight: height } = view;
  const ratio = Math.min(WIDTH / width, Math.sqrt(MOST_PIXELS / (width * height)));
  const markup = new XMLSerializer().serializeToString(await standaloneCopy(view, ratio));
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"><foreignObject width="100%" height="100%">${markup}</foreignObject></svg>`;
  const image = await loadImage(`data:image/svg+xml,${encodeURIComponent(svg)}`);
  const canvas = el("canvas", { width: width * ratio, height: height * ratio });
  const context = opaqueContext(canvas);
  context.fillStyle = themeColour("paper");
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

/**
 * Lay the page out for print, or for the screen again. A canvas keeps its size, and so its view.
 * @param {boolean} printing
 */
function layOut(printing) {
  for (const canvas of byId("view").querySelectorAll("canvas")) {
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    const plane = canvas.closest(".plane");
    if (plane instanceof HTMLElement)
      styled(plane, { width: printing ? `${width}px` : "", height: printing ? `${height}px` : "" });
  }
  document.body.classList.toggle("printing", printing);
}

async function savePicture() {
  if (document.body.classList.contains("printing")) return;
  const view = byId("view");
  const scrolled = [...view.querySelectorAll("*")].filter(({ scrollTop }) => scrollTop);
  const tops = scrolled.map(({ scrollTop }) => scrollTop);
  layOut(true);
  const picture = await pictureOf(view).finally(() => layOut(false));
  for (const [place, part] of scrolled.entries()) part.scrollTop = tops[place];
  if (!picture) throw new Error("The picture could not be made.");
  const name = `${study.title} - ${document.querySelector("nav [aria-current]")?.textContent}.png`;
  download(name, picture);
}

addPanel(() => {
  const save = button("Save picture", () => savePicture().catch(showFailure), {
    id: "save-picture",
    title: "Save this view, with its key, as a picture for print",
  });
  addEventListener("beforeprint", () => layOut(true));
  addEventListener("afterprint", () => layOut(false));
  return { update: () => byId("save").before(save) };
});
