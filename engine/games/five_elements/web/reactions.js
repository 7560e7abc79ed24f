// Animates the reactions that a move sets off, from the steps of `explain`. Each reaction has two
// frames: the first shows which pieces react, and the second shows what is left.

const MOVE_MS = 240;
const CAUSE_MS = 520;
const EFFECT_MS = 380;

/** Returns a view's pieces, each with the `level` and `wear` that its picture shows. */
export const piecesWithLevels = ({ pieces, extra: { levels, wear } }) =>
  pieces.map((piece) => ({ ...piece, level: levels[piece.cell], wear: wear[piece.cell] }));

export function stills(before, after, steps) {
  if (steps.length < 2) return [];
  const keeper = after.pieces.filter(({ cell }) => cell === after.extra.keeper);
  const walls = after.marks.filter(({ type }) => type === "wall");
  const pieces = new Map(piecesWithLevels(before).map((piece) => [piece.cell, piece]));
  pieces.delete(before.extra.keeper);
  const frame = (step, ms, { marks = [], ...more } = {}) => {
    const board = { pieces: [...pieces.values(), ...keeper], marks: [...walls, ...marks] };
    return { step, ms, view: { ...after, ...board, ...more } };
  };
  return steps.flatMap((step, index) => {
    const cause = index > 0 && frame(step, CAUSE_MS, reacting(step));
    for (const { cell } of step.removed) pieces.delete(cell);
    for (const piece of [...step.made, ...step.worn]) pieces.set(piece.cell, piece);
    if (!cause) return [frame(step, MOVE_MS)];
    return [cause, frame(step, EFFECT_MS, { gather: step.made[0]?.cell })];
  });
}

const reacting = ({ rule, cells, links = [] }) => ({
  marks: cells.map((cell) => ({ cell, type: "involved" })),
  arrows: links.flatMap(({ origin, targets }) =>
    targets.map((target) => ({ origin, target, style: rule })),
  ),
});
