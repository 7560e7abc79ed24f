// Animates the effects of a move, by showing in turn the views from a ruleset's `stills` hook.

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export class MoveAnimation {
  /** The `{ view, step, ms }` that is shown in place of the real position, or null. */
  frame = null;
  #timer = null;

  constructor(redraw) {
    this.redraw = redraw;
  }

  play([first, ...rest]) {
    this.stop();
    if (!first || reducedMotion.matches) return;
    this.frame = first;
    this.#timer = setTimeout(() => {
      this.play(rest);
      this.redraw();
    }, first.ms);
  }

  stop() {
    clearTimeout(this.#timer);
    this.frame = null;
  }
}
