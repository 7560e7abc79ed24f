// A player's name, colour and clock, and a game's result, in words.

import { capital, classes, h, plural } from "../dom.js";
import { clockText } from "../play/clock.js";
import { lead } from "../play/game.js";

const LOW_SECONDS = 20;
const REASONS = {
  resign: "by resignation",
  time: "on time",
  illegal: "by an illegal move",
  crash: "by a crash",
  material: "by insufficient material",
  "fifty-moves": "by the fifty-move rule",
  unknown: "",
};

export function playerBar({ look, view, player, name, note, seconds, onTurn }) {
  const caption = [capital(player), look.hooks.caption?.(player, view), note].filter(Boolean);
  const timed = typeof seconds === "number";
  const clock = classes("clock", onTurn && "running", seconds < LOW_SECONDS && "low");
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
    timed && h("span", { class: clock, role: "timer" }, clockText(seconds)),
  );
}

export function resultText({ winner, reason, score }) {
  if (reason === "refused") return "Void game";
  if (reason === "solved") return "Solved";
  const points = reason === "score" && lead(score);
  const how = Object.hasOwn(REASONS, reason)
    ? REASONS[reason]
    : `by ${reason.replaceAll("-", " ")}`;
  const outcome = winner ? `${capital(winner)} wins` : "Draw";
  return `${outcome} ${points ? `by ${plural(points, "point")}` : how}`.trim();
}
