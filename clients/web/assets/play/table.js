// The game in hand, and the place in it that is shown. Every change goes through `do`.

import { Refusal } from "../protocol/connection.js";
import { readRecord, readRecords } from "../protocol/words.js";
import { isEngine, nameMoves } from "./game.js";

export class Table {
  game = null;
  look = null;
  /** A puzzle's levels. */
  levels = [];
  /** How many plies the shown position is from the start. */
  cursor = 0;
  /** By ply, what `Session.frame` gave. The last and the shown one are always here. */
  #frames = new Map();
  #actions = Promise.resolve();

  /** `listener` has `changed()`, `moved(before, after)` and `refused(message)`. */
  constructor(session, looks, listener) {
    Object.assign(this, { session, looks, listener });
  }

  get frame() {
    return this.#frames.get(this.cursor);
  }

  get last() {
    return this.#frames.get(this.game.plies.length);
  }

  get atEnd() {
    return this.cursor === this.game.plies.length;
  }

  /** How the game ended, or null while it lasts. */
  get result() {
    const { result } = this.last;
    const { ending } = this.game;
    return result.over && (!ending || ending.winner === result.winner) ? result : ending;
  }

  /** Whether a person may move on the shown board. */
  get yourTurn() {
    return this.atEnd && !this.result && !isEngine(this.game, this.last.turn);
  }

  /** Run an action after earlier ones, then tell the listener. */
  do(action) {
    this.#actions = this.#actions
      .then(action)
      .catch((error) => {
        if (!(error instanceof Refusal)) throw error;
        this.listener.refused(error.message);
      })
      .then(() => this.listener.changed())
      .catch(console.error);
    return this.#actions;
  }

  /** Take up a game, at its end. One that the server refuses changes nothing. */
  async open(game) {
    const look = this.looks.get(game.ruleset);
    if (!look) throw new Refusal(`This server does not play ${game.ruleset}.`);
    const [frame, levels, { name, ...settings }] = await this.session.run(async (session) => {
      await nameMoves(session, game, look);
      await session.follow(game);
      const pack = look.solo ? readRecords(await session.ask("levels")) : [];
      return [await session.frame(), pack, readRecord(await session.ask("ruleset"))];
    });
    Object.assign(this, { game, look, levels, cursor: game.plies.length });
    game.settings = settings;
    this.#frames = new Map([[this.cursor, frame]]);
  }

  close() {
    this.game = null;
  }

  async goTo(ply) {
    const cursor = Math.max(0, Math.min(ply, this.game.plies.length));
    await this.#fetch(cursor);
    const [before, advanced] = [this.frame, cursor === this.cursor + 1];
    this.cursor = cursor;
    if (advanced) this.listener.moved(before, this.frame);
  }

  /** Add a move to the end of the game, and return its ply. */
  async play(typed) {
    const { game, last: before } = this;
    const move = spelling(typed, before.view, this.look);
    const [ply, frame] = await this.session.run(async (session) => {
      await session.follow(game);
      return [await session.play(before.turn, move), await session.frame()];
    });
    const following = this.atEnd;
    game.plies.push({ ...ply, name: this.look.hooks.name?.(move, before.view) });
    this.#frames.set(game.plies.length, frame);
    if (following) await this.goTo(game.plies.length);
    return game.plies.at(-1);
  }

  /** Drop the plies after the first `count`, and any ending. */
  async cut(count) {
    const { game } = this;
    await this.#fetch(count);
    for (const ply of this.#frames.keys()) if (ply > count) this.#frames.delete(ply);
    game.plies.length = count;
    game.values.length = Math.min(game.values.length, count + 1);
    game.ending = null;
    this.cursor = count;
  }

  /** The position that is shown, as one line. */
  position() {
    return this.session.run(async (session) => {
      await session.follow(this.game, this.cursor);
      return session.ask("position");
    });
  }

  async #fetch(ply) {
    if (this.#frames.has(ply)) return;
    const frame = await this.session.run(async (session) => {
      await session.follow(this.game, ply);
      return session.frame();
    });
    this.#frames.set(ply, frame);
  }
}

/** The legal move that a typed word stands for, or else the word, for the server to judge. */
function spelling(word, view, look) {
  const moves = view.gestures.map(({ move }) => move);
  const bare = (text) => text.replace(/[+#!?]+$/, "");
  return (
    moves.find((move) => move === word) ??
    moves.find((move) => bare(look.name(move, view)) === bare(word)) ??
    moves.find((move) => move.toLowerCase() === word.toLowerCase()) ??
    word
  );
}
