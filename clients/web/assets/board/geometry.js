// Works out where cells lie. A cell is a square of side 100, and the first has its corner at the
// origin. On a hex grid these squares overlap. A hand is a row of slots on its player's side.

import { slotNames } from "./hands.js";

export const CELL = 100;
export const ARROW_KEYS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const HEX_ROW_HEIGHT = 86.6;
const HAND_GAP = 12;

export const distance = (a, b) => Math.hypot(b.x - a.x, b.y - a.y);

/** Returns the `transform` that puts a drawing's origin at `from`, with its x axis towards `to`. */
export function pointing(from, to) {
  const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return `translate(${from.x} ${from.y}) rotate(${angle})`;
}

export class Geometry {
  /** The names of the cells and slots, row by row, with null where the board has none. */
  cellRows;
  /** The column `x` and the row `y` of each cell of the board. */
  places = new Map();
  #corners = new Map();

  constructor(view, { flipped = false, coordinates = true } = {}) {
    const ordered = (names) => (flipped ? [...names].reverse() : names);
    const missing = new Set(view.missing);
    Object.assign(this, { grid: view.grid, flipped, coordinates });
    this.columns = ordered(view.columns);
    this.rows = ordered(view.rows);
    this.width = this.columns.length * CELL;
    this.height = this.rows.length * CELL;
    /** The font size of the coordinates, which grows with the board so that they stay legible. */
    this.fontSize = 12 + 1.3 * Math.max(this.columns.length, this.rows.length);
    this.margin = coordinates && view.grid !== "checkers" ? Math.round(this.fontSize * 1.7) : 0;
    this.cellRows = this.rows.map((row, y) =>
      this.columns.map((column, x) => {
        const cell = column + row;
        if (missing.has(cell)) return null;
        this.places.set(cell, { x, y });
        this.#corners.set(cell, this.cornerAt(x, y));
        return cell;
      }),
    );
    /** The `[x, y, width, height]` of the board itself. `hands` has one for each hand. */
    this.ground = this.#measureGround();
    this.hands = view.hands ? this.#addHands(ordered([1, 0].map((n) => slotNames(view, n)))) : [];
    this.key = JSON.stringify([this.grid, this.cellRows, coordinates]);
  }

  get box() {
    const [x, y, width, height] = this.ground;
    const hand = this.hands.length && CELL + HAND_GAP;
    return [x, y - hand, width, height + 2 * hand];
  }

  has(cell) {
    return this.#corners.has(cell);
  }

  corner(cell) {
    return this.#corners.get(cell);
  }

  /** Returns the top left corner at a column and a row, which may lie off the board. */
  cornerAt(x, y) {
    if (this.grid !== "hex") return { x: x * CELL, y: y * CELL };
    return { x: (x + y / 2) * CELL, y: y * HEX_ROW_HEIGHT };
  }

  centre(cell) {
    const { x, y } = this.corner(cell);
    return { x: x + CELL / 2, y: y + CELL / 2 };
  }

  /** Returns the `transform` that moves a drawing onto a cell. */
  onto(cell) {
    const { x, y } = this.corner(cell);
    return `translate(${x} ${y})`;
  }

  cellAt(point) {
    const cell = this.nearest(point);
    const { x, y } = this.centre(cell);
    return Math.max(Math.abs(x - point.x), Math.abs(y - point.y)) <= CELL / 2 ? cell : null;
  }

  nearest(point) {
    const howFar = (cell) => distance(this.centre(cell), point);
    return [...this.#corners.keys()].reduce((a, b) => (howFar(a) < howFar(b) ? a : b));
  }

  /** Returns the next cell in a direction, skipping missing cells, or null at the edge. */
  neighbour(cell, [right, down]) {
    let y = this.cellRows.findIndex((row) => row.includes(cell));
    let x = this.cellRows[y].indexOf(cell);
    do [x, y] = [x + right, y + down];
    while (this.cellRows[y]?.[x] === null);
    return this.cellRows[y]?.[x] ?? null;
  }

  #measureGround() {
    if (this.grid !== "hex") {
      const { margin, width, height } = this;
      return [-margin, -margin, width + 2 * margin, height + 2 * margin];
    }
    const corners = [...this.#corners.values()];
    const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
    const rim = this.coordinates ? 90 : 60;
    const [left, top] = [Math.min(...xs) - rim, Math.min(...ys) - rim];
    return [left, top, Math.max(...xs) + CELL + rim - left, Math.max(...ys) + CELL + rim - top];
  }

  #addHands([far, near]) {
    const [x, top, width, height] = this.ground;
    this.cellRows = [far, ...this.cellRows, near];
    return [top - HAND_GAP - CELL, top + height + HAND_GAP].map((y, side) => {
      const slots = side ? near : far;
      const step = this.width / slots.length;
      slots.forEach((slot, index) => this.#corners.set(slot, { x: index * step, y }));
      return [x, y, width, CELL];
    });
  }
}
