// The hooks with which the page's position editor draws and writes a level.

import { piecesWithLevels } from "./reactions.js";

const WALL = "wall";
const MAX_SIDE = 16;
const COLUMNS = [..."abcdefghijklmnop"];

const side = (text) => Math.min(Math.max(parseInt(text) || 1, 1), MAX_SIDE);
const number = (name, label, min, max) => ({ name, label, type: "number", min, max });

function letters({ kind, level, wear = 0 } = {}) {
  if (level) return kind + level + "'".repeat(wear);
  return { keeper: "@", [WALL]: "x" }[kind] ?? ".";
}

export const editor = {
  fields: [
    number("level", "Piece's level", 1, 9),
    number("width", "Width", 1, MAX_SIDE),
    number("height", "Height", 1, MAX_SIDE),
    { name: "goal", label: "Goal", placeholder: "clear, clear:F, make:F2, harmony" },
    { name: "hand", label: "Hand", placeholder: "A2F1, if there is no keeper" },
    number("drain", "Drain", 0, 255),
  ],

  pieces: ({ extra: { cycles } }, { level }) => [
    ...Object.keys(cycles.generates).map((kind) => ({ kind, level: Number(level) || 1 })),
    { kind: WALL },
    { kind: "keeper", single: true },
  ],

  read(view, position) {
    const [, hand, goal, drain] = position.split(" ");
    const walls = view.marks.filter(({ type }) => type === WALL);
    const size = { width: view.columns.length, height: view.rows.length };
    return {
      kinds: { ...view.kinds, [WALL]: { name: "Wall" } },
      pieces: [...piecesWithLevels(view), ...walls.map(({ cell }) => ({ cell, kind: WALL }))],
      fields: { ...size, level: 1, hand: hand.replace("-", ""), goal, drain },
    };
  },

  shape: ({ width, height }) => ({
    columns: COLUMNS.slice(0, side(width)),
    rows: Array.from({ length: side(height) }, (_, row) => String(side(height) - row)),
  }),

  write(rows, { hand, goal, drain }) {
    const board = rows.map((row) => row.map(letters).join("")).join("/");
    return [board, hand.replace(/[\s,]/g, "") || "-", goal.trim() || "clear", drain || 0].join(" ");
  },
};
