// The engine as an adviser: live candidate moves, a review of the whole game, and hints.

import { readRecord, writeWord } from "../protocol/words.js";
import { valueOf } from "./game.js";
import { Search } from "./search.js";

/** Bounded, so that a forgotten tab does not keep a core busy. */
const LIVE = "analyze time=60 lines=4 interval=0.3";
const REVIEW_LIMIT = "time=0.25";
const HINT = "analyze time=1";
const SOLVE = "solve time=10";

export class Analysis {
  live = false;
  /** `{ game, ply }` while the whole game is being gone through. */
  review = null;
  /** `{ frame }` while a hint is being sought. */
  hinting = null;

  /** Results are left on the frame that they are for, as `lines` and `hint`. */
  constructor(session, table) {
    this.table = table;
    this.search = new Search(session, (message) => {
      this.reset();
      table.listener.refused(`The engine cannot help: ${message}`);
      table.listener.changed();
    });
  }

  reset() {
    this.live = false;
    this.review = this.hinting = null;
  }

  sync() {
    const { table, search } = this;
    if (this.review?.game !== table.game) this.review = null;
    if (!table.game || this.hinting?.frame !== table.frame) this.hinting = null;
    const live = this.live && table.game && !table.frame.result.over && table.frame;
    if (this.hinting) search.want(this.hinting, (...job) => this.#hint(...job));
    else if (this.review) search.want(this.review, (...job) => this.#review(...job));
    else search.want(live, (...job) => this.#watch(...job));
  }

  async #watch(session, wanted) {
    const { game, cursor, frame, listener } = this.table;
    await session.follow(game, cursor);
    if (!wanted()) return;
    let batch;
    await session.ask(LIVE, (text) => {
      if (!wanted()) return;
      const line = readRecord(text);
      if (line.rank === 1) {
        frame.lines = [];
        game.values[cursor] = this.#value(line, frame.turn);
      }
      frame.lines?.push(line);
      clearTimeout(batch);
      batch = setTimeout(() => listener.changed(), 20); // one redraw for all the ranks
    });
  }

  async #review(session, wanted) {
    const { review } = this;
    const { game } = review;
    for (; review.ply < game.plies.length; review.ply++) {
      const { player } = game.plies[review.ply];
      await session.follow(game, review.ply);
      if (!wanted()) return;
      const { over } = readRecord(await session.ask("result"));
      const search = `analyze ${writeWord(player)} ${REVIEW_LIMIT}`;
      const info = over ? {} : readRecord(await session.ask(search, () => {}));
      if (!wanted()) return;
      game.values[review.ply] = this.#value(info, player);
      this.table.listener.changed();
    }
    this.review = null;
    this.table.listener.changed();
  }

  async #hint(session, wanted) {
    const { game, cursor, frame, look, listener } = this.table;
    await session.follow(game, cursor);
    if (!wanted()) return;
    const found = readRecord(await session.ask(look.solo ? SOLVE : HINT, () => {}));
    if (!wanted()) return;
    const move = found.moves?.[0] ?? found.pv?.[0] ?? found.move;
    frame.hint = { move, status: found.status, turns: found.moves?.length };
    this.hinting = null;
    listener.changed();
  }

  #value(info, player) {
    return valueOf(info, player === this.table.look.ruleset.players[0]);
  }
}
