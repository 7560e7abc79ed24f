"""CECP, XBoard's protocol, at version 2."""

import re
from contextlib import suppress

from turnwire.clients.check.dialogue import AMPLE, CHESS_TRIALS, CLOCK, MOMENT, Dialogue
from turnwire.clients.check.verdict import Absent, Advice, Breach
from turnwire.engine.players.foreign.cecp import greeting
from turnwire.engine.players.foreign.spelling import read_cecp, write_cecp
from turnwire.engine.players.foreign.variants import cecp_name, rule_settings
from turnwire.engine.rules.families import ORTHODOX, ChessLike
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import CHESS_RULESET
from turnwire.engine.rules.ruleset import set_up_like
from turnwire.protocol.chess import cecp
from turnwire.protocol.options import Option
from turnwire.protocol.values import RESIGN

_ILLEGAL = re.compile(r"\s*illegal move", re.IGNORECASE)
_REFUSAL = re.compile(r"\s*(illegal move|error)", re.IGNORECASE)
_COMMANDS = re.compile(r"\b(accepted|easy|st|sd|level|time|otim|turnwire)\b")
"""What an engine may take for moves, if it does not know them."""
_FEATURE_SECONDS = 2
"""How long XBoard waits for features, unless `done=0` asks for more."""


def _move_in(line: str) -> str:
    """The move or resignation that a line announces, if any."""
    kind, text = cecp.read_reply(line) or ("", "")
    return {"move": text, "resign": RESIGN}.get(kind, "")


