// Has the server run a contest over a game's main line. The contest keeps time and decides the end.
// Each method resolves to the contest's state, with a `position` if the board may have changed.

import { formatFields, formatWords } from "../protocol/syntax.js";
import { toMainLineRecord } from "./record.js";

export class Referee {
  /** Whether the clocks were last told to run. */
  clocksRunning = false;

  constructor(session) {
    this.session = session;
  }

  /** Starts a new contest from the page's game. With `marking`, people mark the dead stones. */
  start(game, { marking }) {
    this.clocksRunning = false;
    this.marking = marking;
    return this.#run(game, "contest", { restart: true });
  }

  send(game, ...words) {
    return this.#run(game, formatWords(...words));
  }

  runClocks(game, running) {
    this.clocksRunning = running;
    return this.#run(game, `contest-run ${running}`, { withPosition: false });
  }

  #run(game, line, { restart = false, withPosition = true } = {}) {
    return this.session.run(async (session) => {
      if (restart || session.contestGame !== game) await this.#startContest(session, game);
      const state = JSON.parse(await session.ask(line));
      return { ...state, position: withPosition && (await session.fetchPosition()) };
    });
  }

  async #startContest(session, game) {
    const record = formatWords(JSON.stringify(toMainLineRecord(game)));
    const state = { used: game.used ?? 0, marking: this.marking, resumed: Boolean(game.resumed) };
    session.invalidate();
    await session.ask(`contest-start ${record} ${formatFields(state)}`);
    if (this.clocksRunning) await session.ask("contest-run true");
    session.contestGame = game;
  }
}
