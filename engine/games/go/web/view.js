// Go's hooks for the browser's board.

import { captureFields, readCaptures, writeCaptures } from "../../assets/board/captures.js";
import { writeRows } from "../../assets/board/rows.js";
import { h } from "../../assets/dom.js";
import { factList } from "../../assets/panels/about.js";

function panel({ view, settings: { size, rules }, over }) {
  const end = over
    ? "Squares mark territory, and crosses dead stones."
    : "Two passes in a row stop the game. Then you mark the dead stones, and it is counted.";
  const facts = Object.entries({ Board: `${size} × ${size}`, Rules: rules, ...view.notes });
  return [factList(facts), h("p", {}, end)];
}

const editor = {
  pieces: () => ["black", "white"].map((player) => ({ kind: "stone", player })),
  fields: [...captureFields, { name: "handicap", label: "Handicap", type: "number", min: 0 }],
  read: (_, position) => ({
    fields: { ...readCaptures(position), handicap: /\bhandicap=(\d+)/.exec(position)?.[1] ?? 0 },
  }),
  write(rows, { turn, handicap, ...captures }) {
    const board = writeRows(rows, ({ player }) => (player === "black" ? "X" : "O"));
    const handicapText = Number(handicap) ? ` handicap=${handicap}` : "";
    return `${board} ${turn}${writeCaptures(captures)}${handicapText}`;
  },
};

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
  rank: () => 2,
  editor,
  panel,
  guess: ({ origin }) => origin && { refusal: "A stone never moves. Pick an empty crossing." },
  settings: () => ({ size: 9 }),
  caption: (player, view) => `${view.extra.captures[player]} captured`,
};
