// Draws the two cycles in one picture. Generating runs round the ring, and control runs across it.

import { distance, pointing } from "../../assets/board/geometry.js";
import { h, s } from "../../assets/dom.js";

const RADIUS = 150;

/** Builds the picture and its key. If `focus` is an element, the arrows that miss it are faint. */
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
    const transform = `translate(${x - 38} ${y - 38}) scale(.76)`;
    return [
      s("g", { transform }, look.picture({ kind }, view)),
      s("text", { x, y: y + (y < 0 ? -46 : 62) }, view.kinds[kind].name),
    ];
  };
  const words = ring.map((kind) => `${view.kinds[kind].name}: ${view.kinds[kind].help}`).join(" ");
  const box = { class: "cycles", viewBox: "-200 -222 400 414", role: "img", "aria-label": words };
  const parts = [arrows("generates", generates), arrows("controls", controls), ring.map(element)];
  const key = [h("span", {}, "generates"), h("span", { class: "controls" }, "controls")];
  return [s("svg", box, parts), h("div", { class: "cycle-key" }, key)];
}

function arrow(from, to, style) {
  const end = distance(from, to) - 50;
  const parts = [s("line", { x1: 50, x2: end - 16 }), s("path", { d: `M${end} 0l-20 -10v20z` })];
  return s("g", { class: style, transform: pointing(from, to) }, parts);
}
