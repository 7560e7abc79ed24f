// A game as the page holds and stores it: plain data.
//
//   ruleset, settings, start   what it began from
//   plies                      { player, move } and, where known, name, clock and comment
//   values                     by ply, the first player's expected result from 0 to 1
//   seats                      by player, an index of STRENGTHS; absent for a person
//   names, tags, comment       what a file said
//   control, clocks            { base, increment }, and by player the seconds left
//   ending                     { winner, reason }, for an end that the rules do not know

import { readRecord, writeRecord } from "../protocol/words.js";

export const STRENGTHS = [
  { name: "Beginner", skill: 0, time: 0.2 },
  { name: "Casual", skill: 5, time: 0.4 },
  { name: "Club", skill: 10, time: 0.6 },
  { name: "Expert", skill: 15, time: 1 },
  { name: "Full strength", skill: 20, time: 3 },
];

export const newGame = (ruleset, fields = {}) => ({
  ruleset,
  settings: {},
  start: null,
  plies: [],
  values: [],
  seats: {},
  names: {},
  control: null,
  clocks: {},
  ending: null,
  ...fields,
});

/** What a newcomer gets: the first move, against a gentle engine. */
export function firstGame({ ruleset, hooks }) {
  const seats = Object.fromEntries(ruleset.players.slice(1).map((player) => [player, 1]));
  return newGame(ruleset.name, { settings: { ...hooks.settings?.(ruleset) }, seats });
}

/** The same game from its start. */
export const rematch = ({ ruleset, settings, start, seats, control }) =>
  newGame(ruleset, { settings, start, seats, control });

export const isEngine = (game, player) => game.seats[player] !== undefined;

/** Whether a stored value has the shape of a game. The server judges its moves. */
export const isGame = (game) =>
  typeof game?.ruleset === "string" &&
  [game.plies, game.values].every(Array.isArray) &&
  [game.settings, game.seats, game.names, game.clocks, ...game.plies].every(
    (part) => part && typeof part === "object",
  ) &&
  Object.values(game.seats).every((seat) => seat in STRENGTHS);

/** The first player's expected result, from a search's record for the player on turn. */
export function valueOf({ winrate, mate, score }, isFirst) {
  let value = winrate;
  if (typeof mate === "number") value = mate > 0 ? 1 : 0;
  else if (typeof score === "number") value ??= 1 / (1 + Math.exp(-score / 270));
  if (typeof value !== "number") return null;
  return isFirst ? value : 1 - value;
}

/** The name and options in `NAME key=value ...`. */
export const readRuleset = (line) => ({ ruleset: line.split(" ")[0], settings: readRecord(line) });

/** The game of one JSON line of the `jsonl` format. */
export function fromRecord(record, looks) {
  const { ruleset, settings } = readRuleset(record.ruleset);
  const [first] = looks.get(ruleset)?.ruleset.players ?? [];
  const notes = record.plies ?? [];
  return newGame(ruleset, {
    settings,
    start: record.start,
    plies: record.moves.map((move, index) => ({ ...notes[index], move })),
    values: notes.map((note) => valueOf(note, note.player === first)),
    names: record.players,
    tags: record.tags,
    comment: record.comment,
    margin: record.margin,
    ending: record.reason ? { winner: record.winner, reason: record.reason } : null,
  });
}

export const toRecord = (game, players, result) => ({
  version: 1,
  ruleset: `${game.ruleset} ${writeRecord(game.settings)}`.trim(),
  start: game.start,
  players,
  moves: game.plies.map(({ move }) => move),
  plies: game.plies.map(({ move, name, ...notes }) => notes),
  winner: result?.winner ?? null,
  reason: result?.reason ?? null,
  margin: result?.reason === "score" ? (lead(result.score) ?? game.margin) : undefined,
  tags: game.tags,
  comment: game.comment,
});

/** The points by which a game of two was decided. */
export function lead(score) {
  const points = Object.values(score ?? {});
  return points.length === 2 ? Number(Math.abs(points[0] - points[1]).toFixed(6)) : undefined;
}

/** Give each ply the name that people know it by, in a ruleset that has such names. */
export async function nameMoves(session, game, look) {
  for (const [index, ply] of game.plies.entries()) {
    if (ply.name || !look.hooks.name) continue;
    await session.follow(game, index);
    ply.name = look.name(ply.move, JSON.parse(await session.ask("view")));
  }
}
