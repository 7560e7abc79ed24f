"""The chess dialects name a game by a variant and optional rules, not by a ruleset."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain
from typing import TypeVar

from turnwire.engine import Engine, Game
from turnwire.engine.players.foreign.variants import chess_rulesets, rule_options, variant_names
from turnwire.engine.rules.asking import RULES_SECONDS, ask
from turnwire.engine.rules.families import ORTHODOX, ChessLike
from turnwire.engine.rules.registry import VARIANTS, find_ruleset, new_game, ruleset_names
from turnwire.engine.rules.replay import play_moves
from turnwire.engine.rules.ruleset import Ruleset, set_up_like
from turnwire.engine.support.threads.background import run_in_thread
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.options import Option, Value
from turnwire.protocol.values import Limit
from turnwire.server.session import Session

T = TypeVar("T")


@cache
def _starts() -> dict[str, list[ChessLike]]:
    """By variant name, a game of each ruleset that has it, the plainest ruleset first."""
    starts: dict[str, list[ChessLike]] = {ORTHODOX: []}
    for ruleset in chess_rulesets():
        for game in map(ruleset.new_game, ruleset.variants.values() or [{}]):
            assert isinstance(game, ChessLike)
            for name in dict.fromkeys(variant_names(game)):
                starts.setdefault(name, []).append(game)
    return starts


@cache
def _library() -> list[str]:
    """The library's variants, if it is installed. None of them is loaded."""
    return [name.removeprefix(VARIANTS) for name in ruleset_names() if name.startswith(VARIANTS)]


def _games(variant: str) -> Iterator[ChessLike]:
    """Ours, and then the library's."""
    yield from _starts().get(variant, ())
    if variant in _library():
        game = new_game(VARIANTS + variant)
        assert isinstance(game, ChessLike)
        yield game


async def _set_up(work: Callable[[], T]) -> T:
    """Off the loop, since any ruleset of chess may be among those tried."""
    return await run_in_thread(work, "setting up the variants", RULES_SECONDS)


class Variants:
    """One session's choice of variant and optional rules. A refused choice changes nothing."""

    def __init__(self, session: Session) -> None:
        self._session = session
        game = session.game
        self.current = game.variant if isinstance(game, ChessLike) else ORTHODOX
        self.first = self.current
        """Orthodox chess, unless the operator chose otherwise."""
        self._rules = dict(game.optional_rules) if isinstance(game, ChessLike) else {}
        is_particular = game.start_option or game.name.startswith(VARIANTS)
        self._chosen = [game] if isinstance(game, ChessLike) and is_particular else []
        """The operator's game, where a variant's name alone might lead to another."""

    async def playable(self, engine: Engine) -> list[str]:
        """The variants that the server allows and the engine knows."""
        return await _set_up(lambda: self._playable(engine))

    async def is_plain(self, variant: str, engine: Engine) -> bool:
        """Whether it is playable, and ours to referee at no cost to a program's own ways."""
        return await _set_up(
            lambda: any(
                self._may(engine, game) and not game.castles_onto_rook
                for game in _starts().get(variant, ())
            )
        )

    async def options(self, engine: Engine) -> list[Option]:
        """The optional rules that it can play by, with their present values as defaults."""
        return await _set_up(lambda: self._options(engine))

    def _playable(self, engine: Engine) -> list[str]:
        bot = self._session.bot
        allowed = [n for n in _library() if not bot.rulesets or VARIANTS + n in bot.rulesets]
        sure = set(allowed if bot.plays_anything else ())
        return [
            name
            for name in dict.fromkeys([*_starts(), *allowed])
            if name in sure or any(self._may(engine, game) for game in _games(name))
        ]

    def _options(self, engine: Engine) -> list[Option]:
        families = {
            Ruleset.of(g): g for games in _starts().values() for g in games if self._may(engine, g)
        }
        return [
            option._replace(default=self._rules.get(option.name, option.default))
            for ruleset, game in families.items()
            for option in rule_options(ruleset)
            if all(
                self._may(engine, game.with_settings({option.name: choice}))
                for choice in option.choices
            )
        ]

    async def require_extra(self, variant: str) -> None:
        """Raises with the command that installs the library, if only that could have it."""
        if await _set_up(lambda: variant not in _starts() and not _library()):
            await _set_up(lambda: find_ruleset(VARIANTS + variant))

    async def begin(self, variant: str) -> ChessLike:
        """Start a game of a variant, under the optional rules."""
        game = await _set_up(lambda: self._start(variant, self._rules))
        self._session.begin(game)
        self.current = variant
        return game

    async def set_rule(self, name: str, value: Value) -> None:
        """The game goes on under the new rule, or starts again if it cannot."""
        old, rules = self._session.game, {**self._rules, name: value}
        usual = ((o.name, o.default) for each in chess_rulesets() for o in rule_options(each))
        if name not in old.settings and (name, value) in usual:
            return
        game = await _set_up(lambda: self._start(self.current, rules))
        with suppress(TurnwireError):
            same = await ask(game, set_up_like, game, old.start)
            await play_moves(same, old.moves)
            game = same
        self._session.begin(game)
        self._rules = dict(game.optional_rules)

    def _start(self, variant: str, rules: dict[str, Value]) -> ChessLike:
        refusal = TurnwireError(Code.UNSUPPORTED, f"no variant {shown(variant)} with these rules")
        for game in self._candidates(variant, rules):
            try:
                self._session.bot.check_game(game)
            except TurnwireError as error:
                refusal = error
            else:
                return game
        raise refusal

    def _candidates(self, variant: str, rules: dict[str, Value]) -> Iterator[ChessLike]:
        chosen = (game for game in self._chosen if variant in variant_names(game))
        for start in chain(chosen, _games(variant)):
            if rules.keys() <= start.settings.keys():
                yield set_up_like(start, None, rules)

    def _may(self, engine: Engine, game: Game) -> bool:
        try:
            self._session.bot.check_game(game)
            engine.require(game, Limit())
        except TurnwireError:
            return False
        return True
