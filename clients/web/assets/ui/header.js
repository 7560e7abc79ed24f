// The bar at the top of every page, with the switch between the light and dark themes.

import { h, icon, iconButton } from "../dom.js";
import * as storage from "../storage.js";
import { loadSprites } from "./sprites.js";

/** Loads the icons, applies the stored theme, and adds the bar with a page's own controls in it. */
export async function showHeader(...controls) {
  await loadSprites("assets/icons.svg", "icon");
  const { dataset } = document.documentElement;
  const system = () => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  const toggle = () => {
    dataset.theme = (dataset.theme || system()) === "dark" ? "light" : "dark";
    storage.write("theme", dataset.theme);
  };
  dataset.theme = storage.read("theme") ?? "";
  const link = { class: "brand", href: "#", "aria-label": "Turnwire" };
  const brand = h("a", link, icon("logo"), h("span", {}, "Turnwire"));
  const themeButton = iconButton("Light or dark", "theme", toggle);
  document.body.prepend(h("header", { class: "bar" }, brand, controls, themeButton));
}
