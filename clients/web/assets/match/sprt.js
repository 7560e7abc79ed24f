// The SPRT's log-likelihood ratio, on its way to one of its two bounds.

import { h, s } from "../dom.js";
import { signed } from "./standings.js";

export function sprtPanel({ elo0, elo1, model, llr, llr_bounds: [low, high], decision }, trail) {
  const height = (ratio) => (100 * (high - Math.max(low, Math.min(high, ratio)))) / (high - low);
  const points = [[0, 0], ...trail].map(([games, ratio]) => `${games} ${height(ratio)}`);
  const width = Math.max(trail.at(-1)?.[0] ?? 0, 10);
  const ratio = `LLR ${signed(llr ?? 0, 2)}`;
  const frame = { viewBox: `0 0 ${width} 100`, preserveAspectRatio: "none", role: "img" };
  return [
    h("h2", {}, "SPRT ", h("small", {}, model)),
    h("p", { class: "verdict" }, ratio, ` · ${decision ? `${decision} accepted` : "undecided"}`),
    h(
      "figure",
      { class: "graph" },
      s(
        "svg",
        { ...frame, "aria-label": `${ratio}, between ${signed(low, 2)} and ${signed(high, 2)}` },
        s("path", { class: "axis", d: `M0 0H${width}M0 ${height(0)}H${width}M0 100H${width}` }),
        s("path", { class: "curve", d: `M${points.join(" ")}h0` }),
      ),
      h("span", { class: "top" }, `${signed(high, 2)}: H1, Elo ${elo1}`),
      h("span", { class: "bottom" }, `${signed(low, 2)}: H0, Elo ${elo0}`),
    ),
  ];
}
