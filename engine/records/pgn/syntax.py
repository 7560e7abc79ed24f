"""Parses PGN's import format into tags and movetext, without applying any rules."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from turnwire.engine.records.pgn.tags import TagSection, unescape_tag
from turnwire.engine.records.reading import TextSource
from turnwire.engine.records.symbols import DASHES, RESULT, read_symbols
from turnwire.engine.records.variations import MAX_NODES, check_nesting, too_many_nodes
from turnwire.engine.rules.game import MAX_PLIES
from turnwire.protocol.errors import Code, TurnwireError, shown

_INVISIBLE = "\u00ad\u200b\u200e\u200f\u2060"
"""Soft hyphens and spaces of no width, which come with text that is copied from a web page."""
_SUFFIXES = "!?‼⁇⁉⁈±∓⩲⩱∞"
"""The symbols that cannot be part of any ruleset's move. The reader splits off the others."""
_TOKEN = re.compile(
    rf"""(?=\S) (?: (?![A-Za-df-z]) (?:
        (?P<skip>^%.*|^\#.*|(?<!\S)\#[ ]?[A-Za-z].*|[.…,{_INVISIBLE}]++|e\.[ ]?p\b
          | ^={{8,}}+(?:\s++(?:[\u2e80-\uffff]|https?:).*+)++)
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
      | (?P<move>[-+1-5]?[A-Z][-+1-9]?\.[1-9](?![\w.])
          | [^\s(){{}}\[\];$,.…{_INVISIBLE}]+(?!(?<=e)\.p\b))
      | (?P<other>\S))""",
    re.MULTILINE | re.VERBOSE,
)
"""The lookaheads at the start save trying every kind of token on a space or an ordinary move.

The only move with a full stop in it is xiangqi's `C2.5`. That game's XQWizard ends a file with a
rule and some lines of Chinese, which are skipped.
"""
_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")
_QUOTED = re.compile(r"=([0-7][0-9A-F])")
_UNSAFE = re.compile(r"[^\w+:@/'<>\x80-\U0010ffff-]|^(?=[01][-:][01]$|1/2|[+/-]+$)(.)")
_UNSAFE_IN_SAN = re.compile(r"[ $(),.;\[\]{}]")
_FIRST_NUMBER = re.compile(r"1\s?\.?")
_ANOTHER_MOVE = re.compile(r"[^\S\n]*+,?[^\S\n]*+[A-Za-z]")
_OPENING_BRACKET = re.compile(r"\s*+\[")
_GAP_BEFORE_TAGS = re.compile(r'(?:\n[^\S\n]*+\n|[-/][012]|\*)\s*+(?=\[\s*+\w++\s*+["“„])')
_GAP_BEFORE_MOVES = re.compile(r"\n(?=1[^\S\n]?\.(?!\.))")
_SYNTAX_ERRORS = {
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
    """The comments and variations that stand before the first move."""
    moves: list[PgnMove] = field(default_factory=list)
    end: int = 0
    """The offset of a variation's closing bracket. That of the opening one is the head's."""

    @property
    def last(self) -> PgnMove:
        return self.moves[-1] if self.moves else self.head


@dataclass(slots=True)
class PgnGame(PgnLine):
    """One game as it is written: its main line, tags and result."""

    tags: dict[str, str] = field(default_factory=dict)
    result: str = ""
    is_numbered: bool = False
    nodes: int = 0


def games(source: TextSource, offset: int) -> Iterator[PgnGame]:
    """Yields each game. A game ends at its result, at new tags or, without tags, at a new `1.`"""
    game = PgnGame(PgnMove(offset))
    lines: list[PgnLine] = [game]
    section: TagSection[re.Match[str]] = TagSection()
    previous = None
    for token in _tokens(source, offset):
        kind = token.lastgroup
        if kind == "number" and game.tags:  # Only games without tags are told apart by numbers.
            previous = token
            continue
        if not game.tags and kind in ("move", "null", "number", "result") and section:
            _set_tags(game, section.take())
        may_end = len(lines) == 1 and (kind == "tag" or not game.tags)
        if may_end and previous and _begins_new_game(game, previous, token):
            yield game
            lines[0] = game = PgnGame(PgnMove(token.start()))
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
                yield _set_tags(game, finished)
                lines[0] = game = PgnGame(PgnMove(token.start()))
        elif kind == "result" and len(lines) == 1:
            game.result = token[0]
            if game.tags or game.moves:
                yield game
            lines[0] = game = PgnGame(PgnMove(token.end()))
        else:
            try:
                _add_token(lines, token)
            except TurnwireError as error:
                raise source.error(token.start(), error) from None
    if section:
        _set_tags(game, section.take())
    if game.tags or game.moves:
        yield game


def gap_between_games(text: str, offset: int) -> re.Pattern[str]:
    """Returns a pattern for what comes before a game, in a text whose first is at this offset."""
    return _GAP_BEFORE_TAGS if _OPENING_BRACKET.match(text, offset) else _GAP_BEFORE_MOVES


def _set_tags(game: PgnGame, tags: list[re.Match[str]]) -> PgnGame:
    game.head.offset = tags[0].start()
    for tag in tags:
        game.tags[tag["name"]] = unescape_tag(tag["value"] or tag["curled"] or "")
    return game


def _add_token(lines: list[PgnLine], token: re.Match[str]) -> None:
    """Adds a token to the innermost line. `lines` are the main line and the open variations."""
    kind, line = token.lastgroup, lines[-1]
    if kind in ("move", "null"):
        check_nesting(len(lines) - 1)
        if len(line.moves) == MAX_PLIES:
            raise TurnwireError(Code.LIMIT, f"a game holds at most {MAX_PLIES} plies")
        word = (text := token[0]).rstrip(_SUFFIXES)
        if word == text or word.endswith(("=", "=/")):  # `=/∞` is one symbol
            line.moves.append(PgnMove(token.start(), text, kind == "null"))
        else:
            nags: list[object] = [*read_symbols(text[len(word) :])]
            line.moves.append(PgnMove(token.start(), word, kind == "null", nags=nags))
    elif kind == "nag":
        line.last.nags += [token[0][1:]] if token[0][0] == "$" else read_symbols(token[0])
    elif kind in ("comment", "remark"):
        line.last.comments.append(token[kind])
    elif kind == "open":
        lines.append(PgnLine(PgnMove(token.start())))
    elif kind == "close":
        lines.pop().end = token.start()
        if line.moves or line.head.comments or line.head.variations:
            check_nesting(len(lines))
            lines[-1].last.variations.append(line)


def _begins_new_game(game: PgnGame, previous: re.Match[str], token: re.Match[str]) -> bool:
    if token.lastgroup == "tag":
        return bool(game.moves or game.tags)
    if not game.moves:
        return False
    if token.lastgroup == "number":
        return bool(_FIRST_NUMBER.fullmatch(token[0]))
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
    """Yields the tokens, checking their brackets. Variations are skipped unless they are wanted."""
    depth = opened = 0
    for token in _TOKEN.finditer(source.text, offset):
        kind = token.lastgroup
        if kind == "other" or (kind == "close" and not depth):
            cause = _SYNTAX_ERRORS.get(token[0], f"unexpected {shown(token[0])}")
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
    """Writes any move as one token. A character that PGN would misread becomes `=` and its hex."""
    return (_UNSAFE_IN_SAN if is_san else _UNSAFE).sub(_quote_character, move)


def _quote_character(match: re.Match[str]) -> str:
    return f"={ord(match[0]):02X}"


def unquote_move(word: str) -> str:
    return _QUOTED.sub(lambda match: chr(int(match[1], 16)), word) if "=" in word else word
