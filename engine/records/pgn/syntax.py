"""PGN's import format: tags and movetext, before any rules are applied."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from turnwire.engine.records.pgn.tags import TagSection
from turnwire.engine.records.reading import TextSource
from turnwire.engine.records.signs import DASHES, RESULT, read_signs
from turnwire.engine.records.variations import MAX_NODES, check_nesting, too_many_nodes
from turnwire.engine.rules.game import MAX_PLIES
from turnwire.protocol.errors import Code, TurnwireError, shown

_INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060"
"""Soft hyphens and spaces of no width, which come with text that is copied from a page."""
_SUFFIXES = "!?‼⁇⁉⁈±∓⩲⩱∞"
"""The signs that are no part of any ruleset's move. The reader finds those of chess alone."""
_TOKEN = re.compile(
    rf"""(?=\S) (?: (?![A-Za-df-z]) (?:
        (?P<skip>^%.*|^\#.*|(?<!\S)\#[ ]?[A-Za-z].*|[.…,{_INVISIBLE}]++|e\.[ ]?p\b)
      | (?P<null>[{DASHES}]{{2}})(?![^\s(){{}}\[;])
      | (?P<tag>\[\s*+(?P<name>[\w+#=:-]++)\s*+
          (?: "(?P<value>(?:[^"\\\n]++|\\.)*+(?="\s*+\])|(?:[^"\n]|"(?![ \t]*+\]))*+)"
            | [“”„](?P<curled>[^\[\]\n]*?)[“”] )\s*+\])
      | \{{(?P<comment>[^}}]*+)\}} | ;(?P<remark>.*)
      | (?P<open>\() | (?P<close>\))
      | (?=[01½=*])(?P<result>{RESULT})(?![^\s(){{}}\[;.,{_INVISIBLE}])
      | (?P<nag>\$\d++|[{DASHES}{_SUFFIXES}=+/]++(?![^\s(){{}}\[;$.,]))
      | (?P<number>\d++(?:[^\S\n]?[.…])++
          | (?<![.…])(?<![.…]\s)[1-9]\d*+(?=\s++(?:[A-Za-z♔-♟]|0[{DASHES}]0))))
      | (?P<move>[^\s(){{}}\[\];$,.…{_INVISIBLE}]+(?!(?<=e)\.p\b))
      | (?P<other>\S))""",
    re.MULTILINE | re.VERBOSE,
)
"""The first line spares a space, and most moves, from being tried as every other kind of token."""
_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")
_UNESCAPE = re.compile(r'\\(["\\])')
_QUOTED = re.compile(r"=([0-7][0-9A-F])")
_UNSAFE = re.compile(r"[^\w+:@/'<>\x80-\U0010ffff-]|^(?=[01][-:][01]$|1/2|[+/-]+$)(.)")
_UNSAFE_IN_SAN = re.compile(r"[ $(),.;\[\]{}]")
_FIRST = re.compile(r"1\s?\.?")
_ANOTHER_MOVE = re.compile(r"[^\S\n]*+,?[^\S\n]*+[A-Za-z]")
_SURPRISES = {
    "{": "a { is never closed",
    "[": 'a tag is written [Name "value"], in straight quotes',
}


@dataclass(slots=True)
class PgnMove:
    offset: int
    word: str = ""
    is_null: bool = False
    comments: list[str] = field(default_factory=list)
    nags: list[object] = field(default_factory=list)
    variations: list["PgnLine"] = field(default_factory=list)


@dataclass(slots=True)
class PgnLine:
    head: PgnMove
    """What stands before the first move."""
    moves: list[PgnMove] = field(default_factory=list)

    @property
    def last(self) -> PgnMove:
        return self.moves[-1] if self.moves else self.head


@dataclass(slots=True)
class Written(PgnLine):
    """One game: its main line, tags and result."""

    tags: dict[str, str] = field(default_factory=dict)
    result: str = ""
    is_numbered: bool = False
    nodes: int = 0


