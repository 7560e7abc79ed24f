// The pieces of a board. Each keeps its element, so that CSS can slide it and fade it.

import { patch, s } from "../dom.js";

const FADE_MS = 300;
/** More changes than a move makes are a jump to another position, and nothing slides. */
const MAX_SLIDES = 4;

export class Pieces {
  element = s("g", { class: "pieces" });
  #shown = new Map();

  /** `view.gather` names a cell that vanishing pieces fly to. */
  draw(view, { geometry, look }, { fresh, dead }) {
    if (fresh) {
      this.#shown.clear();
      this.element.replaceChildren();
    }
    const left = this.#shown;
    const arrivals = [];
    this.#shown = new Map();
    for (const piece of view.pieces.filter(({ cell }) => geometry.has(cell))) {
      const old = left.get(piece.cell);
      if (old && alike(old.piece, piece)) this.#take(left, old, piece);
      else arrivals.push(piece);
    }
    for (const piece of arrivals) {
      const old = arrivals.length <= MAX_SLIDES && nearest(left, piece, geometry);
      if (old) this.#take(left, old, piece);
      else this.#add(piece, fresh);
    }
    for (const { node } of left.values()) {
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

  /** Hold a piece above the others, with its corner at a point. */
  lift(cell, point) {
    const node = this.#shown.get(cell)?.node;
    if (!node) return;
    if (node.nextSibling) this.element.append(node);
    node.classList.remove("arriving");
    node.classList.add("dragged");
    place(node, point);
  }

  /** Let go of a lifted piece. The next drawing puts it where it belongs. */
  drop(point) {
    for (const node of this.element.querySelectorAll(".dragged")) {
      place(node, point);
      node.getBoundingClientRect(); // settles it there before it may slide again
      node.classList.remove("dragged");
    }
  }

  #take(left, old, piece) {
    left.delete(old.piece.cell);
    this.#shown.set(piece.cell, { ...old, piece });
  }

  #add(piece, fresh) {
    const node = s("g", { class: fresh ? "piece" : "piece arriving" });
    this.element.append(node);
    this.#shown.set(piece.cell, { node, piece });
  }
}

const alike = (one, other) => one.kind === other.kind && one.player === other.player;

function place(node, { x, y }) {
  node.style.transform = `translate(${x}px, ${y}px)`;
}

function nearest(left, piece, geometry) {
  const to = geometry.corner(piece.cell);
  const distance = (old) => {
    const from = geometry.corner(old.piece.cell);
    return Math.hypot(from.x - to.x, from.y - to.y);
  };
  const candidates = [...left.values()].filter((old) => alike(old.piece, piece));
  return candidates.sort((one, other) => distance(one) - distance(other))[0];
}
