"""Writes SPEC.md's command reference from the table."""

from tests.support import ROOT
from turnwire.protocol.table import SECTIONS

SPEC = ROOT / "SPEC.md"
MARK = "<!-- Generated from protocol/table by: ./run python -m tests.protocol.reference -->\n"


def row(command):
    errors = [
        f"`{code}`" + (f" (“{command.fixed[code]}”)" if code in command.fixed else "")
        for code in command.errors
    ]
    reply = (
        f"stream of {command.streams}, then {command.reply}" if command.streams else command.reply
    )
    cells = [f"`{command.synopsis}`", reply, command.help, ", ".join(errors)]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def with_reference(text):
    text = text[: text.index(MARK) + len(MARK)]
    for title, commands in SECTIONS.items():
        text += (
            f"\n### {title}\n\n| Command | Reply | Meaning | Errors |\n| --- | --- | --- | --- |\n"
        )
        text += "".join(map(row, commands))
    return text


if __name__ == "__main__":
    SPEC.write_text(with_reference(SPEC.read_text(encoding="utf-8")), encoding="utf-8")
