// The protocol's lines as they pass, and a field to try a command.

import { h } from "../dom.js";
import { form } from "./dialog.js";

const KEPT_LINES = 400;
const FOLLOW_PIXELS = 200;
const KEPT_CHARACTERS = 4000;

export class Log {
  #lines = h("ol", { class: "lines", tabindex: 0, "aria-label": "Protocol lines" });
  #pending = [];
  /** False while the reader has scrolled back. */
  #following = true;

  /** `send(line)` takes what is typed. */
  constructor(send) {
    const submit = ({ line }, typed) => {
      typed.reset();
      send(line);
    };
    const field = { name: "line", placeholder: "Try a command: help", autocomplete: "off" };
    this.element = h(
      "details",
      { class: "card log" },
      h("summary", {}, "Protocol"),
      this.#lines,
      form(submit, h("input", { ...field, "aria-label": "Command", autocapitalize: "off" })),
    );
    new ResizeObserver(() => this.#scroll()).observe(this.#lines);
  }

  add(session, direction, line) {
    if (!this.#pending.length) setTimeout(() => this.#flush(), 50);
    this.#pending.push({ session, direction, line });
  }

  #flush() {
    const list = this.#lines;
    const hidden = list.scrollHeight - list.scrollTop - list.clientHeight;
    this.#following = hidden < FOLLOW_PIXELS || !list.checkVisibility();
    for (const entry of this.#pending.splice(0).slice(-KEPT_LINES)) {
      // An analysis would flood the panel, so each report takes the place of the one before.
      if (entry.line.startsWith("rank=1 ")) {
        while (list.lastChild?.querySelector("code").textContent.startsWith("rank=")) {
          list.lastChild.remove();
        }
      }
      list.append(item(entry));
    }
    while (list.childElementCount > KEPT_LINES) list.firstChild.remove();
    this.#scroll();
  }

  #scroll() {
    if (this.#following) this.#lines.scrollTop = this.#lines.scrollHeight;
  }
}

function item({ session, direction, line }) {
  const text = line.length > KEPT_CHARACTERS ? `${line.slice(0, KEPT_CHARACTERS)}…` : line;
  const unfold = ({ currentTarget }) => currentTarget.classList.toggle("whole");
  return h(
    "li",
    { class: direction, onclick: unfold },
    h("span", { class: "way" }, direction === "sent" ? "›" : "‹"),
    h("code", {}, text),
    session !== "board" && h("span", { class: "session" }, session),
  );
}