class Cecp(Dialogue):
    checks = (
        *("handshake", "ping", "legal-moves", "special-moves", "force", "illegal-move", "stop"),
        *("analyze", "clocks", "bad-input", "quit", "end-of-input"),
    )
    usual_ruleset = CHESS_RULESET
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
            with suppress(Breach):
                await self.wire.until(self._is_done, "done", _FEATURE_SECONDS)
        if self._features.get("done") == "0":
            await self.wire.until(self._is_done, "`feature done=1`", self.long_wait)
        for name in self._features:
            self.wire.send(f"accepted {name}")
        for option, value in rule_settings(self.game, self._options, "it").items():
            self.wire.send(cecp.write_setting(option, value))

    async def sync(self) -> None:
        if self._features.get("ping") == "1":
            self._heard = await self._ping(self.long_wait)
        else:
            self._heard = await self.wire.listen(MOMENT)

    async def tell_game(self) -> None:
        game = self.game
        listed = tuple(self._features.get("variants", "").replace(" ", "").split(","))
        name = cecp_name(game, listed) or cecp.NAMES.get(game.variant, game.variant)
        variant = [] if game.variant == ORTHODOX else [f"variant {name}"]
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
                raise Breach(f"it refused one of the legal moves {' '.join(game.moves)}")

    async def ask_move(self, *, on_clock: bool = False) -> str:
        if on_clock:
            self._send_clocks(CLOCK)
        else:
            self.wire.send("st 1", "sd 3")
        self.wire.send("go")
        return await self._move()

    def read_move(self, word: str) -> str:
        return read_cecp(self.game, word)

    async def handshake(self) -> None:
        """Declares its features, and says when it has done."""
        if self._features.get("done") != "1":
            raise Advice(f"no `feature done=1` came, so GUIs wait {_FEATURE_SECONDS} s for it")
        if self._features.get("ping") != "1":
            raise Advice("without `feature ping=1`, a GUI cannot tell which game a move is of")

    async def ping(self) -> None:
        """Answers ping with its number, after any move that is due."""
        if self._features.get("ping") != "1":
            raise Absent("it does not declare ping=1")
        await self.tell_game()
        self.wire.send("st 1", "sd 3", "go")
        if not any(map(_move_in, await self._ping())):
            raise Breach("pong came before the move; ping must wait for all that came before it")

    async def special_moves(self) -> None:
        """Knows castling, en passant and promotion, and reads setboard if it says so."""
        if self.game.variant != ORTHODOX:
            raise Absent("these positions are of orthodox chess")
        for trial, (position, moves) in CHESS_TRIALS.items():
            if position is None or self._features.get("setboard") == "1":
                self.restart(position, moves)
                await self.tell_game()
                self.referee(await self.ask_move(), trial)

    async def force(self) -> None:
        """Plays nothing in force mode, and replies by itself after go."""
        self.game.play(self.game.legal()[0])
        await self.tell_game()
        if any(map(_move_in, self._heard + await self.wire.listen(MOMENT))):
            raise Breach("it moved in force mode, where it must only accept moves")
        if (move := self.referee(await self.ask_move())) != RESIGN:
            self.game.play(move)
            reply = self.game.legal()[0]
            self._send_move(self._spell(self.game, reply))
            await self._move()

    async def illegal_move(self) -> None:
        """Refuses an illegal move, and keeps its position."""
        await self.tell_game()
        self._send_move("Ke5" if self._features.get("san") == "1" else "e1e5")
        await self.wire.until(_ILLEGAL.match, "`Illegal move: ...`")
        self.referee(await self.ask_move(), "an illegal one was refused")

    async def stop(self) -> None:
        """Moves at once on `?`."""
        await self.tell_game()
        self._send_clocks(AMPLE * 100)
        self.wire.send("go")
        if not any(map(_move_in, await self.wire.listen(MOMENT))):
            self.wire.send("?")
            try:
                await self._move()
            except Breach as breach:
                if self.wire.has_ended:
                    raise
                raise Advice(f"it ignores `?`, as CECP allows: {breach}") from None

    async def analyze(self) -> None:
        """Analyses without moving, until exit."""
        if self._features.get("analyze") == "0":
            raise Absent("it declares analyze=0")
        await self.tell_game()
        self.wire.send("post", "analyze")
        lines = await self.wire.listen(MOMENT)
        if any(_REFUSAL.match(line) and "analyze" in line for line in lines):
            raise Absent("it refuses analyze")
        self.wire.send("exit")
        await self.sync()
        if any(map(_move_in, lines + self._heard)):
            raise Breach("it played a move while analysing")

    def _note_features(self, line: str) -> bool:
        """Whether any feature has come."""
        if features := cecp.read_features(line):
            self._features |= features
            self._options += filter(
                None, (cecp.read_option(v) for k, v in features if k == "option")
            )
        return bool(self._features)

    def _answers_protover(self, line: str) -> bool:
        """An engine of version 1 has no features, and takes the command for a move."""
        return self._note_features(line) or bool(_REFUSAL.match(line) and "protover" in line)

    def _is_done(self, line: str) -> bool:
        return self._note_features(line) and self._features.get("done") == "1"

    def _spell(self, game: ChessLike, move: str) -> str:
        return game.san(move) if self._features.get("san") == "1" else write_cecp(game, move)

    def _send_move(self, word: str) -> None:
        self.wire.send(f"usermove {word}" if self._features.get("usermove") == "1" else word)

    def _send_clocks(self, seconds: int) -> None:
        self.wire.send(f"level 0 {max(seconds, AMPLE) // 60} 0")
        if self._features.get("time") == "0":
            raise Absent("it declares time=0, so it cannot be told its clock")
        self.wire.send(f"time {seconds * 100}", f"otim {AMPLE * 100}")

    async def _ping(self, seconds: float | None = None) -> list[str]:
        self._pings += 1
        self.wire.send(f"ping {self._pings}")
        due = f"pong {self._pings}"
        return await self.wire.until(lambda line: line.split() == due.split(), f"`{due}`", seconds)

    async def _move(self) -> str:
        leg = _move_in((await self.wire.until(_move_in, "`move ...`"))[-1])
        return leg + await self._move() if leg.endswith(",") else leg
