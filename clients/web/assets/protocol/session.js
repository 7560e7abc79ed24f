// A session on the server, which runs jobs one at a time and follows a game that the page holds.
//
// The page's copy of the game is the true one. After a lost connection or a restart of the server,
// the job simply runs again, and `syncTo` replays the game.

import { sleep } from "../util.js";
import { ConnectionLost } from "./connection.js";
import { formatRuleset, formatWords, parseFields, unquote } from "./syntax.js";

/** To go back further than this, the game is replayed from its start. */
const MAX_UNDOS = 8;
const MAX_MOVES_PER_LINE = 2000;

export class Session {
  /** The game for which the server is running a contest in this session, if any. */
  contestGame = null;
  /** The name of the bot that this session has chosen, if any. */
  bot = null;
  #server;
  #connection = null;
  #jobs = Promise.resolve();
  #closed = false;
  /** The server's game as `{ setup, plies }`, or null if it is not known. */
  #remoteGame = null;

  /**
   * A session connects when it has a job. With `keepAlive`, it also reconnects as soon as its
   * connection is lost. `botFor(ruleset)` may resolve to the name of the bot for that ruleset.
   */
  constructor(server, name, { keepAlive = false, botFor } = {}) {
    this.#server = server;
    Object.assign(this, { name, keepAlive, botFor });
  }

  /** Runs `job(session)` after the earlier jobs, and again whenever the connection is lost. */
  run(job) {
    const result = this.#jobs.then(() => this.#runWithRetries(job));
    this.#jobs = result.catch(() => {});
    return result;
  }

  /** Runs a job in the position that these plies of a game lead to. */
  runAt(game, plies, job) {
    return this.run(() => this.syncTo(game, plies).then(() => job(this)));
  }

  /** Sends one line as a job of its own, and resolves to the reply. */
  request(line) {
    return this.run(() => this.ask(line));
  }

  /** Sends one line from inside a job, and resolves to the reply. */
  ask(line, onStream) {
    return this.#connection.ask(line, onStream);
  }

  /** Makes a running search answer now. */
  stop() {
    this.#connection?.ask("stop").catch(() => {});
  }

  close() {
    this.#closed = true;
    this.#connection?.close();
    this.#server.setLost(this, false);
  }

  /** Forgets the server's game. Call this before a command changes it in an untracked way. */
  invalidate() {
    this.#remoteGame = this.contestGame = null;
  }

  /** Brings the server to the position after these plies of a game, in few commands. */
  async syncTo(game, plies) {
    if (this.botFor) await this.#chooseBot(await this.botFor(game.ruleset));
    const setup = [`set-ruleset ${formatRuleset(game)}`];
    if (game.start) setup.push(`set-position ${game.start.replace(/[\r\n]/g, " ")}`);
    const remote = this.#remoteGame?.setup === setup.join("\n") ? this.#remoteGame.plies : null;
    const shared = remote ? sharedLength(remote, plies) : 0;
    const lines =
      remote && remote.length - shared <= MAX_UNDOS
        ? [...remote.slice(shared).map(() => "undo"), ...playCommands(game, plies.slice(shared))]
        : [...setup, ...playCommands(game, plies)];
    this.invalidate();
    await Promise.all(lines.map((line) => this.ask(line)));
    this.#remoteGame = { setup: setup.join("\n"), plies: [...plies] };
  }

  /** Records a move that the server has played by itself, as it does after `genmove`. */
  recordMove(player, move) {
    this.#remoteGame?.plies.push({ player, move });
  }

  /** Fetches all that is needed to show the server's position: `{ view, turn, result, steps }`. */
  async fetchPosition() {
    const replies = ["view", "turn", "result", "explain"].map((line) => this.ask(line));
    const [view, turn, result, steps] = await Promise.all(replies);
    return {
      view: JSON.parse(view),
      turn: unquote(turn),
      result: parseFields(result),
      steps: JSON.parse(steps),
    };
  }

  async #chooseBot(bot) {
    if (!bot || bot === this.bot) return;
    this.invalidate();
    await this.ask(formatWords("bot", bot));
    this.bot = bot;
  }

  #onClose() {
    if (!this.keepAlive || this.#closed || this.#server.isLost(this)) return;
    this.#server.setLost(this, true);
    this.run(() => {}).catch(() => {});
  }

  async #runWithRetries(job) {
    for (let pause = 200; !this.#closed; pause = Math.min(pause * 2, 2000)) {
      try {
        if (!this.#connection || this.#connection.closed) {
          this.invalidate();
          this.bot = null;
          this.#connection = await this.#server.connect(this.name, () => this.#onClose());
          if (this.#closed) this.#connection.close();
          this.#server.setLost(this, false);
        }
        return await job(this);
      } catch (error) {
        if (!(error instanceof ConnectionLost)) throw error;
        this.#server.setLost(this, !this.#closed);
        await sleep(pause);
      }
    }
  }
}

function sharedLength(plies, others) {
  const differs = ({ move, player }, index) =>
    move !== others[index]?.move || player !== others[index].player;
  const index = plies.findIndex(differs);
  return index < 0 ? plies.length : index;
}

/** Returns the command for one ply. A game's last move may be the foul that lost it. */
export const playVerb = ({ tip, result }, ply) =>
  ply === tip && result?.winner ? "play-last" : "play";

/** Writes plies as commands. One that may be out of turn names its player; others share a line. */
function playCommands(game, plies) {
  const lines = [];
  plies.forEach((ply, index) => {
    const [{ player, move }, verb, last] = [ply, playVerb(game, ply), lines.at(-1)];
    const mayBeOutOfTurn = player && (!index || player === plies[index - 1].player);
    if (mayBeOutOfTurn || verb !== "play") lines.push([verb, player, move]);
    else if (last?.[0] === "play-moves" && last.length < MAX_MOVES_PER_LINE) last.push(move);
    else lines.push(["play-moves", move]);
  });
  return lines.map((words) => formatWords(...words));
}
