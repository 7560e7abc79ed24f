"""What `solve` and `levels` share: finding levels, printing them and showing progress."""

import os
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

from turnwire.clients.terminal.board import draw
from turnwire.clients.terminal.console import console_for
from turnwire.engine.rules.families import Level
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import PUZZLE_RULESET, find_ruleset
from turnwire.engine.support.text import decode, naming, read_stream, read_text
from turnwire.protocol.errors import Code, TurnwireError, shown

PUZZLE = find_ruleset(PUZZLE_RULESET)
LEVEL_TOOLS = PUZZLE.level_tools()
_LOG_INTERVAL = 1.0


def find_levels(words: Sequence[str]) -> list[Level]:
    """Returns the levels that the arguments name, or the whole pack if there are none.

    The words are joined, and may be a level's number or name, a file, `-` for stdin, or a position.
    """
    target, pack = " ".join(words).strip(), PUZZLE.levels()
    if not words:
        return list(pack)
    if re.fullmatch(r"[-+]?[0-9]+", target):
        return [pack[int(PUZZLE.new_game({"level": target}).settings["level"]) - 1]]
    if target == "-":
        with naming("stdin"):
            return PUZZLE.read_levels(decode(read_stream(sys.stdin.buffer)))
    if os.path.exists(target):
        text = read_text(target)
        with naming(target):
            return PUZZLE.read_levels(text)
    if named := [level for level in pack if level.name.lower() == target.lower()]:
        return named
    if len(target.split()) == 1:
        message = f"{shown(target)} is no file, level or position ({LEVEL_TOOLS.position_form})"
        raise TurnwireError(Code.NOT_FOUND, message)
    return [Level("Position", PUZZLE.new_game(position=target).position())]


def show(console: Console, level: Level) -> None:
    console.print(level.name, style="bold")
    if level.text:
        console.print(level.text)
    console.print(level.position, style="dim", soft_wrap=True)
    console.print(draw(LEVEL_TOOLS.draw(level), PUZZLE.players), "")


def show_board(console: Console, game: Game) -> None:
    """Prints the board, with only those notes that can change during a game."""
    view = game.view()
    view["notes"] = {
        key: text for key, text in view["notes"].items() if key in LEVEL_TOOLS.changing_notes
    }
    console.print(draw(view, game.players), "")


@contextmanager
def progress(title: str) -> Iterator[Callable[[str], None]]:
    """Yields a function that shows progress on stderr.

    On a terminal it updates one line in place. Elsewhere it prints at most one line a second.
    """
    errors = console_for(sys.stderr)
    if errors.is_terminal:
        with errors.status(title) as status:
            yield lambda text: status.update(Text(f"{title}: {text}"))
        return
    due = 0.0

    def log(text: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _LOG_INTERVAL
            errors.print(f"{title}: {text}")

    yield log
