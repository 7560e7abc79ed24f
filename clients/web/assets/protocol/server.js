// Opens a page's connections to the server, holds their token, and tracks whether they are up.

import { Connection, Refusal } from "./connection.js";
import { Session } from "./session.js";
import { formatWords } from "./syntax.js";

export class Server {
  /** The token is held only in memory, and is never stored. */
  #token = null;
  #tokenPrompt = null;
  #lostSessions = new Set();

  /**
   * `trace(sessionName, direction, line)` sees every line. `askToken(wasWrong)` resolves to what
   * the user types. `onChange()` is called whenever `online` changes.
   */
  constructor({ trace = () => {}, askToken, onChange = () => {} } = {}) {
    Object.assign(this, { trace, askToken, onChange });
  }

  get online() {
    return !this.#lostSessions.size;
  }

  session(name, options) {
    return new Session(this, name, options);
  }

  isLost(session) {
    return this.#lostSessions.has(session);
  }

  setLost(session, isLost) {
    const wasOnline = this.online;
    if (isLost) this.#lostSessions.add(session);
    else this.#lostSessions.delete(session);
    if (this.online !== wasOnline) this.onChange();
  }

  /** Opens a connection, and asks the user for the token until the server accepts it. */
  async connect(name, onClose) {
    const trace = (direction, line) => this.trace(name, direction, line);
    const connection = new Connection(trace, onClose);
    for (;;) {
      const token = this.#token;
      try {
        await connection.ask(token === null ? "protocol_version" : formatWords("auth", token));
        return connection;
      } catch (error) {
        if (!(error instanceof Refusal && /token/i.test(error.message))) throw error;
        if (token === this.#token) await this.#renewToken();
      }
    }
  }

  async #renewToken() {
    this.#tokenPrompt ??= this.askToken(this.#token !== null);
    this.#token = await this.#tokenPrompt;
    this.#tokenPrompt = null;
  }
}
