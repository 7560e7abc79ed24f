// Loads sheets of SVG symbols. They are copied into the page, so that CSS can colour them.

import { s } from "../dom.js";

const container = s("svg", { class: "sprites", "aria-hidden": "true" });

/** Loads a sheet, and returns the IDs of its symbols. The symbol `ID` becomes `#PREFIX--ID`. */
export async function loadSprites(url, prefix) {
  const text = await (await fetch(url)).text();
  const sheet = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  const ids = new Set();
  for (const symbol of sheet.querySelectorAll("symbol[id]")) {
    ids.add(symbol.id);
    symbol.id = `${prefix}--${symbol.id}`;
  }
  container.append(...sheet.children);
  document.body.append(container);
  return ids;
}
