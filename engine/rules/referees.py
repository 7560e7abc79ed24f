"""Rulesets whose rules another program keeps: `--referee turnwire:CMD` and `ugi:CMD`."""

from __future__ import annotations

import re
from abc import abstractmethod
from contextlib import suppress
from typing import Any, ClassVar, NamedTuple, Self

from turnwire.engine.rules.faults import RulesError
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import UNCHECKED, is_built_in
from turnwire.engine.rules.ruleset import Ruleset
from turnwire.engine.support.processes.programs import find_program, program_name
from turnwire.engine.support.processes.sidecar import Sidecar, SidecarPool
from turnwire.protocol.errors import Code, TurnwireError, illegal, shown
from turnwire.protocol.native.fields import read_option
from turnwire.protocol.native.text_client import ResponseReader, read_reply_value
from turnwire.protocol.table import COMMANDS
from turnwire.protocol.values import Outcome
from turnwire.protocol.view import Gesture, View
from turnwire.protocol.words import write_fields, write_word

_WORD = re.compile(r"[^\s#=,]+")


class _PositionFacts(NamedTuple):
    """What a referee has said about one position. Copies of a game share these."""

    position: str
    turn: str
    outcome: Outcome | None
    legal: tuple[str, ...] = ()


def start_referee(spec: str) -> Ruleset:
    """Starts a referee program, and returns the ruleset that it keeps."""
    scheme, _, command = spec.partition(":")
    kinds: dict[str, Any] = {"turnwire": _NativeGame, "ugi": _UgiGame}
    kind = kinds.get(scheme.lower())
    if kind is None or not command.strip():
        message = f"{shown(spec)} names no referee; use turnwire:CMD or ugi:CMD"
        raise TurnwireError(Code.BAD_ARGUMENT, message)
    words = find_program(command)
    programs = SidecarPool(words, f"the referee {program_name(command)}", kind.handshake)
    with programs.borrow() as program:
        facts = kind.describe(program, command)
    return Ruleset.with_attributes(kind, programs=programs, **facts)


def _fault(what: str) -> TurnwireError:
    return TurnwireError(Code.INTERNAL, f"the referee {what}")


class _RefereedGame(Game):
    """A game whose rules are in a program. All its games share a pool of those programs."""

    programs: ClassVar[SidecarPool]

    @staticmethod
    def handshake(program: Sidecar) -> None:
        """Does the handshake with a program that has just started."""

    @staticmethod
    @abstractmethod
    def describe(program: Sidecar, command: str) -> dict[str, Any]:
        """Asks the program about its game, and returns the attributes of the ruleset."""

    @abstractmethod
    def _read_position(self, program: Sidecar, moves: list[str]) -> _PositionFacts: ...

    def setup(self, position: str | None) -> None:
        if position is not None and ("#" in position or not position.isprintable()):
            raise TurnwireError(Code.BAD_POSITION, "a position is one line, without #")
        self._origin = position
        self._positions: list[_PositionFacts] = []
        self._advance([])

    def make(self, move: str) -> None:
        try:
            self._advance([*self.moves, move])
        except TurnwireError as error:  # The move was checked, so the referee is at fault.
            raise RulesError.of(error) from None

    def _advance(self, moves: list[str]) -> None:
        with self.programs.borrow() as program:
            facts = program.state = self._read_position(program, moves)
        self._positions.append(facts)

    def unmake(self) -> None:
        self._positions.pop()

    def copy(self) -> Self:
        twin = self._shallow_copy()
        twin._positions = self._positions.copy()
        return twin

    def position(self) -> str:
        return self._positions[-1].position

    @property
    def turn(self) -> str:
        return self._positions[-1].turn

    def legal(self) -> list[str]:
        return list(self._positions[-1].legal)

    def outcome(self) -> Outcome | None:
        return self._positions[-1].outcome

    def view(self) -> View:
        buttons = [Gesture(move=move, label=move) for move in self._positions[-1].legal]
        return View(
            grid="squares",
            columns=[],
            rows=[],
            kinds={},
            pieces=[],
            gestures=buttons,
            diagram=self.position(),
        )


def _ask(program: Sidecar, name: str, words: str = "", code: Code = Code.ENGINE_REFUSED) -> Any:
    line, reader = f"{name} {words}".strip(), ResponseReader()
    program.send(line)
    while not (response := reader.feed(program.read())):
        pass
    if not response.ok:
        raise TurnwireError(code, f"the referee refused {shown(line)}: {shown(response.text, 200)}")
    try:
        return read_reply_value(COMMANDS[name].reply, response.text)
    except TurnwireError as error:
        raise _fault(f"answered {name} badly: {error}") from None


