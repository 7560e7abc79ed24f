// The panel that shows each army's units, with a diagram of how the chosen unit moves.

import { h, plainButton, s } from "../../assets/dom.js";
import { capital } from "../../assets/util.js";

/** A diagram shows this many squares on each side of the unit. */
const REACH = 3;
const SIDE = 2 * REACH + 1;
const LEGEND = "● moves or takes   ◆ leaps   ○ only moves   ✕ only takes";

export function moveDiagram(kind, view, look) {
  const { moves, captures, leaps } = view.extra.diagrams[kind];
  const squares = Array.from({ length: SIDE * SIDE }, (_, n) => [n % SIDE, Math.floor(n / SIDE)]);
  const square = ([x, y]) => {
    const among = (offsets) => offsets.some(([dx, dy]) => dx === x - REACH && dy === REACH - y);
    return s(
      "g",
      { transform: `translate(${x * 100} ${y * 100})` },
      (x + y) % 2 === 1 && s("rect", { class: "shade", width: 100, height: 100 }),
      symbol(among(moves), among(captures), among(leaps)),
    );
  };
  const label = `Moves of the ${view.kinds[kind].name}`;
  const box = { class: "diagram", viewBox: "0 0 700 700", role: "img", "aria-label": label };
  const picture = look.picture({ kind, player: "white" }, view);
  const unit = s("g", { transform: "translate(285 280) scale(1.3)" }, picture);
  return s("svg", box, s("title", {}, LEGEND), squares.map(square), unit);
}

function symbol(moves, captures, leaps) {
  if (leaps) return s("path", { class: "go", d: "M50 12 88 50 50 88 12 50z" });
  if (moves) return s("circle", { class: captures ? "go" : "quiet-step", cx: 50, cy: 50, r: 24 });
  return captures && s("path", { class: "take", d: "M28 28 72 72M72 28 28 72" });
}

/** The unit that the user last chose, with its button or by pointing at it on the board. */
let chosenUnit = null;
let lastPointed = null;

export function unitPanel({ view, look, pointed, selected, perform }) {
  const cell = selected ?? pointed;
  if (cell !== lastPointed)
    chosenUnit = view.pieces.find((piece) => piece.cell === cell) ?? chosenUnit;
  lastPointed = cell;
  const { armies } = view.extra;
  const whiteKnight = { kind: `${armies.white}-n`, player: "white" };
  const shown = view.kinds[chosenUnit?.kind] ? chosenUnit : whiteKnight;
  const { name, letter, help } = view.kinds[shown.kind];
  const unit = (player) => (slot) => {
    const piece = { kind: `${armies[player]}-${slot}`, player };
    const { name } = view.kinds[piece.kind];
    const pressed = String(piece.kind === shown.kind && player === shown.player);
    const onclick = () => perform(() => (chosenUnit = piece));
    const attributes = { title: name, "aria-label": name, "aria-pressed": pressed, onclick };
    return plainButton(attributes, look.figure(piece, view));
  };
  const army = (player) =>
    h(
      "div",
      { class: "army", role: "group", "aria-label": `${capital(player)}'s units` },
      h("small", {}, `${capital(player)}: ${armies[player]}`),
      h("div", { class: "units" }, [..."pnbrqk"].map(unit(player))),
    );
  const title = h("h3", {}, name, " ", h("small", {}, letter));
  const pictures = [look.figure(shown, view), moveDiagram(shown.kind, view, look)];
  const details = h("div", { class: "unit" }, title, pictures, h("p", {}, help));
  return [Object.keys(armies).map(army), details];
}
