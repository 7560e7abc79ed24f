// The first page: a card for each ruleset.

import { Board } from "../board/board.js";
import { button, h } from "../dom.js";
import { newGame } from "../play/game.js";

/** How far down the list of legal moves each move of a stand-in cover is. */
const COVER_MOVES = [0.5, 0.5, 0.3, 0.6, 0.6, 0.3, 0.5, 0.2, 0.8];

export class Lobby {
  element = h("main", { class: "lobby", hidden: true });
  #links = new Map();
  #notice = h("p", { class: "notice", role: "alert" });

  /** `setUp(look)` opens the dialog for a new game. */
  constructor(looks, session, setUp) {
    this.element.append(
      h("h1", {}, "Choose a game"),
      h("p", { class: "lead" }, "Play an engine or a friend, or watch two engines play."),
      this.#notice,
      h(
        "div",
        { class: "cards" },
        [...looks.values()].map((l) => this.#card(l, session, setUp)),
      ),
    );
  }

  /** `stored(name)` gives the game that was last played under a ruleset, if any. */
  draw(stored, notice) {
    this.#notice.textContent = notice;
    for (const [name, link] of this.#links) {
      const game = stored(name);
      link.textContent = game?.plies.length && !game.finished ? "Continue" : "Play";
    }
  }

  #card(look, session, setUp) {
    const { name, title, summary } = look.ruleset;
    const href = look.address;
    const board = new Board({ label: "", cells: false, coordinates: false });
    const link = h("a", { class: "button primary", href });
    this.#links.set(name, link);
    cover(look, session).then((view) => board.draw(view, look), console.error);
    return h(
      "section",
      { class: "card", "aria-label": title },
      h("a", { class: "cover", href, tabindex: -1, "aria-hidden": "true" }, board.element),
      h("h2", {}, h("a", { href, tabindex: -1 }, title)),
      h("p", {}, summary),
      h("footer", {}, link, !look.solo && button("Set up…", null, () => setUp(look))),
    );
  }
}

/** The view module's picture, or else the ruleset after a few arbitrary moves. */
async function cover(look, session) {
  if (look.hooks.cover) return { kinds: {}, gestures: [], ...look.hooks.cover(look.ruleset) };
  return session.run(async () => {
    const game = newGame(look.ruleset.name);
    for (const share of COVER_MOVES) {
      await session.follow(game);
      const legal = await session.ask("legal").then((words) => words.match(/\S+/g));
      if (legal) game.plies.push({ move: legal[Math.floor(share * legal.length)] });
    }
    await session.follow(game);
    return JSON.parse(await session.ask("view"));
  });
}
