// Arranging the back rank for a free set-up: any two units change places, until it is confirmed.

import { button, h } from "../../assets/dom.js";

const rank = ({ view, memo }) => (memo.rank ??= [...view.extra.setup.units]);

/** The view with the draft rank on it, and a gesture for each exchange. */
export function withDraft(context) {
  const { view, active } = context;
  const { player, row } = view.extra.setup;
  if (!active) return { ...view, gestures: [] };
  const units = rank(context);
  const cells = view.columns.map((column) => column + row);
  const kind = (letter) => `${view.extra.armies[player]}-${letter.toLowerCase()}`;
  const exchange = (from, to) => ({
    origin: cells[from],
    target: cells[to],
    quiet: true,
    act: () => ([units[from], units[to]] = [units[to], units[from]]),
  });
  return {
    ...view,
    pieces: [
      ...view.pieces,
      ...units.map((unit, n) => ({ cell: cells[n], kind: kind(unit), player })),
    ],
    gestures: cells.flatMap((_, from) =>
      cells.flatMap((_, to) => (from === to ? [] : exchange(from, to))),
    ),
  };
}

export function arrangeTray(context) {
  const units = rank(context);
  const shuffle = () => {
    const drawn = units.map((unit) => [Math.random(), unit]).sort(([one], [other]) => one - other);
    units.splice(0, units.length, ...drawn.map(([, unit]) => unit));
  };
  const confirm = () => context.play(units.join(""));
  const disabled = !context.active;
  return [
    h("small", {}, "Pick two units to exchange them."),
    button("Shuffle", null, () => context.do(shuffle), { disabled }),
    button("Confirm", "check", () => context.do(confirm), { disabled, class: "primary" }),
  ];
}
