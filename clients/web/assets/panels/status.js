// What is happening and what to do next, and the buttons that act on the game.

import { button, capital, h, plural } from "../dom.js";
import { resultText } from "./players.js";

const NO_HINT = {
  unsolvable: "This position cannot be solved. Undo, or restart.",
  unknown: "The solver found no way in time.",
};

/** One line, which screen readers announce. */
export function statusText(room) {
  const { table, opponent } = room;
  const { game, frame, look, result, cursor } = table;
  if (!room.server.online) return "Reconnecting… Your game is safe.";
  if (!table.atEnd) return `After move ${cursor} of ${game.plies.length}`;
  if (look.solo) {
    const par = room.level?.par;
    const done = result && !room.reel.still;
    if (!done) return `${plural(cursor, "turn")}${par ? ` · par ${par}` : ""}`;
    const verdict = par ? (cursor <= par ? ": par!" : `; par is ${par}`) : "";
    return result.winner ? `Solved in ${plural(cursor, "turn")}${verdict}` : "Not solved";
  }
  if (result) return resultText(result);
  if (opponent.paused) return "Paused";
  if (opponent.thinking) return `${capital(frame.turn)} is thinking…`;
  const passed = game.plies.at(-1)?.move === "pass" && game.plies.at(-1).player;
  const turn = room.people.length === 1 ? "Your move" : `${capital(frame.turn)} to move`;
  return passed ? `${capital(passed)} passed. ${turn}` : turn;
}

export function statusDetail(room) {
  const { table, analysis } = room;
  const { game, frame, look, cursor } = table;
  const comment = cursor ? game.plies[cursor - 1].comment : game.comment;
  return [
    analysis.hinting && h("p", {}, "Looking for a hint…"),
    frame.hint && table.yourTurn && h("p", { class: "advice" }, hintText(frame, look)),
    comment && h("p", { class: "comment" }, comment),
    h("div", { class: "row" }, nextSteps(room)),
  ];
}

function hintText({ hint: { move, status, turns }, view }, look) {
  if (!move) return NO_HINT[status] ?? NO_HINT.unknown;
  const gesture = view.gestures.find((legal) => legal.move === move);
  const name = (gesture && look.hooks.advice?.(gesture, view)) ?? look.name(move, view);
  return `Hint: ${name}${turns ? ` (${plural(turns, "turn")} to go)` : ""}`;
}

function nextSteps(room) {
  const { table, opponent } = room;
  const action = (label, act, primary) =>
    button(label, null, () => room.do(act), { class: primary && "primary", "data-key": label });
  if (!table.atEnd) {
    return [
      action("Back to the game", () => table.goTo(Infinity), true),
      action("Play from here", () => room.playFrom(table.cursor)),
    ];
  }
  if (!table.result) {
    return opponent.paused && action("Resume", () => (opponent.paused = false), true);
  }
  const next = room.level && table.result.winner && table.levels[room.level.level];
  if (room.reel.still) return null;
  if (next) return action("Next level", () => room.openLevel(next.level), true);
  return action("Play again", () => room.restart(), true);
}

export function actions(room) {
  const { table, opponent } = room;
  const { look, result, game } = table;
  const action = (label, picture, act, enabled = true) =>
    button(label, picture, () => room.do(act), { disabled: !enabled });
  const pause = () => (opponent.paused = true);
  const resign = () => !table.result && room.lose(room.person, "resign");
  return [
    action("Undo", "undo", () => room.undo(), room.canUndo),
    action("Hint", "hint", () => room.hint(), room.active),
    look.solo && action("Restart", "restart", () => room.restart()),
    !look.solo && [
      action("Flip", "flip", () => (room.flipped = !room.flipped)),
      (game.control || !room.people.length) &&
        action("Pause", "pause", pause, !result && !opponent.paused),
      room.people.length > 0 && action("Resign", "flag", resign, !result),
    ],
  ];
}
