// Writes moves and results as people read them.

import { playVerb } from "../protocol/session.js";
import { formatWords } from "../protocol/syntax.js";
import { plural, sideName } from "../util.js";
import { lineTo, walk } from "./tree.js";

/** The symbols of PGN's numeric annotation glyphs (NAGs), by number. */
export const NAG_SYMBOLS = {
  ...{ 1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!", 7: " □", 10: " =", 13: " ∞" },
  ...{ 14: " +=", 15: " =+", 16: " ±", 17: " ∓", 18: " +−", 19: " −+" },
};
/** For these reasons, the text is the whole result. */
const ENDINGS = {
  refused: "Void game",
  aborted: "Aborted",
  solved: "Solved",
  unsolved: "Not solved",
};
/** For these reasons, the text follows "White wins" or "Draw". */
const REASONS = {
  resign: "by resignation",
  declaration: "by declaration",
  time: "on time",
  illegal: "by an illegal move",
  crash: "by a crash",
  refusal: "by a refusal to play",
  abandoned: "as the other has left",
  material: "by insufficient material",
  "fifty-moves": "by the fifty-move rule",
  "move-count": "by the limit on moves",
  goal: "by the game's own goal",
  score: "on points",
  length: "at the limit of moves",
  unknown: "",
};

/** Returns whether a NAG judges the move, and not the position. */
export const isMoveNag = (nag) => nag <= 6;

export const moveText = ({ name, move, notes: { nags = [] } }) =>
  (name ?? move) + nags.map((nag) => NAG_SYMBOLS[nag] ?? ` $${nag}`).join("");

/** Writes a move with its number, as in `12… Nf6?`. */
export const numberedMoveText = (node, { ruleset: { players } }) =>
  `${node.number}${node.player === players[0] ? "." : "…"} ${moveText(node)}`;

/** Counts the main line's moves as its list numbers them. A game never opened has no numbers. */
export function moveCount({ tip }, playerCount) {
  if (tip.number === undefined) return Math.ceil(tip.ply / playerCount);
  return tip.number - lineTo(tip)[0].number + 1;
}

/**
 * Sets a node's `name` and `number`, and `continues` if it is part of its parent's move. These may
 * need the views `before` and `after` the move.
 */
export function labelMove(node, look, before, after) {
  const { parent } = node;
  const order = ({ player }) => look.ruleset.players.indexOf(player);
  node.continues = (parent.parent && before?.extra?.within) || undefined;
  const startsNewNumber = !parent.parent || (order(node) <= order(parent) && !node.continues);
  node.name = after?.extra?.played ?? moveName(node.move, look, before);
  node.number = look.hooks.number?.(before) ?? (parent.number ?? 0) + startsNewNumber;
}

/** Returns a legal move as the game's own players write it, if they have a notation. */
export const moveName = (move, look, view) =>
  view ? (look.hooks.name?.(move, view) ?? view.extra?.san?.[move]) : undefined;

/** Labels every move of a game that has no label yet. Call this inside a session's job. */
export async function labelAllMoves(session, game, look) {
  const nodes = walk(game.root).slice(1);
  const needsViews = look.hooks.name || look.hooks.number || look.ruleset.notation;
  const needsLabel = ({ name, number }) => number === undefined || (look.ruleset.notation && !name);
  if (!needsViews || !nodes.some(needsLabel)) {
    for (const node of nodes.filter(needsLabel)) labelMove(node, look);
    return;
  }
  await session.syncTo(game, []);
  session.invalidate();
  // All commands are sent at once: a round trip for each move would make a long game slow to open.
  const views = new Map();
  const fetchView = (node) =>
    [node, ...node.children].some(needsLabel) &&
    session.ask("view").then((view) => views.set(node, JSON.parse(view)));
  const first = fetchView(game.root);
  const replies = nodes.flatMap((node, index) => {
    const undos = (nodes[index - 1]?.ply ?? 0) - node.parent.ply;
    return [
      ...Array.from({ length: undos }, () => session.ask("undo")),
      session.ask(formatWords(playVerb(game, node), node.player, node.move)),
      fetchView(node),
    ];
  });
  await Promise.all([first, ...replies]);
  for (const node of nodes.filter(needsLabel)) {
    labelMove(node, look, views.get(node.parent), views.get(node));
  }
}

/** Writes a result in a `ruleset`'s words. The winner is called by its entry in `names`, if any. */
export function resultText({ winner, reason, margin }, { names = {}, solo, ruleset } = {}) {
  if (Object.hasOwn(ENDINGS, reason)) return ENDINGS[reason];
  if (solo && !winner) return `Not solved (${reason === "length" ? "too many turns" : reason})`;
  if (!winner && reason === "time") return "Draw: time ran out, but the opponent cannot win";
  const outcome = winner ? `${names[winner] ?? sideName(ruleset, winner)} wins` : "Draw";
  const points = reason === "score" && margin && Number(margin.toFixed(6));
  if (reason === "score" && ruleset?.count) return `${outcome} ${countText(ruleset, winner, points)}`;
  if (points) return `${outcome} by ${plural(points, "point")}`;
  const words = { ...REASONS, ...ruleset?.[winner ? "wins" : "draws"] };
  const how = Object.hasOwn(words, reason) ? words[reason] : `by ${reason.replace(/-/g, " ")}`;
  return `${outcome} ${how}`.trim();
}

/** Writes how a count came out, in full if the game has a fixed `total` to share. */
function countText({ count: { unit, units = `${unit}s`, total } }, winner, margin) {
  if (!winner) return total ? `with ${total / 2} ${units} each` : `with as many ${units} each`;
  if (!margin) return `with more ${units}`;
  if (total) return `by ${(total + margin) / 2} ${units} to ${(total - margin) / 2}`;
  return `by ${margin} ${margin === 1 ? unit : units}`;
}
