// A ruleset's rules page, with its pieces and the keys. Without a page, its summary stands in.

import { h } from "../dom.js";
import { showDialog } from "./dialog.js";

const KEYS = [
  ["B", "Put the keyboard on the board"],
  ["Arrows, Enter", "On the board: move the cursor, and pick a cell"],
  ["1 to 9", "Choose the piece to place"],
  ["← →, Home, End", "Step through the game; on the board, Page Up and Page Down"],
  ["U, H, P, F", "Undo, hint, pass, flip the board"],
  ["R", "Restart a puzzle"],
  ["Esc", "Let go of a piece"],
];

export async function showRules(look, view) {
  const { title, summary } = look.ruleset;
  const kinds = Object.entries(view.kinds).filter(([, { help }]) => help);
  const player = look.solo ? undefined : look.ruleset.players[0];
  const kind = ([key, { name, help }]) =>
    h(
      "li",
      {},
      look.figure({ kind: key, player }, view),
      h("p", {}, h("b", {}, name), " ", help),
      look.hooks.diagram?.(key, view, look),
    );
  const key = ([keys, effect]) => [h("dt", {}, h("kbd", {}, keys)), h("dd", {}, effect)];
  const body = h(
    "article",
    { class: "rules", tabindex: 0, autofocus: true },
    (await page(look.rules)) ?? h("p", {}, summary),
    kinds.length > 1 && [h("h3", {}, "Pieces"), h("ul", { class: "kinds" }, kinds.map(kind))],
    h("h3", {}, "Keys"),
    h("dl", { class: "facts" }, KEYS.map(key)),
  );
  showDialog(`Rules: ${title}`, body, { wide: true });
}

/** The page ships with the ruleset, and is trusted as its code is. */
async function page(url) {
  const response = url && (await fetch(url).catch(() => null));
  if (!response?.ok) return null;
  return [...new DOMParser().parseFromString(await response.text(), "text/html").body.childNodes];
}
