// The engine as a player: it moves whenever the turn is one of its seats'.

import { readRecord, readRecords, writeWord } from "../protocol/words.js";
import { STRENGTHS, isEngine, valueOf } from "./game.js";
import { Search } from "./search.js";

/** A reply any sooner is hard to follow with the eye. */
const LEAST_MS = 250;
/** Kept back from the engine's clock, for the way to the page and back. */
const LAG_SECONDS = 0.5;

export class Opponent {
  /** What the engine calls itself, once it has been asked to move. */
  name = "Engine";
  paused = false;
  #options = null;

  /** `move(move)` and `resign(player)` are called inside `table.do`. */
  constructor(session, table, clock, { move, resign }) {
    Object.assign(this, { table, clock, move, resign });
    this.search = new Search(session, (message) => {
      this.paused = true;
      table.listener.refused(`The engine cannot move: ${message}`);
      table.listener.changed();
    });
  }

  get thinking() {
    const { table } = this;
    return !!table.game && !this.paused && !table.result && isEngine(table.game, table.last.turn);
  }

  sync() {
    this.search.want(this.thinking && this.table.last, (...job) => this.#think(...job));
  }

  async #think(session, wanted) {
    const { game, look, last } = this.table;
    const count = game.plies.length;
    const player = writeWord(last.turn);
    const pause = new Promise((resolve) => setTimeout(resolve, game.control ? 0 : LEAST_MS));
    await session.follow(game, count);
    const limit = await this.#prepare(session, game, last.turn);
    if (!wanted()) return;
    const move = await session.ask(`genmove ${player}${limit}`);
    if (move !== "resign") session.played(last.turn, move);
    const info = readRecord(await session.ask("search-info"));
    await pause;
    this.table.do(() => {
      if (!wanted()) return undefined;
      game.values[count] ??= valueOf(info, last.turn === look.ruleset.players[0]);
      return move === "resign" ? this.resign(last.turn) : this.move(move);
    });
  }

  /** Set the engine's strength and clock, and return the limit for `genmove`. */
  async #prepare(session, game, player) {
    const strength = STRENGTHS[game.seats[player]];
    if (!this.#options) {
      this.name = readRecord(await session.ask("hello")).engine;
      this.#options = readRecords(await session.ask("options"));
    }
    // Our engines have `skill` and many others `Skill Level`. Without either, only time differs.
    const skill = this.#options.find(({ name }) => /^skill([ _-]level)?$/i.test(name));
    if (skill) await session.ask(`set-option ${writeWord(skill.name)} ${strength.skill}`);
    const timed = ` time=${strength.time}`;
    if (!game.control) {
      await session.ask(`set-clock ${writeWord(player)}`);
      return timed;
    }
    const left = Math.max(0.05, this.clock.left(player) - LAG_SECONDS).toFixed(2);
    const clock = `remaining=${left} increment=${game.control.increment}`;
    await session.ask(`set-clock ${writeWord(player)} ${clock}`);
    return strength === STRENGTHS.at(-1) ? "" : timed;
  }
}
