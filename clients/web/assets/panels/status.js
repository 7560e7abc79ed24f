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

export function hintLine({ table, analysis }) {
  const { frame, look, yourTurn } = table;
  if (analysis.hinting) return h("p", {}, "Looking for a hint…");
  return frame.hint && yourTurn && h("p", { class: "advice" }, hintText(frame, look));
}

function hintText({ hint: { move, status, turns }, view }, look) {
  if (!move) return NO_HINT[status] ?? NO_HINT.unknown;
  const gesture = view.gestures.find((legal) => legal.move === move);
  const name = (gesture && look.hooks.advice?.(gesture, view)) ?? look.name(move, view);
  return `Hint: ${name}${turns ? ` (${plural(turns, "turn")} to go)` : ""}`;
}

/** One row, of one height in every state, so that nothing moves under the pointer. */
export function actions(room) {
  const { table, opponent } = room;
  const { look, result, game } = table;
  const action = (label, picture, act, attributes) =>
    button(label, picture, () => room.do(act), { "data-key": label, ...attributes });
  const main = (label, act) => action(label, null, act, { class: "primary" });
  if (!table.atEnd) {
    return [
      main("Back to game", () => table.goTo(Infinity)),
      action("Play from here", null, () => room.playFrom(table.cursor)),
    ];
  }
  const always = [
    action("Undo", "undo", () => room.undo(), { disabled: !room.canUndo }),
    look.solo && action("Restart", "restart", () => room.restart()),
    look.hooks.turns && action("Flip", "flip", () => room.flip()),
  ];
  const next = room.level && result?.winner && table.levels[room.level.level];
  if (next) return [always, main("Next level", () => room.openLevel(next.level))];
  if (result) return [always, main("Play again", () => room.restart())];
  if (opponent.paused) return [always, main("Resume", () => (opponent.paused = false))];
  const resign = () => !table.result && room.lose(room.person, "resign");
  const watching = !room.people.length;
  return [
    always,
    !watching && action("Hint", "hint", () => room.hint(), { disabled: !room.active }),
    (game.control || watching) && action("Pause", "pause", () => (opponent.paused = true)),
    !look.solo && !watching && action("Resign", "flag", resign),
  ];
}
