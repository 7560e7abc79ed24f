// Draws the screen of one of the arena's games.

import { h, iconButton, patch } from "../../dom.js";
import { gameAddress } from "../../game/addresses.js";
import { TICK_MS, shownClock } from "../../game/clocks.js";
import { newId } from "../../game/game.js";
import { resultText } from "../../game/notation.js";
import { saveGame } from "../../game/saved-games.js";
import { lineTo } from "../../game/tree.js";
import { playerBars } from "../../panels/player-bars.js";
import { Refusal } from "../../protocol/connection.js";
import { BoardArea } from "../../screen/board-area.js";
import { GameScreen, actionButtons } from "../../screen/game-screen.js";
import { MARKING_HEADLINE, markingButtons } from "../../screen/game-screen.js";
import { showRules } from "../../screen/rules-dialog.js";
import { showSave } from "../../screen/save-dialog.js";
import { capital, dotted, signed } from "../../util.js";
import { OFFLINE } from "./client.js";
import { postSeek } from "./dialogs.js";
import { isBot, pairing, playerNames, ratingText, termsText, versionText } from "./listings.js";
import { line, situationLines } from "./situation.js";

export class ArenaScreen extends GameScreen {
  #otherLines;

  /** `otherLines()` builds the lines about the user's challenges and other games. */
  constructor(controller, otherLines) {
    super(controller, new BoardArea(controller, () => questionMarks(controller.question)));
    this.#otherLines = otherLines;
    this.element.classList.add("arena-game");
    setInterval(() => {
      if (!controller.snapshot || controller.state.phase === "over") return;
      this.drawPlayers();
      this.#drawSituation();
    }, TICK_MS);
  }

  drawPanels() {
    const { controller } = this;
    const { nav, client, state } = controller;
    const tool = (label, iconName, act) =>
      iconButton(label, iconName, () => controller.perform(act));
    const flip = tool("Flip the board", "flip", () => controller.flip());
    const rules = tool("Rules", "book", () => showRules(nav));
    this.#drawSituation();
    this.#drawActions();
    patch(this.headline, this.#headlineText());
    patch(this.notice, client.online ? capital(state.trouble ?? "") || controller.notice : OFFLINE);
    patch(this.tools, flip, rules);
  }

  drawPlayers() {
    const { nav, snapshot, state, clocks, flipped } = this.controller;
    const describe = (player) => {
      const account = snapshot.players[player];
      const change = Math.round(state.changes?.[player]);
      const rating = ratingText(account) + (Number.isNaN(change) ? "" : ` ${signed(change)}`);
      const clock = shownClock(nav, clocks, player);
      return {
        name: account.name + (player === snapshot.you ? " (you)" : ""),
        note: dotted(isBot(account) && "bot", versionText(account), rating),
        clock: snapshot.days ? clock && { face: clock.face } : clock,
        onTurn: state.phase === "playing" && state.turn === player,
      };
    };
    const [near, far] = playerBars(nav.look, nav.position.view, describe, flipped);
    patch(this.far, far);
    patch(this.near, near);
  }

  aboutHeading() {
    const { snapshot, nav } = this.controller;
    return h("p", {}, pairing(snapshot), h("br"), h("small", {}, termsText(snapshot, nav.looks)));
  }

  #drawSituation() {
    const { question } = this.controller;
    const asking = question && line("question", `Do you want to ${question.words}?`);
    patch(this.advice, situationLines(this.controller), this.#otherLines(), asking);
  }

  #drawActions() {
    const wasAsking = this.actions.classList.contains("asking");
    const { question } = this.controller;
    patch(this.actions, question ? this.#answerButtons(question) : this.#buttons());
    this.actions.classList.toggle("asking", Boolean(question));
    if (question && !wasAsking) this.actions.lastChild.focus();
  }

  #headlineText() {
    const { snapshot, state, you, names, nav } = this.controller;
    const words = { names: playerNames(snapshot), ruleset: nav.look.ruleset };
    if (state.phase === "over") return resultText(state.result, words);
    if (state.phase !== "playing") return MARKING_HEADLINE;
    return state.turn === you ? "Your move" : `${names[state.turn]} to move`;
  }

  /**
   * Builds the answers to a question. The one that confirms stands at the left, where no button
   * raises a question, and Cancel gets the focus. So a repeated tap or key only cancels.
   */
  #answerButtons({ words, send }) {
    const { action, primary } = actionButtons(this.controller);
    return [primary(`Really ${words}`, send), action("Cancel", null, () => {})];
  }

  #buttons() {
    const { controller } = this;
    const { snapshot, state, nav, client, you } = controller;
    const { action } = actionButtons(controller);
    const send = (name) => () => controller.act(name);
    if (state.phase === "over") {
      return [
        you && action("Rematch", "restart", () => postSeek(client, { rematch: snapshot.id })),
        action("Review", "search", () => reviewOnBoardPage(nav.game)),
        action("Download", "save", () => showSave(nav)),
      ];
    }
    if (!you) return [];
    if (state.phase === "marking") return markingButtons(controller);
    const hasBot = Object.values(snapshot.players).some(isBot);
    const hasMoved = lineTo(nav.game.tip).some(({ player }) => player === you);
    const offer = (label, iconName, subject, isPossible = true) => {
      const isOpen = state.offers.some(([maker, what]) => maker === you && what === subject);
      const disabled = hasBot || isOpen || !isPossible;
      return action(label, iconName, send(`offer-${subject}`), { disabled });
    };
    return [
      offer("Take back", "undo", "take-back", hasMoved),
      offer("Offer a draw", "people", "draw"),
      state.begun
        ? action("Resign", "flag", send("resign"))
        : action("Abort", "close", send("abort")),
    ];
  }
}

/** Marks the cell of a move that waits to be confirmed, as an overlay of the board. */
const questionMarks = (question) =>
  question?.cell ? { marks: [{ cell: question.cell, type: "selected" }] } : null;

/** Opens a copy of a finished game on the board's page, which is where the engine is. */
function reviewOnBoardPage(finished) {
  const game = { ...finished, id: newId() };
  if (!saveGame(game)) throw new Refusal("This browser will not store the game for review.");
  location.href = `board${gameAddress(game)}`;
}
