// What a person can do at the board: it joins the table, the engine, the clocks and storage.

import { keep, recall } from "../storage.js";
import { Analysis } from "./analysis.js";
import { Clock } from "./clock.js";
import { isEngine, newGame, rematch } from "./game.js";
import { Opponent } from "./opponent.js";
import { Reel } from "./reel.js";
import { Table } from "./table.js";

const TICK_MS = 100;

export class Room {
  clock = new Clock();
  flipped = false;
  /** A refusal to show, until the next action. */
  notice = "";
  #saved = "";

  /** `redraw()` is called after every change, and `ontick()` while a clock runs. */
  constructor(server, session, looks, { redraw, ontick }) {
    Object.assign(this, { server, redraw });
    this.table = new Table(session, looks, this);
    this.reel = new Reel(redraw);
    this.analysis = new Analysis(server.session("analysis"), this.table);
    this.opponent = new Opponent(server.session("engine"), this.table, this.clock, {
      move: (move) => this.play(move),
      resign: (player) => this.lose(player, "resign"),
    });
    setInterval(() => this.#tick(ontick), TICK_MS);
    addEventListener("pagehide", () => this.#save());
    document.addEventListener("visibilitychange", () => this.#save());
  }

  /** Do something that the person asked for. It cuts short an animation. */
  do(action) {
    return this.table.do(() => {
      this.notice = "";
      this.reel.stop();
      return action();
    });
  }

  /** The players whom people play. */
  get people() {
    const { game, look } = this.table;
    return look.ruleset.players.filter((player) => !isEngine(game, player));
  }

  /** The person who would resign or place a piece now. */
  get person() {
    return this.people.length === 1 ? this.people[0] : this.table.last.turn;
  }

  get active() {
    return this.table.yourTurn && this.server.online && !this.opponent.paused;
  }

  get canUndo() {
    const { game } = this.table;
    return Boolean(game.ending) || this.#undoTo() >= 0;
  }

  /** The fewest turns in which each level of the puzzle has been solved here. */
  get progress() {
    return recall(`progress.${this.table.game.ruleset}`, { shared: true }) ?? {};
  }

  /** The level in hand, unless the game began from another position. */
  get level() {
    const { game, levels } = this.table;
    return game.start ? undefined : levels[game.settings.level - 1];
  }

  // Actions, to be called inside `do`.

  async open(game) {
    await this.table.open(game);
    const { players } = this.table.look.ruleset;
    this.flipped = this.people.length === 1 && this.people[0] !== players[0];
    this.opponent.paused = false;
    this.analysis.reset();
  }

  /** Open a game that leaves the stored one alone until something happens in it. */
  async openUnsaved(game) {
    await this.open(game);
    this.#saved = JSON.stringify(Object.assign(game, { finished: false }));
  }

  restart() {
    return this.open(rematch(this.table.game));
  }

  openLevel(level) {
    return this.open(newGame(this.table.game.ruleset, { settings: { level } }));
  }

  async play(move) {
    this.clock.press(await this.table.play(move));
    const { game, result } = this.table;
    if (!result?.winner || !this.level) return;
    const { level } = this.level;
    const best = Math.min(this.progress[level] ?? Infinity, game.plies.length);
    keep(`progress.${game.ruleset}`, { ...this.progress, [level]: best });
  }

  lose(player, reason) {
    const winner = this.table.look.ruleset.players.find((other) => other !== player);
    this.table.game.ending = { winner, reason };
  }

  /** Take back a person's resignation or fallen flag, or else their last move. */
  async undo() {
    const { game, last } = this.table;
    if (!this.canUndo) return;
    const conceded = game.ending && !last.result.over && !this.#beatEngine;
    await this.playFrom(conceded ? game.plies.length : Math.max(0, this.#undoTo()));
    this.opponent.paused = !this.people.length;
  }

  flip() {
    this.flipped = !this.flipped;
  }

  hint() {
    if (this.active) this.analysis.hinting = { frame: this.table.frame };
  }

  async playFrom(ply) {
    await this.table.cut(ply);
    this.clock.rewind();
  }

  // What the table tells.

  changed() {
    const { table, opponent } = this;
    const waiting = !table.game || table.result || opponent.paused || !this.server.online;
    this.clock.run(table.game, !waiting && table.game.plies.length > 0 && table.last.turn);
    opponent.sync();
    this.analysis.sync();
    this.#save();
    this.redraw();
  }

  moved(before, after) {
    this.reel.play(this.table.look.hooks.stills?.(before.view, after.view, after.steps) ?? []);
  }

  refused(message) {
    this.notice = message;
  }

  /** An engine that was let off its resignation would only resign again. */
  get #beatEngine() {
    return this.people.length === 1 && this.table.result.winner === this.people[0];
  }

  #undoTo() {
    const { game } = this.table;
    const isPerson = ({ player }) => !this.people.length || !isEngine(game, player);
    return game.plies.findLastIndex(isPerson);
  }

  #tick(ontick) {
    const { clock, table } = this;
    const fallen = () => clock.running && !clock.left(clock.running);
    if (clock.running) ontick();
    if (fallen()) table.do(() => fallen() && this.lose(clock.running, "time"));
  }

  #save() {
    const { game } = this.table;
    if (!game) return;
    this.clock.run(game, this.clock.running);
    game.finished = Boolean(this.table.result);
    const state = JSON.stringify(game);
    if (state === this.#saved) return; // an idle tab must not write over another's newer game
    this.#saved = state;
    if (!keep(`game.${game.ruleset}`, game)) {
      this.notice ||= "This browser will not store the game, so save it before you leave.";
    }
  }
}