def games(source: TextSource, offset: int) -> Iterator[Written]:
    """A game ends at its result, at the next game's tags or, with no tags, at the next `1.`."""
    game = Written(PgnMove(offset))
    lines: list[PgnLine] = [game]
    section: TagSection[re.Match[str]] = TagSection()
    previous = None
    for token in _tokens(source, offset):
        kind = token.lastgroup
        if not game.tags and kind in ("move", "null", "number", "result") and section:
            _give_tags(game, section.take())
        if len(lines) == 1 and previous and _begins_another(game, previous, token):
            yield game
            lines[0] = game = Written(PgnMove(token.start()))
        before, previous = previous or token, token
        game.is_numbered |= kind == "number"
        game.nodes += kind in ("move", "null", "open")
        if game.nodes > MAX_NODES:
            raise source.error(token.start(), too_many_nodes())
        if kind == "move" and not game.tags and not game.moves:
            game.head.offset = token.start()
        if kind == "tag":
            is_apart = bool(_BLANK_LINE.search(source.text, before.end(), token.start()))
            if finished := section.add(token["name"], token, after_blank_line=is_apart):
                yield _give_tags(game, finished)
                lines[0] = game = Written(PgnMove(token.start()))
        elif kind == "result" and len(lines) == 1:
            game.result = token[0]
            yield from [game] if game.tags or game.moves else []
            lines[0] = game = Written(PgnMove(token.end()))
        else:
            try:
                _add(lines, token)
            except TurnwireError as error:
                raise source.error(token.start(), error) from None
    if section:
        _give_tags(game, section.take())
    if game.tags or game.moves:
        yield game


def _give_tags(game: Written, tags: list[re.Match[str]]) -> Written:
    game.head.offset = tags[0].start()
    for tag in tags:
        game.tags[tag["name"]] = _UNESCAPE.sub(r"\1", tag["value"] or tag["curled"] or "")
    return game


def _add(lines: list[PgnLine], token: re.Match[str]) -> None:
    """`lines` are the main line, and the variations that are open."""
    kind, line = token.lastgroup, lines[-1]
    if kind in ("move", "null"):
        check_nesting(len(lines) - 1)
        if len(line.moves) == MAX_PLIES:
            raise TurnwireError(Code.LIMIT, f"a game holds at most {MAX_PLIES} plies")
        word = token[0].rstrip(_SUFFIXES)
        if word.endswith(("=", "=/")):  # the rest of a sign such as =/∞
            word = token[0]
        line.moves.append(PgnMove(token.start(), word, kind == "null"))
        if word != token[0]:
            line.last.nags += read_signs(token[0][len(word) :])
    elif kind == "nag":
        line.last.nags += [token[0][1:]] if token[0][0] == "$" else read_signs(token[0])
    elif kind in ("comment", "remark"):
        line.last.comments.append(token[kind])
    elif kind == "open":
        lines.append(PgnLine(PgnMove(token.start())))
    elif kind == "close":
        lines.pop()
        if line.moves or line.head.comments or line.head.variations:
            check_nesting(len(lines))
            lines[-1].last.variations.append(line)


def _begins_another(game: Written, previous: re.Match[str], token: re.Match[str]) -> bool:
    if token.lastgroup == "tag":
        return bool(game.moves or game.tags)
    if game.tags or not game.moves:
        return False
    if token.lastgroup == "number":
        return bool(_FIRST.fullmatch(token[0]))
    # In a list of one game a line, only some may have numbers. A lone reply is no new game.
    text = token.string
    if token.lastgroup != "move" or previous.lastgroup == "number":
        return False
    if "\n" not in text[previous.end() : token.start()]:
        return False
    if game.is_numbered and len(game.moves) % 2 and not _ANOTHER_MOVE.match(text, token.end()):
        return False
    return text.find("\n", game.moves[0].offset, game.moves[-1].offset) < 0


def _tokens(source: TextSource, offset: int) -> Iterator[re.Match[str]]:
    """With their brackets checked, and without the variations unless those are wanted."""
    depth = opened = 0
    for token in _TOKEN.finditer(source.text, offset):
        kind = token.lastgroup
        if kind == "other" or (kind == "close" and not depth):
            cause = _SURPRISES.get(token[0], f"unexpected {shown(token[0])}")
            raise source.error(token.start(), cause)
        if kind == "tag" and depth:
            break
        if kind == "open":
            opened = opened if depth else token.start()
            depth += 1
        if kind != "skip" and (source.variations or not depth):
            yield token
        depth -= kind == "close"
    if depth:
        raise source.error(opened, "a variation's ( is never closed")


def quote_move(move: str, *, is_san: bool = False) -> str:
    """Any ruleset's move as one token: what PGN would misread becomes `=` and two hex digits."""
    return (_UNSAFE_IN_SAN if is_san else _UNSAFE).sub(lambda match: f"={ord(match[0]):02X}", move)


def unquote_move(word: str) -> str:
    return _QUOTED.sub(lambda match: chr(int(match[1], 16)), word)
