"""No line from a remote client makes a relay or its program fail."""

import asyncio
import random

import pytest

from tests.server.dialects.conftest import Gui
from tests.support import program
from turnwire.server.service import Bot

JUNK = ["", "0", "-1", "9" * 30, "{}", '"', "é", "\x00", "#", "=", "a" * 950, "e2e4", "P@e4", "b"]
DIALOGUES = {
    "uci": (
        "uci:{}",
        "fairy-stockfish",
        ["uci", "setoption name UCI_Variant value crazyhouse"],
        [
            "position startpos moves",
            "go depth 1",
            "go perft 1",
            "setoption name MultiPV value",
            "d",
        ],
    ),
    "cecp": (
        "cecp:{}",
        "fairymax",
        ["xboard", "protover 2", "new", "variant berolina", "force"],
        ["usermove", "undo", "setboard", "exclude", "lift", "hint", "option", "draw", "level"],
    ),
    "gtp": (
        "gtp:{} --mode gtp",
        "gnugo",
        ["boardsize 5"],
        ["level", "countlib", "echo", "kata-analyze", "kata-set-param", "is_legal", "undo"],
    ),
}


@pytest.mark.parametrize("dialect", DIALOGUES)
async def test_garbled_commands_are_refused_in_plain_words(dialect, caplog):
    form, name, opening, commands = DIALOGUES[dialect]
    chance, gui = random.Random(1), Gui(Bot(form.format(program(name))), local=False)
    gui.send(*opening)
    for _ in range(80):
        gui.send(" ".join([chance.choice(commands), *chance.choices(JUNK, k=chance.randrange(3))]))
        await asyncio.sleep(0)
    said = await gui.finish()
    assert len(said) > 20 and "a command failed" not in caplog.text
    assert not any("has died" in line for line in said)
