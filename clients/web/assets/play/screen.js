// Fills the cards of a game on the board's page.

import { capital, h, patch } from "../dom.js";
import { nameOf } from "../game/game.js";
import { aboutPanel } from "../panels/about.js";
import { actions, gameTools } from "../panels/actions.js";
import { analysisPanel, showsValues } from "../panels/analysis.js";
import { levelList } from "../panels/levels.js";
import { stepper } from "../panels/moves.js";
import { playerBar } from "../panels/players.js";
import { adviceLine, statusText } from "../panels/status.js";
import { Cards } from "./cards.js";
import { clockAt } from "./clock.js";
import { Surface } from "./surface.js";

export class Screen {
  #analysis = h("section", { class: "analysis" });
  #levels = h("section", { class: "levels" });
  #lastMove = h("p", { class: "unseen" });
  #level = null;
  #cards;

  /** `edit()` opens the editor of positions. */
  constructor(room, log, edit) {
    Object.assign(this, { room, edit });
    this.surface = new Surface(room, () => this.#drawAbout());
    this.#cards = new Cards(room, this.surface.element, {
      status: [this.#lastMove],
      record: [this.#analysis, this.#levels],
      aside: [log.element],
    });
    this.element = this.#cards.element;
  }

  draw() {
    const { room } = this;
    const { table } = room;
    const { game, look, node } = table;
    const step = (moves) => room.do(() => table.goTo(table.reach(moves)));
    this.element.classList.toggle("solo", look.solo);
    this.element.classList.toggle("lesson", Boolean(game.lesson));
    this.element.dataset.ply = node.ply;
    this.surface.draw();
    this.drawPlayers();
    this.#drawAbout();
    patch(this.#lastMove, node.move && `${capital(node.player)} played ${node.name ?? node.move}.`);
    patch(this.#cards.status, statusText(room));
    patch(this.#cards.notice, room.notice);
    patch(this.#cards.advice, adviceLine(room));
    patch(this.#cards.actions, actions(room));
    patch(this.#cards.tools, !game.lesson && gameTools(room, this.edit));
    patch(this.#analysis, !look.solo && !game.lesson && analysisPanel(room));
    patch(this.#cards.stepper, stepper(table, step));
    this.#drawLevels();
    this.#cards.moves.draw(table, { valued: showsValues(room) });
  }

  drawPlayers() {
    const { room } = this;
    const { game, look, frame, last, node, atTip } = room.table;
    const { players } = look.ruleset;
    const bar = (player) =>
      playerBar({
        look,
        view: frame.view,
        player,
        name: nameOf(game, player, players),
        clock: (game.result && !atTip && clockAt(node, player)) || room.clocks.of(player),
        onTurn: room.phase === "playing" && last.turn === player,
      });
    const [near, far] = room.flipped ? [...players].reverse() : players;
    const isTask = look.solo || game.lesson;
    patch(this.#cards.far, isTask ? this.#task() : bar(far));
    patch(this.#cards.near, !isTask && bar(near));
  }

  /** What a puzzle or a lesson asks. */
  #task() {
    const { level, table } = this.room;
    const { game, look, frame } = table;
    const { lesson } = game;
    const named = level && (level.level ? `${level.level}. ${level.name}` : level.name);
    const unnamed = game.start ? "Your own position" : look.ruleset.title;
    return h(
      "div",
      { class: "task" },
      h("h2", {}, lesson ? `${lesson.number}. ${lesson.title}` : (named ?? unnamed)),
      !lesson && h("b", {}, look.hooks.caption?.(frame.turn, frame.view)),
      h("p", {}, (lesson ?? level)?.text),
    );
  }

  #drawAbout() {
    const { table, reel } = this.room;
    const panel = aboutPanel(this.surface.context(), table.frame.steps, reel.still?.step);
    patch(this.#cards.about, panel);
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
}
