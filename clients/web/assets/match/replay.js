// A stored game, to step through.

import { Board } from "../board/board.js";
import { h, patch } from "../dom.js";
import { showDialog } from "../panels/dialog.js";
import { graph } from "../panels/graph.js";
import { MoveList, stepper } from "../panels/moves.js";
import { playerBar, resultText } from "../panels/players.js";
import { fromRecord } from "../play/game.js";
import { Table } from "../play/table.js";
import { readRecords } from "../protocol/words.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

export async function showReplay(number, session, looks) {
  const played = await (await fetch(`match/games/${number}`)).json();
  const board = new Board({ label: "Board" });
  const [far, near, chart] = [h("div"), h("div"), h("div")];
  const steps = h("div", { class: "stepper" });
  const goTo = (ply) => table.do(() => table.goTo(ply));
  const step = (count) => table.do(() => table.goTo(table.cursor + count));
  const moves = new MoveList(goTo);

  const changed = () => {
    const { game, look, frame } = table;
    const bar = (player) =>
      playerBar({
        look,
        view: frame.view,
        player,
        name: game.names[player],
        seconds: game.plies.slice(0, table.cursor).findLast((ply) => ply.player === player)?.clock,
        onTurn: !table.atEnd && frame.turn === player,
      });
    const [first, second] = look.ruleset.players;
    board.draw(look.still(frame.view), look);
    patch(far, second && bar(second));
    patch(near, bar(first));
    patch(chart, second && graph(table, goTo));
    patch(steps, stepper(table, step));
    moves.draw(table);
  };
  const table = new Table(session, looks, { changed, moved() {}, refused: console.error });
  await table.open(await readGame(played, session, looks));

  const detail = played.detail && h("small", {}, played.detail);
  const side = h("div", { class: "side" }, far, moves.element, steps, chart, near, detail);
  const title = `Game ${number}: ${resultText(played)}`;
  const dialog = showDialog(title, h("div", { class: "replay" }, board.element, side));
  dialog.onkeydown = (event) => {
    if (!(event.key in STEPS)) return;
    event.preventDefault();
    step(STEPS[event.key]);
  };
  changed();
}

/** The store does not say who made each move, so the server is asked. */
async function readGame(played, session, looks) {
  const history = await session.run(async () => {
    await session.follow(fromRecord({ ...played, plies: [] }, looks));
    return readRecords(await session.ask("history"));
  });
  const plies = history.map((ply, index) => ({ ...played.notes[index - played.book], ...ply }));
  return fromRecord({ ...played, plies }, looks);
}
