"""The UGI front end: UCI with queries, for any two-player ruleset."""

from turnwire.engine.players.foreign.variants import SHUFFLED
from turnwire.engine.rules.asking import consult, is_over
from turnwire.protocol.chess import uci
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.options import Option, Value
from turnwire.server.dialects.lines import Handler
from turnwire.server.dialects.uci import UciFrontend, UciOptions
from turnwire.server.dialects.variants import Variants
from turnwire.server.session import fresh_game


class UgiOptions(UciOptions):
    async def own(self) -> list[Option]:
        return [*await super().own(), Option(uci.RULESET, "text", self.session.game.ruleset)]

    async def set_own(self, name: str, value: Value) -> None:
        if name == uci.RULESET:
            await self._set_ruleset(str(value))
        else:
            await super().set_own(name, value)

    async def _set_ruleset(self, ruleset: str) -> None:
        game = await fresh_game(ruleset)
        if len(game.players) != 2:
            raise TurnwireError(Code.UNSUPPORTED, f"UGI is for two players, and {game.name} is not")
        self.session.begin(game)
        self.variants = Variants(self.session)
        self.chess960 = self.variants.first == SHUFFLED


class UgiFrontend(UciFrontend):
    dialect = uci.UGI
    options_type = UgiOptions

    def commands(self) -> dict[str, Handler]:
        return super().commands() | {"query": self._answer}

    async def _answer(self, words: list[str]) -> None:
        game = self.session.game
        first = game.players[0]
        match words:
            case ["p1turn"]:
                answer = str(game.turn == first).lower()
            case ["gameover"]:
                answer = str(await is_over(game)).lower()
            case ["result"]:
                outcome = await consult(game, game.outcome) if await is_over(game) else None
                names = {None: "draw", first: "p1win"}
                answer = names.get(outcome.winner, "p2win") if outcome else "none"
            case _:
                message = f"query takes p1turn, gameover or result, not {shown(' '.join(words))}"
                raise TurnwireError(Code.BAD_ARGUMENT, message)
        self.say(f"response {answer}")
