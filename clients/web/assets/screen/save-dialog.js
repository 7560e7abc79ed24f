// The dialog that offers a game as a file, and one of its positions as text.

import { button, h } from "../dom.js";
import { playerName } from "../game/game.js";
import { toRecord } from "../game/record.js";
import { lineTo } from "../game/tree.js";
import { formatWords, unquote } from "../protocol/syntax.js";
import { COPYABLE, showDialog, stackedField } from "../ui/dialog.js";

/** Opens the dialog, by default for the game and node shown. Call this inside a queued action. */
export async function showSave(nav, game = nav.game, node = nav.node) {
  const { players } = nav.lookOf(game).ruleset;
  const names = players.map((player) => [player, playerName(game, player, players)]);
  const record = `${JSON.stringify(toRecord(game, Object.fromEntries(names)))}\n`;
  const [usual, jsonl, position] = await nav.session.runAt(game, lineTo(node), (session) => {
    const convert = (...format) =>
      session.ask(formatWords("convert-record", record, ...format)).then(unquote);
    return Promise.all([convert(), convert("jsonl"), session.ask("position")]);
  });
  const usualSuffix = { "(": "sgf", "[": "pgn" }[usual[0]] ?? "jsonl";
  const downloadButton = ([suffix, text]) => {
    const onclick = () => download(game, suffix, text);
    const style = { class: suffix === usualSuffix && "primary" };
    return button(`Download ${suffix.toUpperCase()}`, "save", onclick, style);
  };
  showDialog("Save", [
    stackedField("The game", h("textarea", { rows: 7, ...COPYABLE }, usual)),
    stackedField("The position shown", h("textarea", { rows: 2, ...COPYABLE }, position)),
    h("footer", {}, Object.entries({ jsonl, [usualSuffix]: usual }).map(downloadButton)),
  ]);
}

function download(game, suffix, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  const day = new Date().toISOString().slice(0, 10);
  h("a", { href, download: `${game.ruleset}-${day}.${suffix}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
