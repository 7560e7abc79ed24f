// Follows one of the arena's games, for a player or a spectator. The arena's copy is the true one.

import { gestureFor } from "../../board/move-picker.js";
import { fromRecord } from "../../game/record.js";
import { Referee } from "../../game/referee.js";
import { GameController, MARKING_REFUSAL } from "../../screen/game-controller.js";
import { capital } from "../../util.js";
import { OFFLINE } from "./client.js";
import { isLong, playerNames } from "./listings.js";

/** In a rated game these actions are asked twice, so that no slip decides the game. */
const QUESTIONS = {
  resign: "resign",
  "offer-draw": "offer a draw",
  "accept-draw": "accept the draw",
  "accept-take-back": "allow the take-back",
  claim: "claim the game",
  agree: "accept the count",
  pass: "pass",
};
/** On a board with more columns than this, a finger covers several cells. */
const MOST_COLUMNS_FOR_A_FINGER = 11;
const FINGER = matchMedia("(pointer: coarse)");
/** The reasons for which a game can end while its rules would have it counted. */
const INTERRUPTIONS = ["resign", "time", "abandoned", "aborted", "agreement"];

export class ArenaController extends GameController {
  /** The reply to `arena-watch`, with its `state` kept up to date, or null if no game is open. */
  snapshot = null;
  /** The `{ action, words, send, cell }` that waits to be confirmed. Any other action drops it. */
  question = null;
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

  /** The user's colour, or null for a spectator. */
  get you() {
    return this.snapshot.you;
  }

  /** What each player is called during play. A long name gives way to its side's. */
  get names() {
    const { look } = this.nav;
    const short = ([colour, { name }]) => [colour, isLong(name) ? look.side(colour) : name];
    return Object.fromEntries(Object.entries(this.snapshot.players).map(short));
  }

  /** Whether the user has a seat in a game that is open and has not ended. */
  get isPlaying() {
    return Boolean(this.snapshot?.you) && this.state.phase !== "over";
  }

  /** Whether the game waits for the user to move, or to accept the count. */
  get awaitsUser() {
    if (!this.isPlaying) return false;
    const { phase, turn, agreed } = this.state;
    return phase === "marking" ? !agreed.includes(this.you) : turn === this.you;
  }

  get userSide() {
    return this.you ?? this.nav.position.turn;
  }

  get blockedReason() {
    const { phase, turn, trouble } = this.state;
    if (phase === "over") return "The game is over.";
    if (!this.you) return "You are watching this game.";
    if (!this.client.online) return OFFLINE;
    if (trouble) return capital(trouble);
    if (!this.nav.atTip) return "Go to the last position to move.";
    if (phase !== "playing") return MARKING_REFUSAL;
    return turn !== this.you && `It is ${this.nav.look.side(turn)}'s move.`;
  }

  get isMarking() {
    return this.nav.atTip && this.state.phase === "marking" && Boolean(this.you);
  }

  /** Returns how much is left now of a number of seconds that the state gave. */
  leftOf(seconds) {
    return Math.max(seconds - (performance.now() - this.#receivedAt) / 1000, 0);
  }

  perform(action) {
    return super.perform(() => {
      this.question = null;
      return action();
    });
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
      if (state.plies !== this.state.plies || state.phase !== this.state.phase) this.notice = "";
      if (this.question && !stillStands(this.question, this.state, state)) this.question = null;
      if (state.plies === game.tip.ply + 1) {
        const node = nav.addMove(game.tip, state.last.move);
        node.notes.clock = state.last.clock ?? undefined;
        await nav.fetch(node);
        Object.assign(game, { tip: node, dead: null, resumed: false });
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
    const result = finalResult(snapshot.state);
    const game = fromRecord({ ...snapshot, ...result, players: playerNames(snapshot) });
    const isNew = snapshot.id !== this.snapshot?.id || snapshot.you !== this.snapshot.you;
    await this.nav.open({ ...game, id: snapshot.id });
    if (isNew) this.flipped = snapshot.you === this.nav.look.ruleset.players[1];
    [this.snapshot, this.question] = [snapshot, null];
    await this.#setState(snapshot.state, receivedAt);
  }

  close() {
    this.nav.close();
    this.snapshot = this.question = null;
  }

  async play(text) {
    this.refuseIfBlocked();
    const move = await this.nav.readMove(text);
    const send = this.#moveSender(move);
    const { view } = this.nav.position;
    if (move === "pass" && view.gestures.length > 1) return this.#sendOrAsk(move, send);
    const cell = easilyMissedCell(move, view);
    if (!cell) return send();
    return this.#sendOrAsk("place", send, { words: `play ${cell}`, cell });
  }

  declareWin() {
    return this.#moveSender("win")();
  }

  mark(cell) {
    return this.client.send("mark", [this.snapshot.id, cell]);
  }

  /** Sends an action other than a move, such as `resign` or `offer-draw`. */
  act(action, fields) {
    const words = [this.snapshot.id, action];
    return this.#sendOrAsk(action, () => this.client.send("act", words, fields));
  }

  playOn() {
    return this.act("play-on");
  }

  /** Accepts the count with the dead stones that are shown. A lone comma stands for none. */
  acceptCount() {
    return this.act("agree", { dead: this.state.dead.join(",") || "," });
  }

  /** Returns a function that sends a move, which counts only in the present position. */
  #moveSender(move) {
    const words = [this.snapshot.id, this.state.plies + 1, move];
    return () => this.client.send("play", words, { thought: this.clocks.used.toFixed(3) });
  }

  #sendOrAsk(action, send, { words = QUESTIONS[action], cell } = {}) {
    const mustAsk = action === "resign" || (this.snapshot.rated && words);
    if (!mustAsk) return send();
    this.question = { action, words, send, cell };
  }

  async #setState(state, receivedAt) {
    const { nav } = this;
    const { game } = nav;
    const hadStopped = Boolean(game.resumed || game.dead) || nav.tipPosition.result.over;
    const result = finalResult(state);
    const isUncounted = game.tip.move === "pass" && INTERRUPTIONS.includes(result?.reason);
    const resumed = hadStopped && (state.phase === "playing" || isUncounted);
    Object.assign(game, { dead: state.dead, resumed, result });
    if (game.dead || resumed) {
      nav.tipPosition = (await this.referee.start(game, { marking: true })).position;
    }
    [this.snapshot.state, this.#receivedAt] = [state, receivedAt];
    this.clocks.set(state, receivedAt);
  }
}

/** Returns the cell on which a move places a piece, if a single tap may have meant its neighbour. */
function easilyMissedCell(move, view) {
  const { origin, target } = gestureFor(move, view) ?? {};
  return FINGER.matches && view.columns.length > MOST_COLUMNS_FOR_A_FINGER && !origin && target;
}

/** Returns a game's result once it is over. While stones are marked, it is only provisional. */
const finalResult = ({ phase, result }) => (phase === "over" ? result : null);

/** Tells whether a question that was asked in one state of the game may be answered in the next. */
function stillStands({ action }, before, after) {
  const isLasting = action === "resign" || action === "offer-draw";
  const keys = isLasting ? ["phase"] : ["phase", "plies", "dead", "offers", "away"];
  return keys.every((key) => String(before[key]) === String(after[key]));
}
