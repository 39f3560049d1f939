// Loading the files that Python wrote beside the page.

import { el } from "../base/dom.js";

/** @type {Map<string, Promise<any>>} */
const scripts = new Map();
/** @type {Map<string, {payload: Promise<any>, resolve: (payload: unknown) => void}>} */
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
  const running = awaited.get(path);
  if (running) return running.payload;
  const tag = el("script", { src: `${path}.js` });
  /** @type {(payload: unknown) => void} */
  let resolve = () => {};
  const payload = new Promise((hand, reject) => {
    resolve = hand;
    // By then, a sound script has handed over what it holds.
    tag.onload = tag.onerror = () => {
      tag.remove();
      awaited.delete(path);
      reject(new Error(`The file ${path}.js did not load.`));
    };
  });
  awaited.set(path, { payload, resolve });
  document.head.append(tag);
  return payload;
}

/**
 * Called by each script of data.
 * @param {string} path @param {string} json
 * @param {Function} holder whose text has the arrays and pictures, between bars
 */
function receive(path, json, holder) {
  const [payload, parts] = [JSON.parse(json), String(holder).split("|")];
  awaited.get(path)?.resolve(parts.length > 2 ? filledIn(payload, parts) : payload);
}

/** @param {any} value @param {string[]} parts @returns {any} */
function filledIn(value, parts) {
  if (typeof value !== "object" || !value) return value;
  /** @type {{$part?: number, array?: keyof typeof ARRAYS}} */
  const { $part: part, array } = value;
  if (part) return array ? new ARRAYS[array](bytesOf(parts[part]).buffer) : parts[part];
  for (const key of Object.keys(value)) value[key] = filledIn(value[key], parts);
  return value;
}

/** @param {string} base64 */
export function bytesOf(base64) {
  /** @type {((base64: string) => Uint8Array<ArrayBuffer>) | undefined} in browsers from 2025 */
  const native = Reflect.get(Uint8Array, "fromBase64");
  if (native) return native(base64);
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

/**
 * Do some work for each entry, a few at a time, so that few scripts are in memory at once.
 * @template Entry
 * @param {Entry[]} entries @param {(entry: Entry) => Promise<unknown>} work
 */
export function fewAtATime(entries, work) {
  const waiting = entries.values();
  const worker = async () => {
    for (const entry of waiting) await work(entry);
  };
  return Promise.all(Array.from({ length: 8 }, worker));
}

// The one global name: the scripts of data are not modules.
Object.assign(window, { receive });
