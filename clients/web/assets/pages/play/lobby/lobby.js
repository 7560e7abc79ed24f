// The lobby, which has a card for each game that the engine plays, apart from the libraries' games.

import { Board } from "../../../board/board.js";
import { button, h, noticeBox } from "../../../dom.js";
import { rulesetAddress } from "../../../game/addresses.js";
import { hasEnded, newGame } from "../../../game/game.js";
import { latestGames } from "../../../game/saved-games.js";
import { tutorialLink } from "../../../game/tutorial.js";
import { Catalogue, libraryOf } from "./catalogue.js";

/** A ruleset with no cover shows a few moves. Each is this far down the list of legal moves. */
const COVER_MOVES = [0.5, 0.5, 0.3, 0.6, 0.6, 0.3, 0.5, 0.2, 0.8];

const rankOf = ({ hooks, ruleset }) => hooks.rank?.(ruleset) || Number.MAX_SAFE_INTEGER;

export class Lobby {
  element = h("main", { class: "lobby", hidden: true });
  #playLinks = new Map();
  /** The functions that draw the covers and the catalogue. They run on the first `draw`. */
  #deferred = [];
  #notice = noticeBox();

  /** `setUpGame(look)` opens the dialog for a new game. */
  constructor(looks, session, setUpGame) {
    const friend = h("a", { href: "arena", hidden: true }, "Send a friend a link");
    const hasArena = session.request("known_command arena-seek").catch(() => {});
    hasArena.then((reply) => (friend.hidden = reply !== "true"));
    const playable = [...looks.values()].filter(({ ruleset }) => !ruleset.unplayable);
    const featured = playable.filter(({ ruleset }) => !libraryOf(ruleset));
    featured.sort((a, b) => rankOf(a) - rankOf(b));
    const cards = featured.map((look) => this.#card(look, session, setUpGame));
    const catalogue = new Catalogue(playable.map(({ ruleset }) => ruleset));
    this.element.append(
      h("h1", {}, "Choose a game"),
      h("p", { class: "lead" }, "Play an engine or a friend, or watch two engines play. ", friend),
      this.#notice,
      h("div", { class: "cards" }, cards),
      catalogue.element,
    );
    this.#deferred.push(() => catalogue.draw());
  }

  draw(notice) {
    const latest = latestGames();
    this.#notice.textContent = notice;
    for (const draw of this.#deferred.splice(0)) draw().catch(console.error);
    for (const [name, link] of this.#playLinks) {
      const game = latest.get(name);
      link.textContent = game?.tip.ply && !hasEnded(game) ? "Continue" : "Play";
    }
  }

  #card(look, session, setUpGame) {
    const { name, title, summary } = look.ruleset;
    const href = rulesetAddress(name);
    const board = new Board({ label: "", cells: false, coordinates: false });
    const link = h("a", { class: "button primary", href });
    this.#playLinks.set(name, link);
    this.#deferred.push(async () => board.draw(await coverView(look, session), look));
    return h(
      "section",
      { class: "card", "aria-label": title },
      h("a", { class: "cover", href, tabindex: -1, "aria-hidden": "true" }, board.element),
      h("h2", {}, h("a", { href, tabindex: -1 }, title)),
      h("p", {}, summary, " ", tutorialLink(look)),
      h("footer", {}, link, !look.solo && button("Set up…", null, () => setUpGame(look))),
    );
  }
}

/** Returns the view module's cover, or else the view after a few arbitrary moves. */
function coverView(look, session) {
  if (look.hooks.cover) return { kinds: {}, gestures: [], ...look.hooks.cover(look.ruleset) };
  return session.run(async () => {
    const [game, plies] = [newGame(look.ruleset.name), []];
    for (const share of COVER_MOVES) {
      await session.syncTo(game, plies);
      const legal = (await session.ask("legal")).match(/\S+/g);
      if (legal) plies.push({ move: legal[Math.floor(share * legal.length)] });
    }
    await session.syncTo(game, plies);
    return JSON.parse(await session.ask("view"));
  });
}
