// Finds out whether the server offers Fairy-Stockfish as a bot, and which variants that bot plays.

import { ifRefused } from "../../../protocol/connection.js";
import { parseFieldLines } from "../../../protocol/syntax.js";

const BOT = "fairy-stockfish";

export class FairyStockfish {
  name = "Fairy-Stockfish";
  /** The promise of `{ defaultBot, rulesets }`, or of null if the server has no such bot. */
  #offer = null;

  constructor(server) {
    this.server = server;
  }

  /** Resolves to the bot for a ruleset, or to nothing if there is no choice of bots. */
  botFor = async (ruleset) =>
    (await this.#plays(ruleset)) ? BOT : (await this.#offer)?.defaultBot;

  /** Resolves to whether the bot plays a ruleset. It asks again if the bot had not yet started. */
  async playsNow(ruleset) {
    if (!(await this.#offer)) this.#offer = null;
    return this.#plays(ruleset);
  }

  /** The server is not asked until a variant is opened, so the lobby never waits for the answer. */
  async #plays(ruleset) {
    if (!ruleset.startsWith("fairy:")) return false;
    const offer = await (this.#offer ??= this.#askServer());
    return Boolean(offer?.rulesets.includes(ruleset));
  }

  #askServer() {
    const session = this.server.session("expert");
    const offer = session.run(async () => {
      const bots = parseFieldLines(await session.ask("bots")).map(({ name }) => name);
      if (!bots.includes(BOT)) return null;
      await session.ask(`bot ${BOT}`);
      const listed = JSON.parse(await session.ask("rulesets engine=true"));
      const rulesets = listed.filter(({ unplayable }) => !unplayable).map(({ name }) => name);
      return { defaultBot: bots[0], rulesets };
    });
    return offer.catch(ifRefused(() => null)).finally(() => session.close());
  }
}
