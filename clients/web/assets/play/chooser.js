// Asks which move is meant where several share their cells, as in a promotion.

import { button, h, patch } from "../dom.js";

export class Chooser {
  element = h("div");
  /** The cells that the option in hand names. */
  involved = [];
  /** Whether it was opened from the keyboard, which then gets the board back. */
  #byKeyboard = false;

  constructor(board, { redraw, cancel }) {
    Object.assign(this, { board, redraw, cancel });
  }

  draw(context, choices, make) {
    const { element, board } = this;
    const wasOpen = Boolean(element.firstChild);
    const hadFocus = element.contains(document.activeElement);
    patch(element, choices && this.#box(context, choices, make));
    if (choices && !wasOpen) {
      this.#byKeyboard = document.activeElement === board.svg;
      element.querySelector("button").focus();
    } else if (!choices && hadFocus && this.#byKeyboard) {
      board.svg.focus();
    }
  }

  #box({ view, look, turn }, choices, make) {
    const pictured = new Set(choices.map(({ kind }) => kind)).size > 1;
    const option = (gesture) => {
      const { kind, label, target, move } = gesture;
      const show = () => {
        this.involved = [target, ...(label?.split(/\W+/) ?? [])];
        this.redraw();
      };
      return h(
        "button",
        { type: "button", onclick: () => make(gesture), onfocus: show, onpointerenter: show },
        pictured && kind && look.figure({ kind, player: turn }, view),
        h("span", {}, label ?? view.kinds[kind]?.name ?? move),
      );
    };
    return h(
      "div",
      { class: "chooser", role: "group", "aria-label": "Choose a move" },
      choices.map(option),
      button("Cancel", "close", this.cancel, { bare: true, class: "quiet" }),
    );
  }
}
