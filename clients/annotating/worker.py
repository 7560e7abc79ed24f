"""The worker that searches stretches of games, in whichever process it has been put."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from turnwire.clients.runners import WorkerContext
from turnwire.clients.searching import PositionWorker, SearchFailure
from turnwire.clients.tournament.plan import Player
from turnwire.clients.tournament.results import full_name
from turnwire.clients.tournament.running.engine_pool import EnginePool
from turnwire.clients.tournament.running.entrant import Entrant
from turnwire.engine.players.checks import within
from turnwire.engine.players.foreign.gtp import GtpEngine
from turnwire.engine.players.foreign.katago.engine import KataGoEngine
from turnwire.engine.players.interface import Engine
from turnwire.engine.records.record import Record
from turnwire.engine.review.annotation import Advice, is_forced
from turnwire.engine.rules.asking import ask
from turnwire.engine.rules.faults import RulesError, blaming_the_rules
from turnwire.engine.rules.game import Game
from turnwire.engine.search.control import Control
from turnwire.engine.support.redaction import conceal_traffic
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.values import Decision, Info, Limit

NO_EVALUATIONS = "it gives no evaluations, and a review needs them"
_REPORT_SECONDS = 0.05
_ANALYSIS = Limit(endless=True)


class Stretch(NamedTuple):
    """Some positions of one game, which one engine searches from the last to the first."""

    label: str
    record: Record
    plies: Sequence[int]
    """The number of plies before each position, in rising order."""


class Findings(NamedTuple):
    advice: dict[int, Advice]
    """By ply, for the positions that were done before any failure."""
    searched: int = 0
    """How many of those positions needed the engine."""
    failure: str = ""
    is_unsupported: bool = False
    """Whether the failure is that the engine cannot play this game, or cannot take the limit."""


class EngineFacts(NamedTuple):
    name: str
    fingerprint: str
    searches_at_once: int | None
    """How many searches its one program runs at once, if it is not started for each of them."""


class ReviewWorker(PositionWorker):
    def __init__(self, player: Player, timeout: float, context: WorkerContext) -> None:
        super().__init__([player], timeout, context)
        self._entrant, self._control = self._entrants[0], player.control

    async def start(self, _: None) -> EngineFacts:
        engine, at_once = await self._entrant.open(), None
        name = conceal_traffic(full_name(engine))
        fingerprint = repr(sorted(self._entrant.fingerprinter.fingerprint(engine).items()))
        if isinstance(engine, KataGoEngine):
            self._engines, at_once = _SharedProgram(engine), engine.program.slots.size
        else:
            await self._engines.put_back(self._entrant, engine)
        return EngineFacts(name, fingerprint, at_once)

    async def search(self, stretch: Stretch) -> Findings:
        """Searches backwards, so that the engine's tables know what became of each move."""
        record, advice, searched = stretch.record, {}, 0
        try:
            with blaming_the_rules():
                start = record.first_position()
                game = replace(record, plies=record.plies[: stretch.plies[-1]], dead=None).game()
            async with self._lend(self._entrant, start, stretch.label) as engine:
                for ply in reversed(stretch.plies):
                    with blaming_the_rules():
                        position = await ask(game, _position_to_search, game, record, ply)
                    advice[ply] = (
                        Advice.of(await self._think(engine, position)) if position else Advice()
                    )
                    searched += bool(position)
        except RulesError as error:
            return Findings(advice, searched, error.message)
        except SearchFailure as failure:
            return Findings(advice, searched, str(failure), failure.code == Code.UNSUPPORTED)
        return Findings(advice, searched)

    async def _prepare(self, engine: Engine, player: Player, game: Game) -> None:
        is_gtp, limit = isinstance(engine, GtpEngine), self._control.full_limit(game.players)
        if is_gtp and (limit.depth is not None or limit.clocks):
            cause = "GTP's analysis has no clock and no limit of depth: give it a time or nodes"
            raise TurnwireError(Code.UNSUPPORTED, cause)
        await within(self._timeout, engine.ensure(game, _ANALYSIS if is_gtp else limit))
        await super()._prepare(engine, player, game)

    async def _think(self, engine: Engine, game: Game) -> Decision:
        limit, control = self._control.full_limit(game.players), Control()
        if isinstance(engine, GtpEngine):
            limit, control = _ANALYSIS, _stopping_at(limit)
        seconds = self._timeout + self._control.most_seconds
        return await within(seconds, engine.think(game, limit, control))


class _SharedProgram(EnginePool):
    """Lends engines that share one KataGo, since each copy would load the network once more."""

    def __init__(self, first: KataGoEngine) -> None:
        super().__init__(most_idle=0)
        self._first = first

    async def take(self, entrant: Entrant) -> Engine:
        return self._first.sibling()

    async def close(self) -> None:
        await self._first.close()


def _position_to_search(game: Game, record: Record, ply: int) -> Game | None:
    """Takes a game back to a ply, and returns it for the engine, or None if it needs no search."""
    while len(game.history) > ply:
        game.undo()
    if ply == len(record.plies):
        return None if game.over else game
    position = game.facing(record.plies[ply].player)
    return None if is_forced(position) else position


def _stopping_at(limit: Limit) -> Control:
    """Returns a control that ends an analysis at a limit, since GTP's own limits are too coarse."""

    def watch(info: Info) -> None:
        is_late = limit.time is not None and info.seconds >= limit.time
        if info.lines and (is_late or (limit.nodes is not None and info.nodes >= limit.nodes)):
            control.stop()

    control = Control(watch, _REPORT_SECONDS)
    return control
