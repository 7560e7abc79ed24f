"""A CECP session's searches: for a move, and in the background for analysis or pondering."""

import asyncio

from turnwire.engine import Control
from turnwire.engine.players.foreign.spelling import CecpSpelling, Spelling
from turnwire.engine.rules.asking import ask, is_over
from turnwire.engine.rules.families import ChessLike
from turnwire.protocol.chess import cecp
from turnwire.protocol.values import Decision, Info, Limit
from turnwire.server.dialects.gui_options import GuiOptions
from turnwire.server.dialects.lines import LineCommand, LineFrontend


class CecpSearches:
    """Runs one search at a time, and sends its thinking output."""

    def __init__(self, frontend: LineFrontend, options: GuiOptions) -> None:
        self.posts = self.analysing = False
        self.excluded: set[str] = set()
        self.thinking: Control | None = None
        """The control of the search for a move, while one is running."""
        self._frontend = frontend
        self._session = frontend.session
        self._options = options
        self._shown = Info()
        self._spelling: Spelling | None = None
        self._background: tuple[asyncio.Task[None], Control] | None = None

    def control(self) -> Control:
        return Control(self.show)

    async def think(self, limit: Limit, control: Control) -> Decision:
        self.thinking, self._shown = control, Info()
        try:
            return await self._search(await self._adapt_limit(limit), control)
        finally:
            self.thinking = None

    async def _search(self, limit: Limit, control: Control) -> Decision:
        game = await self._session.ready()
        self._spelling = None
        if isinstance(game, ChessLike):
            self._spelling = await ask(game, CecpSpelling, game)
        return await self._session.think(limit, control)

    def show(self, info: Info) -> None:
        is_new, self._shown = info != self._shown, info
        if is_new and (self.posts or self.analysing) and self._frontend.connection.writable:
            best = info._replace(lines=info.lines[: self._options.multi_pv])
            best = self._spelling.write_info(best) if self._spelling else best
            self._frontend.say(*cecp.write_thinking(best))

    def start_background(self) -> None:
        """Analyses, or ponders on the opponent's move, which warms the tables for any reply."""
        self._shown = Info()
        control = self.control() if self.analysing else Control()
        self._background = asyncio.create_task(self._search_endlessly(control)), control

    async def finish_background(self) -> None:
        if self._background:
            (task, control), self._background = self._background, None
            control.stop()
            await task

    def stop_background(self) -> None:
        if self._background:
            self._background[1].stop()

    def cancel_background(self) -> None:
        if self._background:
            self._background[0].cancel()

    async def _search_endlessly(self, control: Control) -> None:
        try:
            if not control.stopped and await self._has_work():
                await self._search(await self._adapt_limit(Limit(endless=True)), control)
        except Exception as error:
            if self.analysing:
                self._frontend.fail(LineCommand("analyze"), error)

    async def _has_work(self) -> bool:
        if not self.analysing and await is_over(await self._session.ready()):
            return False
        return bool(set(await self._legal()) - self.excluded)

    async def _legal(self) -> list[str]:
        game = await self._session.ready()
        return await ask(game, game.legal)

    async def _adapt_limit(self, limit: Limit) -> Limit:
        legal = await self._legal() if self.excluded else []
        only = tuple(move for move in legal if move not in self.excluded)
        return limit._replace(lines=self._options.multi_pv, only=only)
