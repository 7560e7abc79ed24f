"""Finds who played each game of a file and who won, without checking any move.

Rating lists use this, since it is far quicker than the full readers and needs no rules. PGN is
streamed, so that a file of any size takes little memory.
"""

import io
import json
import os
import pkgutil
import re
import zlib
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import count
from lzma import LZMAError
from typing import IO, NamedTuple

from turnwire.engine.records.formats import find_format, reader_of, record_texts
from turnwire.engine.records.pgn.skimming import Skimmer
from turnwire.engine.records.pgn.tags import TagSection, unescape_tag
from turnwire.engine.records.pgn.variants import RED_VARIANT, variant_ruleset
from turnwire.engine.records.reading import TextSource
from turnwire.engine.records.record import VOID
from turnwire.engine.records.sgf import values
from turnwire.engine.records.sgf.dialect import dialect_ruleset
from turnwire.engine.records.sgf.game_info import gather_game_info
from turnwire.engine.records.sgf.syntax import Node, main_line, trees
from turnwire.engine.records.symbols import RESULT, read_winner
from turnwire.engine.records.writing import one_line
from turnwire.engine.support.text import decode, find_charset, naming
from turnwire.engine.support.unpacking import DECOMPRESSORS
from turnwire.protocol.errors import Code, TurnwireError, shown

LONGEST_GAME = 16 << 20
_LONGEST_RESULT = 16
_SERIAL_NUMBERS = count()
_BLOCK, _MARGIN = 1 << 20, 1 << 16
_BLANK_LINE = re.compile(rb"(?>\r*+\n|\r)[ \t]*+[\r\n]")
_BEGINNING = re.compile(rb'(?P<sgf>\(\s*+;)|(?P<jsonl>(?m:^)\{\s*+")')
_SCANNED_BY_READERS = ("kif", "csa")
"""The formats whose reader has a `scan` of its own."""
_ENDING = re.compile(rf"{RESULT}(?=\.?\Z)")
_HALF_POINTS: dict[str | None, int] = {"white": 2, "": 1, "black": 0}
_SGF_HALF_POINTS: dict[str | None, int] = {"B": 2, "": 1, "W": 0}

_Tags = dict[bytes, bytes]
"""A game's tags. Each name is in lower case, and each value still has its quotes."""


class GameResult(NamedTuple):
    """What a rating list needs to know of a game."""

    colours: tuple[str, ...]
    """The colours, beginning with that which usually moves first."""
    names: tuple[str, ...]
    """The players' names, in the same order. An unknown name is empty."""
    half_points: int | None
    """The first player's half points, or None for a game without a result."""
    moves_hash: int
    """A hash of the game's start and moves."""
    ruleset: str = ""
    """The name of the ruleset, if the file states it."""
    is_evidence: bool = True
    """False if the game had a handicap, or if deterministic players only repeated it."""


def count_half_points(colours: Sequence[str], winner: str | None, reason: str | None) -> int | None:
    """Returns `GameResult.half_points` for an outcome."""
    if winner:
        return 2 * (winner == colours[0])
    return None if reason in (None, VOID.reason) else 1


def scan(path: str | os.PathLike[str]) -> Iterator[GameResult]:
    """Yields the games of a file of PGN, SGF, KIF, CSA or JSON lines, an archive, or a folder."""
    with naming(path):
        try:
            if stream := _open_pgn(path):
                with stream:
                    yield from _scan_pgn(stream)
                return
        except (OSError, EOFError, zlib.error, LZMAError) as error:
            raise TurnwireError(Code.BAD_FILE, f"it cannot be read: {shown(error, 200)}") from None
    for name, text in record_texts(path):
        with naming(name):
            if (own := find_format(text[:_MARGIN])) and own.lastgroup in _SCANNED_BY_READERS:
                yield from reader_of(own).scan(TextSource(text), own.start())
                continue
            data = text.encode()
            kind, _ = _find_beginning(data)
            if not kind:
                cause = "not a Turnwire event, nor games in PGN, SGF, KIF or CSA"
                raise TurnwireError(Code.BAD_FILE, cause)
            yield from _scan_pgn(io.BytesIO(data)) if kind == "pgn" else _SCANNERS[kind](text)


def _open_pgn(path: str | os.PathLike[str]) -> IO[bytes] | None:
    """Opens a file if it is plain or compressed PGN, or else returns None. A pipe counts as PGN."""
    if not os.path.isfile(path):
        return open(path, "rb") if os.path.exists(path) and not os.path.isdir(path) else None
    with open(path, "rb") as file:
        magic = file.read(8)
    names = (name for mark, name in DECOMPRESSORS.items() if magic.startswith(mark))
    opener = pkgutil.resolve_name(next(names, "io:open"))
    with opener(path, "rb") as file:
        head = file.read(_MARGIN)
    kind, offset = _find_beginning(head)
    is_pgn = kind == "pgn" and b"\0" not in head[:offset]
    if is_pgn and (own := find_format(head.decode(errors="replace"))):  # it may be in a comment
        is_pgn = own.lastgroup not in _SCANNED_BY_READERS
    return opener(path, "rb") if is_pgn else None


def _find_beginning(data: bytes) -> tuple[str | None, int]:
    """Returns the format of the first game in some bytes, if there is one, and its offset."""
    other = _BEGINNING.search(data)
    skimmer = Skimmer(data)
    if skimmer.next_game() and not (other and other.start() < skimmer.start):
        return "pgn", skimmer.start
    return (other.lastgroup, other.start()) if other else (None, 0)


