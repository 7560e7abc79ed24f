// The searchable list of the libraries' games under the lobby, and how to install missing ones.

import { h, patch } from "../../../dom.js";
import { rulesetAddress } from "../../../game/addresses.js";
import { fetchJson, plural } from "../../../util.js";

/** Each key is the prefix of a library's rulesets, and the name of the extra that installs it. */
const LIBRARIES = {
  spiel: { title: "Board games", source: "OpenSpiel" },
  fairy: { title: "Chess variants, shogi and xiangqi", source: "Fairy-Stockfish" },
};

export const libraryOf = ({ name }) => Object.keys(LIBRARIES).find((p) => name.startsWith(`${p}:`));

const normalise = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

export class Catalogue {
  element = h("section", { class: "catalogue", "aria-label": "More games" });
  #matches = h("div");
  #count = h("small", { role: "status" });

  constructor(rulesets) {
    this.rulesets = rulesets;
  }

  async draw() {
    const oninput = ({ target }) => this.#search(target.value);
    const label = "Search the games";
    const field = h("input", { type: "search", placeholder: label, "aria-label": label, oninput });
    if (this.rulesets.length) {
      const header = h("header", {}, h("h2", {}, "More games"), this.#count, field);
      this.element.append(header, this.#matches);
      this.#search("");
    }
    this.element.append(...(await fetchJson("missing-extras")).map(installAdvice));
  }

  #search(text) {
    const words = text.split(/\s+/).map(normalise);
    const isMatch = ({ name, title }) => words.every((w) => normalise(name + title).includes(w));
    const matches = this.rulesets.filter(isMatch);
    const link = ({ name, title }) => h("li", {}, h("a", { href: rulesetAddress(name) }, title));
    const section = ([prefix, { title, source }]) => {
      const links = matches.filter((ruleset) => libraryOf(ruleset) === prefix).map(link);
      const heading = h("h3", {}, title, " ", h("small", {}, `by the rules of ${source}`));
      return links.length > 0 && [heading, h("ul", {}, links)];
    };
    patch(this.#count, plural(matches.length, "game"));
    patch(this.#matches, Object.entries(LIBRARIES).map(section));
  }
}

function installAdvice(extra) {
  const { title, source } = LIBRARIES[extra];
  const command = h("code", {}, `pip install "turnwire[${extra}]"`);
  return h("p", {}, `${title} from ${source} need an extra on the server: `, command);
}
