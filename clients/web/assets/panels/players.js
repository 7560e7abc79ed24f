// A player's name, colour and clock, and a game's result, in words.

import { capital, classes, h, plural } from "../dom.js";
import { clockText } from "../play/clock.js";

const LOW_SECONDS = 20;
const ENDINGS = {
  refused: "Void game",
  aborted: "Aborted",
  solved: "Solved",
  unsolved: "Not solved",
};
const REASONS = {
  resign: "by resignation",
  time: "on time",
  illegal: "by an illegal move",
  crash: "by a crash",
  refusal: "by a refusal to play",
  abandoned: "as the other has left",
  material: "by insufficient material",
  "fifty-moves": "by the fifty-move rule",
  score: "on points",
  length: "at the limit of moves",
  unknown: "",
};

/** `clock` is as in a contest's summary, of which only `face` is needed. */
export function playerBar({ look, view, player, name, note, clock, onTurn }) {
  const about = [capital(player), overtime(clock), look.hooks.caption?.(player, view), note];
  const caption = about.filter(Boolean);
  const timed = typeof clock?.face === "number";
  const style = classes("clock", onTurn && "running", clock?.face < LOW_SECONDS && "low");
  return h(
    "div",
    { class: classes("player", onTurn && "on-turn") },
    h("span", look.paint(player, "swatch")),
    h(
      "div",
      { class: "who" },
      h("b", { title: name }, name),
      h(
        "small",
        {},
        caption.join(" · "),
        onTurn && h("em", { class: timed && "unseen" }, " · to move"),
      ),
    ),
    timed && h("span", { class: style, role: "timer" }, clockText(clock.face)),
  );
}

function overtime(clock) {
  if (!clock?.period) return null;
  const { period, periods, "period-moves": moves, "moves-to-go": left } = clock;
  return moves > 1 ? `${left || moves} in ${period} s` : `${periods} × ${period} s`;
}

/** With the `players`' names, by colour, it says who the winner is. A puzzle is `solo`. */
export function resultText({ winner, reason, margin }, { players = {}, solo } = {}) {
  if (Object.hasOwn(ENDINGS, reason)) return ENDINGS[reason];
  const points = reason === "score" && margin && Number(margin.toFixed(6));
  const how = Object.hasOwn(REASONS, reason)
    ? REASONS[reason]
    : `by ${reason.replaceAll("-", " ")}`;
  if (solo && !winner) return `Not solved (${reason === "length" ? "too many turns" : reason})`;
  if (!winner && reason === "time") return "Draw: time ran out, but the opponent cannot win";
  const outcome = winner ? `${players[winner] ?? capital(winner)} wins` : "Draw";
  return `${outcome} ${points ? `by ${plural(points, "point")}` : how}`.trim();
}
