// Draws the pieces of a board. Each piece keeps its element, so that CSS can slide it and fade it.

import { patch, s } from "../dom.js";
import { distance } from "./geometry.js";

const FADE_MS = 300;
/** If more pieces than this arrive at once, it is a jump to another position, and none slides. */
const MAX_SLIDES = 4;

export class Pieces {
  element = s("g", { class: "pieces" });
  /** The `{ node, piece, drawn }` on each cell. */
  #shown = new Map();

  /** Animates the change to a view. Pieces that vanish fly to any cell in `view.gather`. */
  draw(view, { geometry, look }, { isNewBoard, dead }) {
    if (isNewBoard) {
      this.#shown.clear();
      this.element.replaceChildren();
    }
    const unmatched = this.#shown;
    const arrivals = [];
    this.#shown = new Map();
    for (const piece of view.pieces.filter(({ cell }) => geometry.has(cell))) {
      const old = unmatched.get(piece.cell);
      if (old && alike(old.piece, piece)) this.#reuse(unmatched, old, piece);
      else arrivals.push(piece);
    }
    for (const piece of arrivals) {
      const old = arrivals.length <= MAX_SLIDES && nearestAlike(unmatched, piece, geometry);
      if (old) this.#reuse(unmatched, old, piece);
      else this.#add(piece, isNewBoard);
    }
    for (const { node } of unmatched.values()) {
      if (view.gather) place(node, geometry.corner(view.gather));
      node.classList.add("leaving");
      setTimeout(() => node.remove(), FADE_MS);
    }
    for (const [cell, entry] of this.#shown) {
      const drawn = JSON.stringify({ ...entry.piece, cell: null });
      if (drawn !== entry.drawn) patch(entry.node, look.picture(entry.piece, view));
      entry.drawn = drawn;
      entry.node.classList.toggle("dead", dead.has(cell));
      if (!entry.node.classList.contains("dragged")) place(entry.node, geometry.corner(cell));
    }
  }

  /** Holds a piece above the others, with its corner at a point. */
  lift(cell, point) {
    const node = this.#shown.get(cell)?.node;
    if (!node) return;
    if (node.nextSibling) this.element.append(node);
    node.classList.remove("arriving");
    node.classList.add("dragged");
    place(node, point);
  }

  /** Lets go of a lifted piece. The next `draw` puts it where it belongs. */
  drop(point) {
    for (const node of this.element.querySelectorAll(".dragged")) {
      place(node, point);
      node.getBoundingClientRect(); // This forces a layout, so the piece slides on from here.
      node.classList.remove("dragged");
    }
  }

  #reuse(unmatched, old, piece) {
    unmatched.delete(old.piece.cell);
    this.#shown.set(piece.cell, { ...old, piece });
  }

  #add(piece, isNewBoard) {
    const node = s("g", { class: isNewBoard ? "piece" : "piece arriving" });
    this.element.append(node);
    this.#shown.set(piece.cell, { node, piece });
  }
}

const alike = (a, b) => a.kind === b.kind && a.player === b.player;

function place(node, { x, y }) {
  node.style.transform = `translate(${x}px, ${y}px)`;
}

function nearestAlike(unmatched, piece, geometry) {
  const howFar = (old) => distance(geometry.corner(old.piece.cell), geometry.corner(piece.cell));
  const candidates = [...unmatched.values()].filter((old) => alike(old.piece, piece));
  return candidates.sort((a, b) => howFar(a) - howFar(b))[0];
}
