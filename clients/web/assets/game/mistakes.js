// Finds a game's mistakes. They are read from the tree, so a saved review shows them again.

import { evaluationFor, expectedResult, setEvaluation } from "./evaluation.js";
import { isMoveNag } from "./notation.js";
import { addChild, lineTo, siblings } from "./tree.js";

/** A loss is a fall in the expected result, which runs from 0 to 1. */
const MIN_LOSS = 0.03;
const NAGS = [
  { minLoss: 0.3, nag: 4 },
  { minLoss: 0.2, nag: 2 },
  { minLoss: 0.1, nag: 6 },
];
const MAX_PER_PLAYER = 4;

/**
 * Returns `{ node, better, from, to }` if the tree has a better move in place of this one.
 * `from` and `to` are the mover's expected results after the better move and after this one.
 */
function mistakeAt(node) {
  const to = expectedResult(node.notes);
  const value = (other) => expectedResult(evaluationFor(other, node.player)) ?? 0;
  const [better] = siblings(node).sort((a, b) => value(b) - value(a));
  const isWorse = better && to !== null && value(better) - to >= MIN_LOSS;
  return isWorse ? { node, better, from: value(better), to } : null;
}

export const findMistakes = (game) => lineTo(game.tip).map(mistakeAt).filter(Boolean);

/** Returns the mistake that the main line makes in the position that a navigator shows, if any. */
export const mistakeAhead = ({ node, onMainLine, atTip }) =>
  onMainLine && !atTip ? mistakeAt(node.children[0]) : null;

/** Returns each player's worst moves as `{ node, info, loss }`, given a search's info by node. */
export function worstMoves(game, searches) {
  const losses = lineTo(game.tip).flatMap((node) => {
    const info = searches.get(node.parent);
    const [from, to] = [expectedResult(info ?? {}), expectedResult(node.notes)];
    const isKnown = info?.pv?.length && info.pv[0] !== node.move && from !== null && to !== null;
    return isKnown && from - to >= MIN_LOSS ? [{ node, info, loss: from - to }] : [];
  });
  losses.sort((a, b) => b.loss - a.loss);
  const byPlayer = Map.groupBy(losses, ({ node }) => node.player);
  return [...byPlayer.values()].flatMap((own) => own.slice(0, MAX_PER_PLAYER));
}

/** Marks one of `worstMoves` with `?!`, `?` or `??`, and adds the better `plies` as a variation. */
export function annotateMistake({ node, info, loss }, plies) {
  const nag = NAGS.find(({ minLoss }) => loss >= minLoss)?.nag;
  const { nags = [] } = node.notes;
  if (nag && !nags.some(isMoveNag)) node.notes.nags = [nag, ...nags];
  plies.reduce(addChild, node.parent);
  setEvaluation(addChild(node.parent, plies[0]), info, node.player);
}
