// The hooks that Fairy-Stockfish's variants share. A game's home adds its own board and pieces.

import { CELL } from "../../assets/board/geometry.js";
import { isSlot } from "../../assets/board/hands.js";
import { s } from "../../assets/dom.js";
import { loadSprites } from "../../assets/ui/sprites.js";

const chessmen = await loadSprites(new URL("../chess/pieces.svg", import.meta.url), "chessman");

const letter = (text, y) => s("text", { class: "letter", x: 50, y }, text);

/** Draws a chessman, or else a shield with the piece's letter. Stones are the page's own discs. */
function figure({ kind }, view, look) {
  if (kind === "duck") return look.use(kind);
  if (view.extra.look === "stones") return undefined;
  if (chessmen.has(kind)) return s("use", { href: `#chessman--${kind}`, width: 100, height: 100 });
  return [look.use("standard"), letter(view.kinds[kind].letter, 42)];
}

/** Adds a dot to a piece that would be a pawn again if it were captured. */
function picture(piece, view, look) {
  const plain = figure(piece, view, look);
  return piece.label ? [plain, s("circle", { class: "was-pawn", cx: 84, cy: 16, r: 9 })] : plain;
}

/** Draws a character in a square of this side, or else the piece's letter. Homes call this. */
function inscription(character, { kind }, view, look, { side, y = 50 }) {
  if (!character) return letter(view.kinds[kind].letter, y);
  const transform = `translate(${50 - side / 2} ${y - side / 2}) scale(${side / 100})`;
  return s("g", { class: "character", transform }, look.use(character));
}

function palaces({ width, height }) {
  const [left, right] = [width / 2 - CELL, width / 2 + CELL];
  const palace = (y) => `M${left} ${y}l200 200M${right} ${y}l-200 200`;
  return s("path", { class: "rule", d: palace(CELL / 2) + palace(height - 2.5 * CELL) });
}

/** Gives each move the kind that its piece becomes, for the chooser, and makes the duck a piece. */
function refine({ view }) {
  const kinds = new Map(view.pieces.map(({ cell, kind }) => [cell, kind]));
  const becomes = ({ origin, label }) => {
    const kind = kinds.get(origin);
    return kind && ({ promote: `+${kind}`, demote: kind.slice(1) }[label] ?? kind);
  };
  const gestures = view.gestures.map((gesture) => ({ kind: becomes(gesture), ...gesture }));
  const isDuck = ({ type }) => type === "wall" && view.extra.wall === "duck";
  const ducks = view.marks.filter(isDuck).map(({ cell }) => ({ cell, kind: "duck" }));
  const marks = view.marks.filter((mark) => !isDuck(mark));
  const pieces = view.pieces.map((one) => (one.label ? { ...one, label: "promoted" } : one));
  return { ...view, gestures, marks, pieces: [...pieces, ...ducks] };
}

/** Spells a drop on an empty cell that is not legal, so that the server says why. */
function guess({ origin, target }, { view, turn }) {
  const pieceAt = (cell) => view.pieces.find((piece) => piece.cell === cell);
  const isDrop = isSlot(origin) && !isSlot(target) && pieceAt(origin).player === turn;
  if (!isDrop || pieceAt(target)?.player === turn) return null;
  return { move: `${view.kinds[pieceAt(origin).kind].letter}@${target}` };
}

export default {
  turns: true,
  refine,
  guess,
  picture,
  inscription,
  overlay: (geometry) => geometry.grid === "lines" && palaces(geometry),
};
