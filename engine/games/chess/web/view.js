// Chess and Asymmetric Chess on the generic board.

import { factList } from "../../assets/panels/about.js";
import { arrangeTray, withDraft } from "./arrange.js";
import { diagram, unitPanel } from "./units.js";

const hasArmies = (ruleset) => ruleset.options.some(({ name }) => name === "white");

/** A line of play with each unit's letter. Only its first move is known in full notation. */
function line(moves, view) {
  const letters = new Map(view.pieces.map(({ cell, kind }) => [cell, view.kinds[kind].letter]));
  return moves.map((move, index) => {
    const [origin, target, promotion] = [move.slice(0, 2), move.slice(2, 4), move.slice(4)];
    const letter = letters.get(origin);
    const takes = letters.has(target) ? "x" : "";
    if (!letter) return move;
    letters.delete(origin);
    letters.set(target, promotion.toUpperCase() || letter);
    const mover = letter === "P" ? takes && origin[0] : letter;
    const short = mover + takes + target + (promotion && `=${promotion.toUpperCase()}`);
    return (!index && view.extra.san?.[move]) || short;
  });
}

function optionalRules({ look, settings }) {
  const chosen = look.ruleset.options.filter(
    ({ name, default: usual }) => !look.ruleset.players.includes(name) && settings[name] !== usual,
  );
  return chosen.length > 0 && factList(chosen.map(({ name }) => [name, settings[name]]));
}

function cover(ruleset) {
  const [far, near] = hasArmies(ruleset) ? ["orc", "elf"] : ["human", "human"];
  const side = (player, army, units) =>
    units.split(" ").map((unit) => ({ cell: unit.slice(1), kind: `${army}-${unit[0]}`, player }));
  return {
    grid: "checkers",
    columns: [..."abcd"],
    rows: [..."4321"],
    pieces: [
      ...side("black", far, "ra4 qc4 kd4 nb3 pd3"),
      ...side("white", near, "ka1 qb1 bd1 pa2 nc2"),
    ],
  };
}

export default {
  turns: true,
  optionNames: { white: "White's army", black: "Black's army", setup: "Set-up" },
  settings: (ruleset) => (hasArmies(ruleset) ? { white: "elf", black: "orc" } : {}),
  cover,
  diagram,
  line,
  name: (move, view) => view.extra.san?.[move] ?? move,
  caption: (player, { extra: { armies } }) =>
    Object.values(armies).some((army) => army !== "human") && `${armies[player]} army`,
  refine: (context) => context.view.extra.setup && withDraft(context),
  tray: (context) => context.view.extra.setup && arrangeTray(context),
  panel: (context) => [unitPanel(context), optionalRules(context)],
};
