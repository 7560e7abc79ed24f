// The hooks of Chess, Chess960 and Asymmetric Chess for the browser's board.

import { writeRows } from "../../assets/board/rows.js";
import { factList } from "../../assets/panels/about.js";
import { backRankButtons, withDraftRank } from "./back-rank.js";
import { lessons } from "./lessons.js";
import { unitPanel } from "./units.js";

const hasArmies = (ruleset) => ruleset.options.some(({ name }) => name === "white");

function optionalRules({ look, settings }) {
  const chosen = look.ruleset.options.filter(
    ({ name, default: usual }) => !look.ruleset.players.includes(name) && settings[name] !== usual,
  );
  return chosen.length > 0 && factList(chosen.map(({ name }) => [name, settings[name]]));
}

const editor = {
  fields: [
    { name: "castling", label: "Castling", placeholder: "KQkq" },
    { name: "passant", label: "En passant", placeholder: "e3", autocapitalize: "off" },
    { name: "quiet", label: "Halfmove clock", type: "number", min: 0 },
    { name: "number", label: "Move number", type: "number", min: 1 },
  ],
  pieces: ({ extra: { armies } }) =>
    Object.entries(armies).flatMap(([player, army]) =>
      [..."kqrbnp"].map((slot) => ({ kind: `${army}-${slot}`, player, single: slot === "k" })),
    ),
  read(_, position) {
    const [, , castling, passant, quiet, number] = position.replaceAll("-", "").split(" ");
    return { fields: { castling, passant, quiet, number } };
  },
  write(rows, { turn, castling, passant, quiet, number }) {
    const letter = ({ kind, player }) => (player === "white" ? kind.toUpperCase() : kind).at(-1);
    const rights = [castling, passant].map((text) => text.trim() || "-");
    return [writeRows(rows, letter), turn[0], ...rights, quiet || 0, number || 1].join(" ");
  },
};

function guess({ origin, target }, { view: { extra } }) {
  const leavesRank = origin && extra.setup && !target.endsWith(extra.setup.row);
  return leavesRank && { refusal: "First arrange your back rank: its units change places." };
}

function cover(ruleset) {
  const [far, near] = hasArmies(ruleset) ? ["orc", "elf"] : ["human", "human"];
  const side = (player, army, units) =>
    units.split(" ").map((unit) => ({ cell: unit.slice(1), kind: `${army}-${unit[0]}`, player }));
  const black = side("black", far, "ra4 qc4 kd4 nb3 pd3");
  const white = side("white", near, "ka1 qb1 bd1 pa2 nc2");
  const pieces = [...black, ...white];
  return { grid: "checkers", columns: [..."abcd"], rows: [..."4321"], pieces };
}

export default {
  turns: true,
  optionNames: { white: "White's army", black: "Black's army", setup: "Set-up" },
  settings: (ruleset) => (hasArmies(ruleset) ? { white: "elf", black: "orc" } : {}),
  cover,
  rank: ({ name }) => name === "chess" && 1,
  editor,
  guess,
  lessons: (ruleset) => (hasArmies(ruleset) ? lessons : []),
  number: ({ extra }) => extra.number,
  name: (move, view) => view.extra.san?.[move] ?? move,
  caption: (player, { extra: { armies } }) =>
    Object.values(armies).some((army) => army !== "human") && `${armies[player]} army`,
  refine: (context) => context.view.extra.setup && withDraftRank(context),
  moveBar: (context) => context.view.extra.setup && backRankButtons(context),
  panel: (context) => [unitPanel(context), optionalRules(context)],
};
