// The dialog in which a finished game is stepped through.

import { Board } from "../../board/board.js";
import { h, noticeBox, patch } from "../../dom.js";
import { clockAt } from "../../game/clocks.js";
import { GameNavigator } from "../../game/navigator.js";
import { resultText } from "../../game/notation.js";
import { fromRecord } from "../../game/record.js";
import { lineTo } from "../../game/tree.js";
import { evaluationGraph } from "../../panels/evaluation-graph.js";
import { MoveList, stepButtons } from "../../panels/move-list.js";
import { playerBars } from "../../panels/player-bars.js";
import { parseFieldLines } from "../../protocol/syntax.js";
import { showDialog } from "../../ui/dialog.js";
import { fetchJson } from "../../util.js";
import { askAfterMoves } from "./live-boards.js";

const STEP_KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };
/** This many positions are fetched ahead, so that they can be seen after the match has ended. */
const PREFETCHED_PLIES = 1000;
const ENDED =
  "The match has ended, and its server with it. To see the rest: turnwire report FILE --web-port N";

export async function showReplay(number, session, looks) {
  const played = await fetchJson(`match/games/${number}`);
  const nav = new GameNavigator(session, looks, { onChange: draw, onRefusal: console.error });
  const board = new Board({ label: "Board" });
  const [far, near, graph, notice] = [h("div"), h("div"), h("div"), noticeBox()];
  const steps = h("div", { class: "stepper" });
  const goTo = (node) => nav.enqueue(() => show(node));
  const step = (plies) => nav.enqueue(() => show(nav.nodeAtOffset(plies)));
  const moves = new MoveList(goTo);
  await nav.open(await toGame(played, session));

  const detail = played.detail && h("small", {}, played.detail);
  const side = h("div", { class: "side" }, far, moves.element, steps, notice, graph, near, detail);
  const points = Object.values(played.score ?? {});
  const margin = points.length && Math.max(...points) - Math.min(...points);
  const result = resultText({ ...played, margin }, { names: played.players, solo: nav.look.solo });
  const body = h("div", { class: "replay" }, board.element, side);
  const dialog = showDialog(`Game ${number}: ${result}`, body);
  dialog.onkeydown = (event) => {
    if (!(event.key in STEP_KEYS)) return;
    event.preventDefault();
    step(STEP_KEYS[event.key]);
  };
  draw();
  for (const node of [nav.game.root, ...lineTo(nav.game.tip)].slice(0, PREFETCHED_PLIES)) {
    if (dialog.open) await nav.fetch(node);
  }

  async function show(node) {
    const isAvailable = nav.isFetched(node) || (await fetch("match/live").catch(() => null));
    patch(notice, !isAvailable && ENDED);
    if (isAvailable) await nav.goTo(node);
  }

  function draw() {
    const { look, position, node } = nav;
    const [nearBar, farBar] = playerBars(look, position.view, (player) => ({
      name: played.players[player],
      clock: clockAt(node, player),
      onTurn: !nav.atTip && position.turn === player,
    }));
    board.draw(look.staticView(position.view, position.turn), look);
    patch(far, farBar);
    patch(near, nearBar);
    patch(graph, !look.solo && evaluationGraph(nav, goTo));
    patch(steps, stepButtons(nav, step));
    moves.draw(nav);
  }
}

/** Converts a stored game. The store does not say who made each move, so the server is asked. */
async function toGame(played, session) {
  const [history] = await askAfterMoves(session, played, "history");
  const ply = ({ player }, index) => ({ ...played.notes[index - played.book], player });
  return fromRecord({ ...played, plies: parseFieldLines(history).map(ply) });
}
