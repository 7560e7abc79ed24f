// The hooks of Five Elements for the browser's board.

import { badge } from "../../assets/board/look.js";
import { h, s } from "../../assets/dom.js";
import { cycles } from "./cycles.js";
import { editor } from "./editor.js";
import { walkKeys, withWalks } from "./keeper.js";
import { piecesWithLevels, stills } from "./reactions.js";

/** Each element has a picture for this many levels. Higher levels add a thickening gilt border. */
const STAGES = 3;
/** Wear is shown as a row of dots, unless that would need more than this many. */
const MAX_PIPS = 5;

function picture({ kind, level, wear }, view, look) {
  if (kind === "keeper") return look.use(kind);
  if (kind === "wall") return s("use", { href: "#icon--wall", width: 100, height: 100 });
  const tile = { x: 5, y: 5, width: 90, height: 90, rx: 16 };
  return [
    s("rect", { class: `element-tile element-${kind}`, ...tile }),
    level > STAGES && s("rect", { class: "gilt", ...tile, "stroke-width": level + 1 }),
    look.use(kind + Math.min(level ?? STAGES, STAGES)),
    badge(level, 82, 15),
    wear > 0 && pips(wear, view.extra.drain),
  ];
}

function pips(wear, drain) {
  if (drain > MAX_PIPS) return badge(`−${wear}`, 18, 15);
  const pip = (_, n) => s("circle", { class: n < wear && "worn", cx: 16 + 13 * n, cy: 15, r: 5.5 });
  return s("g", { class: "wear" }, Array.from({ length: drain }, pip));
}

function describe({ kind, level, wear }, view) {
  const worn = wear > 0 && `wear ${wear} of ${view.extra.drain}`;
  return [view.kinds[kind].name, level && `level ${level}`, worn].filter(Boolean).join(", ");
}

/** Returns a tool for each element and level in the hand. */
function tools(view) {
  const sorts = Map.groupBy(view.extra.hand, ({ kind, level }) => kind + level);
  return [...sorts].map(([id, [piece, ...others]]) => ({
    id,
    piece,
    name: `${view.kinds[piece.kind].name} ${piece.level}`,
    count: others.length + 1,
    fits: ({ move }) => move?.startsWith(`${id}@`),
  }));
}

function refine(context) {
  const { extra, kinds, gestures } = context.view;
  const explain = (gesture) => {
    const { kind, level, cell } = extra.makes[gesture.move] ?? {};
    return kind ? { ...gesture, detail: `makes ${kinds[kind].name} ${level} on ${cell}` } : gesture;
  };
  const pieces = piecesWithLevels(context.view);
  const view = { ...context.view, pieces, gestures: gestures.map(explain) };
  return view.extra.keeper ? withWalks({ ...context, view }) : view;
}

function panel({ view, look, pointed, selected }) {
  const { drain, keeper, hand } = view.extra;
  const focus = view.pieces.find(({ cell }) => cell === (selected ?? pointed))?.kind;
  const placing = hand.length ? "Choose a piece, then a cell." : "The hand is empty.";
  const how = keeper ? "Arrow keys walk and push, or drag a piece." : placing;
  const wear = drain > 0 && ` Beside what it generates, a piece loses a level at wear ${drain}.`;
  return [cycles(view, look, focus), h("p", {}, how, wear)];
}

/** Refuses the attempts that cannot be written as a move, and so cannot be sent to the server. */
function guess({ origin, target }, { view }) {
  const kindAt = (place) => view.pieces.find(({ cell }) => cell === place)?.kind;
  const { keeper, hand } = view.extra;
  if (!keeper) return !hand.length && { refusal: "The hand is empty: wait, undo or restart." };
  const walks = !kindAt(target) && (!origin || kindAt(origin) === "keeper");
  const refusal = `The keeper walks only over empty floor, and none leads to ${target}.`;
  return walks && { refusal };
}

function caption(_, { extra: { goal, sums } }) {
  const now = Object.entries(sums).map(([name, sum]) => `${name} ${sum}`);
  return `Goal: ${goal.text}${now.length ? `. Now ${now.join(", ")}` : ""}`;
}

function hintText({ origin, target, label }) {
  if (origin) return `push ${origin} to ${target}`;
  return target ? `on ${target}, ${label}` : "wait";
}

function cover() {
  const element = ([x, y, kind, level]) => ({ cell: x + y, kind, level: Number(level) });
  const pieces = ["a3W3", "c3F2", "b2A3", "a1E3", "c1M3"].map(element);
  pieces.push({ cell: "a2", kind: "keeper" });
  return { grid: "squares", columns: [..."abc"], rows: [..."321"], pieces };
}

export default {
  caption,
  cover,
  describe,
  editor,
  guess,
  hintText,
  panel,
  picture,
  refine,
  stills,
  tools,
  keys: (context) => (context.view.extra.keeper ? walkKeys(context) : {}),
};
