"""The UGI front end: UCI with queries, for any two-player ruleset."""

from turnwire.engine.players.foreign.variants import SHUFFLED
from turnwire.engine.rules.asking import ask_judged, is_over
from turnwire.protocol.chess import uci
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.options import Option, Value
from turnwire.server.dialects.lines import LineHandler
from turnwire.server.dialects.uci.frontend import UciFrontend
from turnwire.server.dialects.uci.options import UciOptions
from turnwire.server.dialects.variants import Variants
from turnwire.server.session import fresh_game


class UgiOptions(UciOptions):
    async def extra_options(self) -> list[Option]:
        options = await super().extra_options()
        return [*options, Option(uci.RULESET, "text", self.session.game.ruleset)]

    async def set_extra(self, name: str, value: Value) -> None:
        if name != uci.RULESET:
            return await super().set_extra(name, value)
        game = await fresh_game(str(value))
        if len(game.players) != 2:
            raise TurnwireError(Code.UNSUPPORTED, f"UGI is for two players, and {game.name} is not")
        self.session.begin(game)
        self.variants = Variants(self.session)
        self.chess960 = self.variants.first == SHUFFLED


class UgiFrontend(UciFrontend):
    dialect = uci.UGI
    options_type = UgiOptions

    def commands(self) -> dict[str, LineHandler]:
        return super().commands() | {"query": self._query}

    async def _query(self, words: list[str]) -> None:
        game = self.session.game
        first = game.players[0]
        match words:
            case ["p1turn"]:
                answer = str(game.turn == first).lower()
            case ["gameover"]:
                answer = str(await is_over(game)).lower()
            case ["result"]:
                outcome = await ask_judged(game, game.outcome) if await is_over(game) else None
                names = {None: "draw", first: "p1win"}
                answer = names.get(outcome.winner, "p2win") if outcome else "none"
            case _:
                message = f"query takes p1turn, gameover or result, not {shown(' '.join(words))}"
                raise TurnwireError(Code.BAD_ARGUMENT, message)
        self.say(f"response {answer}")
