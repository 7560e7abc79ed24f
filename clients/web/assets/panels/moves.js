// The move list, and the buttons that step through it.

import { button, h, patch } from "../dom.js";

export class MoveList {
  element = h("div", { class: "moves" });
  #shown = "";

  /** `goTo(ply)` shows the position after that many plies. */
  constructor(goTo) {
    this.goTo = goTo;
  }

  draw({ game, look, cursor }) {
    const { players } = look.ruleset;
    const cell = (entry) => {
      if (!entry) return h("span", { class: "gap" }, "…");
      const { ply, count } = entry;
      const state = { "aria-current": count === cursor && "true", tabindex: -1 };
      const onclick = () => this.goTo(count);
      return h("button", { type: "button", onclick, ...state }, ply.name ?? ply.move);
    };
    const row = (entries, index) =>
      h("li", {}, h("span", { class: "number" }, index + 1), Array.from(entries, cell));
    const list = { "aria-label": "Moves", vars: { players: players.length } };
    const empty = h("p", { class: "empty" }, "No moves yet.");
    patch(this.element, game.plies.length ? h("ol", list, rows(game, players).map(row)) : empty);
    const shown = `${cursor} ${game.plies.length} ${this.element.clientHeight}`;
    if (shown !== this.#shown) this.#reveal();
    this.#shown = shown;
  }

  /** Scrolls the list alone, where `scrollIntoView` would move the page too. */
  #reveal() {
    const { element } = this;
    const top = element.querySelector("[aria-current]")?.offsetTop ?? 0;
    element.scrollTop = top - element.clientHeight / 2;
  }
}

function rows({ plies }, players) {
  const all = [];
  plies.forEach((ply, index) => {
    const column = Math.max(0, players.indexOf(ply.player));
    if (!all.length || column < all.at(-1).length) all.push([]);
    all.at(-1)[column] = { ply, count: index + 1 };
  });
  return all;
}

/** `step(plies)` moves by so many, or as far as it can. */
export function stepper({ cursor, atEnd }, step) {
  const one = (label, picture, plies, spent) =>
    button(label, picture, () => step(plies), { bare: true, "aria-disabled": spent && "true" });
  return [
    one("First position", "first", -Infinity, !cursor),
    one("Previous move", "back", -1, !cursor),
    one("Next move", "forward", 1, atEnd),
    one("Last position", "last", Infinity, atEnd),
  ];
}
