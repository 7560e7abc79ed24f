"""What UCI, UGI and CECP share: one command a line, and options as a GUI shows them."""

from abc import abstractmethod
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from turnwire.engine.games import CHESS_RULESET
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.lines import LineReader, Overlong
from turnwire.protocol.options import Option, find_option
from turnwire.protocol.values import Decision
from turnwire.server.frontend import Frontend

if TYPE_CHECKING:
    from turnwire.server.connection import Connection

MULTI_PV = Option("MultiPV", "int", 1, "How many candidate moves to report.", 1, 256)

_LABELS = {"skill": "Skill Level"}
_WITHHELD = {"uci_chess960", "uci_variant", "protocol", "ponder"}
"""Options of a wrapped engine that would change how it speaks to us."""

Handler = Callable[[list[str]], Awaitable[None] | None]


@dataclass(eq=False, slots=True)
class Command:
    name: str
    words: list[str] = field(default_factory=list)
    error: TurnwireError | None = None


class LineFrontend(Frontend[Command]):
    def __init__(self, connection: "Connection") -> None:
        super().__init__(connection)
        self.session.default_ruleset = CHESS_RULESET
        self.handlers: Mapping[str, Handler] = {}
        self._lines = LineReader()

    @abstractmethod
    def read(self, line: str) -> Command:
        """The command on a line that is not blank."""

    def decode(self, data: bytes) -> Iterator[Command]:
        for line in self._lines.feed(data) if data else self._lines.finish():
            if isinstance(line, Overlong):
                yield Command("", line.head.split(), line.error)
            elif line.strip():
                yield self.read(line)

    def handle(self, item: Command) -> Awaitable[None] | None:
        if item.error:
            raise item.error
        return self.handlers[item.name](item.words)

    def say(self, *lines: str) -> None:
        if lines:
            self.write(("\n".join(lines) + "\n").encode(errors="replace"))

    async def engine_options(self, own: Sequence[Option]) -> list[Option]:
        """Those that the dialect's `own` do not replace, with their present values as defaults."""
        engine = await self.session.engine()
        taken = _WITHHELD | {option.name.lower() for option in own}
        return [
            option._replace(default=engine.settings.get(option.name, option.default))
            for option in await self.session.options()
            if option.name.lower() not in taken
        ]

    async def set_engine_option(self, name: str, value: str) -> None:
        """Takes an option's label or its name."""
        options = (await self.session.engine()).options
        names = {labelled(option): option.name for option in options}
        with suppress(TurnwireError):
            name = names[find_option(names, name)]
        if find_option(options, name).name.lower() not in _WITHHELD:
            await self.session.set_option(name, value)


def labelled(option: Option) -> Option:
    """The option under the name that chess GUIs know: `move-overhead` is `Move Overhead`."""
    if not option.name.islower():
        return option
    return option._replace(name=_LABELS.get(option.name, option.name.replace("-", " ").title()))


def expected_reply(decision: Decision) -> str | None:
    """The opponent's move in the line that begins with the chosen one."""
    lines = (line.moves for line in decision.info.lines)
    return next((moves[1] for moves in lines if moves[1:] and moves[0] == decision.move), None)
