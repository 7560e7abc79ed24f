// Draws a position that has no cells. Its text becomes a picture that fits where a board does.

import { s } from "../dom.js";

/** The size of one character, in a font of size 50. */
const [WIDTH, HEIGHT] = [30.2, 58];
const MARGIN = 40;
const MIN = { columns: 24, lines: 6 };

/** Returns the picture's view `box` and its SVG `nodes`. */
export function drawDiagram(text) {
  const lines = text.split("\n");
  const longest = Math.max(...lines.map((line) => [...line].length));
  const width = Math.max(longest, MIN.columns) * WIDTH + 2 * MARGIN;
  const height = Math.max(lines.length, MIN.lines) * HEIGHT + 2 * MARGIN;
  const [x, top] = [(width - longest * WIDTH) / 2, (height - lines.length * HEIGHT) / 2];
  const nodes = lines.map((line, index) => s("text", { x, y: top + (index + 0.5) * HEIGHT }, line));
  return { box: [0, 0, width, height], nodes };
}
