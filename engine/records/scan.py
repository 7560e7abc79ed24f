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
_CURLED = rb"(?:\xe2\x80[\x9c-\x9e]|[\x84\x93\x94])"
"""A word processor's quotation mark, in UTF-8 or in a charset of Windows."""
_VALUE = rb'(?:"[^"\n]{0,2000}+"|".{0,2000}?"|%b[^][\r\n]{0,2000}?%b)' % (_CURLED, _CURLED)
"""A tag's value. The first alternative is only a quicker way to match most of the second."""
_TAG = rb"\[\s*+[\w+#=:-]++\s*+%b\s*+\]" % _VALUE
_TAGS = rb"((?:%b\s*+){1,200}+)" % _TAG
"""A run of tags. It is bounded, since a file whose games have no moves is one long run."""
_GAME = re.compile(rb"%b((?:[^\[]++|(?!%b)\[)*+)" % (_TAGS, _TAG))
_GAME_WITH_COMMENTS = re.compile(
    rb"%b((?:[^\[{;]++|\{[^{}]*+\}|;[^\r\n]*+|(?!%b)[\[{])*+)" % (_TAGS, _TAG)
)
"""Like `_GAME`, but not misled by a tag inside a comment, and several times slower.

A `{` that is not closed before the next `{` is taken to have been left open by a crash.
"""
_WANTED = re.compile(rb"\[\s*+(?i:(white|red|black|result|fen|variant))\s*+(%b)\s*+\]" % _VALUE)
_ANY_TAG = re.compile(rb"\[\s*+([\w+#=:-]++)\s*+(%b)\s*+\](\s*+)" % _VALUE)
_BLANK_LINE = re.compile(rb"(?>\r*+\n|\r)[ \t]*+[\r\n]")
_COMMENT = re.compile(rb"\{[^{}]*+\}|;[^\r\n]*+")
_UNIFY_BRACES = bytes.maketrans(b"}", b"{")
_SEMICOLON = ord(";")
"""Bytes are searched several times faster for a number than for a string."""
_BEGINNING = re.compile(rb'(?P<pgn>%b)|(?P<sgf>\(\s*+;)|(?P<jsonl>(?m:^)\{\s*+")' % _TAG)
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
            found = _BEGINNING.search(data)
            if not found:
                cause = "not a Turnwire event, nor games in PGN, SGF, KIF or CSA"
                raise TurnwireError(Code.BAD_FILE, cause)
            kind = found.lastgroup
            yield from _scan_pgn(io.BytesIO(data)) if kind == "pgn" else _SCANNERS[str(kind)](text)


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
    found = _BEGINNING.search(head)
    is_pgn = found and found.lastgroup == "pgn" and b"\0" not in head[: found.end()]
    if is_pgn and (own := find_format(head.decode(errors="replace"))):  # it may be in a comment
        is_pgn = own.lastgroup not in _SCANNED_BY_READERS
    return opener(path, "rb") if is_pgn else None


def _scan_pgn(file: IO[bytes]) -> Iterator[GameResult]:
    section: TagSection[tuple[bytes, bytes]] = TagSection()
    is_apart, charset = False, None
    for charset, (written, movetext) in _stream_games(file):
        moves, wanted = _bare_moves(movetext), _WANTED.findall(written)
        tags = {name.lower(): value for name, value in wanted}
        if moves and len(tags) == len(wanted) and not section:  # the tags are one game's
            yield _pgn_result(tags, moves, charset)
            continue
        for name, value, gap in _ANY_TAG.findall(written):
            tag = name.lower(), value
            if finished := section.add(name.decode(), tag, after_blank_line=is_apart):
                yield _pgn_result(dict(finished), b"", charset)
            is_apart = bool(_BLANK_LINE.search(gap))
        if moves:
            yield _pgn_result(dict(section.take()), moves, charset)
    if section:
        yield _pgn_result(dict(section.take()), b"", charset)


def _stream_games(file: IO[bytes]) -> Iterator[tuple[str | None, tuple[bytes, ...]]]:
    """Yields the file's charset as far as it is known, with each run of tags and its movetext.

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
        rest = max(len(unread) - _MARGIN, 0)
        for found in _match_games(unread):
            if found.end() > len(unread) - _MARGIN and not has_ended:  # the game may go on
                rest = found.start()
                break
            yield charset, found.groups()
        unread = unread[rest:]
        if len(unread) > LONGEST_GAME:
            raise TurnwireError(Code.LIMIT, f"a game is longer than {LONGEST_GAME >> 20} MiB")


def _match_games(data: bytes) -> Iterator[re.Match[bytes]]:
    """Yields a match for each game, whose two groups are its tags and its movetext."""
    end = 0
    while found := _GAME.search(data, end):
        movetext = found[2]
        if movetext.rfind(b"{") > movetext.rfind(b"}") or _SEMICOLON in movetext:
            found = _GAME_WITH_COMMENTS.match(data, found.start()) or found
        yield found
        end = found.end()


def _bare_moves(movetext: bytes) -> bytes:
    """Returns the moves and the result, without comments or white space."""
    if _SEMICOLON in movetext:
        movetext = _COMMENT.sub(b"", movetext)
    return b"".join(movetext.translate(_UNIFY_BRACES, b" \t\r\n").split(b"{")[::2])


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
