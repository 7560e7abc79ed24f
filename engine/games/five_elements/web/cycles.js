// The two cycles as one picture: generating runs round the ring, and control across it.

import { h, s } from "../../assets/dom.js";

const RADIUS = 150;

/** With an element in `focus`, the arrows that do not touch it are faint. */
export function cycles(view, look, focus) {
  const { generates, controls } = view.extra.cycles;
  const ring = [Object.keys(generates)[0]];
  while (ring.length < 5) ring.push(generates[ring.at(-1)]);
  const at = (kind) => {
    const angle = (ring.indexOf(kind) * 2 * Math.PI) / ring.length;
    return { x: RADIUS * Math.sin(angle), y: -RADIUS * Math.cos(angle) };
  };
  const arrows = (name, cycle) =>
    Object.entries(cycle).map(([from, to]) => {
      const faint = focus in cycle && focus !== from && focus !== to;
      return arrow(at(from), at(to), faint ? `${name} faint` : name);
    });
  const element = (kind) => {
    const { x, y } = at(kind);
    return [
      s(
        "g",
        { transform: `translate(${x - 38} ${y - 38}) scale(.76)` },
        look.picture({ kind }, view),
      ),
      s("text", { x, y: y + (y < 0 ? -46 : 62) }, view.kinds[kind].name),
    ];
  };
  const words = ring.map((kind) => `${view.kinds[kind].name}: ${view.kinds[kind].help}`).join(" ");
  return [
    s(
      "svg",
      { class: "cycles", viewBox: "-200 -222 400 414", role: "img", "aria-label": words },
      arrows("generates", generates),
      arrows("controls", controls),
      ring.map(element),
    ),
    h(
      "div",
      { class: "cycle-key" },
      h("span", {}, "generates"),
      h("span", { class: "controls" }, "controls"),
    ),
  ];
}

function arrow(from, to, style) {
  const end = Math.hypot(to.x - from.x, to.y - from.y) - 50;
  const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return s(
    "g",
    { class: style, transform: `translate(${from.x} ${from.y}) rotate(${angle})` },
    s("line", { x1: 50, x2: end - 16 }),
    s("path", { d: `M${end} 0l-20 -10v20z` }),
  );
}
