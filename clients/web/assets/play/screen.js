// Lays out a game: the surface in the middle, and the panels around it.

import { capital, h, patch } from "../dom.js";
import { aboutPanel } from "../panels/about.js";
import { analysisPanel } from "../panels/analysis.js";
import { form } from "../panels/dialog.js";
import { levelList } from "../panels/levels.js";
import { MoveList, stepper } from "../panels/moves.js";
import { playerBar } from "../panels/players.js";
import { actions, hintLine, statusText } from "../panels/status.js";
import { STRENGTHS, isEngine } from "./game.js";
import { Surface } from "./surface.js";

export class Screen {
  #about = h("section", { class: "card about" });
  #far = h("div", { class: "seat far" });
  #near = h("div", { class: "seat near" });
  #analysis = h("section", { class: "analysis" });
  #levels = h("section", { class: "levels" });
  #stepper = h("div", { class: "stepper" });
  #status = h("p", { class: "headline" });
  #lastMove = h("p", { class: "unseen" });
  #notice = h("p", { class: "notice", role: "alert" });
  #hint = h("div", { "aria-live": "polite" });
  #actions = h("div", { class: "actions" });
  #level = null;

  constructor(room, log) {
    this.room = room;
    this.surface = new Surface(room, () => this.#drawAbout());
    this.moves = new MoveList((ply) => room.do(() => room.table.goTo(ply)));
    const said = h("div", { role: "status" }, this.#lastMove, this.#status);
    const foot = h("footer", {}, this.#stepper, this.#moveField());
    this.element = h(
      "main",
      { class: "room", hidden: true },
      this.#far,
      this.surface.element,
      this.#near,
      h("section", { class: "card status" }, said, this.#notice, this.#hint, this.#actions),
      h("div", { class: "card record" }, this.#analysis, this.#levels, this.moves.element, foot),
      h("aside", {}, this.#about, log.element),
    );
  }

  draw() {
    const { room } = this;
    const { table } = room;
    const ply = table.game.plies[table.cursor - 1];
    const step = (plies) => room.do(() => table.goTo(table.cursor + plies));
    this.element.classList.toggle("solo", table.look.solo);
    this.element.dataset.ply = table.cursor;
    this.surface.draw();
    this.drawPlayers();
    this.#drawAbout();
    patch(this.#lastMove, ply && `${capital(ply.player)} played ${ply.name ?? ply.move}.`);
    patch(this.#status, statusText(room));
    patch(this.#notice, room.notice);
    patch(this.#hint, hintLine(room));
    patch(this.#actions, actions(room));
    patch(this.#analysis, !table.look.solo && analysisPanel(room));
    patch(this.#stepper, stepper(table, step));
    this.#drawLevels();
    this.moves.draw(table);
  }

  drawPlayers() {
    const { room } = this;
    const { game, look, frame, last, result } = room.table;
    const bar = (player) =>
      playerBar({
        look,
        view: frame.view,
        player,
        name: this.nameOf(player),
        seconds: game.control ? room.clock.left(player) : undefined,
        onTurn: !result && last.turn === player,
      });
    const { players } = look.ruleset;
    const [near, far] = room.flipped ? [...players].reverse() : players;
    patch(this.#far, look.solo ? this.#task() : bar(far));
    patch(this.#near, !look.solo && bar(near));
  }

  nameOf(player) {
    const { table, people, opponent } = this.room;
    const { game } = table;
    if (game.names[player]) return game.names[player];
    if (isEngine(game, player)) return `${opponent.name}, ${STRENGTHS[game.seats[player]].name}`;
    return people.length === 1 ? "You" : `Player ${people.indexOf(player) + 1}`;
  }

  /** What a puzzle asks. */
  #task() {
    const { level, table } = this.room;
    const unnamed = table.game.start ? "Your own position" : table.look.ruleset.title;
    return h(
      "div",
      { class: "task" },
      h("h2", {}, level ? `${level.level}. ${level.name}` : unnamed),
      h("b", {}, table.look.hooks.caption?.(table.frame.turn, table.frame.view)),
      h("p", {}, level?.text),
    );
  }

  #drawAbout() {
    const { table, reel } = this.room;
    const { comment } = table.game.plies[table.cursor - 1] ?? table.game;
    patch(
      this.#about,
      aboutPanel(this.surface.context(), table.frame.steps, reel.still?.step),
      comment && h("p", { class: "comment" }, comment),
    );
  }

  #drawLevels() {
    const { room } = this;
    patch(this.#levels, room.table.levels.length > 0 && levelList(room));
    const current = this.#levels.querySelector("[aria-current]");
    if (current && current !== this.#level) {
      const list = current.closest("ol");
      const top = current.offsetTop - list.scrollTop;
      const hidden = top < 0 || top + current.offsetHeight > list.clientHeight;
      if (hidden) list.scrollTop = current.offsetTop - list.clientHeight / 2;
    }
    this.#level = current;
  }

  #moveField() {
    const { room } = this;
    const submit = ({ move }, typed) => {
      typed.reset();
      room.do(() => (room.active ? room.play(move.trim()) : room.refused("It is not your move.")));
    };
    const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
    const field = { name: "move", placeholder: "Type a move", "aria-label": "Type a move" };
    return form(submit, h("input", { ...field, ...plain, required: true }));
  }
}
