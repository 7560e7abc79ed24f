"""The searches of Leela Zero and KataGo, as Go GUIs ask for them."""

from collections.abc import Callable

from turnwire.engine import Game
from turnwire.engine.rules.asking import ask
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.go import katago, leela
from turnwire.protocol.values import Info, Limit
from turnwire.server.handlers.game import player_named
from turnwire.server.handlers.registry import handles
from turnwire.server.handlers.search import MAX_LINES, reg_genmove, stream
from turnwire.server.handlers.search_call import SearchCall
from turnwire.server.session import Session

_USUAL_LINES = 30
_CANCELLED = "cancelled"


class _Reports:
    """The commands of one family, which differ from another's in how a report is written."""

    def __init__(self, write: Callable[[Info, leela.AnalysisRequest], str]) -> None:
        self._write = write

    async def analyze(self, session: Session, call: SearchCall, words: list[str]) -> str:
        asked = leela.read_arguments(words)
        limit, player = await self._start(session, call, asked, Limit(endless=True))
        return self._write((await session.think(limit, call.control, player)).info, asked)

    async def genmove(
        self, session: Session, call: SearchCall, words: list[str], *, plays: bool = True
    ) -> str:
        asked = leela.read_arguments(words)
        limit, player = await self._start(session, call, asked, session.on_clock(Limit()))
        decision = await (session.move if plays else session.think)(limit, call.control, player)
        call.control.report(decision.info)
        return f"play {decision.move}"

    async def _start(
        self, session: Session, call: SearchCall, asked: leela.AnalysisRequest, limit: Limit
    ) -> tuple[Limit, str]:
        game = await session.prepare(limit, player_named(session, asked.colour))
        limit = limit._replace(
            lines=min(asked.max_moves or max(asked.min_moves, _USUAL_LINES), MAX_LINES),
            only=await ask(game, _filtered, game, asked.filters),
            ownership="ownership" in asked.extras,
        )
        await session.prepare(limit, game.turn)
        stream(call, limit, asked.interval, lambda info: self._write(info, asked))
        return limit, game.turn


def _tried(info: Info, asked: leela.AnalysisRequest) -> Info:
    """A move with no visits has no values to show, so only `minmoves` brings it in."""
    lines = (line for n, line in enumerate(info.lines) if line.visits != 0 or n < asked.min_moves)
    return info._replace(lines=tuple(lines))


_LEELA = _Reports(lambda info, asked: leela.write_info(info, asked.max_moves))
_SABAKI = _Reports(
    lambda info, asked: leela.write_info(_tried(info, asked), asked.max_moves, leads=True)
)
_KATAGO = _Reports(
    lambda info, asked: katago.write_info(_tried(info, asked), asked.max_moves, asked.extras)
)

handles("lz-analyze")(_LEELA.analyze)
handles("lz-genmove_analyze")(_LEELA.genmove)
handles("sabaki-analyze")(_SABAKI.analyze)
handles("kata-analyze")(_KATAGO.analyze)
handles("kata-genmove_analyze")(_KATAGO.genmove)
handles("kata-search")(reg_genmove)


@handles("kata-search_analyze")
async def search_analyze(session: Session, call: SearchCall, words: list[str]) -> str:
    return await _KATAGO.genmove(session, call, words, plays=False)


@handles("kata-search_analyze_cancellable")
async def search_analyze_cancellable(session: Session, call: SearchCall, words: list[str]) -> str:
    call.end_on_input()
    answer = await search_analyze(session, call, words)
    return f"play {_CANCELLED}" if call.control.stopped else answer


@handles("kata-search_cancellable")
async def search_cancellable(session: Session, call: SearchCall, colour: str | None) -> str:
    call.end_on_input()
    move = await reg_genmove(session, call, colour)
    return _CANCELLED if call.control.stopped else move


def _filtered(game: Game, filters: list[leela.MoveFilter]) -> tuple[str, ...]:
    """The moves that the filters leave; none if they take none away."""
    legal = game.legal()
    left = {move.lower() for move in legal}
    for allow, whose, listed in filters:
        if game.find_player(whose) == game.turn:
            (left.intersection_update if allow else left.difference_update)(map(str.lower, listed))
    moves = tuple(move for move in legal if move.lower() in left)
    if not moves:
        raise TurnwireError(Code.BAD_ARGUMENT, "avoid and allow leave no legal move")
    return moves if len(moves) < len(legal) else ()
