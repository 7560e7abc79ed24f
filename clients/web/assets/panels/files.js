// The dialogs that load and save games and positions. The server reads and writes the formats.

import { button, h } from "../dom.js";
import { fromRecord, toRecord } from "../play/game.js";
import { Refusal } from "../protocol/connection.js";
import { readWord, writeWord } from "../protocol/words.js";
import { form, showDialog, submitButton } from "./dialog.js";

const MAX_BYTES = 1 << 20;

/** A text that names no ruleset is read under that of the game in hand. */
function convert(table, text, format = "") {
  return table.session.run(async (session) => {
    await session.follow(table.game, table.cursor);
    return readWord(await session.ask(`convert-record ${writeWord(text)} ${format}`.trim()));
  });
}

async function readFile(file) {
  if (file.size >= MAX_BYTES) throw new Refusal("That file is too large: the limit is 1 MiB.");
  const response = await fetch("decode", { method: "POST", body: file }).catch(() => null);
  if (!response?.ok) throw new Refusal("The file could not be sent to the server.");
  const { text, error } = await response.json();
  if (error) throw new Refusal(error);
  return text;
}

/** `open(makeGame)` promises a refusal's message, or nothing. */
export function showLoad(table, open) {
  const notice = h("p", { class: "notice", role: "alert" });
  const load = async (getText) => {
    const game = async () =>
      fromRecord(JSON.parse(await convert(table, await getText(), "jsonl")), table.looks);
    notice.textContent = (await open(game)) ?? "";
    if (!notice.textContent) dialog.close();
  };
  const onchange = ({ target }) => target.files[0] && load(() => readFile(target.files[0]));
  const pasted = { name: "text", rows: 6, required: true, spellcheck: "false", autofocus: true };
  const body = form(
    ({ text }) => load(() => text),
    h("p", {}, "SGF, PGN, EPD or JSON lines; or a position or moves of the game in hand."),
    h("label", { class: "stack" }, "Paste it", h("textarea", pasted)),
    h("label", { class: "stack" }, "Or choose a file", h("input", { type: "file", onchange })),
    notice,
    h("footer", {}, submitButton("Load")),
  );
  const dialog = showDialog("Load a game or position", body);
}

/** To be called inside `table.do`. `players` are their names, by colour. */
export async function showSave(table, players) {
  const lossless = `${JSON.stringify(toRecord(table.game, players, table.result))}\n`;
  const usual = await convert(table, lossless);
  const position = await table.position();
  const suffix = { "(": "sgf", "[": "pgn" }[usual[0]] ?? "jsonl";
  const files = Object.entries({ jsonl: await convert(table, lossless, "jsonl"), [suffix]: usual });
  const saver = ([type, text]) =>
    button(`Download ${type.toUpperCase()}`, "save", () => download(table, type, text), {
      class: type === suffix && "primary",
    });
  const copyable = (label, text, rows) => {
    const box = { rows, readonly: true, onfocus: ({ target }) => target.select() };
    return h("label", { class: "stack" }, label, h("textarea", box, text));
  };
  showDialog("Save", [
    copyable("The game", usual, 7),
    copyable("The position shown", position, 2),
    h("footer", {}, files.map(saver)),
  ]);
}

function download({ game }, suffix, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  const day = new Date().toISOString().slice(0, 10);
  h("a", { href, download: `${game.ruleset}-${day}.${suffix}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
