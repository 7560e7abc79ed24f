"""USI, the dialect of shogi: Tord Romstad's draft, with Shogidokoro's clocks."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from string import ascii_lowercase

from turnwire.protocol.chess import uci
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.numbers import read_integer
from turnwire.protocol.values import RESIGN, Clock, Limit

NO_MATE_SEARCH = "checkmate notimplemented"

_VARIANT = "USI_Variant"
_MATE = re.compile(r"(?<= score mate )-?[0-9]{1,9}\b")
_SIDES = {"btime": "p1time", "wtime": "p2time", "binc": "p1inc", "winc": "p2inc"}
_SFEN = re.compile(r"(\S+) ([bw]) (-|(?:[0-9]{0,2}[A-Za-z])+)(?: ([0-9]{1,6}))?")
_HAND_ORDER = "RBGSNLPrbgsnlp"


class _UsiDialect(uci.Dialect):
    """USI counts a mate in plies, and calls the first player black."""

    def to_uci(self, line: str) -> str:
        match line.split():
            case ["position", "sfen", *rest]:
                return " ".join(["position", "fen", *rest])
            case ["option", "name", name, "type", "filename", *rest]:
                return " ".join(["option", "name", name, "type", "string", *rest])
            case ["option" | "setoption", *_]:
                return line.replace(_VARIANT, uci.VARIANT, 1)
        return _MATE.sub(lambda plies: str(_plies_to_moves(int(plies[0]))), line)

    def from_uci(self, line: str) -> str:
        if line == uci.write_bestmove(uci.NULL_MOVE):
            return uci.write_bestmove(RESIGN)
        if line.startswith("position fen "):
            return line.replace("fen", "sfen", 1)
        if line.startswith("option "):
            return line.replace(uci.VARIANT, _VARIANT, 1)
        return _MATE.sub(lambda moves: str(2 * int(moves[0]) - (int(moves[0]) > 0)), line)

    def read_go(self, words: list[str], players: Sequence[str], turn: str) -> uci.GoCommand:
        go = uci.read_go([_SIDES.get(word, word) for word in words], players)
        period = read_integer(dict(pairwise(words)).get("byoyomi")) or 0
        if period <= 0:
            return go
        clocks = {
            player: go.limit.clocks.get(player, Clock(0))._replace(period=period / 1000)
            for player in players
        }
        return go._replace(limit=go.limit._replace(clocks=clocks))

    def write_go(self, limit: Limit, players: Sequence[str], turn: str) -> str:
        """Writes `go`. Few engines know `movetime`, so it becomes byo-yomi with no main time."""
        clock = limit.clocks.get(turn)
        if limit.time is not None:
            seconds = min(limit.time, clock.remaining + clock.period) if clock else limit.time
            clock = Clock(0, period=max(seconds, 0.001))
            limit = limit._replace(time=None, clocks=dict.fromkeys(players, clock))
        if not (clock and clock.period):
            return super().write_go(limit, players, turn)
        first, second = (
            max(round(limit.clocks.get(p, clock).remaining * 1000), 0) for p in players
        )
        period = uci.millis(clock.period / max(clock.period_moves, 1))
        rest = super().write_go(limit._replace(clocks={}, endless=False), players, turn)
        return f"go btime {first} wtime {second} byoyomi {period}{rest.removeprefix('go')}"


USI = _UsiDialect("usi", "usiok", "usinewgame", ("b", "w"), True, "shogi")


def _plies_to_moves(plies: int) -> int:
    return (plies + 1) // 2 if plies > 0 else plies // 2


def write_move(move: str, files: int, ranks: int) -> str:
    """Spells a move in USI, which numbers files from the right and letters ranks from the top."""

    def square(cell: re.Match[str]) -> str:
        return f"{files - ascii_lowercase.index(cell[1])}{ascii_lowercase[ranks - int(cell[2])]}"

    return re.sub("([a-z])([0-9]+)", square, move).replace("@", "*")


def read_move(word: str, files: int, ranks: int) -> str:
    def cell(square: re.Match[str]) -> str:
        file, rank = files - int(square[1]), ranks - ascii_lowercase.index(square[2])
        return f"{ascii_lowercase[file]}{rank}" if 0 <= file < files and rank > 0 else square[0]

    return re.sub("([0-9]{1,2})([a-z])", cell, word).replace("*", "@")


def write_sfen(fen: str) -> str:
    placement, side, *_, number = fen.split()
    board, _, held = placement.removesuffix("]").partition("[")
    counts = Counter(sorted(filter(str.isalpha, held), key=_HAND_ORDER.find))
    hands = "".join(f"{count}{piece}" if count > 1 else piece for piece, count in counts.items())
    ply = 2 * int(number) - (side == "w")
    return f"{board} {'b' if side == 'w' else 'w'} {hands or '-'} {ply}"


def read_sfen(sfen: str) -> str:
    """Converts an SFEN to a FEN."""
    if not (fields := _SFEN.fullmatch(sfen)):
        message = f"an SFEN is the board, b or w, the hands and a number, not {shown(sfen, 120)}"
        raise TurnwireError(Code.BAD_POSITION, message)
    board, side, hands, ply = fields.groups("1")
    held = "".join(piece * int(n or 1) for n, piece in re.findall("([0-9]*)([A-Za-z])", hands))
    board += f"[{held}]" if held else ""
    return f"{board} {'w' if side == 'b' else 'b'} - - 0 {max((int(ply) + 1) // 2, 1)}"
