// Draws the pieces of each family of variants. A piece that has no picture shows its letter.

import { classes, s } from "../../assets/dom.js";
import { loadSprites } from "../../assets/ui/sprites.js";
import { STROKES } from "./characters.js";

const chessmen = await loadSprites(new URL("../chess/pieces.svg", import.meta.url), "chessman");

/** The character of each kind of piece, followed by the second player's if that is different. */
const SHOGI = {
  ...{ p: "歩", l: "香", n: "桂", s: "銀", g: "金", b: "角", r: "飛", k: "玉王" },
  ...{ "+p": "と", "+l": "杏", "+n": "圭", "+s": "全", "+b": "馬", "+r": "竜" },
};
const XIANGQI = { k: "帥將", a: "仕士", b: "相象", n: "馬", r: "車", c: "炮砲", p: "兵卒" };
/** In these variants, the usual letters or their promotions stand for other pieces. */
const UNUSUAL = /dobutsu|tori|yari|kyoto|micro/;

const letter = (kind, y = 50) => s("text", { class: "letter", x: 50, y }, kind.toUpperCase());

function character(known, { kind, player }, transform) {
  const name = known[kind]?.at(player === "white" ? 0 : -1);
  return name && s("path", { class: "character", d: STROKES[name], transform });
}

function chess({ kind }, look) {
  if (chessmen.has(kind)) return s("use", { href: `#chessman--${kind}`, width: 100, height: 100 });
  if (kind === "duck") return look.use(kind);
  return [look.use("standard"), letter(kind.replace("human-", ""), 42)];
}

function shogi(piece, { ruleset }) {
  const known = UNUSUAL.test(ruleset.name) ? {} : SHOGI;
  return s(
    "g",
    { class: classes("koma", piece.kind.startsWith("+") && "promoted") },
    s("path", { d: "M50 6 79 18 88 93H12L21 18z" }),
    character(known, piece, "translate(25 28) scale(.5 .56)") ?? letter(piece.kind, 56),
  );
}

const xiangqi = (piece) =>
  s(
    "g",
    { class: "counter" },
    s("circle", { class: "shadow", cx: 52, cy: 54, r: 46 }),
    s("circle", { class: "wood", cx: 50, cy: 50, r: 46 }),
    s("circle", { class: "groove", cx: 50, cy: 50, r: 39 }),
    character(XIANGQI, piece, "translate(24 23) scale(.52 .54)") ?? letter(piece.kind),
  );

export const PICTURES = { chess, shogi, xiangqi };
