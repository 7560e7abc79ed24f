// Runs one search at a time in a session, and stops it as soon as a different search is wanted.

import { ifRefused } from "./connection.js";

export class SearchRunner {
  #subject = null;
  #generation = 0;
  #running = false;

  constructor(session, onRefusal) {
    Object.assign(this, { session, onRefusal });
  }

  /**
   * Stops the current search and runs `job(session, isWanted)`, unless `subject` is the same as
   * last time. With no subject, nothing is run. A job must check `isWanted()` before it starts a
   * search, and again before it uses the answer.
   */
  switchTo(subject, job) {
    if ((subject || null) === this.#subject) return;
    const generation = ++this.#generation;
    const isWanted = () => generation === this.#generation;
    this.#subject = subject || null;
    if (this.#running) this.session.stop();
    if (!subject) return;
    const work = async (session) => {
      this.#running = true;
      try {
        if (isWanted()) await job(session, isWanted);
      } finally {
        this.#running = false;
      }
    };
    this.session.run(work).catch(ifRefused((message) => isWanted() && this.onRefusal(message)));
  }
}
