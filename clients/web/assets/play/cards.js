// The cards that a game is laid out on. The stage holds what a phone must show together.

import { h } from "../dom.js";
import { form } from "../panels/dialog.js";
import { MoveList } from "../panels/moves.js";

export class Cards {
  about = h("section", { class: "card about" });
  far = h("div", { class: "seat far" });
  near = h("div", { class: "seat near" });
  status = h("p", { class: "headline" });
  notice = h("p", { class: "notice", role: "alert" });
  advice = h("div", { "aria-live": "polite" });
  stepper = h("div", { class: "stepper" });
  actions = h("div", { class: "actions" });
  tools = h("div", { class: "tools" });

  /** A page's own parts go before the `status` and the `record`, and at the end of the `aside`. */
  constructor(room, board, { status = [], record = [], aside = [] } = {}) {
    this.moves = new MoveList((node) => room.do(() => room.table.goTo(node)));
    const state = h(
      "section",
      { class: "card status" },
      h("div", { role: "status" }, status, this.status),
      h("div", { class: "words" }, this.notice, this.advice),
      this.stepper,
      this.actions,
    );
    const foot = h("footer", {}, moveField(room, this.notice), this.tools);
    this.element = h(
      "main",
      { class: "room", hidden: true },
      h("div", { class: "stage" }, this.far, board, this.near, state),
      h("div", { class: "card record" }, record, this.moves.element, foot),
      h("aside", {}, this.about, aside),
    );
  }
}

/** Where a move is typed. A refusal brings the `notice` into view. */
function moveField(room, notice) {
  const submit = async ({ move }, typed) => {
    typed.reset();
    await room.do(() => room.play(move.trim()));
    if (room.notice) notice.scrollIntoView({ block: "nearest" });
  };
  const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  const field = { name: "move", placeholder: "Type a move", "aria-label": "Type a move" };
  return form(submit, h("input", { ...field, ...plain, required: true }));
}
