"""Maps the variants and optional rules by which the chess dialects name a game onto rulesets."""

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
def _own_variants() -> dict[str, list[ChessLike]]:
    """Returns, for each variant's name, a game of each ruleset that has it, simplest first."""
    starts: dict[str, list[ChessLike]] = {ORTHODOX: []}
    for ruleset in chess_rulesets():
        for game in map(ruleset.new_game, ruleset.variants.values() or [{}]):
            assert isinstance(game, ChessLike)
            for name in dict.fromkeys(variant_names(game)):
                starts.setdefault(name, []).append(game)
    return starts


@cache
def _fairy_variants() -> list[str]:
    """Returns the names of Fairy-Stockfish's variants, if it is installed, without loading any."""
    return [name.removeprefix(VARIANTS) for name in ruleset_names() if name.startswith(VARIANTS)]


def _games_of(variant: str) -> Iterator[ChessLike]:
    """Yields a variant's games in our own rulesets, and then in Fairy-Stockfish's."""
    yield from _own_variants().get(variant, ())
    if variant in _fairy_variants():
        game = new_game(VARIANTS + variant)
        assert isinstance(game, ChessLike)
        yield game


async def _off_loop(work: Callable[[], T]) -> T:
    """Runs work on a thread, since it may try any ruleset of chess, including a slow one."""
    return await run_in_thread(work, "setting up the variants", RULES_SECONDS)


class Variants:
    """One session's choice of variant and optional rules. A refused choice changes nothing."""

    def __init__(self, session: Session) -> None:
        self._session = session
        game = session.game
        self.current = game.variant if isinstance(game, ChessLike) else ORTHODOX
        self.first = self.current
        """The variant that the session starts in: orthodox chess, unless the operator chose."""
        self._rules = dict(game.optional_rules) if isinstance(game, ChessLike) else {}
        is_particular = game.start_option or game.name.startswith(VARIANTS)
        self._operators_game = [game] if isinstance(game, ChessLike) and is_particular else []
        """The operator's game, if its variant's name alone might select a different game."""

    async def playable(self, engine: Engine) -> list[str]:
        """Returns the variants that the server allows and the engine knows."""
        return await _off_loop(lambda: self._playable(engine))

    async def can_referee(self, variant: str, engine: Engine) -> bool:
        """Tells whether we can referee a variant without changing how a program plays it."""

        def fits(game: ChessLike) -> bool:
            return self._can_play(engine, game) and not game.castles_onto_rook

        return await _off_loop(lambda: any(map(fits, _own_variants().get(variant, ()))))

    async def options(self, engine: Engine) -> list[Option]:
        """Returns the optional rules that the engine can play, with current values as defaults."""
        return await _off_loop(lambda: self._options(engine))

    def _playable(self, engine: Engine) -> list[str]:
        bot = self._session.bot
        allowed = [n for n in _fairy_variants() if not bot.rulesets or VARIANTS + n in bot.rulesets]
        sure = set(allowed if bot.plays_anything else ())
        return [
            name
            for name in dict.fromkeys([*_own_variants(), *allowed])
            if name in sure or any(self._can_play(engine, game) for game in _games_of(name))
        ]

    def _options(self, engine: Engine) -> list[Option]:
        games = chain.from_iterable(_own_variants().values())
        families = {Ruleset.of(game): game for game in games if self._can_play(engine, game)}
        return [
            option._replace(default=self._rules.get(option.name, option.default))
            for ruleset, game in families.items()
            for option in rule_options(ruleset)
            if all(
                self._can_play(engine, game.with_settings({option.name: choice}))
                for choice in option.choices
            )
        ]

    async def require_extra(self, variant: str) -> None:
        """Raises with installation advice if the variant could only be in the missing extra."""
        if await _off_loop(lambda: variant not in _own_variants() and not _fairy_variants()):
            await _off_loop(lambda: find_ruleset(VARIANTS + variant))

    async def begin(self, variant: str) -> ChessLike:
        """Starts a game of a variant, under the current optional rules."""
        game = await _off_loop(lambda: self._start(variant, self._rules))
        self._session.begin(game)
        self.current = variant
        return game

    async def set_rule(self, name: str, value: Value) -> None:
        """Changes a rule. The game goes on under the new rule if it can, and else starts again."""
        old, rules = self._session.game, {**self._rules, name: value}
        usual = ((o.name, o.default) for each in chess_rulesets() for o in rule_options(each))
        if name not in old.settings and (name, value) in usual:
            return
        game = await _off_loop(lambda: self._start(self.current, rules))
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
        chosen = (game for game in self._operators_game if variant in variant_names(game))
        for start in chain(chosen, _games_of(variant)):
            if rules.keys() <= start.settings.keys():
                yield set_up_like(start, None, rules)

    def _can_play(self, engine: Engine, game: Game) -> bool:
        try:
            self._session.bot.check_game(game)
            engine.require(game, Limit())
        except TurnwireError:
            return False
        return True
