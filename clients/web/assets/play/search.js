// Keeps a session thinking about the one thing that is wanted now.

import { Refusal } from "../protocol/connection.js";

export class Search {
  #subject = null;
  #ticket = null;
  #running = false;

  constructor(session, refused) {
    this.session = session;
    this.refused = refused;
  }

  /**
   * Stop any other work, and run `job(session, wanted)` for this subject, or nothing for none.
   * A job asks `wanted()` before it starts a search, and before it uses the answer.
   */
  want(subject, job) {
    if ((subject || null) === this.#subject) return;
    const ticket = (this.#ticket = {});
    const wanted = () => ticket === this.#ticket;
    this.#subject = subject || null;
    if (this.#running) this.session.stop();
    if (!subject) return;
    const work = async (session) => {
      this.#running = true;
      try {
        if (wanted()) await job(session, wanted);
      } finally {
        this.#running = false;
      }
    };
    this.session.run(work).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      if (wanted()) this.refused(error.message);
    });
  }
}
