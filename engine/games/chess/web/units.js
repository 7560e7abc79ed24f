// The armies' units: each one's name, and a diagram of its moves.

import { capital, h, s } from "../../assets/dom.js";

const REACH = 3;
const SIDE = 2 * REACH + 1;
const LEGEND = "● moves or takes   ◆ leaps   ○ only moves   ✕ only takes";

export function diagram(kind, view, look) {
  const { moves, captures, leaps } = view.extra.diagrams[kind];
  const squares = Array.from({ length: SIDE * SIDE }, (_, n) => [n % SIDE, Math.floor(n / SIDE)]);
  const square = ([x, y]) => {
    const among = (offsets) => offsets.some(([dx, dy]) => dx === x - REACH && dy === REACH - y);
    return s(
      "g",
      { transform: `translate(${x * 100} ${y * 100})` },
      (x + y) % 2 === 1 && s("rect", { class: "shade", width: 100, height: 100 }),
      sign(among(moves), among(captures), among(leaps)),
    );
  };
  const label = `Moves of the ${view.kinds[kind].name}`;
  return s(
    "svg",
    { class: "diagram", viewBox: "0 0 700 700", role: "img", "aria-label": label },
    s("title", {}, LEGEND),
    squares.map(square),
    s(
      "g",
      { transform: "translate(285 280) scale(1.3)" },
      look.picture({ kind, player: "white" }, view),
    ),
  );
}

function sign(moves, captures, leaps) {
  if (leaps) return s("path", { class: "go", d: "M50 12 88 50 50 88 12 50z" });
  if (moves) return s("circle", { class: captures ? "go" : "quiet-step", cx: 50, cy: 50, r: 24 });
  return captures && s("path", { class: "take", d: "M28 28 72 72M72 28 28 72" });
}

/** The unit last asked about: by its button, or by pointing at it on the board. */
let studied = null;
let lastPointed = null;

export function unitPanel({ view, look, pointed, selected, do: act }) {
  const cell = selected ?? pointed;
  if (cell !== lastPointed) studied = view.pieces.find((piece) => piece.cell === cell) ?? studied;
  lastPointed = cell;
  const { armies } = view.extra;
  const shown = view.kinds[studied?.kind]
    ? studied
    : { kind: `${armies.white}-n`, player: "white" };
  const { name, letter, help } = view.kinds[shown.kind];
  const unit = (player) => (slot) => {
    const piece = { kind: `${armies[player]}-${slot}`, player };
    const { name } = view.kinds[piece.kind];
    const pressed = String(piece.kind === shown.kind && player === shown.player);
    const onclick = () => act(() => (studied = piece));
    const state = { type: "button", title: name, "aria-label": name, "aria-pressed": pressed };
    return h("button", { ...state, onclick }, look.figure(piece, view));
  };
  const army = (player) =>
    h(
      "div",
      { class: "army", role: "group", "aria-label": `${capital(player)}'s units` },
      h("small", {}, `${capital(player)}: ${armies[player]}`),
      h("div", { class: "units" }, [..."pnbrqk"].map(unit(player))),
    );
  return [
    Object.keys(armies).map(army),
    h(
      "div",
      { class: "unit" },
      h("h3", {}, name, " ", h("small", {}, letter)),
      look.figure(shown, view),
      diagram(shown.kind, view, look),
      h("p", {}, help),
    ),
  ];
}
