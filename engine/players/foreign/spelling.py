"""How each dialect spells a game's moves and positions, both for engines and for GUIs."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from turnwire.engine.rules.asking import ask
from turnwire.engine.rules.families import ChessLike
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.ruleset import Ruleset
from turnwire.protocol.chess import cecp, ucci, uci, usi
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.options import Value
from turnwire.protocol.values import Info

_PASS = re.compile(r"([a-z][0-9]+)\1")
_REFUSES_O_O = "Fairy-Stockfish"
"""This program takes a castling only as UCI spells it, even in CECP."""


@lru_cache(maxsize=256)
def _board_shape(kind: type[Game], settings: tuple[tuple[str, Value], ...]) -> tuple[str, int, int]:
    """Returns a ruleset's starting position, and its numbers of files and of ranks."""
    start = Ruleset(kind).new_game(dict(settings)).position()
    ranks = start.split()[0].partition("[")[0].split("/")
    files = sum(int(gap or 1) for gap in re.findall("([0-9]+)|[^+~]", ranks[0]))
    return start, files, len(ranks)


class Spelling:
    """The spelling of UCI and UGI, which is the rules' own if that is one word.

    Creating a spelling may call the rules. Its methods are quick, and check nothing.
    """

    def __init__(self, game: Game) -> None:
        self._game = game

    def write(self, move: str) -> str:
        text = self._game.move_for_programs(move)
        is_word = text == move or (" " not in text and self._game.move_from_program(text) == move)
        return text if is_word else move

    def read(self, word: str) -> str:
        return self._game.move_from_program(word)

    def write_start(self, start: str | None) -> str | None:
        return start

    def read_start(self, text: str | None) -> str | None:
        return text

    def write_info(self, info: Info) -> Info:
        return self._respell(info, self.write)

    def read_info(self, info: Info) -> Info:
        return self._respell(info, self.read)

    def _respell(self, info: Info, spell: Callable[[str], str]) -> Info:
        lines = (line._replace(moves=tuple(map(spell, line.moves))) for line in info.lines)
        return info._replace(lines=tuple(lines))


class _Plain(Spelling):
    """The spelling of UCI and UGI for rules that have only one, which needs no game."""

    write = read = str  # type: ignore[assignment]

    def __init__(self) -> None:
        pass

    def _respell(self, info: Info, spell: Callable[[str], str]) -> Info:
        return info


PLAIN = _Plain()


class _OnBoard(Spelling):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        settings = tuple(game.settings.items())
        self._start, self._files, self._ranks = _board_shape(type(game), settings)


class _Usi(_OnBoard):
    def write(self, move: str) -> str:
        return usi.write_move(super().write(move), self._files, self._ranks)

    def read(self, word: str) -> str:
        return super().read(usi.read_move(word, self._files, self._ranks))

    def write_start(self, start: str | None) -> str | None:
        return start and usi.write_sfen(start)

    def read_start(self, text: str | None) -> str | None:
        return text and usi.read_sfen(text)


class _FromZero(_OnBoard):
    """The spelling of UCCI, CECP and Pikafish, which count ranks from 0 on a board that has ten."""

    def write(self, move: str) -> str:
        return self._shift(super().write(move), -1)

    def read(self, word: str) -> str:
        return super().read(self._shift(word, 1))

    def _shift(self, move: str, step: int) -> str:
        if self._ranks != 10:
            return move
        return re.sub("(?<=[a-z])[0-9]{1,2}", lambda rank: str(int(rank[0]) + step), move)


class _Ucci(_FromZero):
    def write_start(self, start: str | None) -> str | None:
        """Always returns a FEN, because a UCCI engine need not know `startpos`."""
        return start or self._start


class CecpSpelling(_FromZero):
    """The part of CECP that needs no position. `write_cecp` and `read_cecp` do the rest."""

    def write(self, move: str) -> str:
        if _PASS.fullmatch(move):
            return cecp.PASS
        return re.sub("([a-z])(,.*)", r"\2\1", super().write(move))  # Promotion goes last.

    def read(self, word: str) -> str:
        return super().read(re.sub("(,.*[0-9])([a-z])$", r"\2\1", word.removesuffix("=")))


_SPELLINGS: dict[uci.Dialect, type[Spelling]] = {
    usi.USI: _Usi,
    ucci.UCCI: _Ucci,
    uci.PIKAFISH: _FromZero,
}


def spelling_in(dialect: uci.Dialect, game: Game) -> Spelling:
    """Returns a dialect's spelling for a game, which may call the rules. Only chess is respelt."""
    if (kind := _SPELLINGS.get(dialect)) and isinstance(game, ChessLike):
        return kind(game)
    own = type(game).move_for_programs, type(game).move_from_program
    return PLAIN if own == (Game.move_for_programs, Game.move_from_program) else Spelling(game)


async def ask_spelling(dialect: uci.Dialect, game: Game) -> Spelling:
    """Works like `spelling_in`, for code on the event loop."""
    if dialect in _SPELLINGS:
        return await ask(game, spelling_in, dialect, game)
    return spelling_in(dialect, game)


def write_gtp(game: Game, move: str) -> str:
    """Spells a move for GTP. Hex programs know two ways to swap, and ours swaps the pieces."""
    is_swap = move == "swap" == game.move_from_program("swap-pieces")
    return "swap-pieces" if is_swap else Spelling(game).write(move)


def write_cecp(game: Game, move: str) -> str:
    """Spells a legal move for CECP. With a shuffled start, castling is `O-O` or `O-O-O`."""
    if not isinstance(game, ChessLike):
        return move
    may_castle = game.castles_onto_rook and move[1:2] == move[3:4]
    if may_castle and (san := game.san(move)).startswith("O-O"):
        return san.rstrip("+#")
    return CecpSpelling(game).write(move)


def write_cecp_since(game: Game, plies: int, program: str) -> list[str]:
    """Spells the moves that were played after the first `plies`, for the named CECP program."""
    moves = [ply.move for ply in game.history[plies:]]
    if not isinstance(game, ChessLike):
        return moves
    if not game.castles_onto_rook or program.startswith(_REFUSES_O_O):
        return list(map(CecpSpelling(game).write, moves))
    earlier, words = game.copy(), []
    for move in reversed(moves):
        earlier.undo()
        words.append(write_cecp(earlier, move))
    return words[::-1]


def read_cecp(game: ChessLike, word: str) -> str:
    """Returns the legal move that coordinates, legs or SAN stand for. Raises `illegal-move`."""
    if word == cecp.PASS:
        return game.check(next(filter(_PASS.fullmatch, game.legal()), word))
    spelling = CecpSpelling(game)
    if "," in word:
        with suppress(TurnwireError):
            return game.check(spelling.read(word))
    word = spelling.read(cecp.join_legs(word))
    try:
        return game.check(word)
    except TurnwireError as refusal:
        with suppress(TurnwireError):
            return game.read_san(word)
        raise refusal
