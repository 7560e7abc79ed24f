"""Who played each game of a file, and who won, without its rules or its moves.

PGN is streamed, so that a file of any size takes little memory.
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

from turnwire.engine.records.archives import PACKERS
from turnwire.engine.records.formats import record_texts
from turnwire.engine.records.pgn.tags import TagSection
from turnwire.engine.records.reading import TextSource
from turnwire.engine.records.record import VOID
from turnwire.engine.records.sgf import terms
from turnwire.engine.records.sgf.facts import gather
from turnwire.engine.records.sgf.syntax import Node, first_children, trees
from turnwire.engine.records.signs import RESULT, read_winner
from turnwire.engine.records.writing import one_line
from turnwire.engine.support.text import decode, find_charset, naming
from turnwire.protocol.errors import Code, TurnwireError, shown

LONGEST_GAME = 16 << 20
_LONGEST_RESULT = 16
_SERIAL_NUMBERS = count()
_BLOCK, _MARGIN = 1 << 20, 1 << 16
_CURLED = rb"(?:\xe2\x80[\x9c-\x9e]|[\x84\x93\x94])"
"""A word processor's quote, in UTF-8 or in Windows's charsets."""
_VALUE = rb'(?:"[^"\n]{0,2000}+"|".{0,2000}?"|%b[^][\r\n]{0,2000}?%b)' % (_CURLED, _CURLED)
"""The first form, with no quote inside, is only a quicker way to match most of the second."""
_TAG = rb"\[\s*+[\w+#=:-]++\s*+%b\s*+\]" % _VALUE
_TAGS = rb"((?:%b\s*+){1,200}+)" % _TAG
"""It is bounded, since a file whose games have no moves is one long run of tags."""
_GAME = re.compile(rb"%b((?:[^\[]++|(?!%b)\[)*+)" % (_TAGS, _TAG))
_GAME_MINDING_COMMENTS = re.compile(
    rb"%b((?:[^\[{;]++|\{[^{}]*+\}|;[^\r\n]*+|(?!%b)[\[{])*+)" % (_TAGS, _TAG)
)
"""Several times slower. A { that is not closed before the next is one that a crash left open."""
_WANTED = re.compile(rb"\[\s*+(?i:(white|black|result|fen|variant))\s*+(%b)\s*+\]" % _VALUE)
_ANY_TAG = re.compile(rb"\[\s*+([\w+#=:-]++)\s*+(%b)\s*+\](\s*+)" % _VALUE)
_BLANK_LINE = re.compile(rb"(?>\r*+\n|\r)[ \t]*+[\r\n]")
_COMMENT = re.compile(rb"\{[^{}]*+\}|;[^\r\n]*+")
_BRACES_ALIKE = bytes.maketrans(b"}", b"{")
_SEMICOLON = ord(";")
"""Bytes are searched several times faster for a number than for a string."""
_BEGINNING = re.compile(rb'(?P<pgn>%b)|(?P<sgf>\(\s*+;)|(?P<jsonl>(?m:^)\{\s*+")' % _TAG)
_ENDING = re.compile(rf"{RESULT}(?=\.?\Z)")
_HALVES: dict[str | None, int] = {"white": 2, "": 1, "black": 0}
_SGF_HALVES: dict[str | None, int] = {"B": 2, "": 1, "W": 0}

_Tags = dict[bytes, bytes]
"""Each value still has its quotes, and each name is in lower case."""


class GameResult(NamedTuple):
    """All that a rating needs of a game."""

    colours: tuple[str, ...]
    """The one that moves first in such a game comes first."""
    names: tuple[str, ...]
    """In the same order. One that is unknown is empty."""
    half_points: int | None
    """The first player's half points; None for a game with no result."""
    moves_hash: int
    """A hash of its start and moves."""
    ruleset: str = ""
    """The name of its ruleset, where that is stated."""
    is_evidence: bool = True
    """False for one that deterministic play has only repeated, or that had a handicap."""


def scan(path: str | os.PathLike[str]) -> Iterator[GameResult]:
    """The games of a PGN, SGF or JSON-lines file, an archive or a folder."""
    with naming(path):
        try:
            if stream := _pgn_stream(path):
                with stream:
                    yield from _pgn(stream)
                return
        except (OSError, EOFError, zlib.error, LZMAError) as error:
            raise TurnwireError(Code.BAD_FILE, f"it cannot be read: {shown(error, 200)}") from None
    for name, text in record_texts(path):
        with naming(name):
            data = text.encode()
            found = _BEGINNING.search(data)
            if not found:
                raise TurnwireError(Code.BAD_FILE, "not a Turnwire event, nor games in PGN or SGF")
            kind = found.lastgroup
            yield from _pgn(io.BytesIO(data)) if kind == "pgn" else _READERS[str(kind)](text)


def _pgn_stream(path: str | os.PathLike[str]) -> IO[bytes] | None:
    """The file, if it is PGN as it stands or once decompressed. A pipe is taken to be."""
    if not os.path.isfile(path):
        return open(path, "rb") if os.path.exists(path) and not os.path.isdir(path) else None
    with open(path, "rb") as file:
        magic = file.read(8)
    opener = next((name for mark, name in PACKERS.items() if magic.startswith(mark)), "io:open")
    with pkgutil.resolve_name(opener)(path, "rb") as file:
        head = file.read(_MARGIN)
    found = _BEGINNING.search(head)
    is_pgn = found and found.lastgroup == "pgn" and b"\0" not in head[: found.end()]
    return pkgutil.resolve_name(opener)(path, "rb") if is_pgn else None


def _pgn(file: IO[bytes]) -> Iterator[GameResult]:
    section: TagSection[tuple[bytes, bytes]] = TagSection()
    is_apart, charset = False, None
    for charset, (written, movetext) in _stream_games(file):
        moves, wanted = _moves(movetext), _WANTED.findall(written)
        tags = {name.lower(): value for name, value in wanted}
        if moves and len(tags) == len(wanted) and not section:  # plainly one game's
            yield _pgn_game(tags, moves, charset)
            continue
        for name, value, gap in _ANY_TAG.findall(written):
            tag = name.lower(), value
            if finished := section.add(name.decode(), tag, after_blank_line=is_apart):
                yield _pgn_game(dict(finished), b"", charset)
            is_apart = bool(_BLANK_LINE.search(gap))
        if moves:
            yield _pgn_game(dict(section.take()), moves, charset)
    if section:
        yield _pgn_game(dict(section.take()), b"", charset)


def _stream_games(file: IO[bytes]) -> Iterator[tuple[str | None, tuple[bytes, ...]]]:
    """Each run of tags with its movetext, and the file's charset as far as it is known.

    The charset is found once, from the first block that is not ASCII, so that a name is read
    alike throughout.
    """
    unread, has_ended = b"", False
    charset: str | None = "ascii"
    while not has_ended:
        block = file.read(max(_BLOCK, len(unread)))
        unread, has_ended = unread + block, not block
        if charset == "ascii":
            charset = find_charset(unread.replace(b"\0", b""))
        rest = max(len(unread) - _MARGIN, 0)
        for found in _games(unread):
            if found.end() > len(unread) - _MARGIN and not has_ended:  # it may go on
                rest = found.start()
                break
            yield charset, found.groups()
        unread = unread[rest:]
        if len(unread) > LONGEST_GAME:
            raise TurnwireError(Code.LIMIT, f"a game is longer than {LONGEST_GAME >> 20} MiB")


def _games(data: bytes) -> Iterator[re.Match[bytes]]:
    """Each with its tags and its movetext."""
    end = 0
    while found := _GAME.search(data, end):
        movetext = found[2]
        if movetext.rfind(b"{") > movetext.rfind(b"}") or _SEMICOLON in movetext:
            found = _GAME_MINDING_COMMENTS.match(data, found.start()) or found
        yield found
        end = found.end()


def _moves(movetext: bytes) -> bytes:
    """The moves and the result, without comments or white space."""
    if _SEMICOLON in movetext:
        movetext = _COMMENT.sub(b"", movetext)
    return b"".join(movetext.translate(_BRACES_ALIKE, b" \t\r\n").split(b"{")[::2])


def _pgn_game(tags: _Tags, moves: bytes, charset: str | None) -> GameResult:
    halves = _halves(tags.get(b"result", b""), charset)
    if halves is None or len(moves) < _LONGEST_RESULT:
        ending = _ENDING.search(moves[-_LONGEST_RESULT:].decode(charset or "ascii", "replace"))
        if ending and halves is None:
            halves = _HALVES.get(read_winner(ending[0]))
        if ending and ending.start() == 0:
            moves = b""
    names = _value(tags.get(b"white", b""), charset), _value(tags.get(b"black", b""), charset)
    variant = _value(tags[b"variant"], charset) if b"variant" in tags else ""
    return GameResult(("white", "black"), names, halves, _course(tags.get(b"fen"), moves), variant)


@lru_cache(64)
def _halves(result: bytes, charset: str | None) -> int | None:
    return _HALVES.get(read_winner(_value(result, charset)))


@lru_cache(1 << 16)
def _value(quoted: bytes, charset: str | None) -> str:
    """Collections are joined from many files, so UTF-8 and an older charset may both be there."""
    is_legacy = charset and not charset.startswith("utf")
    text = decode(quoted.replace(b"\0", b""), charset if is_legacy else None)
    return _known(re.sub(r'\\(["\\])', r"\1", text[1:-1]))


def _course(start: Hashable, moves: Sequence[Hashable]) -> int:
    """A game whose moves were not written down cannot be told to be a copy of another."""
    return hash((start, moves)) if moves else next(_SERIAL_NUMBERS)


def _known(name: str) -> str:
    return "" if (name := one_line(name).strip()) == "?" else name


def _sgf(text: str) -> Iterator[GameResult]:
    for root in trees(TextSource(text), 0):
        stated = gather(root)
        course = _course(_main_line(root, "AB", "AW"), _main_line(root, "B", "W"))
        halves = _SGF_HALVES.get(terms.read_winner(stated.word("RE"))[0])
        names = _known(stated.word("PB")), _known(stated.word("PW"))
        is_even = stated.word("HA") in ("", "0", "1")
        game = stated.word("XR").partition(" ")[0]
        yield GameResult(("black", "white"), names, halves, course, game, is_even)


def _main_line(root: Node, *names: str) -> tuple[tuple[str, ...], ...]:
    """Each use of those properties, with its values."""
    nodes = (node.properties for node in first_children(root))
    return tuple((name, *node[name]) for node in nodes for name in names if name in node)


def _json_lines(text: str) -> Iterator[GameResult]:
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            game = json.loads(line)
            colours, winner, reason = tuple(game["players"]), game["winner"], game["reason"]
            halves = (
                2 * (winner == colours[0])
                if winner
                else 1
                if reason not in (None, VOID.reason)
                else None
            )
            names = tuple(map(_known, game["players"].values()))
            course = _course(game.get("start"), tuple(game["moves"]))
            yield GameResult(colours, names, halves, course, game["ruleset"].partition(" ")[0])
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            message = f"line {number}: not a game with its players, as `export` writes them"
            raise TurnwireError(Code.BAD_FILE, message) from None


_READERS = {"sgf": _sgf, "jsonl": _json_lines}
