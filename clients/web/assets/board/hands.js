// Shows the pieces that players hold in hand. Each kind of piece stands in a slot. The rest of the
// page treats a slot as a cell, so that a drop is picked or dragged like any other move.

/** Names a slot. `side` is the player's index in the order of play. */
export const slotName = (side, index) => `hand-${side}-${index}`;

export const isSlot = (cell) => Boolean(cell?.startsWith("hand-"));

export function slotNames({ columns, hands }, side) {
  const counts = Map.groupBy(hands, ({ player }) => player).values();
  const length = Math.max(columns.length, ...[...counts].map((held) => held.length));
  return Array.from({ length }, (_, index) => slotName(side, index));
}

/** Adds the pieces in hand to a view's pieces. If `turn` is given, each drop starts at its slot. */
export function withHands(view, players, turn) {
  if (!view.hands) return view;
  const kinds = Object.keys(view.kinds);
  const held = players.flatMap((owner, side) =>
    view.hands
      .filter(({ player }) => player === owner)
      .sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind))
      .map((hand, index) => ({ ...hand, cell: slotName(side, index) })),
  );
  const fromSlot = (gesture) => {
    const slot = held.find(({ player, kind }) => player === turn && kind === gesture.kind);
    return slot && gesture.target && !gesture.origin ? { ...gesture, origin: slot.cell } : gesture;
  };
  const pieces = [...view.pieces.filter(({ cell }) => !isSlot(cell)), ...held];
  return { ...view, pieces, gestures: view.gestures.map(fromSlot) };
}
