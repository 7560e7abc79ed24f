// Fetches a match's state and its finished games. The server stops when the match ends, so it then
// sends copies of its last replies, from which the page goes on.

import { fetchJson } from "../../util.js";

/** The text for a game, or a page of results, that was not among the copies. */
export const OUT_OF_REACH =
  "The server has stopped, and this page has copies of only the latest games. To see them all, " +
  `run: turnwire report FILE --web-port ${location.port}`;

export class Archive {
  /** The replies that the server has sent ahead, by their paths under `match/`. */
  #copies = new Map();
  #socket = new WebSocket(new URL("match/ending", location.href.replace(/^http/, "ws")));
  /** Resolves when the match has ended, and the last copy has arrived. */
  complete = new Promise((resolve) => {
    this.#socket.onmessage = ({ data }) => {
      const [path, reply] = JSON.parse(data);
      if (path) this.#copies.set(path, reply);
      else resolve();
    };
  });

  /** Lets the server stop, once the copies are complete. Until then, a page can finish loading. */
  async release() {
    await this.complete;
    this.#socket.close();
  }

  /** Resolves to the match's present state, or to null if that can no longer be had. */
  live() {
    return this.#get("live");
  }

  /** Resolves to one page of results, or to null. */
  results(page) {
    return this.#get(`results/${page}`);
  }

  /** Resolves to a game with its packed `replay`, or to null. */
  game(number) {
    return this.#get(`games/${number}`);
  }

  async #get(path) {
    return this.#copies.get(path) ?? fetchJson(`match/${path}`).catch(() => null);
  }
}
