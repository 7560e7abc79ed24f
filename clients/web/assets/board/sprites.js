// Sheets of SVG symbols, copied into the page so that CSS can colour them.

import { s } from "../dom.js";

const shelf = s("svg", { class: "sprites", "aria-hidden": "true" });

/** Load a sheet. Its symbol `ID` becomes `#PREFIX--ID`. Returns the IDs. */
export async function loadSprites(url, prefix) {
  const text = await (await fetch(url)).text();
  const sheet = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  const ids = new Set();
  for (const symbol of sheet.querySelectorAll("symbol[id]")) {
    ids.add(symbol.id);
    symbol.id = `${prefix}--${symbol.id}`;
  }
  shelf.append(...sheet.children);
  document.body.append(shelf);
  return ids;
}
