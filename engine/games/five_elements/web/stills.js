// The steps of `explain` as stills: who reacts is shown first, and then what is left.

const MOVE_MS = 240;
const CAUSE_MS = 520;
const EFFECT_MS = 380;

/** A piece with its level and wear, as this module draws it. */
export const detailed = (view) =>
  view.pieces.map((piece) => ({
    ...piece,
    level: view.extra.levels[piece.cell],
    wear: view.extra.wear[piece.cell],
  }));

export function stills(before, after, steps) {
  if (steps.length < 2) return [];
  const keeper = after.pieces.filter(({ cell }) => cell === after.extra.keeper);
  const walls = after.marks.filter(({ type }) => type === "wall");
  const pieces = new Map(detailed(before).map((piece) => [piece.cell, piece]));
  pieces.delete(before.extra.keeper);
  const still = (step, ms, { marks = [], ...more } = {}) => ({
    step,
    ms,
    view: {
      ...after,
      pieces: [...pieces.values(), ...keeper],
      marks: [...walls, ...marks],
      ...more,
    },
  });
  return steps.flatMap((step, index) => {
    const cause = index > 0 && still(step, CAUSE_MS, reacting(step));
    for (const { cell } of step.removed) pieces.delete(cell);
    for (const piece of [...step.made, ...step.worn]) pieces.set(piece.cell, piece);
    if (!cause) return [still(step, MOVE_MS)];
    return [cause, still(step, EFFECT_MS, { gather: step.made[0]?.cell })];
  });
}

const reacting = ({ rule, cells, links = [] }) => ({
  marks: cells.map((cell) => ({ cell, type: "involved" })),
  arrows: links.flatMap(({ origin, targets }) =>
    targets.map((target) => ({ origin, target, style: rule })),
  ),
});
