"""What CECP, UCI and its kin share: one command a line."""

from abc import abstractmethod
from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass, field

from turnwire.engine.rules.registry import CHESS_RULESET
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.lines import LineReader, Overlong
from turnwire.protocol.values import Decision
from turnwire.server.frontend import Channel, Frontend

Handler = Callable[[list[str]], Awaitable[None] | None]


@dataclass(eq=False, slots=True)
class LineCommand:
    name: str
    words: list[str] = field(default_factory=list)
    error: TurnwireError | None = None


class LineFrontend(Frontend[LineCommand]):
    def __init__(self, connection: Channel) -> None:
        super().__init__(connection)
        self.session.default_ruleset = CHESS_RULESET
        self.handlers: Mapping[str, Handler] = {}
        self._lines = LineReader()

    @abstractmethod
    def read(self, line: str) -> LineCommand:
        """The command on a line that is not blank."""

    def decode(self, data: bytes) -> Iterator[LineCommand]:
        for line in self._lines.feed(data) if data else self._lines.finish():
            if isinstance(line, Overlong):
                yield LineCommand("", line.head.split(), line.error)
            elif line.strip():
                yield self.read(line)

    def handle(self, item: LineCommand) -> Awaitable[None] | None:
        if item.error:
            raise item.error
        if self.session.is_ready or item.name == "quit":
            return self.handlers[item.name](item.words)
        return self._handle_when_ready(item)

    async def _handle_when_ready(self, item: LineCommand) -> None:
        await self.session.ready()
        if waiting := self.handlers[item.name](item.words):
            await waiting

    def say(self, *lines: str) -> None:
        if lines:
            self.write(("\n".join(lines) + "\n").encode(errors="replace"))


def expected_reply(decision: Decision) -> str | None:
    """The opponent's move in the line that begins with the chosen one."""
    lines = (line.moves for line in decision.info.lines)
    return next((moves[1] for moves in lines if moves[1:] and moves[0] == decision.move), None)
