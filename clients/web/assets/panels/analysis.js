// The engine's candidate moves for the position shown, and the evaluation graph.

import { button, capital, h } from "../dom.js";
import { graph } from "./graph.js";

const LINE_MOVES = 8;
const compact = new Intl.NumberFormat("en", { notation: "compact" });

export function analysisPanel(room) {
  const { analysis, table } = room;
  const { game, frame } = table;
  const toggle = () => room.do(() => (analysis.live = !analysis.live));
  const review = () => room.do(() => (analysis.review = analysis.review ? null : { game, ply: 0 }));
  const state = { type: "button", role: "switch", "aria-checked": String(analysis.live) };
  const head = h(
    "header",
    {},
    h("button", { ...state, class: "switch", onclick: toggle }, "Analysis"),
    analysis.live && h("small", {}, effort(frame.lines?.[0])),
  );
  if (!analysis.live) return head;
  const progress = analysis.review && `Stop at ${analysis.review.ply} of ${game.plies.length}`;
  return [
    head,
    h(
      "ol",
      { class: "candidates" },
      (frame.lines ?? []).map((line) => candidate(line, room)),
    ),
    graph(table, (ply) => room.do(() => table.goTo(ply))),
    h(
      "footer",
      {},
      h("small", {}, !frame.result.over && `Values are for ${capital(frame.turn)}`),
      button(progress || "Review game", null, review, { class: "quiet", disabled: !game.plies[0] }),
    ),
  ];
}

function effort(line) {
  if (!line) return "";
  const depth = line.depth && line.visits === undefined ? `depth ${line.depth} · ` : "";
  return `${depth}${compact.format(line.nodes ?? 0)} nodes`;
}

function candidate(line, room) {
  const { frame, look } = room.table;
  const moves = line.pv?.slice(0, LINE_MOVES) ?? [];
  const [first, ...rest] = look.hooks.line?.(moves, frame.view) ?? moves;
  const onclick = () => room.do(() => room.active && room.play(moves[0]));
  return h(
    "li",
    {},
    h(
      "button",
      { type: "button", onclick, disabled: !room.active || !first },
      h("span", { class: "value" }, worth(line)),
      h("span", { class: "line" }, h("b", {}, first), " ", rest.join(" ")),
    ),
  );
}

/** A search's value as its kind of engine states it. */
export function worth({ mate, score, winrate, visits }) {
  const percent = typeof winrate === "number" && `${Math.round(winrate * 100)}%`;
  if (typeof mate === "number") return `#${mate}`;
  if (typeof score !== "number" || (percent && visits !== undefined)) return percent || "";
  return `${score < 0 ? "−" : "+"}${Math.abs(score / 100).toFixed(2)}`;
}
