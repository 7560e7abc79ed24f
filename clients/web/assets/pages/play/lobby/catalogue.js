// The searchable list of the libraries' games under the lobby, and how to install missing ones.

import { h, patch } from "../../../dom.js";
import { rulesetAddress } from "../../../game/addresses.js";
import { listedGames, searchGames } from "../../../game/listing.js";
import { fetchJson, plural } from "../../../util.js";

/** Each key is the prefix of a library's rulesets, and the name of the extra that installs it. */
const LIBRARIES = {
  spiel: { title: "Board games", source: "OpenSpiel" },
  fairy: { title: "Chess variants, shogi and xiangqi", source: "Fairy-Stockfish" },
};

export const libraryOf = ({ name }) => Object.keys(LIBRARIES).find((p) => name.startsWith(`${p}:`));

export class Catalogue {
  element = h("section", { class: "catalogue", "aria-label": "More games" });
  #matches = h("div");
  #count = h("small", { role: "status" });

  /** `rulesets` are all that can be played. Those with a card of their own are only searched. */
  constructor(rulesets) {
    this.rulesets = rulesets;
  }

  async draw() {
    const oninput = ({ target }) => {
      this.#search(target.value);
      this.element.scrollIntoView({ block: "nearest" });
    };
    const label = "Search the games";
    const field = h("input", { type: "search", placeholder: label, "aria-label": label, oninput });
    if (this.rulesets.some(libraryOf)) {
      const header = h("header", {}, h("h2", {}, "More games"), this.#count, field);
      this.element.append(header, this.#matches);
      this.#search("");
    }
    this.element.append(...Object.entries(await fetchJson("missing-extras")).map(installAdvice));
  }

  #search(text) {
    const isSearch = Boolean(text.trim());
    const { rulesets } = this;
    const games = isSearch ? searchGames(rulesets, text) : listedGames(rulesets).filter(libraryOf);
    patch(this.#count, plural(games.length, "game"));
    patch(this.#matches, isSearch ? links(games) : sections(games));
  }
}

function links(games) {
  const link = ({ name, title }) => h("li", {}, h("a", { href: rulesetAddress(name) }, title));
  return h("ul", {}, games.map(link));
}

/** Lists the best-known games, and then the others of each library. */
function sections(games) {
  const section = (heading, own) => own.length > 0 && [h("h3", {}, heading), links(own)];
  const ofLibrary = ([prefix, { title, source }]) => {
    const heading = [title, " ", h("small", {}, `by the rules of ${source}`)];
    const own = games.filter((game) => !game.rank && libraryOf(game) === prefix);
    return section(heading, own);
  };
  const ranked = games.filter(({ rank }) => rank);
  return [section("Best known", ranked), Object.entries(LIBRARIES).map(ofLibrary)];
}

function installAdvice([extra, command]) {
  const { title, source } = LIBRARIES[extra];
  const advice = `${title} from ${source} need an extra on the server: `;
  return h("p", {}, advice, h("code", {}, command));
}
