// The move list, with its variations and comments, and the buttons that step through it.

import { h, iconButton, patch, plainButton } from "../dom.js";
import { evaluationFor, evaluationText } from "../game/evaluation.js";
import { moveText, numberedMoveText } from "../game/notation.js";
import { lineFrom, lineTo, siblings } from "../game/tree.js";

export class MoveList {
  element = h("div", { class: "moves", "data-repeats": true });
  #list = h("ol", { "aria-label": "Moves" });
  /** What each row was drawn from, by its place. A long game redraws only the rows that change. */
  #rowFacts = [];
  /** The shown node, the tip and the list's height when the list last scrolled. */
  #scrolledFor = [];

  /** A click on a move calls `goTo(node)`. */
  constructor(goTo) {
    this.goTo = goTo;
  }

  /** Draws a navigator's game. Any evaluations are those of the main line, for the first player. */
  draw({ game, look, node: shown }, showsEvaluations = false) {
    const { players } = look.ruleset;
    const isShown = (node) => node === shown || (node.continues && isShown(node.parent));
    const link = (node, text, attributes) => {
      const state = { "aria-current": isShown(node) && "true", tabindex: -1, ...attributes };
      return plainButton({ onclick: () => this.goTo(node), ...state }, text);
    };
    const value = (node) => showsEvaluations && evaluationText(evaluationFor(node, players[0]));
    const cell = (node) =>
      node
        ? link(node, moveText(node), { "data-value": value(node) || undefined })
        : h("span", { class: "gap" }, "…");
    const commentary = (node) => {
      const branches = [...siblings(node), ...(node === game.tip ? node.children : [])];
      const comment = node.notes.comment && h("p", {}, node.notes.comment);
      const parts = [comment, ...branches.map((first) => h("p", {}, variation(first, look, link)))];
      return parts.some(Boolean) && h("li", { class: "commentary" }, parts);
    };
    const cellFacts = (node) => node && [node, moveText(node), value(node), isShown(node)];
    const [items, rowFacts] = [[commentary(game.root)].filter(Boolean), []];
    const present = [...this.#list.children];
    for (const nodes of splitIntoRows(lineTo(game.tip), players)) {
      const [place, last] = [items.length, nodes.at(-1)];
      rowFacts[place] = [last.number, ...Array.from(nodes, cellFacts).flat()];
      const row = areSame(rowFacts[place], this.#rowFacts[place])
        ? present[place]
        : h("li", {}, h("span", { class: "number" }, last.number), Array.from(nodes, cell));
      items.push(...[row, commentary(last)].filter(Boolean));
    }
    this.#rowFacts = rowFacts;
    this.#list.style.setProperty("--players", players.length);
    patch(this.#list, items);
    patch(this.element, items.length ? this.#list : h("p", { class: "empty" }, "No moves yet."));
    const now = [shown, game.tip, this.element.clientHeight];
    if (!areSame(now, this.#scrolledFor)) this.#scrollToShownMove();
    this.#scrolledFor = now;
  }

  /** Scrolls only the list. `scrollIntoView` would move the page too. */
  #scrollToShownMove() {
    const top = this.element.querySelector("[aria-current]")?.offsetTop ?? 0;
    this.element.scrollTop = top - this.element.clientHeight / 2;
  }
}

const areSame = (parts, others) =>
  parts.length === others?.length && parts.every((part, index) => part === others[index]);

/**
 * Puts moves in a column for each player. A row ends early after a comment or a variation. A ply
 * that continues a move takes its parent's place, since its name is that of the whole move.
 */
function splitIntoRows(line, players) {
  const rows = [];
  for (const node of line) {
    const column = Math.max(0, players.indexOf(node.player));
    const isInterrupted = node.parent.notes.comment || siblings(node.parent).length;
    const isTaken = column < rows.at(-1)?.length && !node.continues;
    if (!rows.length || isInterrupted || isTaken) rows.push([]);
    rows.at(-1)[column] = node;
  }
  return rows;
}

/** Writes a variation as running text, with its own variations in brackets. Tab stops at each. */
function variation(first, look, link) {
  const comment = (text) => text && h("i", {}, `${text} `);
  const isWhole = (node) => !node.children[0]?.continues || siblings(node).length > 0;
  const nodes = lineFrom(first).filter((node) => node === first || isWhole(node));
  return nodes.map((node) => {
    const isFirst = node === first;
    const isNumbered = isFirst || node.player === look.ruleset.players[0];
    const text = isNumbered ? numberedMoveText(node, look) : moveText(node);
    const others = isFirst ? [] : siblings(node);
    return [
      [comment(node.notes.preface), link(node, text, isFirst && { tabindex: 0 }), " "],
      comment(node.notes.comment),
      others.map((other) => h("span", {}, "(", variation(other, look, link), ") ")),
    ];
  });
}

/** Builds the four step buttons. Each calls `step(plies)`, with a negative number to go back. */
export function stepButtons(nav, step) {
  const stepButton = (label, iconName, plies) => {
    const isAtEnd = nav.nodeAtOffset(plies) === nav.node;
    const state = { "data-repeats": true, "aria-disabled": isAtEnd && "true" };
    return iconButton(label, iconName, () => step(plies), state);
  };
  return [
    stepButton("First position", "first", -Infinity),
    stepButton("Previous move", "back", -1),
    stepButton("Next move", "forward", 1),
    stepButton("Last position", "last", Infinity),
  ];
}
