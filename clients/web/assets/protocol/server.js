// The server as a page sees it: whether it can be reached, and the token that it may want.

import { Connection, Refusal } from "./connection.js";
import { Session } from "./session.js";
import { writeWord } from "./words.js";

export class Server {
  /** Held in memory only. */
  #token = null;
  #asking = null;
  #lost = new Set();

  /** `trace(session, direction, line)`; `askToken(wasWrong)` promises what the user types. */
  constructor({ trace = () => {}, askToken, onchange = () => {} }) {
    Object.assign(this, { trace, askToken, onchange });
  }

  get online() {
    return !this.#lost.size;
  }

  session(name, options) {
    return new Session(this, name, options);
  }

  reaches(session) {
    return !this.#lost.has(session);
  }

  report(session, reachable) {
    const before = this.online;
    if (reachable) this.#lost.delete(session);
    else this.#lost.add(session);
    if (this.online !== before) this.onchange();
  }

  /** A connection that the server has admitted. */
  async connect(name, onclose) {
    const trace = (direction, line) => this.trace(name, direction, line);
    const connection = new Connection(trace, onclose);
    for (;;) {
      const token = this.#token;
      try {
        await connection.ask(token === null ? "protocol_version" : `auth ${writeWord(token)}`);
        return connection;
      } catch (error) {
        if (!(error instanceof Refusal && /token/i.test(error.message))) throw error;
        if (token === this.#token) await this.#renewToken();
      }
    }
  }

  async #renewToken() {
    this.#asking ??= this.askToken(this.#token !== null);
    this.#token = await this.#asking;
    this.#asking = null;
  }
}
