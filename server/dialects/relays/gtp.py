"""Relays a GTP program's own commands, in a text or msgpack session."""

import json
import time
from collections.abc import Sequence

from turnwire.engine import Control
from turnwire.engine.players.foreign import gtp_extensions
from turnwire.engine.players.foreign.gtp_extensions import READ_ONLY, SEARCHES, SET_PARAMETER
from turnwire.engine.players.interface import RelayedCommand
from turnwire.engine.rules.asking import ask
from turnwire.protocol.command import Command, Shape
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.values import RESIGN, Decision, Limit
from turnwire.server.handlers.search_call import SearchCall
from turnwire.server.permissions import LONGEST_LINE, checked_line
from turnwire.server.session import Session

_LONGEST_ANALYSIS = 1 << 14
"""The longest analysis command, in bytes. `avoid` may list the whole board for each colour."""
_COLOURS = ("b", "w", "black", "white")


def table_row(name: str) -> Command:
    """Returns a row of the command table for one of the program's own commands."""
    synopsis = f"{name} [WORD...]"
    return Command(synopsis, Shape.TEXT, "", searches=name in SEARCHES, streams=Shape.TEXT)


async def execute(session: Session, call: SearchCall | None, words: Sequence[str]) -> str:
    """Carries out one of the engine's `extensions`. `words` are its name and its arguments."""
    name, *arguments = words
    traits = SEARCHES.get(name)
    longest = _LONGEST_ANALYSIS if traits and traits.streams else LONGEST_LINE
    line = checked_line(" ".join(words), longest)
    if traits and call:
        return await _search(session, call, line, traits)
    if name in gtp_extensions.SETTERS:
        for option, value in _settings(name, arguments).items():
            await session.engine.set_option(option, value)
        return ""
    command = RelayedCommand(line, leaves_state=name not in READ_ONLY)
    return await session.relay(command, Limit(), Control())


def _settings(name: str, words: list[str]) -> dict[str, object]:
    """Reads a setter as options, which then belong to the session and survive a restart."""
    if name == gtp_extensions.LEVEL.name:
        return {name: " ".join(words)}
    if name == SET_PARAMETER and len(words) in (1, 2):
        return {words[0]: "".join(words[1:])}
    try:
        return dict(json.loads(" ".join(words)).items())
    except (ValueError, AttributeError, RecursionError):
        usage = "NAME VALUE" if name == SET_PARAMETER else "a JSON object"
        raise TurnwireError(Code.BAD_ARGUMENT, f"syntax error: {name} takes {usage}") from None


async def _search(
    session: Session, call: SearchCall, line: str, traits: gtp_extensions.SearchTraits
) -> str:
    game, (name, *words), is_open = await session.ready(), line.split(), False

    def hear(line: str) -> None:
        nonlocal is_open
        if not is_open:  # Until its first line, the program might still have refused.
            is_open = True
            call.open_stream()
        call.emit(line)

    if words and words[0].lower() in _COLOURS:
        player = game.find_player(words[0])
    else:  # In a position that was set up, the program may not know whose turn it is.
        player = game.turn
        line = " ".join([name, player, *words]) if traits.streams else line
    limit = Limit(endless=True) if traits.endless else session.on_clock(Limit())
    if traits.plays:
        await session.prepare(limit, player)
    if traits.interruptible:
        call.end_on_input()
    began = time.monotonic()
    answer = await session.relay(RelayedCommand(line, hear, player), limit, call.control)
    if traits.plays:
        move = answer.removeprefix("play ")
        if move != RESIGN:
            move = await ask(game, game.play, move, player)
        session.clocks.charge(player, time.monotonic() - began)
        session.last_search = Decision(move)
    return answer
