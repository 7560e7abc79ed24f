// Tells the referee when the clocks should run, and asks for its decision when a clock shows zero.

import { TICK_MS } from "../../game/clocks.js";

export class ClockSync {
  #isAsking = false;

  constructor(controller, onTick) {
    this.controller = controller;
    setInterval(() => this.#tick(onTick), TICK_MS);
  }

  sync() {
    const { server, clocks, referee, nav } = this.controller;
    if (!server.online) {
      clocks.stop();
      referee.clocksRunning = false;
    }
    if (nav.game && this.#shouldRun !== referee.clocksRunning) this.#askReferee();
  }

  /** The clocks start with the first move. */
  get #shouldRun() {
    const { phase, paused, server, clocks, nav } = this.controller;
    return phase === "playing" && !paused && server.online && clocks.exist && nav.game.tip.ply > 0;
  }

  #tick(onTick) {
    const { clocks } = this.controller;
    if (!clocks.runningFor) return;
    onTick();
    if (!clocks.of(clocks.runningFor).face) this.#askReferee();
  }

  #askReferee() {
    const { nav, referee } = this.controller;
    if (this.#isAsking) return;
    this.#isAsking = true;
    const ask = async () =>
      nav.game && this.controller.setContest(await referee.runClocks(nav.game, this.#shouldRun));
    nav.enqueue(() => ask().finally(() => (this.#isAsking = false)));
  }
}
