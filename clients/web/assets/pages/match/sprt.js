// The SPRT's panel, which plots the log-likelihood ratio (LLR) between its two bounds.

import { chart, h } from "../../dom.js";
import { signed } from "../../util.js";

/** Builds the panel. `history` has pairs of a number of games and the LLR after them. */
export function sprtPanel({ elo0, elo1, model, llr, llr_bounds: [low, high], decision }, history) {
  const y = (ratio) => (100 * (high - Math.max(low, Math.min(high, ratio)))) / (high - low);
  const points = [[0, 0], ...history].map(([games, ratio]) => `${games} ${y(ratio)}`).join(" ");
  const width = Math.max(history.at(-1)?.[0] ?? 0, 10);
  const paths = { axis: `M0 0H${width}M0 ${y(0)}H${width}M0 100H${width}`, curve: `M${points}h0` };
  const ratio = `LLR ${signed(llr ?? 0, 2)}`;
  const label = `${ratio}, between ${signed(low, 2)} and ${signed(high, 2)}`;
  const top = `${signed(high, 2)}: H1, Elo ${elo1}`;
  const bottom = `${signed(low, 2)}: H0, Elo ${elo0}`;
  return [
    h("h2", {}, "SPRT ", h("small", {}, model)),
    h("p", { class: "verdict" }, ratio, ` · ${decision ? `${decision} accepted` : "undecided"}`),
    chart({ width, paths, label, top, bottom }),
  ];
}
