// The games that are saved in the browser. Each has its own key, so that none overwrites another.

import * as storage from "../storage.js";
import { STRENGTHS, deserialize, serialize } from "./game.js";

const { SHARED, TAB } = storage;
const PREFIX = "games.";

/** Saves a game, and returns whether the browser accepted it. A blank game stays in this tab. */
export function saveGame(game, touched = Date.now()) {
  const { id, root, result, start } = game;
  const isBlank = !(root.children.length || root.notes.comment || result || start);
  storage.remove(PREFIX + id, isBlank ? SHARED : TAB);
  return storage.write(PREFIX + id, { ...serialize(game), touched }, isBlank ? TAB : SHARED);
}

export const findGame = (id) => readGame(PREFIX + id, SHARED) ?? readGame(PREFIX + id, TAB);

export const deleteGame = (id) => storage.remove(PREFIX + id);

/** Returns the saved games, with the latest first. */
export const allGames = (areas = [SHARED]) =>
  areas
    .flatMap((area) => storage.namesStartingWith(PREFIX, area).map((name) => readGame(name, area)))
    .filter(Boolean)
    .sort((a, b) => b.touched - a.touched);

/** Returns a map from each ruleset's name to its latest game, which may be blank. */
export function latestGames() {
  const oldestFirst = allGames([SHARED, TAB]).reverse();
  return new Map(oldestFirst.map((game) => [game.ruleset, game]));
}

/** Calls `listener(id)` whenever another tab changes a game. */
export const watchGames = (listener) =>
  storage.watch((name) => name.startsWith(PREFIX) && listener(name.slice(PREFIX.length)));

/** Saves the open game, but only when it has changed. */
export class Autosave {
  #savedJson = "";

  markSaved(game) {
    this.#savedJson = JSON.stringify(serialize(game));
  }

  /** Saves a game if it has changed. Returns false if the browser would not accept it. */
  save(game) {
    const before = this.#savedJson;
    this.markSaved(game);
    return this.#savedJson === before || saveGame(game);
  }
}

/** Returns a stored game if it has the right shape. The server checks its moves later. */
function readGame(name, area) {
  try {
    const game = deserialize(storage.read(name, area));
    const parts = [game.settings, game.names, game.tags, game.tip.notes];
    const hasParts = parts.every((part) => part && typeof part === "object");
    const hasSeats = Object.values(game.seats).every((seat) => seat in STRENGTHS);
    return hasParts && hasSeats && typeof game.ruleset === "string" ? game : undefined;
  } catch {
    return undefined;
  }
}
