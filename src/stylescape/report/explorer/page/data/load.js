// Loading the files that Python wrote beside the page.

import { el } from "../base/dom.js";

/** @type {Map<string, Promise<any>>} */
const scripts = new Map();
/** @type {Map<string, (payload: unknown) => void>} */
const awaited = new Map();
const ARRAYS = {
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  float32: Float32Array,
};

/**
 * Load a script of data, once.
 * @param {string} name
 */
export function load(name) {
  const script = scripts.get(name) ?? runScript(`data/${name}`);
  if (!scripts.has(name)) script.catch(() => scripts.delete(name));
  scripts.set(name, script);
  return script;
}

/**
 * Give what a script holds. A page opened from disk may not fetch.
 * @param {string} path without ".js" @returns {Promise<any>}
 */
export function runScript(path) {
  return new Promise((resolve, reject) => {
    awaited.set(path, resolve);
    const tag = el("script", { src: `${path}.js` });
    tag.onload = tag.onerror = () => {
      tag.remove();
      if (awaited.get(path) !== resolve) return;
      awaited.delete(path);
      reject(new Error(`The file ${path}.js did not load.`));
    };
    document.head.append(tag);
  });
}

/**
 * Called by each script of data.
 * @param {string} path
 * @param {string | Function} given JSON, or a pack of pictures, which is read as text
 */
function receive(path, given) {
  awaited.get(path)?.(typeof given === "string" ? parsed(given) : String(given));
  awaited.delete(path);
}

/** @param {string} json */
function parsed(json) {
  return json.includes('"$array"') ? unpacked(JSON.parse(json)) : JSON.parse(json);
}

/** @param {any} value @returns {any} with typed arrays in place of their packed bytes */
function unpacked(value) {
  if (typeof value !== "object" || !value) return value;
  /** @type {keyof typeof ARRAYS | undefined} */
  const kind = value.$array;
  if (kind) return new ARRAYS[kind](bytesOf(value.bytes).buffer);
  for (const key of Object.keys(value)) value[key] = unpacked(value[key]);
  return value;
}

/** @param {string} base64 */
export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** @param {string} src @returns {Promise<HTMLImageElement>} */
export function loadImage(src) {
  return new Promise((resolve, reject) => {
    const image = el("img", { src, onload: () => resolve(image) });
    image.onerror = () => reject(new Error(`The picture ${src.slice(0, 30)} did not load.`));
  });
}

// The one global name: the scripts of data are not modules.
Object.assign(window, { receive });
