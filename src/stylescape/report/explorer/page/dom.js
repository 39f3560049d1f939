// Building elements and wording numbers. Text only ever enters the page as text nodes.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} properties a class name, or properties
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  return fill(element, ...children);
}

/**
 * Replace an element's children, leaving out those that are absent.
 * @template {Element} Parent
 * @param {Parent} element
 * @param {...Child} children
 */
function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  return element;
}

/**
 * @template {HTMLElement} Styled
 * @param {Styled} element
 * @param {Partial<CSSStyleDeclaration>} style
 */
function styled(element, style) {
  Object.assign(element.style, style);
  return element;
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} text
 * @param {() => unknown} onclick
 * @param {Partial<HTMLButtonElement>} properties
 */
function button(text, onclick, properties = {}) {
  return el("button", { type: "button", onclick, ...properties }, text);
}

/**
 * A button that shows a sign, and says in words what it does.
 * @param {string} sign
 * @param {string} words
 * @param {() => unknown} onclick
 */
function signButton(sign, words, onclick) {
  return button(sign, onclick, { className: "sign", title: words, ariaLabel: words });
}

/**
 * What a view shows in place of data that it lacks.
 * @param {string} heading
 * @param {...Child} advice
 */
function emptyNote(heading, ...advice) {
  return el("div", "empty", el("h2", {}, heading), el("p", {}, ...advice));
}

/**
 * Fill a container a page at a time, with a button for the next.
 * @template Entry
 * @param {HTMLElement} container
 * @param {ArrayLike<Entry>} entries
 * @param {number} size
 * @param {(entry: Entry) => HTMLElement} make
 */
function paged(container, entries, size, make) {
  let shown = 0;
  const more = button("", () => extend()[0].focus({ preventScroll: true }), { className: "more" });
  const extend = () => {
    const length = Math.min(size, entries.length - shown);
    const page = Array.from({ length }, () => make(entries[shown++]));
    container.append(...page);
    more.textContent = `Show more (${whole(entries.length - shown)} left)`;
    more.hidden = shown === entries.length;
    return page;
  };
  extend();
  return el("div", {}, container, more);
}

/**
 * A colour of the current theme.
 * @param {"paper" | "ink" | "faint" | "rule" | "accent" | "ground"} name
 */
function tone(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
function clamp(value, low, high) {
  return Math.min(high, Math.max(low, value));
}

/** @param {number} value */
function whole(value) {
  return value.toLocaleString("en");
}

/**
 * A measurement, to three digits.
 * @param {number} value
 */
function figure(value) {
  const size = Math.abs(value);
  if (size && (size < 1e-3 || size >= 1e7)) return value.toExponential(2);
  return String(size >= 1000 ? Math.round(value) : Number(value.toPrecision(3)));
}

/** @param {number} share */
function percent(share) {
  return `${Math.round(100 * share)}%`;
}

/** @param {string} text */
function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * How often each value occurs.
 * @template Value
 * @param {Iterable<Value>} values
 */
function tallied(values) {
  /** @type {Map<Value, number>} */
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/**
 * @param {string} text
 * @param {number} limit
 */
function shortened(text, limit) {
  return text.length > limit ? `${text.slice(0, limit - 1).trim()}…` : text;
}
