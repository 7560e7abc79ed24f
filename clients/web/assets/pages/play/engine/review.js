// Reviews a game: the engine evaluates each position, and then the worst moves are annotated.

import { setEvaluation } from "../../../game/evaluation.js";
import { annotateMistake, worstMoves } from "../../../game/mistakes.js";
import { labelAllMoves } from "../../../game/notation.js";
import { lineTo } from "../../../game/tree.js";
import { ifRefused } from "../../../protocol/connection.js";
import { formatWords, parseFieldLines, parseFields, unquote } from "../../../protocol/syntax.js";

const LIMIT = "time=0.25";
const BETTER_LINE_PLIES = 4;

/** Runs a review as a session's job. `searches` collects info by node, so a rerun can resume. */
export async function reviewGame(session, { game, look, searches }, isWanted, onProgress) {
  const line = lineTo(game.tip);
  for (const node of [game.root, ...line].filter((node) => !searches.has(node))) {
    await session.syncTo(game, line.slice(0, node.ply));
    const player = line[node.ply]?.player ?? unquote(await session.ask("turn"));
    const result = parseFields(await session.ask("result"));
    if (!isWanted()) return;
    let info = {};
    if (!result.over) {
      info = parseFields(await session.ask(`${formatWords("analyze", player)} ${LIMIT}`, () => {}));
    } else if (node === game.tip) {
      const { winner } = game.result ?? result;
      info = { winrate: winner === null ? 0.5 : Number(winner === player) };
    }
    if (!isWanted()) return;
    searches.set(node, info);
    setEvaluation(node, info, player);
    onProgress();
  }
  for (const mistake of worstMoves(game, searches)) {
    const plies = await betterLine(session, game, mistake.node, mistake.info.pv);
    if (plies.length) annotateMistake(mistake, plies);
  }
  await labelAllMoves(session, game, look);
}

/** Plays the start of the engine's line in place of a node's move, and returns the legal plies. */
async function betterLine(session, game, { parent, player }, pv) {
  await session.syncTo(game, lineTo(parent));
  session.invalidate();
  const play = async ([first, ...rest]) => {
    await session.ask(formatWords("play", player, first));
    for (const move of rest) await session.ask(formatWords("play", move));
  };
  await play(pv.slice(0, BETTER_LINE_PLIES)).catch(ifRefused(() => {}));
  return parseFieldLines(await session.ask("history")).slice(parent.ply);
}
