"""The process of an `IsolatedEngine`. Only values of our own types go back to the parent."""

import asyncio
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from turnwire.engine.players.interface import Engine
from turnwire.engine.players.isolated import GameUpdate, Setup
from turnwire.engine.players.spec import create_engine, start_engine
from turnwire.engine.rules.brought import bring_all
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import new_game
from turnwire.engine.search.control import Control
from turnwire.engine.support.child import Notify, serve
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.options import Option, Settings
from turnwire.protocol.records import option_record, read_option
from turnwire.protocol.values import Decision, Info, Limit, Line, Outcome, Solution


class _Plugin:
    """The methods that the parent calls."""

    engine: Engine | None = None
    _game: Game

    def __init__(self, setup: Setup) -> None:
        self._setup = setup

    async def open(self, settings: Settings) -> tuple[str, tuple[Option, ...], Settings]:
        sys.path[:] = self._setup.import_path
        bring_all(self._setup.rules)
        engine = await start_engine(create_engine(self._setup.spec, apart=False), settings)
        self.engine = engine
        options = tuple(read_option(option_record(option)) for option in engine.options)
        return str(engine.name), options, dict(engine.settings)

    async def configure(self, name: str, value: object) -> Settings:
        await self._engine.configure(name, value)
        return dict(self._engine.settings)

    async def require(self, update: GameUpdate, limit: Limit) -> None:
        self._engine.require(self._catch_up(update), limit)

    async def new_game(self, update: GameUpdate) -> None:
        await self._engine.new_game(self._catch_up(update))

    async def think(self, update: GameUpdate, limit: Limit) -> Decision:
        game = self._catch_up(update)
        self._game = game = game.facing(game.turn)  # in Go, play may go on after two passes
        move, info = await self._engine.think(game, limit, Control())
        return Decision(str(move), _figures(info))

    async def solve(self, update: GameUpdate, limit: Limit) -> Solution:
        solution = await self._engine.solve(self._catch_up(update), limit, Control())
        if not isinstance(solution, Solution):
            raise TurnwireError(Code.ENGINE_CRASH, f"it answered {shown(solution)}, no Solution")
        return Solution("unknown", tuple(map(str, solution.moves)), _figures(solution.info))

    async def end_game(self, update: GameUpdate, outcome: Outcome) -> str | None:
        claim = await self._engine.end_game(self._catch_up(update), outcome)
        return None if claim is None else str(claim)

    @property
    def _engine(self) -> Engine:
        assert self.engine
        return self.engine

    def _catch_up(self, update: GameUpdate) -> Game:
        if update.origin:
            ruleset, start = update.origin
            self._game = new_game(ruleset, position=start)
        self._game.play_all(update.plies)
        return self._game


def _figures(info: Info) -> Info:
    """What a record keeps of a search, as Python's own numbers and not, say, NumPy's."""
    best = info.lines[0] if info.lines else Line(())
    nodes, depth, score, mate = (
        None if value is None else int(value)
        for value in (info.nodes, info.depth, best.score, best.mate)
    )
    winrate = None if best.winrate is None else float(best.winrate)
    return Info(nodes or 0, depth=depth, lines=(Line((), score, mate, winrate),))


@asynccontextmanager
async def _open(setup: Setup, notify: Notify) -> AsyncIterator[_Plugin]:
    plugin = _Plugin(setup)
    try:
        yield plugin
    finally:
        if plugin.engine:
            await plugin.engine.close()


if __name__ == "__main__":
    asyncio.run(serve(_open))
