// The panel that shows the protocol's lines as they pass, with a field in which to try a command.

import { h } from "../../../dom.js";
import { form } from "../../../ui/dialog.js";

const MAX_LINES = 400;
const FLOOD_LINES = 20;
const MAX_CHARACTERS = 4000;
/** The log stops following new lines once the reader has scrolled back this far. */
const FOLLOW_PIXELS = 200;

export class ProtocolLog {
  /** The function that is called with each typed command. */
  onCommand = null;
  #list = h("ol", { class: "lines", tabindex: 0, "aria-label": "Protocol lines" });
  #pending = [];
  #isFollowing = true;

  constructor() {
    const submit = ({ line }, element) => {
      element.reset();
      this.onCommand(line);
    };
    const input = { name: "line", placeholder: "Try a command: help", "aria-label": "Command" };
    const field = h("input", { ...input, autocomplete: "off", autocapitalize: "off" });
    const title = h("summary", {}, "Protocol");
    this.element = h("details", { class: "card log" }, title, this.#list, form(submit, field));
    new ResizeObserver(() => this.#scroll()).observe(this.#list);
  }

  add(session, direction, line) {
    if (!this.#pending.length) this.#flushSoon(0);
    this.#pending.push({ session, direction, line });
  }

  /** Waits out a flood, such as the opening of a long game, whose lines would only slow the page. */
  #flushSoon(seen) {
    const isFlooded = () => this.#pending.length - seen > FLOOD_LINES;
    setTimeout(() => (isFlooded() ? this.#flushSoon(this.#pending.length) : this.#flush()), 50);
  }

  #flush() {
    const list = this.#list;
    const scrolledBack = list.scrollHeight - list.scrollTop - list.clientHeight;
    const endsInAnalysis = () => list.lastChild?.querySelector("code").textContent.match(/^rank=/);
    this.#isFollowing = scrolledBack < FOLLOW_PIXELS || !list.checkVisibility();
    for (const entry of this.#pending.splice(0).slice(-MAX_LINES)) {
      // An analysis would flood the panel, so each of its reports replaces the one before.
      while (entry.line.startsWith("rank=1 ") && endsInAnalysis()) list.lastChild.remove();
      list.append(item(entry));
    }
    while (list.childElementCount > MAX_LINES) list.firstChild.remove();
    this.#scroll();
  }

  #scroll() {
    if (this.#isFollowing) this.#list.scrollTop = this.#list.scrollHeight;
  }
}

function item({ session, direction, line }) {
  const text = line.length > MAX_CHARACTERS ? `${line.slice(0, MAX_CHARACTERS)}…` : line;
  const unfold = ({ currentTarget }) => currentTarget.classList.toggle("unfolded");
  return h(
    "li",
    { class: direction, onclick: unfold },
    h("span", {}, direction === "sent" ? "›" : "‹"),
    h("code", {}, text),
    session !== "board" && h("span", { class: "session" }, session),
  );
}
