// Converts between a game and a record in the format `jsonl`. The server handles the other formats.

import { formatRuleset, parseRuleset } from "../protocol/syntax.js";
import { EVALUATION_KEYS, isEvaluated } from "./evaluation.js";
import { newGame, parsePlayerNames } from "./game.js";
import { addChild, lineFrom, lineTo, newRoot, siblings } from "./tree.js";

/** The keys of a record that describe its starting position, and so become the root's notes. */
const ROOT_KEYS = ["comment", "marks", ...EVALUATION_KEYS];
/**
 * A variation must replace a move, so a game that is back at its start has nowhere to put one. Its
 * moves are written as the main line, and this tag says that they have all been taken back.
 */
const UNDONE_TAG = "Undone";

export function fromRecord(record) {
  const { ruleset, settings } = parseRuleset(record.ruleset);
  const { start, unstated, dead, winner, reason, margin } = record;
  const { [UNDONE_TAG]: undone, ...written } = record.tags ?? {};
  const { level, tags } = start ? readLevel(written) : { tags: written };
  const notes = ROOT_KEYS.filter((key) => key in record).map((key) => [key, record[key]]);
  const root = newRoot(Object.fromEntries(notes));
  const end = addLine(root, record);
  return newGame(ruleset, {
    ...{ settings, start, level, tags, unstated, dead, root, ...parsePlayerNames(record.players) },
    tip: undone === "all" ? root : end,
    result: reason ? { winner, reason, margin } : null,
  });
}

/** Separates the tags that describe a level of one's own from the other tags. */
function readLevel({ LevelName: name, LevelText: text, LevelPar: par, ...tags }) {
  const level = name && { name, text, par: parseInt(par) > 0 ? parseInt(par) : undefined };
  return { tags, level };
}

const writeLevel = ({ name, text, par }) => ({
  LevelName: name,
  LevelText: text || undefined,
  LevelPar: par ? String(par) : undefined,
});

/** Adds a line and its variations to a tree, and returns the line's last node. */
function addLine(from, { moves, plies = [] }, preface) {
  const branches = [];
  const end = moves.reduce((parent, move, index) => {
    const { player, variations = [], ...notes } = plies[index] ?? {};
    const node = addChild(parent, { player, move });
    node.notes = mergeNotes(node.notes, index || !preface ? notes : { ...notes, preface });
    branches.push(...variations.map((line) => [parent, line]));
    return node;
  }, from);
  for (const [parent, line] of branches) addLine(parent, line, line.comment);
  return end;
}

/** Merges the notes of two lines in a file that begin with the same move. */
function mergeNotes(first, second) {
  const comments = new Set([first.comment, second.comment].filter(Boolean));
  return { ...second, ...first, comment: [...comments].join("\n") || undefined };
}

/** Converts a whole game to a record. `players` holds the players' names, by colour. */
export function toRecord(game, players) {
  const { root, tip, result } = game;
  const line = writeLine(tip === root ? lineFrom(root).slice(1) : lineTo(tip));
  // A variation must replace a move, so a line that was taken back repeats the last move first.
  const takenBack = tip === root ? [] : tip.children.map(writeVariation);
  for (const { moves, plies } of takenBack) {
    const variation = { moves: [tip.move, ...moves], plies: [{ player: tip.player }, ...plies] };
    line.plies.at(-1).variations.push(variation);
  }
  const undone = tip === root && line.moves.length > 0 && { [UNDONE_TAG]: "all" };
  return {
    ...writeHeader(game),
    tags: { ...game.tags, ...(game.level && writeLevel(game.level)), ...undone },
    ...{ players, unstated: game.unstated, ...root.notes, ...line },
    ...{ winner: null, reason: null, ...result },
  };
}

/** Converts only the main line, its times and the result, which are all that the referee needs. */
export function toMainLineRecord(game) {
  const line = lineTo(game.tip);
  return {
    ...writeHeader(game),
    moves: line.map(({ move }) => move),
    plies: line.map(({ player, notes: { clock, seconds } }) => ({ player, clock, seconds })),
    ...game.result,
  };
}

/** Converts the main line to a record with only its evaluations, and those of its alternatives. */
export function toEvaluatedRecord(game) {
  const figures = ({ notes: { score, mate, winrate } }) => ({ score, mate, winrate });
  const writeNodes = (nodes, others) => ({
    moves: nodes.map(({ move }) => move),
    plies: nodes.map((node) => ({ player: node.player, ...figures(node), ...others?.(node) })),
  });
  const others = (node) => {
    const evaluated = siblings(node).filter(({ notes }) => isEvaluated(notes));
    return { variations: evaluated.map((other) => writeNodes([other])) };
  };
  return { ...writeHeader(game), ...figures(game.root), ...writeNodes(lineTo(game.tip), others) };
}

function writeHeader(game) {
  const { start, tags, dead } = game;
  return { version: 1, ruleset: formatRuleset(game), start, tags, dead };
}

function writeLine(nodes) {
  const writePly = (node) => {
    const { preface, ...notes } = node.notes;
    const others = node === node.parent.children[0] ? siblings(node) : [];
    return { player: node.player, ...notes, variations: others.map(writeVariation) };
  };
  return { moves: nodes.map(({ move }) => move), plies: nodes.map(writePly) };
}

function writeVariation(first) {
  const line = writeLine(lineFrom(first));
  line.plies[0].variations = [];
  return { ...line, comment: first.notes.preface };
}
