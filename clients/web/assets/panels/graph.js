// The evaluation graph: the first player's share of the expected result, ply by ply.

import { capital, h, s } from "../dom.js";

const LEAST_PLIES = 20;

export function graph({ game, look, cursor }, goTo) {
  const [first, second] = look.ruleset.players;
  const width = Math.max(game.plies.length, LEAST_PLIES);
  const known = game.values.flatMap((value, ply) => (value === null ? [] : [[ply, value]]));
  const points = known.map(([ply, value]) => `${ply} ${(100 - 100 * value).toFixed(1)}`);
  const [start, end] = [known[0]?.[0], known.at(-1)?.[0]];
  const onclick = ({ clientX, currentTarget }) => {
    const box = currentTarget.getBoundingClientRect();
    goTo(Math.round(((clientX - box.left) / box.width) * width));
  };
  const now = known.findLast(([ply]) => ply <= cursor)?.[1];
  const chance = now === undefined ? "none yet" : `${first} ${Math.round(now * 100)}%`;
  const frame = { viewBox: `0 0 ${width} 100`, preserveAspectRatio: "none", role: "img" };
  return h(
    "figure",
    { class: "graph" },
    s(
      "svg",
      { ...frame, "aria-label": `Evaluation graph: ${chance}`, onclick },
      known.length > 0 && [
        s("path", { class: "area", d: `M${start} 50L${points.join(" ")} ${end} 50z` }),
        s("path", { class: "curve", d: `M${points.join(" ")}h0` }),
      ],
      s("path", { class: "axis", d: `M0 50H${width}` }),
      s("path", { class: "now", d: `M${cursor} 0V100` }),
    ),
    h("span", { class: "top" }, capital(first)),
    h("span", { class: "bottom" }, capital(second)),
  );
}