class _NativeGame(_RefereedGame):
    own_name: ClassVar[str]

    @staticmethod
    def describe(program: Sidecar, command: str) -> dict[str, Any]:
        listed, current = _ask(program, "rulesets"), {}
        with suppress(TurnwireError):  # A program with one game need not say which.
            current = _ask(program, "ruleset")
        try:
            about = next(r for r in listed if r["name"] == current.get("name", r["name"]))
            name, players = about["name"], tuple(about.get("players", Game.players))
            declared = map(read_option, about.get("options", ()))
            options = (o._replace(default=current.get(o.name, o.default)) for o in declared)
            if not all(map(_WORD.fullmatch, [name, *players])):
                raise ValueError
            return {
                "name": f"referee:{name}" if is_built_in(name) else name,
                "own_name": name,
                "title": str(about.get("title", "")),
                "summary": str(about.get("summary", "")),
                "players": players,
                "options": tuple(options),
            }
        except (TypeError, ValueError, LookupError, AttributeError, StopIteration):
            raise _fault("must answer rulesets with a name and players of one word each") from None

    def _read_position(self, program: Sidecar, moves: list[str]) -> _PositionFacts:
        self._synchronise(program, moves[:-1])
        for move in moves[-1:]:
            _ask(program, "play", write_word(move))
        position, turn, result = (_ask(program, name) for name in ("position", "turn", "result"))
        legal, winner = tuple(_ask(program, "legal")), result.get("winner")
        winner = None if winner is None else write_word(winner)
        if turn not in self.players or winner not in (*self.players, None):
            named = winner if turn in self.players else turn
            raise _fault(f"named {shown(named)}, who is not {' or '.join(self.players)}")
        if not isinstance(result.get("over"), bool):
            raise _fault("must answer result with over=true or over=false")
        if not (legal or result["over"]):
            raise _fault("lists no legal move in a game that is not over")
        if "#" in position or not position.isprintable() or not all(map(_WORD.fullmatch, legal)):
            raise _fault("must give a position as one line, and each move as one word")
        outcome = Outcome(winner, str(result.get("reason", "rules"))) if result["over"] else None
        return _PositionFacts(position, turn, outcome, legal)

    def _synchronise(self, program: Sidecar, moves: list[str]) -> None:
        """Brings a program to this game's position, unless it is there already."""
        if self._positions and program.state is self._positions[-1]:
            return
        program.state = None
        options = write_fields(self.settings)
        _ask(program, "set-ruleset", f"{self.own_name} {options}", Code.BAD_OPTION)
        if self._origin is not None:
            _ask(program, "set-position", self._origin, Code.BAD_POSITION)
        for move in moves:
            _ask(program, "play", write_word(move))

    def view(self) -> View:
        with self.programs.borrow() as program:
            self._synchronise(program, self.moves)
            program.state = self._positions[-1]
            try:
                view: View = _ask(program, "view")
            except TurnwireError as error:
                if error.code != Code.ENGINE_REFUSED:
                    raise
                return super().view()
        return view


def _request(program: Sidecar, line: str, answer: str) -> str:
    """Sends a line, and returns the rest of the next line that begins with `answer`."""
    program.send(line)
    while (words := program.read().split())[:1] != [answer]:
        pass
    return " ".join(words[1:])


class _UgiGame(_RefereedGame):
    """A referee in UGI, as in Cute Games. It can say only whose turn it is and who has won."""

    players = ("p1", "p2")

    @staticmethod
    def handshake(program: Sidecar) -> None:
        _request(program, "ugi", "ugiok")
        _request(program, "isready", "readyok")

    @staticmethod
    def describe(program: Sidecar, command: str) -> dict[str, Any]:
        return {"name": UNCHECKED + re.sub(r"\W+", "-", program_name(command)).lower()}

    def _read_position(self, program: Sidecar, moves: list[str]) -> _PositionFacts:
        played = " ".join([" moves", *moves]) if moves else ""
        start = "startpos" if self._origin is None else f"fen {self._origin}"
        program.send(f"position {start}{played}")
        turn = self._query(program, "p1turn", {"true": "p1", "false": "p2"})
        outcome = None
        if self._query(program, "gameover", {"true": True, "false": False}):
            winner = self._query(program, "result", {"p1win": "p1", "p2win": "p2", "draw": None})
            outcome = Outcome(winner, "rules")
        return _PositionFacts(start.removeprefix("fen ") + played, turn, outcome)

    def _query(self, program: Sidecar, question: str, meanings: dict[str, Any]) -> Any:
        answer = _request(program, f"query {question}", "response")
        if answer not in meanings:
            raise _fault(f"answered query {question} with {shown(answer)}")
        return meanings[answer]

    def check(self, move: str) -> str:
        if self.over or not (_WORD.fullmatch(move) and move.isprintable()):
            raise illegal(move, "the game is over" if self.over else "a move is one word")
        return move

    def legal(self) -> list[str]:
        if self.over:
            return []
        message = "a UGI referee lists no moves, so it serves only matches of ugi: programs"
        raise TurnwireError(Code.UNSUPPORTED, message)
