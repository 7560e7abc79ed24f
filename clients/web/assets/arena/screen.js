// Fills the cards of a game of the arena's.

import { button, capital, h, patch } from "../dom.js";
import { newId } from "../game/game.js";
import { keepGame } from "../game/library.js";
import { aboutPanel } from "../panels/about.js";
import { showSave } from "../panels/files.js";
import { MARKING, markingAdvice, markingButtons } from "../panels/marking.js";
import { stepper } from "../panels/moves.js";
import { playerBar, resultText } from "../panels/players.js";
import { showRules } from "../panels/rules.js";
import { gameAddress } from "../play/addresses.js";
import { Cards } from "../play/cards.js";
import { clockAt } from "../play/clock.js";
import { Surface } from "../play/surface.js";
import { Refusal } from "../protocol/connection.js";
import { AWAY } from "./line.js";
import { address, isBot, namesOf, rated, ratingText, termsText } from "./words.js";

const TICK_MS = 100;
const SECOND_THOUGHT_MS = 8000;
const OFFERS = { draw: "a draw", "take-back": "to take back a move" };
const PLAYING_ON = "The count was not agreed, so play goes on. Capture any dead stones, then pass.";

export class Screen {
  #cards;
  #unsureUntil = 0;

  constructor(seat) {
    this.seat = seat;
    this.surface = new Surface(seat, () => this.#drawAbout());
    this.#cards = new Cards(seat, this.surface.element);
    this.element = this.#cards.element;
    setInterval(() => seat.whole && seat.state.phase !== "over" && this.#drawTimed(), TICK_MS);
  }

  draw() {
    const { seat } = this;
    const { table, line } = seat;
    const step = (moves) => seat.do(() => table.goTo(table.reach(moves)));
    const tool = (label, picture, action) =>
      button(label, picture, () => seat.do(action), { bare: true, class: "quiet" });
    this.element.dataset.ply = table.node.ply;
    this.surface.draw();
    this.#drawTimed();
    this.#drawAbout();
    patch(this.#cards.status, this.#headline());
    const trouble = capital(seat.state.trouble ?? "") || seat.notice;
    patch(this.#cards.notice, line.online ? trouble : AWAY);
    patch(this.#cards.stepper, stepper(table, step));
    patch(
      this.#cards.tools,
      tool("Flip the board", "flip", () => seat.flip()),
      tool("Rules", "book", () => showRules(table.look, table.frame.view, table.session)),
    );
    this.#cards.moves.draw(table);
  }

  #drawTimed() {
    const { players } = this.seat.table.look.ruleset;
    const [near, far] = this.seat.flipped ? [...players].reverse() : players;
    patch(this.#cards.far, this.#bar(far));
    patch(this.#cards.near, this.#bar(near));
    patch(this.#cards.advice, h("p", {}, this.#adviceText()));
    patch(this.#cards.actions, this.#buttons());
  }

  #drawAbout() {
    const { table, reel, whole } = this.seat;
    const [first, second] = Object.values(whole.players).map(rated);
    patch(
      this.#cards.about,
      h("p", {}, first, " – ", second, h("br"), h("small", {}, termsText(whole, table.looks))),
      aboutPanel(this.surface.context(), table.frame.steps, reel.still?.step),
    );
  }

  #bar(player) {
    const { table, whole, state, clocks } = this.seat;
    const card = whole.players[player];
    const change = Math.round(state.changes?.[player]);
    const gain = Number.isNaN(change) ? "" : ` ${change < 0 ? "−" : "+"}${Math.abs(change)}`;
    const isOver = state.phase === "over";
    const notes = [isBot(card) && "bot", ratingText(card) + gain];
    const clock = (!(isOver && !table.atTip) && clocks.of(player)) || clockAt(table.node, player);
    return playerBar({
      look: table.look,
      view: table.frame.view,
      player,
      name: card.name + (player === whole.you ? " (you)" : ""),
      note: [...notes, !isOver && state.away.includes(player) && "away"]
        .filter(Boolean)
        .join(" · "),
      clock: whole.days ? clock && { face: clock.face } : clock,
      onTurn: state.phase === "playing" && state.turn === player,
    });
  }

  #headline() {
    const { whole, state } = this.seat;
    if (state.phase === "over") return resultText(state.result, { players: namesOf(whole) });
    if (state.phase !== "playing") return MARKING;
    return state.turn === whole.you ? "Your move" : `${whole.players[state.turn].name} to move`;
  }

  #adviceText() {
    const { whole, state, claimIn } = this.seat;
    const who = (colour) => whole.players[colour].name;
    if (state.phase === "over") return "";
    const [maker, offer] = this.#offerToUs ?? state.offers[0] ?? [];
    if (offer)
      return `${maker === whole.you ? "You offer" : `${who(maker)} offers`} ${OFFERS[offer]}.`;
    if (claimIn) return `Your opponent is away. You can claim the game in ${claimIn} s.`;
    if (claimIn === 0) return "Your opponent has left.";
    if (state.phase === "marking") {
      return [markingAdvice(state), state.agreed.map((colour) => ` ${who(colour)} accepts.`)];
    }
    if (this.seat.table.game.resumed) return PLAYING_ON;
    return !state.running && state.away.length > 0 && "The clocks wait a little for both players.";
  }

  get #offerToUs() {
    const { whole, state } = this.seat;
    return whole.you ? state.offers.find(([maker]) => maker !== whole.you) : undefined;
  }

  #buttons() {
    const { seat } = this;
    const { whole, state, table } = seat;
    const one = (label, picture, action, more) =>
      button(label, picture, () => seat.do(action), { "data-key": label, ...more });
    const deed = (label, picture, name, more) => one(label, picture, () => seat.act(name), more);
    const primary = { class: "primary" };
    if (state.phase === "over") {
      return [
        whole.you && one("Rematch", "restart", () => this.#rematch()),
        one("Review", "search", () => this.#review()),
        one("Download", "save", () => showSave(table, table.game, table.node)),
      ];
    }
    if (!whole.you) return [];
    if (seat.claimIn === 0) return deed("Claim the game", null, "claim", primary);
    if (state.phase === "marking") {
      const act = (name) => () => seat.do(() => seat.act(name));
      return markingButtons({ playOn: act("play-on"), accept: act("agree") });
    }
    if (this.#offerToUs) {
      const [, offer] = this.#offerToUs;
      return [
        deed("Decline", null, `decline-${offer}`),
        deed("Accept", null, `accept-${offer}`, primary),
      ];
    }
    const resign =
      performance.now() < this.#unsureUntil
        ? deed("Really resign", null, "resign", primary)
        : one("Resign", "flag", () => (this.#unsureUntil = performance.now() + SECOND_THOUGHT_MS));
    return [
      !Object.values(whole.players).some(isBot) && [
        deed("Take back", "undo", "offer-take-back"),
        deed("Offer a draw", "people", "offer-draw"),
      ],
      state.begun ? resign : deed("Abort", "close", "abort"),
    ];
  }

  async #rematch() {
    const { line, whole } = this.seat;
    location.hash = address("game", await line.send("seek", [], { rematch: whole.id }));
  }

  /** On the board's page, which has the engine. It is offered only once the game is over. */
  #review() {
    const game = { ...this.seat.table.game, id: newId() };
    if (!keepGame(game)) throw new Refusal("This browser will not store the game for review.");
    location.href = `board${gameAddress(game)}`;
  }
}
