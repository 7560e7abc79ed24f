// The players' clocks, with Fischer's increment. The seconds left are kept in the game.

export class Clock {
  #game = null;
  #player = null;
  #since = 0;

  /** The player whose clock runs, if any. */
  get running() {
    return this.#player;
  }

  /** Run one player's clock, or no one's. */
  run(game, player) {
    if (this.#player) this.#game.clocks[this.#player] = this.left(this.#player);
    this.#game = game;
    this.#player = (game?.control && player) || null;
    this.#since = performance.now();
  }

  left(player) {
    const { clocks, control } = this.#game;
    const spent = player === this.#player ? (performance.now() - this.#since) / 1000 : 0;
    return Math.max(0, (clocks[player] ?? control.base) - spent);
  }

  /** Pay the increment for a ply just made, and note in it the time left. */
  press(ply) {
    const game = this.#game;
    if (!game.control) return;
    this.run(game, null);
    game.clocks[ply.player] = this.left(ply.player) + game.control.increment;
    ply.clock = Number(game.clocks[ply.player].toFixed(2));
  }

  /** Set the clocks as they stood after the game's last ply. */
  rewind() {
    const game = this.#game;
    this.run(game, null);
    game.clocks = Object.fromEntries(game.plies.map(({ player, clock }) => [player, clock]));
  }
}

export function clockText(seconds) {
  if (seconds < 10) return `0:0${(Math.floor(seconds * 10) / 10).toFixed(1)}`;
  const whole = Math.floor(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
