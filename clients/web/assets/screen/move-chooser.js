// The pop-up that asks which move is meant when several moves share their cells, as in a promotion.

import { ARROW_KEYS } from "../board/geometry.js";
import { h, iconButton, patch, plainButton } from "../dom.js";

export class MoveChooser {
  element = h("div");
  /** The cells that the focused or hovered choice names. The board highlights them. */
  involved = [];
  /** If the chooser was opened from the keyboard, the board gets the focus back when it closes. */
  #openedByKeyboard = false;

  constructor(board, redraw, cancel) {
    Object.assign(this, { board, redraw, cancel });
  }

  /** Shows the gestures in `choices`, or closes the chooser if that is null. */
  draw(context, choices, play, hintedMove) {
    const { element, board } = this;
    const wasOpen = Boolean(element.firstChild);
    const hadFocus = element.contains(document.activeElement);
    patch(element, choices && this.#popUp(context, choices, play, hintedMove));
    if (choices && !wasOpen) {
      this.#openedByKeyboard = document.activeElement === board.svg;
      (element.querySelector(".primary") ?? element.querySelector("button")).focus();
    } else if (!choices && hadFocus && this.#openedByKeyboard) {
      board.svg.focus();
    }
  }

  #popUp({ view, look, turn }, choices, play, hintedMove) {
    const showsPieces = new Set(choices.map(({ kind }) => kind)).size > 1;
    const choice = (gesture) => {
      const { kind, label, detail, target, move } = gesture;
      const preview = () => {
        this.involved = [target, ...(label?.split(/\W+/) ?? [])];
        this.redraw();
      };
      const name = label ?? view.kinds[kind]?.name ?? move;
      const handlers = { onclick: () => play(gesture), onfocus: preview, onpointerenter: preview };
      return plainButton(
        { "aria-label": name, title: detail, class: move === hintedMove && "primary", ...handlers },
        showsPieces && kind && look.figure({ kind, player: turn }, view),
        h("span", {}, name),
        detail && h("b", {}, detail),
      );
    };
    const group = { class: "chooser", role: "group", "aria-label": "Choose a move", onkeydown };
    return h("div", group, choices.map(choice), iconButton("Cancel", "close", this.cancel));
  }
}

/** Moves the focus among the choices with the arrow keys. */
function onkeydown(event) {
  const [right, down] = ARROW_KEYS[event.key] ?? [];
  if (right === undefined) return;
  const buttons = [...event.currentTarget.children];
  event.preventDefault();
  buttons.at((buttons.indexOf(event.target) + right + down) % buttons.length).focus();
}
