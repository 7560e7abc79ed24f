// The dialog that edits a move's comment, and the sign that judges the move.

import { h } from "../../../dom.js";
import { NAG_SYMBOLS, isMoveNag, numberedMoveText } from "../../../game/notation.js";
import { field, select, showFormDialog, submitButton } from "../../../ui/dialog.js";

/** The meanings of the NAGs 1 to 6. */
const MOVE_NAGS = ["good", "mistake", "brilliant", "blunder", "interesting", "dubious"];

/** Opens the dialog. `setNotes(notes)` is called with the node's new `comment` and `nags`. */
export function showComment(node, look, setNotes) {
  const { comment, nags = [] } = node.notes;
  const submit = ({ text, sign }) => {
    const kept = [...(sign ? [Number(sign)] : []), ...nags.filter((nag) => !isMoveNag(nag))];
    setNotes({ comment: text.trim() || undefined, nags: kept.length ? kept : undefined });
  };
  const signs = MOVE_NAGS.map((word, index) => [index + 1, `${NAG_SYMBOLS[index + 1]} ${word}`]);
  const signList = select("sign", [["", "None"], ...signs], nags.find(isMoveNag) ?? "");
  const textBox = { name: "text", rows: 5, autofocus: true, "aria-label": "Comment" };
  const fields = [h("textarea", textBox, comment), node.move && field("Sign", signList)];
  const title = `Comment on ${node.move ? numberedMoveText(node, look) : "the game"}`;
  showFormDialog(title, submitButton("Keep"), submit, fields);
}
