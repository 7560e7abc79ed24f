// The bar under the board. It holds the palette of pieces to place, and the moves with no cell.

import { button, h, patch, plainButton } from "../dom.js";
import { capital } from "../util.js";

/** If more moves than this have no cell, they go in a drop-down list in place of buttons. */
const MAX_BUTTONS = 8;
/** The same limit for a game with no board, which has room for a keypad of moves. */
const MAX_KEYPAD_BUTTONS = 400;

export class MoveBar {
  element = h("div", { class: "move-bar" });
  #gameId = null;

  /** Draws the bar. It never shrinks during a game, so that the board does not jump. */
  draw(gameId, controls) {
    const { element } = this;
    if (gameId !== this.#gameId) element.className = "move-bar";
    this.#gameId = gameId;
    patch(element, controls);
    if (element.firstChild) element.classList.add("has-controls");
    if (element.querySelector(".palette")) element.classList.add("has-palette");
    if (element.querySelector(".keypad")) element.classList.add("has-keypad");
  }
}

export function palette({ view, look }, tools, chosen, choose) {
  const toolButton = (tool, index) => {
    const state = { title: `${tool.name} (${index + 1})`, "aria-pressed": String(tool === chosen) };
    return plainButton(
      { class: "tool", ...state, onclick: () => choose(index) },
      look.figure(tool.piece, view),
      h("span", {}, tool.name, tool.count > 1 && ` ×${tool.count}`),
    );
  };
  const group = { class: "palette", role: "group", "aria-label": "Piece to place" };
  return (tools.length > 1 || tools[0]?.count) && h("div", group, tools.map(toolButton));
}

export function moveButtons({ view, active }, play) {
  const state = { disabled: !active };
  const gestures = view.gestures.filter(({ origin, target }) => !origin && !target);
  const name = ({ label, move }) => (view.diagram ? (label ?? move) : capital(label ?? move));
  const moveButton = (gesture) => button(name(gesture), null, () => play(gesture), state);
  if (!view.columns.length && gestures.length <= MAX_KEYPAD_BUTTONS) {
    const group = { class: "keypad", role: "group", "aria-label": "Moves" };
    return h("div", group, gestures.map(moveButton));
  }
  if (gestures.length <= MAX_BUTTONS) return gestures.map(moveButton);
  const options = gestures.map((gesture) => h("option", {}, name(gesture)));
  const submit = ({ currentTarget }) => play(gestures[currentTarget.previousSibling.selectedIndex]);
  return [h("select", { "aria-label": "Move" }, options), button("Play", null, submit, state)];
}
