// Lets the keeper, who pushes the pieces as in Sokoban, walk about the level. A walk takes no turn
// and is not a move, so only the page keeps track of it.

import { ARROW_KEYS, Geometry } from "../../assets/board/geometry.js";

const KEEPER = "keeper";

const keeperCell = ({ view, memo }) => memo.keeper ?? view.extra.keeper;

function floor(view) {
  const geometry = new Geometry(view);
  const walls = view.marks.filter(({ type }) => type === "wall");
  const pieces = view.pieces.filter(({ kind }) => kind !== KEEPER);
  const taken = new Set([...walls, ...pieces].map(({ cell }) => cell));
  return { geometry, pieces, isFree: (cell) => Boolean(cell) && !taken.has(cell) };
}

/** Returns the view with the keeper where it has walked to, and a gesture for each walk. */
export function withWalks(context) {
  const { view, memo } = context;
  const { geometry, isFree } = floor(view);
  const cell = keeperCell(context);
  const reach = new Set([cell]);
  for (const from of reach) {
    const around = Object.values(ARROW_KEYS).map((step) => geometry.neighbour(from, step));
    for (const next of around.filter(isFree)) reach.add(next);
  }
  const walks = [...reach].slice(1).flatMap((target) => {
    const walk = { target, quiet: true, act: () => (memo.keeper = target) };
    return [walk, { ...walk, origin: cell }];
  });
  return {
    ...view,
    pieces: view.pieces.map((piece) => (piece.kind === KEEPER ? { ...piece, cell } : piece)),
    gestures: [...view.gestures, ...walks],
  };
}

/** Returns the actions of the arrow keys. Each walks one cell, or pushes the piece in the way. */
export function walkKeys(context) {
  const { geometry, pieces, isFree } = floor(context.view);
  const go = (step) => () => {
    if (!context.active) return null;
    const next = geometry.neighbour(keeperCell(context), step);
    const beyond = pieces.some(({ cell }) => cell === next) && geometry.neighbour(next, step);
    if (isFree(next)) context.memo.keeper = next;
    return beyond && context.play(next + beyond);
  };
  return Object.fromEntries(Object.entries(ARROW_KEYS).map(([key, step]) => [key, go(step)]));
}
