// The first page: a card for each ruleset.

import { Board } from "../board/board.js";
import { button, h } from "../dom.js";
import { newGame } from "../play/game.js";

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
      h("div", { class: "cards" }, [...looks.values()].map((l) => this.#card(l, session, setUp))),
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
      h("h2", {}, title),
      h("p", {}, summary),
      h("footer", {}, link, !look.solo && button("Set up…", null, () => setUp(look))),
    );
  }
}

/** The view module's picture, or else the ruleset's own start. */
async function cover(look, session) {
  if (look.hooks.cover) return { kinds: {}, gestures: [], ...look.hooks.cover(look.ruleset) };
  return session.run(async () => {
    await session.follow(newGame(look.ruleset.name));
    return JSON.parse(await session.ask("view"));
  });
}
