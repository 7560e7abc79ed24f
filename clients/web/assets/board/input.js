// Turns the mouse, touches and keys on a board into picks and drags of cells.

import { isSecondClick } from "../ui/double-click.js";
import { ARROW_KEYS, CELL, distance } from "./geometry.js";

const DRAG_PIXELS = 5;

/**
 * Sends a board's input to `handler.pick(cell)`. The handler may also have `drag(origin, target)`,
 * `point(cell)` for the cell under the pointer, `canDrag(cell)`, and the `selected` cell.
 */
export function attachInput(board, handler) {
  attachPointer(board, handler);
  attachKeyboard(board, handler);
}

function attachPointer(board, handler) {
  const { svg } = board;
  const cellOf = (event) => board.geometry.cellAt(board.pointOf(event));
  let press = null;

  svg.addEventListener("pointerdown", (event) => {
    const cell = event.button === 0 && !isSecondClick() && cellOf(event);
    if (!cell) return;
    const movable = handler.canDrag?.(cell);
    press = { cell, movable, event, dragging: false, picked: movable && handler.selected !== cell };
    if (press.picked) handler.pick(cell);
    if (movable) svg.setPointerCapture(event.pointerId);
  });

  svg.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse") handler.point?.(cellOf(event));
    if (!press) return;
    press.dragging ||= distance(press.event, event) > DRAG_PIXELS;
    const { x, y } = board.pointOf(event);
    const corner = { x: x - CELL / 2, y: y - CELL / 2 };
    if (press.dragging && press.movable) board.pieces.lift(press.cell, corner);
  });

  const release = (event) => {
    if (!press) return;
    const { cell: from, dragging, picked, movable } = press;
    const cell = event.type === "pointerup" && cellOf(event);
    press = null;
    const wasLifted = dragging && movable;
    if (wasLifted) board.pieces.drop(board.geometry.corner(cell || from));
    if (cell && cell !== from && dragging) handler.drag?.(from, cell);
    else if (cell === from && !picked && !wasLifted && !isSecondClick()) handler.pick(cell);
  };
  svg.addEventListener("pointerup", release);
  svg.addEventListener("pointercancel", release);
  svg.addEventListener("pointerleave", (e) => e.pointerType === "mouse" && handler.point?.(null));

  // A drag must not scroll the page, though a touch elsewhere on the board may.
  const preventScroll = (event) => press?.movable && event.cancelable && event.preventDefault();
  svg.addEventListener("touchstart", preventScroll, { passive: false });

  // A click does not give the board the focus, so that the arrow keys still step through the game.
  svg.addEventListener("mousedown", (event) => {
    event.preventDefault();
    document.activeElement?.blur();
  });

  // A screen reader sends a click without any pointer events.
  svg.addEventListener("click", ({ detail, target: { dataset } }) => {
    if (!detail && dataset.cell) handler.pick(dataset.cell);
  });
}

function attachKeyboard(board, handler) {
  const { svg } = board;
  let cursor = null;

  const moveTo = (cell) => {
    svg.querySelector(".cursor")?.classList.remove("cursor");
    cursor = cell;
    board.cellElement(cell).classList.add("cursor");
    svg.setAttribute("aria-activedescendant", board.cellElement(cell).id);
    handler.point?.(cell);
  };
  const current = () => {
    const { geometry } = board;
    const middle = { x: geometry.width / 2, y: geometry.height / 2 };
    return geometry.has(cursor) ? cursor : geometry.nearest(middle);
  };

  svg.setAttribute("tabindex", 0);
  svg.addEventListener("focus", () => board.geometry && moveTo(current()));
  svg.addEventListener("blur", () => handler.point?.(null));
  svg.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
    const step = ARROW_KEYS[event.key];
    if (step) moveTo(board.geometry.neighbour(current(), step) ?? current());
    else if (event.key === "Enter" || event.key === " ") handler.pick(current());
    else return;
    event.preventDefault();
  });
}
