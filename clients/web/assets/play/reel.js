// Shows what a move set off, one still after another.

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class Reel {
  /** `{ view, step, ms }` in place of the real position, or null. */
  still = null;
  #timer = null;

  constructor(onchange) {
    this.onchange = onchange;
  }

  play([first, ...rest]) {
    this.stop();
    if (!first || reducedMotion.matches) return;
    this.still = first;
    this.#timer = setTimeout(() => {
      this.play(rest);
      this.onchange();
    }, first.ms);
  }

  stop() {
    clearTimeout(this.#timer);
    this.still = null;
  }
}
