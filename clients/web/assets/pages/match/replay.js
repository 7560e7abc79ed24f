// The dialog in which a finished game is stepped through. It needs no server once it is open.

import { h } from "../../dom.js";
import { unpack } from "../../game/unpacking.js";
import { parseRuleset } from "../../protocol/syntax.js";
import { Replay } from "../../screen/replay.js";
import { showDialog } from "../../ui/dialog.js";
import { OUT_OF_REACH } from "./archive.js";

export async function showReplay(number, archive, looks) {
  const played = await archive.game(number);
  if (!played) return showDialog(`Game ${number}`, h("p", {}, OUT_OF_REACH));
  const look = looks.get(parseRuleset(played.ruleset).ruleset);
  const detail = played.detail && h("small", {}, played.detail);
  const replay = await Replay.open(await unpack(played.replay), look, detail);
  const dialog = showDialog(replay.title, replay.element);
  dialog.onkeydown = (event) => replay.onKey(event);
  replay.draw();
  return dialog;
}
