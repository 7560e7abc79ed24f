// Go on the generic board.

import { h } from "../../assets/dom.js";
import { factList } from "../../assets/panels/about.js";

function panel({ view, settings: { size, rules }, over }) {
  const end = over
    ? "Squares mark territory, and crosses dead stones. To dispute them, undo and play on."
    : "Two passes in a row end the game, and it is counted.";
  const facts = Object.entries({ Board: `${size} × ${size}`, Rules: rules, ...view.notes });
  return [factList(facts), h("p", {}, end)];
}

function cover() {
  const stones = (player, cells) =>
    cells.split(" ").map((cell) => ({ cell, kind: "stone", player }));
  return {
    grid: "lines",
    columns: [..."ABCDE"],
    rows: [..."54321"],
    pieces: [...stones("black", "B4 C3 B2 C1 C5"), ...stones("white", "C4 D3 C2 D4")],
    marks: [{ cell: "C3", type: "last" }],
  };
}

export default {
  cover,
  panel,
  settings: () => ({ size: 9 }),
  caption: (player, view) => `${view.extra.captures[player]} captured`,
};
