// The list of finished games, shown a page at a time with the latest first.

import { h, iconButton, patch, plainButton } from "../../dom.js";
import { resultText } from "../../game/notation.js";
import { showDialog } from "../../ui/dialog.js";
import { OUT_OF_REACH } from "./archive.js";

export class FinishedGames {
  element = h("section", { class: "card results", "aria-label": "Finished games" });
  /** The page that the user has turned to, or null to stay on the latest page. */
  #page = null;
  #lastPage = 0;
  #count = -1;

  /** A click on a game calls `showReplay(number)`. */
  constructor(archive, showReplay) {
    Object.assign(this, { archive, showReplay });
  }

  async update(count, pageSize, look, { level = 1 }) {
    if (count === this.#count) return;
    this.#lastPage = Math.max(0, Math.ceil(count / pageSize) - 1);
    Object.assign(this, { look, firstLevel: level });
    if (await this.#load(this.#page ?? this.#lastPage)) this.#count = count;
  }

  async #turnTo(page) {
    if (await this.#load(page)) this.#page = page === this.#lastPage ? null : page;
    else showDialog("Games", h("p", {}, OUT_OF_REACH));
  }

  /** Fetches and draws a page, and returns whether that succeeded. */
  async #load(page) {
    const results = await this.archive.results(page);
    if (!results) return false;
    const rows = results.toReversed().map((result) => this.#row(result));
    const pageButton = (label, iconName, to) => {
      const state = { disabled: to < 0 || to > this.#lastPage, "data-repeats": true };
      return iconButton(label, iconName, () => this.#turnTo(to), state);
    };
    const buttons = [
      pageButton("Later", "back", page + 1),
      pageButton("Earlier", "forward", page - 1),
    ];
    const pager = this.#lastPage > 0 && h("div", { class: "row" }, buttons);
    const list = rows.length
      ? h("ol", {}, rows)
      : h("p", { class: "empty" }, "None has ended yet.");
    patch(this.element, h("header", {}, h("h2", {}, "Games"), pager), list);
    return true;
  }

  #row(result) {
    const { ruleset, solo } = this.look;
    const names = ruleset.players.map((player) => result.players[player]);
    const level = solo ? `Level ${this.firstLevel + result.leg}: ` : "";
    const link = plainButton(
      { onclick: () => this.showReplay(result.game) },
      h("small", {}, result.game),
      h("span", {}, level + names.join(" v ")),
      h("small", {}, resultText(result, { names: result.players, solo, ruleset })),
    );
    return h("li", {}, link);
  }
}
