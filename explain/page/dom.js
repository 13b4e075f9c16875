// Builds elements. Text only ever becomes text nodes, so nothing of the program's is read as HTML.

/** @typedef {Node | string | false | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | (() => void)>} Attributes */

/**
 * @template {Element} T
 * @param {T} node
 * @param {string[]} classes
 * @param {Attributes} attributes a function is a listener, and undefined is left out
 * @param {Child[]} children
 */
function fill(node, classes, attributes, children) {
  node.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined) node.setAttribute(name, String(value));
  }
  node.append(...present(children));
  return node;
}

/**
 * @template T
 * @param {(T | false | undefined)[]} items
 */
export const present = (items) => /** @type {T[]} */ (items.filter(Boolean));

/**
 * @param {string} selector a tag and its classes, such as "div.card.box"
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), classes, attributes, children);
}

/**
 * @param {string} selector
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const space = byId("arrows").namespaceURI;
  return fill(document.createElementNS(space, tag), classes, attributes, children);
}

/**
 * A list as one child. One that grows with the program can be too long to spread into arguments.
 * @param {Node[]} nodes
 */
export function fragment(nodes) {
  const all = new DocumentFragment();
  for (const node of nodes) all.append(node);
  return all;
}

/**
 * The part of a selector that names the classes that apply.
 * @param {Record<string, unknown>} conditions
 */
export const classes = (conditions) =>
  Object.keys(conditions)
    .map((name) => (conditions[name] ? `.${name}` : ""))
    .join("");

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} text */
export const note = (text) => html("p.note", {}, text);

/** @param {string} text */
export const code = (text) => html("code", {}, text);

/**
 * Scrolls a pane just far enough to show an element, or its start if it is too tall.
 * @param {Element} pane
 * @param {Element | null | undefined} element
 * @param {number} margin in pixels
 */
export function reveal(pane, element, margin = 0) {
  if (!element) return;
  const outer = pane.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  const down = Math.max(0, inner.bottom + margin - outer.bottom);
  pane.scrollTop += Math.min(down, inner.top - margin - outer.top);
}
