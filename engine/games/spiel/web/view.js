// The hooks of OpenSpiel's games for the browser's board.

import { CELL } from "../../assets/board/geometry.js";
import { s } from "../../assets/dom.js";

/** Draws the four sides of a Hex board, each in the colour of the player who must reach it. */
function hexSides(geometry, _, look) {
  const [start, right, bottom] = [-0.4, geometry.columns.length - 0.6, geometry.rows.length - 0.6];
  const xs = [start, right, right, start];
  const ys = [start, start, bottom, bottom];
  const point = (n) => {
    const { x, y } = geometry.cornerAt(xs[n % 4], ys[n % 4]);
    return `${x + CELL / 2} ${y + CELL / 2}`;
  };
  return ["black", "white", "black", "white"].map((player, n) =>
    s("path", { ...look.paint(player, "shore"), d: `M${point(n)}L${point(n + 1)}` }),
  );
}

const STAGES = { from: "pick an amazon", to: "move it", shoot: "shoot its arrow" };

/** The library splits a turn into three moves, and lifts the amazon off the board in the first. */
const amazons = {
  turns: true,
  holds: true,
  picture: (_, __, look) => look.use("amazon"),
  name(move, { gestures }) {
    const gesture = gestures.find((one) => one.move === move);
    return gesture && `${gesture.label} ${gesture.target}`;
  },
  refine({ view, turn }) {
    const stage = view.gestures[0]?.label;
    const held = view.marks.filter(({ type }) => type === "last" && stage === "to");
    return {
      ...view,
      pieces: [...view.pieces, ...held.map(({ cell }) => ({ cell, kind: "stone", player: turn }))],
      gestures: view.gestures.map(({ label, ...gesture }) => gesture),
      notes: stage && { Next: STAGES[stage] },
    };
  },
  guess: ({ target }, { view: { gestures, notes } }) =>
    gestures.find((one) => one.target === target && notes.Next !== STAGES.from) ?? {
      refusal: `Now ${notes.Next}. The marks show where.`,
    },
};

const men = {
  turns: true,
  picture: ({ kind }, _, look) => [look.use("man"), kind === "king" && look.use("crown")],
};

const noughts = {
  picture: ({ player }, _, look) => look.use(player === "black" ? "cross" : "nought"),
  caption: (player) => (player === "black" ? "crosses" : "noughts"),
};

const GAMES = {
  amazons,
  breakthrough: {
    ...men,
    /** Turns the board round, because the library has the first player at the top. */
    refine: ({ view }) => ({
      ...view,
      rows: view.rows.toReversed(),
      columns: view.columns.toReversed(),
    }),
  },
  checkers: men,
  connect_four: {
    caption: (player) => (player === "black" ? "red discs" : "yellow discs"),
    guess: ({ target }, { view }) =>
      view.gestures.find((one) => one.target[0] === target[0]) ?? {
        refusal: "That column is full.",
      },
  },
  hex: { underlay: hexSides },
  lines_of_action: { ...men, turns: false },
  mnk: noughts,
  othello: {
    caption: (player, { pieces }) => `${pieces.filter((p) => p.player === player).length} discs`,
  },
  tic_tac_toe: noughts,
};

export default ({ name }) => ({ style: name.replace(":", "-"), ...GAMES[name.split(":")[1]] });
