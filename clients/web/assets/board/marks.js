// Draws what goes under and over the pieces: marks, links, annotations, legal targets and arrows.

import { classes, s } from "../dom.js";
import { distance, pointing } from "./geometry.js";

const square = (inset, rx = 0, style) => {
  const side = 100 - 2 * inset;
  return s("rect", { class: style, x: inset, y: inset, width: side, height: side, rx });
};
const circle = (r) => s("circle", { cx: 50, cy: 50, r });

const hasRoundCells = (grid) => grid === "lines" || grid === "hex";

const MARKS_UNDER = {
  star: () => circle(9),
  wall: () => s("use", { href: "#icon--wall", width: 100, height: 100 }),
  highlight: (grid) => (hasRoundCells(grid) ? circle(52) : square(3, 12)),
  last: (grid) => !hasRoundCells(grid) && (grid === "squares" ? square(2, 7) : square(0)),
  check: () => s("circle", { cx: 50, cy: 50, r: 48, fill: "url(#alarm)" }),
  selected: (grid) => (hasRoundCells(grid) ? circle(54) : square(2, grid === "squares" ? 7 : 0)),
};

const MARKS_OVER = {
  territory: () => square(35, 4),
  last: (grid) => hasRoundCells(grid) && circle(21),
  owner: (_, { share = 1 }) => square(50 - 24 * Math.sqrt(share), 3),
  dead: () => s("path", { d: "M24 24 76 76M76 24 24 76" }),
  involved: () => square(4, 12),
};

/** The shapes that a file's annotator can put on one cell. A record calls them a ply's `marks`. */
const ANNOTATIONS = {
  circle: (grid) => circle(grid === "checkers" ? 45 : 27),
  square: () => square(27),
  triangle: () => s("path", { d: "M50 20 77 67H23z" }),
  cross: () => s("path", { d: "M30 30 70 70M70 30 30 70" }),
  select: () => square(4, 8, "filled"),
  label: (_, { text = "" }) =>
    s("text", { x: 50, y: 50, "font-size": Math.min(56, 130 / text.length) }, text),
};

export const marksUnderPieces = (scene) => [
  scene.marks.map((mark) => drawMark(MARKS_UNDER, mark, scene)),
  scene.links.map((link) => drawLink(link, scene)),
];

/** Draws the upper layer. The arrows are reversed, so that the first and best one lies on top. */
export const marksOverPieces = (scene) => [
  scene.marks.map((mark) => drawMark(MARKS_OVER, mark, scene)),
  scene.annotations.map((annotation) => drawAnnotation(annotation, scene)),
  scene.targets.map((target) => drawTarget(target, scene)),
  scene.arrows.map((move) => drawSuggestion(move, scene)).reverse(),
];

function drawMark(shapes, mark, { geometry, look, pieces }) {
  const { cell, type, player } = mark;
  const isDrawn = Object.hasOwn(shapes, type) && geometry.has(cell);
  const shape = isDrawn && shapes[type](geometry.grid, mark);
  if (!shape) return null;
  const paint = look.paint(player ?? pieces.get(cell)?.player, `mark-${type}`);
  return s("g", { ...paint, transform: geometry.onto(cell) }, shape);
}

function drawLink({ cells, player }, { geometry, look }) {
  const centres = cells.filter((cell) => geometry.has(cell)).map((cell) => geometry.centre(cell));
  const points = centres.map(({ x, y }) => `${x},${y}`).join(" ");
  return s("polyline", { ...look.paint(player, "link"), points });
}

function drawAnnotation(annotation, { geometry, pieces }) {
  const { type, cell, to, colour } = annotation;
  if (!geometry.has(cell)) return null;
  if (Object.hasOwn(ANNOTATIONS, type)) {
    const style = classes("sign", colour, pieces.get(cell)?.player === "black" && "on-black");
    const shape = ANNOTATIONS[type](geometry.grid, annotation);
    return s("g", { class: style, transform: geometry.onto(cell) }, shape);
  }
  if (!geometry.has(to) || to === cell) return null;
  const [from, end] = [geometry.centre(cell), geometry.centre(to)];
  const line = () => s("line", { x1: from.x, y1: from.y, x2: end.x, y2: end.y });
  return s("g", { class: classes("sign", colour) }, type === "arrow" ? arrow(from, end) : line());
}

/** Marks a cell where a legal move ends, with a dot if it is empty and a ring if it has a piece. */
function drawTarget({ cell, label }, { geometry, pieces }) {
  const style = classes("hint", pieces.has(cell) && "ring");
  const shape = circle(pieces.has(cell) ? 45 : 14);
  return s("g", { class: style, transform: geometry.onto(cell) }, shape, label && tag(label));
}

function tag(text) {
  const width = Math.min(96, 16 + 11 * text.length);
  const background = s("rect", { x: 50 - width / 2, y: 73, width, height: 26, rx: 13 });
  return s("g", { class: "tag" }, background, s("text", { x: 50, y: 85 }, text));
}

/** Draws a suggested move as an arrow, or as a spot if the move has no origin. */
function drawSuggestion({ origin, target, text, style }, { geometry }) {
  if (!geometry.has(target) || (origin && !geometry.has(origin))) return null;
  if (origin) return arrow(geometry.centre(origin), geometry.centre(target), style);
  const spot = [circle(44), text && s("text", { x: 50, y: 50 }, text)];
  return s("g", { class: classes("spot", style), transform: geometry.onto(target) }, spot);
}

function arrow(from, to, style) {
  const length = distance(from, to) - 8;
  const [shaft, head] = style === "best" ? [9, 24] : [6, 18];
  const neck = length - 34;
  const d = `M22 ${-shaft}H${neck}V${-head}L${length} 0 ${neck} ${head}V${shaft}H22z`;
  return s("path", { class: classes("arrow", style), transform: pointing(from, to), d });
}