def _scan_pgn(file: IO[bytes]) -> Iterator[GameResult]:
    section: TagSection[tuple[bytes, bytes]] = TagSection()
    is_apart, charset = False, None
    for charset, skimmer, (tags, moves) in _stream_games(file):
        if moves and tags is not None and not section:  # the tags are one game's
            yield _pgn_result(tags, moves, charset)
            continue
        for name, value, gap in skimmer.all_tags():
            tag = name.lower(), value
            if finished := section.add(name.decode(), tag, after_blank_line=is_apart):
                yield _pgn_result(dict(finished), b"", charset)
            is_apart = bool(_BLANK_LINE.search(gap))
        if moves:
            yield _pgn_result(dict(section.take()), moves, charset)
    if section:
        yield _pgn_result(dict(section.take()), b"", charset)


def _stream_games(
    file: IO[bytes],
) -> Iterator[tuple[str | None, Skimmer, tuple[_Tags | None, bytes]]]:
    """Yields the file's charset as far as it is known, with a skimmer and the game that it is at.

    The charset is found once, from the first block that is not ASCII, so that a name is read alike
    throughout.
    """
    unread, has_ended = b"", False
    charset: str | None = "ascii"
    while not has_ended:
        block = file.read(max(_BLOCK, len(unread)))
        unread, has_ended = unread + block, not block
        if charset == "ascii":
            charset = find_charset(unread.replace(b"\0", b""))
        skimmer, rest = Skimmer(unread), max(len(unread) - _MARGIN, 0)
        while game := skimmer.next_game():
            if skimmer.end > rest and not has_ended:  # the game may go on
                rest = skimmer.start
                break
            yield charset, skimmer, game
        unread = unread[rest:]
        if len(unread) > LONGEST_GAME:
            raise TurnwireError(Code.LIMIT, f"a game is longer than {LONGEST_GAME >> 20} MiB")


def _pgn_result(tags: _Tags, moves: bytes, charset: str | None) -> GameResult:
    half_points = _read_half_points(tags.get(b"result", b""), charset)
    if half_points is None or len(moves) < _LONGEST_RESULT:
        ending = _ENDING.search(moves[-_LONGEST_RESULT:].decode(charset or "ascii", "replace"))
        if ending and half_points is None:
            half_points = _HALF_POINTS.get(read_winner(ending[0]))
        if ending and ending.start() == 0:
            moves = b""
    white = _decode_tag(tags.get(b"white") or tags.get(b"red", b""), charset)
    black = _decode_tag(tags.get(b"black", b""), charset)
    variant = _decode_tag(tags[b"variant"], charset) if b"variant" in tags else ""
    ruleset = _ruleset_name(variant or RED_VARIANT) if variant or b"red" in tags else ""
    moves_hash = hash_moves(tags.get(b"fen"), moves)
    return GameResult(("white", "black"), (white, black), half_points, moves_hash, ruleset)


@lru_cache(256)
def _ruleset_name(variant: str) -> str:
    """Returns a variant's name as other formats give it, if its rules are installed."""
    try:
        return variant_ruleset(variant).partition(" ")[0]
    except TurnwireError:
        return variant


@lru_cache(64)
def _read_half_points(result: bytes, charset: str | None) -> int | None:
    return _HALF_POINTS.get(read_winner(_decode_tag(result, charset)))


@lru_cache(1 << 16)
def _decode_tag(quoted: bytes, charset: str | None) -> str:
    """Returns a tag's text. Files that were joined may mix UTF-8 with an older charset."""
    is_legacy = charset and not charset.startswith("utf")
    text = decode(quoted.replace(b"\0", b""), charset if is_legacy else None)
    return _clean_name(unescape_tag(text[1:-1]))


def hash_moves(start: Hashable, moves: Sequence[Hashable]) -> int:
    """Returns a hash of a game. A game without moves gets a number of its own, as it is no copy."""
    return hash((start, moves)) if moves else next(_SERIAL_NUMBERS)


def _clean_name(name: str) -> str:
    return "" if (name := one_line(name).strip()) == "?" else name


def _scan_sgf(text: str) -> Iterator[GameResult]:
    for root in trees(TextSource(text), 0):
        info = gather_game_info(root)
        moves_hash = hash_moves(_uses_of(root, "AB", "AW"), _uses_of(root, "B", "W"))
        half_points = _SGF_HALF_POINTS.get(values.read_winner(info.word("RE"))[0])
        names = _clean_name(info.word("PB")), _clean_name(info.word("PW"))
        is_even = info.word("HA") in ("", "0", "1")
        ruleset = info.word("XR").partition(" ")[0] or dialect_ruleset(info)
        yield GameResult(("black", "white"), names, half_points, moves_hash, ruleset, is_even)


def _uses_of(root: Node, *names: str) -> tuple[tuple[str, ...], ...]:
    """Returns each use of these properties on the main line, with its values."""
    nodes = (node.properties for node in main_line(root))
    return tuple((name, *node[name]) for node in nodes for name in names if name in node)


def _scan_json_lines(text: str) -> Iterator[GameResult]:
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            game = json.loads(line)
            colours, ruleset = tuple(game["players"]), game["ruleset"].partition(" ")[0]
            half_points = count_half_points(colours, game["winner"], game["reason"])
            names = tuple(map(_clean_name, game["players"].values()))
            moves_hash = hash_moves(game.get("start"), tuple(game["moves"]))
            yield GameResult(colours, names, half_points, moves_hash, ruleset)
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            message = f"line {number}: not a game with its players, as `export` writes them"
            raise TurnwireError(Code.BAD_FILE, message) from None


_SCANNERS = {"sgf": _scan_sgf, "jsonl": _scan_json_lines}
