"""The checks of CECP 2, XBoard's protocol."""

import re
from contextlib import suppress

from turnwire.clients.check.dialogue import LONG_CLOCK, MOMENT, SHORT_CLOCK, Dialogue
from turnwire.clients.check.verdict import Fail, Skip, Warn
from turnwire.engine.players.foreign.cecp import greeting
from turnwire.engine.players.foreign.spelling import read_cecp, write_cecp
from turnwire.engine.players.foreign.variants import cecp_name, rule_settings
from turnwire.engine.rules.families import ChessLike
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import CHESS_RULESET
from turnwire.engine.rules.ruleset import set_up_like
from turnwire.protocol.chess import cecp
from turnwire.protocol.options import Option
from turnwire.protocol.values import RESIGN

_ILLEGAL = re.compile(r"\s*illegal move", re.IGNORECASE)
_REFUSAL = re.compile(r"\s*(illegal move|error)", re.IGNORECASE)
_COMMANDS = re.compile(r"\b(accepted|easy|st|sd|level|time|otim|turnwire)\b")
"""The commands that an engine may mistake for moves, if it does not know them."""
_FEATURE_SECONDS = 2
"""How long XBoard waits for features, unless `done=0` asks for more."""


def _move_in(line: str) -> str:
    """Returns the move or resignation that a line announces, or an empty string."""
    kind, text = cecp.read_reply(line) or ("", "")
    return {"move": text, "resign": RESIGN}.get(kind, "")


