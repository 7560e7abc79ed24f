// Lets the user arrange the back rank in a free set-up, by exchanging units until it is confirmed.

import { button, h } from "../../assets/dom.js";

const draftRank = ({ view, memo }) => (memo.rank ??= [...view.extra.setup.units]);

/** Returns the view with the draft rank on it, and with a gesture for each exchange. */
export function withDraftRank(context) {
  const { view, active } = context;
  const { player, row } = view.extra.setup;
  if (!active) return { ...view, gestures: [] };
  const units = draftRank(context);
  const cells = view.columns.map((column) => column + row);
  const kind = (letter) => `${view.extra.armies[player]}-${letter.toLowerCase()}`;
  const exchange = (from, to) => ({
    origin: cells[from],
    target: cells[to],
    quiet: true,
    act: () => ([units[from], units[to]] = [units[to], units[from]]),
  });
  const exchangesOf = (_, from) =>
    cells.flatMap((_, to) => (from === to ? [] : exchange(from, to)));
  const drafted = units.map((unit, n) => ({ cell: cells[n], kind: kind(unit), player }));
  return { ...view, pieces: [...view.pieces, ...drafted], gestures: cells.flatMap(exchangesOf) };
}

export function backRankButtons(context) {
  const units = draftRank(context);
  const shuffle = () => {
    const drawn = units.map((unit) => [Math.random(), unit]).sort(([a], [b]) => a - b);
    units.splice(0, units.length, ...drawn.map(([, unit]) => unit));
  };
  const confirm = () => context.play(units.join(""));
  const disabled = !context.active;
  return [
    h("small", {}, "Pick two units to exchange them."),
    button("Shuffle", null, () => context.perform(shuffle), { disabled }),
    button("Confirm", "check", () => context.perform(confirm), { disabled, class: "primary" }),
  ];
}
