// Builds elements, including the common buttons, tables and charts, and updates them in place.
// Strings always become text nodes, so no text is ever read as markup.

const SVG = "http://www.w3.org/2000/svg";
const BIDI_CONTROLS = /\p{Bidi_Control}/gu;
const handlersByNode = new WeakMap();

/** Builds an HTML element. An attribute `onNAME` is a handler, and `vars` holds CSS variables. */
export const h = (tag, attributes, ...children) =>
  build(document.createElement(tag), attributes, children);

/** Builds an SVG element, in the same way as `h`. */
export const s = (tag, attributes, ...children) =>
  build(document.createElementNS(SVG, tag), attributes, children);

export const classes = (...names) => names.filter(Boolean).join(" ");

export const icon = (name) =>
  s("svg", { class: "icon", "aria-hidden": "true" }, s("use", { href: `#icon--${name}` }));

export const plainButton = (attributes, ...children) =>
  h("button", { type: "button", ...attributes }, children);

/** Builds a button that shows its label, and an icon if one is named. */
export function button(label, iconName, onclick, attributes) {
  const content = [iconName && icon(iconName), h("span", {}, label)];
  return plainButton({ onclick, "aria-label": label, ...attributes }, content);
}

/** Builds a button that shows only an icon. Its label is the tooltip, and is read out. */
export const iconButton = (label, iconName, onclick, attributes = { class: "quiet" }) =>
  plainButton({ onclick, title: label, "aria-label": label, ...attributes }, icon(iconName));

/** Builds the paragraph in which a refusal is shown. It takes up no room while it is empty. */
export const noticeBox = (text) => h("p", { class: "notice", role: "alert" }, text);

/** Builds a table from the names of its columns and, for each row, an array of cells. */
export function table(attributes, columns, rows) {
  const headings = columns.map((name) => h("th", { scope: "col" }, name));
  const body = rows.map((cells) => h("tr", {}, cells));
  return h("table", attributes, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, body));
}

/** Builds a line chart. `paths` has path data by CSS class; `top` and `bottom` label the y axis. */
export function chart({ width, height = 100, paths, label, top, bottom, onclick }) {
  const box = { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none" };
  const shapes = Object.entries(paths).map(([name, d]) => d && s("path", { class: name, d }));
  const svg = s("svg", { ...box, role: "img", "aria-label": label, onclick }, shapes);
  const axisLabels = [h("span", { class: "top" }, top), h("span", { class: "bottom" }, bottom)];
  return h("figure", { class: "graph" }, svg, axisLabels);
}

/** Gives `parent` these children. Old nodes are reused, so focus and scrolling survive a redraw. */
export function patch(parent, ...children) {
  const wanted = toNodes(children);
  const present = [...parent.childNodes];
  wanted.forEach((node, index) => {
    const old = present[index];
    if (old === node) return;
    if (!old) parent.append(node);
    else if (old.nodeName !== node.nodeName || old.dataset?.key !== node.dataset?.key) {
      old.replaceWith(node);
    } else if (old.nodeType !== Node.TEXT_NODE) update(old, node);
    else if (old.data !== node.data) old.data = node.data;
  });
  for (const node of present.slice(wanted.length)) node.remove();
}

function update(old, node) {
  for (const name of old.getAttributeNames()) {
    if (!node.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of node.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  for (const name of Object.keys(handlersByNode.get(old) ?? {})) old[name] = null;
  setHandlers(old, handlersByNode.get(node) ?? {});
  patch(old, ...node.childNodes);
}

function build(node, attributes, children) {
  const handlers = {};
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith("on")) handlers[name] = value;
    else if (name === "title") node.setAttribute(name, safeText(value));
    else if (name !== "vars") node.setAttribute(name, value === true ? "" : value);
    else for (const key in value) node.style.setProperty(`--${key}`, value[key]);
  }
  setHandlers(node, handlers);
  for (const child of toNodes(children)) node.append(child);
  return node;
}

function setHandlers(node, handlers) {
  handlersByNode.set(node, handlers);
  Object.assign(node, handlers);
}

const toNodes = (children) =>
  children
    .flat(Infinity)
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : document.createTextNode(safeText(child))));

/** Removes the invisible characters that would reorder the rest of a line. */
const safeText = (text) => String(text).replace(BIDI_CONTROLS, "");