class CecpDialogue(Dialogue):
    checks = (
        *("handshake", "ping", "legal-moves", "special-moves", "force", "illegal-move", "stop"),
        *("analyze", "clocks", "bad-input", "quit", "end-of-input"),
    )
    default_ruleset = CHESS_RULESET
    game: ChessLike

    @staticmethod
    def plays(game: Game) -> bool:
        return isinstance(game, ChessLike)

    async def greet(self) -> None:
        self._features: dict[str, str] = {}
        self._options: list[Option] = []
        self._pings = 0
        with greeting(self.wire.send, lambda: self._features):
            await self.wire.until(self._answers_protover, "`feature ...`", self.long_wait)
        if self._features and "done" not in self._features:
            with suppress(Fail):
                await self.wire.until(self._is_done, "done", _FEATURE_SECONDS)
        if self._features.get("done") == "0":
            await self.wire.until(self._is_done, "`feature done=1`", self.long_wait)
        for name in self._features:
            self.wire.send(f"accepted {name}")
        for option, value in rule_settings(self.game, self._options, "it").items():
            self.wire.send(cecp.write_setting(option, value))

    async def sync(self) -> None:
        if self._declares("ping"):
            self._heard = await self._ping(self.long_wait)
        else:
            self._heard = await self.wire.listen(MOMENT)

    async def tell_game(self) -> None:
        game = self.game
        listed = tuple(self._features.get("variants", "").replace(" ", "").split(","))
        name = cecp_name(game, listed) or cecp.NAMES.get(game.variant, game.variant)
        variant = [] if self.is_orthodox else [f"variant {name}"]
        self.wire.send("new", *variant, "easy", "force")
        if game.start:
            self.wire.send(f"setboard {cecp.write_fen(game.start, name)}")
        replay = set_up_like(game, game.start)
        for move in game.moves:
            self._send_move(self._spell(replay, move))
            replay.play(move)
        await self.sync()
        for line in filter(_ILLEGAL.match, self._heard):
            if not _COMMANDS.search(line):
                raise Fail(f"it refused one of the legal moves {' '.join(game.moves)}")

    async def ask_move(self, *, on_clock: bool = False) -> str:
        if on_clock:
            self._send_clocks(SHORT_CLOCK)
        else:
            self.wire.send("st 1", "sd 3")
        self.wire.send("go")
        return await self._move()

    def read_move(self, word: str) -> str:
        return read_cecp(self.game, word)

    async def handshake(self) -> None:
        """Declares its features, and says when it has done."""
        if not self._declares("done"):
            raise Warn(f"no `feature done=1` came, so GUIs wait {_FEATURE_SECONDS} s for it")
        if not self._declares("ping"):
            raise Warn("without `feature ping=1`, a GUI cannot tell which game a move is of")

    async def ping(self) -> None:
        """Answers ping with its number, after any move that is due."""
        if not self._declares("ping"):
            raise Skip("it does not declare ping=1")
        await self.tell_game()
        self.wire.send("st 1", "sd 3", "go")
        if not any(map(_move_in, await self._ping())):
            raise Fail("pong came before the move; ping must wait for all that came before it")

    async def special_moves(self) -> None:
        """Knows castling, en passant and promotion, and reads setboard if it says so."""
        await self.try_special_moves(reads_fens=self._declares("setboard"))

    async def force(self) -> None:
        """Plays nothing in force mode, and replies by itself after go."""
        self.game.play(self.game.legal()[0])
        await self.tell_game()
        if any(map(_move_in, self._heard + await self.wire.listen(MOMENT))):
            raise Fail("it moved in force mode, where it must only accept moves")
        if (move := self.require_legal(await self.ask_move())) != RESIGN:
            self.game.play(move)
            reply = self.game.legal()[0]
            self._send_move(self._spell(self.game, reply))
            await self._move()

    async def illegal_move(self) -> None:
        """Refuses an illegal move, and keeps its position."""
        await self.tell_game()
        self._send_move("Ke5" if self._declares("san") else "e1e5")
        await self.wire.until(_ILLEGAL.match, "`Illegal move: ...`")
        self.require_legal(await self.ask_move(), "an illegal one was refused")

    async def stop(self) -> None:
        """Moves at once on `?`."""
        await self.tell_game()
        self._send_clocks(LONG_CLOCK * 100)
        self.wire.send("go")
        if not any(map(_move_in, await self.wire.listen(MOMENT))):
            self.wire.send("?")
            try:
                await self._move()
            except Fail as failure:
                if self.wire.has_ended:
                    raise
                raise Warn(f"it ignores `?`, as CECP allows: {failure}") from None

    async def analyze(self) -> None:
        """Analyses without moving, until exit."""
        if self._features.get("analyze") == "0":
            raise Skip("it declares analyze=0")
        await self.tell_game()
        self.wire.send("post", "analyze")
        lines = await self.wire.listen(MOMENT)
        if any(_REFUSAL.match(line) and "analyze" in line for line in lines):
            raise Skip("it refuses analyze")
        self.wire.send("exit")
        await self.sync()
        if any(map(_move_in, lines + self._heard)):
            raise Fail("it played a move while analysing")

    def _declares(self, feature: str) -> bool:
        return self._features.get(feature) == "1"

    def _note_features(self, line: str) -> bool:
        """Stores any features on the line. Returns whether any feature has come so far."""
        for name, value in cecp.read_features(line):
            self._features[name] = value
            if name == "option" and (option := cecp.read_option(value)):
                self._options.append(option)
        return bool(self._features)

    def _answers_protover(self, line: str) -> bool:
        """Accepts a refusal too: a version 1 engine has no features, and takes this for a move."""
        return self._note_features(line) or bool(_REFUSAL.match(line) and "protover" in line)

    def _is_done(self, line: str) -> bool:
        return self._note_features(line) and self._declares("done")

    def _spell(self, game: ChessLike, move: str) -> str:
        return game.san(move) if self._declares("san") else write_cecp(game, move)

    def _send_move(self, word: str) -> None:
        self.wire.send(f"usermove {word}" if self._declares("usermove") else word)

    def _send_clocks(self, seconds: int) -> None:
        self.wire.send(f"level 0 {max(seconds, LONG_CLOCK) // 60} 0")
        if self._features.get("time") == "0":
            raise Skip("it declares time=0, so it cannot be told its clock")
        self.wire.send(f"time {seconds * 100}", f"otim {LONG_CLOCK * 100}")

    async def _ping(self, seconds: float | None = None) -> list[str]:
        self._pings += 1
        self.wire.send(f"ping {self._pings}")
        due = f"pong {self._pings}"
        return await self.wire.until(lambda line: line.split() == due.split(), f"`{due}`", seconds)

    async def _move(self) -> str:
        leg = _move_in((await self.wire.until(_move_in, "`move ...`"))[-1])
        return leg + await self._move() if leg.endswith(",") else leg
