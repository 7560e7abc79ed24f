// The hooks of Fairy-Stockfish's variants for the browser's board. A view's `extra.look` names the
// variant's family: chess, shogi or xiangqi.

import { CELL } from "../../assets/board/geometry.js";
import { s } from "../../assets/dom.js";
import { PICTURES } from "./pictures.js";

/** Draws the palaces, and the river unless the game is janggi. */
function xiangqiLines({ width, height, rows }, { name }) {
  const [left, right] = [width / 2 - CELL, width / 2 + CELL];
  const palace = (y) => `M${left} ${y}l200 200M${right} ${y}l-200 200`;
  const river = { x: 52, y: height / 2 - 48, width: width - 104, height: 96 };
  return [
    s("path", { class: "rule", d: palace(CELL / 2) + palace(height - 2.5 * CELL) }),
    rows.length === 10 && !name.includes("janggi") && s("rect", { class: "ground", ...river }),
  ];
}

/** Gives each move the kind that its piece becomes, for the chooser, and makes the duck a piece. */
function refine({ view, look }) {
  const kinds = new Map(view.pieces.map(({ cell, kind }) => [cell, kind]));
  const becomes = ({ origin, label }) => {
    const kind = kinds.get(origin);
    return kind && ({ promote: `+${kind}`, demote: kind.slice(1) }[label] ?? kind);
  };
  const gestures = view.gestures.map((gesture) => ({ kind: becomes(gesture), ...gesture }));
  const isDuck = ({ type }) => type === "wall" && look.ruleset.name === "fairy:duck";
  const ducks = view.marks.filter(isDuck).map(({ cell }) => ({ cell, kind: "duck" }));
  const marks = view.marks.filter((mark) => !isDuck(mark));
  return { ...view, gestures, marks, pieces: [...view.pieces, ...ducks] };
}

export default (ruleset) => ({
  turns: true,
  refine,
  style: ({ extra }) => `fairy-${extra.look}`,
  overlay: (geometry, { extra }) => extra.look === "xiangqi" && xiangqiLines(geometry, ruleset),
  picture: (piece, { extra }, look) => PICTURES[extra.look]?.(piece, look),
  caption: (player, { extra }) =>
    ({ shogi: { white: "sente", black: "gote" }, xiangqi: { white: "red" } })[extra.look]?.[player],
});
