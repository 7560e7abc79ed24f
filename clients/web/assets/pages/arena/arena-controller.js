// Follows one of the arena's games, for a player or a spectator. The arena's copy is the true one.

import { fromRecord } from "../../game/record.js";
import { Referee } from "../../game/referee.js";
import { GameController, MARKING_REFUSAL } from "../../screen/game-controller.js";
import { capital } from "../../util.js";
import { OFFLINE } from "./client.js";
import { playerNames } from "./listings.js";

export class ArenaController extends GameController {
  /** The reply to `arena-watch`, with its `state` kept up to date, or null if no game is open. */
  snapshot = null;
  #receivedAt = 0;

  constructor(client, session, looks, redraw) {
    super(session, looks, redraw);
    this.client = client;
    /** This referee decides nothing. It only supplies a view that shows the dead stones. */
    this.referee = new Referee(client.server.session("count"));
  }

  get state() {
    return this.snapshot.state;
  }

  get userSide() {
    return this.snapshot.you ?? this.nav.position.turn;
  }

  get blockedReason() {
    const { phase, turn, trouble } = this.state;
    if (phase === "over") return "The game is over.";
    if (!this.snapshot.you) return "You are watching this game.";
    if (!this.client.online) return OFFLINE;
    if (trouble) return capital(trouble);
    if (!this.nav.atTip) return "Go to the last position to move.";
    if (phase !== "playing") return MARKING_REFUSAL;
    return turn !== this.snapshot.you && `It is ${capital(turn)}'s move.`;
  }

  get isMarking() {
    return this.nav.atTip && this.state.phase === "marking" && Boolean(this.snapshot.you);
  }

  /** The seconds until the user may claim the game from an absent opponent, or null. */
  get secondsToClaim() {
    const seconds = this.state.claims?.[this.snapshot.you];
    const elapsed = (performance.now() - this.#receivedAt) / 1000;
    return seconds === undefined ? null : Math.max(Math.ceil(seconds - elapsed), 0);
  }

  onRefusal(message) {
    super.onRefusal(capital(message));
  }

  /** Applies a `game` event. If it skips a move or takes one back, the game is fetched again. */
  onGameEvent(state) {
    const receivedAt = performance.now();
    this.nav.enqueue(async () => {
      const { nav, snapshot } = this;
      if (state.id !== snapshot?.id || !(state.serial > this.state.serial)) return;
      const { game, atTip } = nav;
      if (state.plies === game.tip.ply + 1) {
        const node = nav.addMove(game.tip, state.last.move);
        node.notes.clock = state.last.clock ?? undefined;
        await nav.fetch(node);
        [game.tip, this.notice] = [node, ""];
        if (atTip) await nav.goTo(node);
      } else if (state.plies !== game.tip.ply) {
        return this.open(await this.client.get("watch", [snapshot.id]));
      }
      await this.#setState(state, receivedAt);
    });
  }

  // The methods below are actions, and must be called inside `perform` or `nav.enqueue`.

  async open(snapshot) {
    const receivedAt = performance.now();
    const game = fromRecord({ ...snapshot, players: playerNames(snapshot) });
    const isNew = snapshot.id !== this.snapshot?.id || snapshot.you !== this.snapshot.you;
    await this.nav.open({ ...game, id: snapshot.id });
    if (isNew) this.flipped = snapshot.you === this.nav.look.ruleset.players[1];
    this.snapshot = snapshot;
    await this.#setState(snapshot.state, receivedAt);
  }

  close() {
    this.nav.close();
    this.snapshot = null;
  }

  async play(text) {
    this.refuseIfBlocked();
    const words = [this.snapshot.id, this.state.plies + 1, await this.nav.readMove(text)];
    await this.client.send("play", words, { thought: this.clocks.used.toFixed(3) });
  }

  mark(cell) {
    return this.client.send("mark", [this.snapshot.id, cell]);
  }

  /** Sends an action other than a move, such as `resign` or `offer-draw`. */
  act(action, fields) {
    return this.client.send("act", [this.snapshot.id, action], fields);
  }

  playOn() {
    return this.act("play-on");
  }

  /** Accepts the count with the dead stones that are shown. A lone comma stands for none. */
  acceptCount() {
    return this.act("agree", { dead: this.state.dead.join(",") || "," });
  }

  async #setState(state, receivedAt) {
    const { nav } = this;
    const { game } = nav;
    const resumed =
      state.phase === "playing" && (Boolean(game.dead) || nav.tipPosition.result.over);
    const result = state.phase === "over" ? state.result : null;
    Object.assign(game, { dead: state.dead, resumed, result });
    if (game.dead || resumed) {
      nav.tipPosition = (await this.referee.start(game, { marking: true })).position;
    }
    [this.snapshot.state, this.#receivedAt] = [state, receivedAt];
    this.clocks.set(state, receivedAt);
  }
}
