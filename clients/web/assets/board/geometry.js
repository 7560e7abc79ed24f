// Where cells lie. A cell is a square of side 100, and the first has its corner at the origin.

export const CELL = 100;

export class Geometry {
  constructor(view, { flipped = false, coordinates = true } = {}) {
    const ordered = (names) => (flipped ? [...names].reverse() : names);
    this.grid = view.grid;
    this.coordinates = coordinates;
    this.columns = ordered(view.columns);
    this.rows = ordered(view.rows);
    this.width = this.columns.length * CELL;
    this.height = this.rows.length * CELL;
    /** The size of coordinates, which grows with the board so that they stay legible. */
    this.type = 12 + 1.3 * Math.max(this.columns.length, this.rows.length);
    this.margin = coordinates && view.grid !== "checkers" ? Math.round(this.type * 1.7) : 0;
    this.key = JSON.stringify([this.grid, this.columns, this.rows, coordinates]);
    this.places = new Map(
      this.rows.flatMap((row, y) => this.columns.map((column, x) => [column + row, { x, y }])),
    );
  }

  get box() {
    const { margin, width, height } = this;
    return [-margin, -margin, width + 2 * margin, height + 2 * margin];
  }

  has(cell) {
    return this.places.has(cell);
  }

  corner(cell) {
    const { x, y } = this.places.get(cell);
    return { x: x * CELL, y: y * CELL };
  }

  centre(cell) {
    const { x, y } = this.corner(cell);
    return { x: x + CELL / 2, y: y + CELL / 2 };
  }

  /** The `transform` that moves a drawing onto a cell. */
  onto(cell) {
    const { x, y } = this.corner(cell);
    return `translate(${x} ${y})`;
  }

  cellAt({ x, y }) {
    return this.#name(Math.floor(x / CELL), Math.floor(y / CELL));
  }

  /** The cell so many to the right and down, or null beyond the edge. */
  beside(cell, [right, down]) {
    const { x, y } = this.places.get(cell);
    return this.#name(x + right, y + down);
  }

  #name(x, y) {
    return x in this.columns && y in this.rows ? this.columns[x] + this.rows[y] : null;
  }
}

export const ARROW_KEYS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
