"""Relays a CECP program to a CECP GUI. The program needs `ping`, which shows where answers end."""

from collections.abc import Callable
from functools import partial

from turnwire.engine import Control, Engine
from turnwire.engine.players.foreign.cecp import checked_cecp
from turnwire.engine.players.foreign.unrefereed import Unrefereed
from turnwire.engine.players.interface import RelayedCommand
from turnwire.engine.rules.asking import ask
from turnwire.engine.rules.families import ORTHODOX, ChessLike
from turnwire.protocol.chess import cecp, uci
from turnwire.protocol.options import Option
from turnwire.protocol.values import RESIGN, Decision, Info, Limit
from turnwire.server.dialects.cecp.frontend import CecpFrontend
from turnwire.server.dialects.cecp.options import CecpOptions
from turnwire.server.dialects.cecp.player import CecpPlayer
from turnwire.server.dialects.cecp.search import CecpSearches
from turnwire.server.dialects.lines import LineCommand, LineHandler
from turnwire.server.dialects.relays.extensions import EXTENSION, or_extension, send_extension
from turnwire.server.session import Session


def _relays(session: Session) -> bool:
    return bool(session.engine.identity and session.engine.identity.relays)


def _is_unrefereed(session: Session) -> bool:
    return isinstance(session.game, Unrefereed)


async def _pass_on(session: Session, line: str, hear: Callable[[str], None]) -> None:
    await session.relay(RelayedCommand(line, hear), Limit(), Control())


class RelayedCecpOptions(CecpOptions):
    async def extra_options(self) -> list[Option]:
        return [option for option in await super().extra_options() if option.name != uci.MULTI_PV]

    def label(self, option: Option) -> Option:
        return option

    def declare(self, option: Option) -> str:
        return cecp.write_option(option, spaces=True)

    async def variant_names(self, engine: Engine) -> list[str]:
        return self.program_variants(engine) or await super().variant_names(engine)

    def program_variants(self, engine: Engine) -> list[str]:
        """Returns the program's own list of variants, unless the operator has chosen rulesets."""
        bot = self.session.bot
        if engine.identity and _relays(self.session) and not (bot.ruleset or bot.rulesets):
            return list(engine.identity.extras)
        return []


class RelayedSearches(CecpSearches):
    last_answer: tuple[str, ...] = ()
    """The lines of the program's last move, and of any claim of a result."""

    def show(self, info: Info) -> None:
        if not _relays(self._session):
            super().show(info)

    async def _search(self, limit: Limit, control: Control) -> Decision:
        info = Info()

        def hear(line: str) -> None:
            nonlocal info
            thinking = cecp.read_thinking(line)
            info = thinking or info
            is_wanted = control.listener and (self.posts or self.analysing or not thinking)
            if is_wanted and self._frontend.connection.writable:
                self._frontend.say(line)

        engine, game = await self._session.engine.open(), await self._session.ready()
        if not _relays(self._session):
            return await super()._search(limit, control)
        if limit.only:
            engine.require(game, Limit(only=limit.only))
        answer = await self._session.relay(RelayedCommand("go", hear), limit, control)
        self.last_answer = tuple(answer.split("\n"))
        move = cecp.moved(self.last_answer)
        if move and isinstance(game, ChessLike):
            move = await ask(game, checked_cecp, engine.name, game, move)
        lines = tuple(line._replace(moves=()) for line in info.lines)  # The moves may be SAN.
        return Decision(move or RESIGN, info._replace(lines=lines))

    async def _has_work(self) -> bool:
        return _is_unrefereed(self._session) or await super()._has_work()


class RelayedPlayer(CecpPlayer):
    """In a variant that we cannot referee, the program itself judges moves and results."""

    searches_type = RelayedSearches
    searches: RelayedSearches
    _options: RelayedCecpOptions

    async def set_variant(self, words: list[str]) -> None:
        name, engine = " ".join(words), await self._session.engine.open()
        variant = ORTHODOX if name == cecp.ORTHODOX else name
        is_ours = await self._options.variants.can_referee(variant, engine)
        if is_ours or name not in self._options.program_variants(engine):
            return await super().set_variant(words)
        self._session.begin(Unrefereed({"variant": name}))
        return await _pass_on(self._session, "variant", self._say)

    async def take_move(self, words: list[str]) -> bool:
        game, claims = self._session.game, list[str]()
        if not isinstance(game, Unrefereed) or self._bad_board:
            return await super().take_move(words)
        game.play(" ".join(words))
        try:
            await _pass_on(self._session, "", claims.append)
        except BaseException:
            game.undo()
            raise
        self._say(*(claims := list(filter(cecp.is_claim, claims))))
        return self.colour == game.turn and not claims

    async def take_turn(self, words: list[str]) -> bool:
        if not _is_unrefereed(self._session) or self._bad_board:
            return await super().take_turn(words)
        self.set_mode(self._session.game.turn)
        return True

    async def make_move(self, decision: Decision, seconds: float) -> None:
        game = self._session.game
        if not isinstance(game, Unrefereed):
            return await super().make_move(decision, seconds)
        self._clock.charge(game, seconds)
        if decision.move != RESIGN:
            game.play(decision.move)
        return self._say(*self.searches.last_answer)

    async def lift(self, words: list[str]) -> None:
        if not _is_unrefereed(self._session):
            await super().lift(words)

    async def hint(self, words: list[str]) -> None:
        if not _is_unrefereed(self._session):
            await super().hint(words)


class CecpRelay(CecpFrontend):
    options_type = RelayedCecpOptions
    player_type = RelayedPlayer

    def _interrupting_commands(self) -> dict[str, LineHandler]:
        extension = partial(send_extension, self.session, self.say)
        return super()._interrupting_commands() | {EXTENSION: extension}

    def read(self, line: str) -> LineCommand:
        return or_extension(super().read(line), line, self.session, self.handlers)
