"""The formats with one game on each line: EPD, FEN, any ruleset's positions, and lists of moves."""

import re
from collections.abc import Iterator
from contextlib import suppress

from turnwire.engine.records.reading import TextSource, bad_file, play_written, read_in_one_way
from turnwire.engine.records.record import Record, plies_of
from turnwire.engine.records.symbols import DASHES, RESULT, is_symbols, split_symbols
from turnwire.engine.rules.families import ChessLike
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.notation import MoveReader, Notation
from turnwire.engine.rules.registry import CHESS_RULESET, find_ruleset, new_game
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.words import read_ruleset

_LINE = re.compile(r"^[^\S\n]*+(?![#%;]|//)(\S.*)", re.MULTILINE)
_COMMENT = re.compile(r"\s#.*")
_RULESET = re.compile(r"ruleset\s(.*)", re.IGNORECASE)
_PREFIX = re.compile(r"\A(?:position\s++)?(?:fen\s++|startpos\b)?", re.IGNORECASE)
_MOVES = re.compile(r"(?<!\S)moves(?!\S)", re.IGNORECASE)
_WORD = re.compile(r"[^\s,]+")
_NOT_A_MOVE = re.compile(r"\d++[.…]++|e\.p\.$")
_ENDING = re.compile(rf"(?<![^\s,]){RESULT}(?![^\s,])")
_NUMBER = re.compile(r"[1-9]\d*+")
_COUNTERS_WITH_CHECKS = re.compile(r"[\d\s]*+\+[\d\s+]++")
"""The end of a FEN in the variants that count checks."""
_FEN = re.compile(r"(?:[^\s/]++/){2,}+[^\s/]++\s++[wb]\s++[-A-Za-z]++\s++(?:-|[a-z]\d)", re.I)
_OPERATION = re.compile(r'([A-Za-z]\w*+)\s*+((?:"[^"]*+"|[^;"])*+)')
_COUNTERS = re.compile(r"(\d++)(?:\s++(\d++))?")


def write_moves(record: Record) -> str:
    game = record.first_position()
    words = [f"position {game.start}" if game.start else "startpos", "moves"]
    for ply in record.plies:
        words.append(ply.move if ply.player == game.turn else f"{ply.player}={ply.move}")
        game.play(ply.move, ply.player)
    return f"ruleset {game.ruleset}\n{' '.join(words)}\n"


def write_position(record: Record) -> str:
    """Returns a game's last position, which is written as EPD on a board like that of chess."""
    game = record.game()
    head = game.position().rsplit(" ", 2)[0]
    if not (isinstance(game, ChessLike) and head.count("/") == 7 and _FEN.fullmatch(head)):
        return f"ruleset {game.ruleset}\nposition {game.position()}\n"
    *fields, halfmoves, number = game.position().split()
    return f'{" ".join(fields)} hmvc {halfmoves}; fmvn {number}; Ruleset "{game.ruleset}";\n'


def read(source: TextSource) -> Iterator[Record | TurnwireError]:
    for offset, ruleset, line in read_lines(source):
        try:
            yield read_line(source, ruleset, line)
        except TurnwireError as error:
            yield source.error(offset, error)


def read_lines(source: TextSource) -> Iterator[tuple[int, str, str]]:
    """Yields the offset, the ruleset and the text of each line that holds a game."""
    ruleset = source.ruleset or CHESS_RULESET
    for line in _LINE.finditer(source.text):
        if not (directive := _RULESET.match(line[1])):
            yield line.start(), ruleset, line[1]
            continue
        try:
            ruleset = new_game(_COMMENT.sub("", directive[1])).ruleset
        except TurnwireError as error:
            raise source.error(line.start(), error) from None


def read_line(source: TextSource, ruleset: str, line: str, operations: str = "") -> Record:
    """Reads one line, whose `operations` the caller may have split off. Only EPD uses them."""
    line = _PREFIX.sub("", line).strip()
    epd = line if line.isascii() else _straighten(line)
    if not _FEN.match(epd):
        return _read_plain(source, ruleset, line)
    epd += f";{operations}" if operations else ""
    if find_ruleset(read_ruleset(ruleset)[0]).is_a(ChessLike):
        return _read_epd(source, ruleset, epd)
    try:
        return _read_plain(source, ruleset, line)
    except TurnwireError:
        return _read_epd(source, CHESS_RULESET, epd)


def straighten_quotes(line: str) -> str:
    """Replaces a word processor's curled quotes, unless they may stand within straight ones."""
    return line if '"' in line else re.sub("[“”„]", '"', line)


def _straighten(line: str) -> str:
    """Returns a line of EPD without the curled quotes and long dashes of a word processor."""
    position, quote, rest = straighten_quotes(line).partition('"')
    return re.sub(f"[{DASHES}]", "-", position) + quote + rest


def _read_plain(source: TextSource, ruleset: str, line: str) -> Record:
    """Reads a line of the form `POSITION`, `MOVE ...` or `[POSITION] moves MOVE ...`."""
    position, *moves = _MOVES.split(_COMMENT.sub("", line), 1)
    position = position.strip()
    if moves or not position:
        return _play_moves(source, new_game(ruleset, position=position or None), "".join(moves))
    game = new_game(ruleset)
    if isinstance(game, ChessLike):  # In other games, a move may end in a semicolon.
        position = position.removesuffix(";")
    try:
        return _play_moves(source, game, position)
    except TurnwireError as as_moves:
        try:
            return _play_moves(source, new_game(ruleset, position=position), "")
        except TurnwireError as as_position:
            are_moves = _begins_with_move(source, new_game(ruleset), position)
            if are_moves or "/" in position:
                raise (as_moves if are_moves else as_position) from None
            cause = f"neither a position nor moves of {game.name} (a title needs a # before it)"
            raise bad_file(f"{cause}: {as_moves}") from None


def _begins_with_move(source: TextSource, game: Game, line: str) -> bool:
    """Tells whether a line's first move is legal, by at least one convention."""
    words = _WORD.findall(line)
    for read in Notation.of(game).conventions(words).values():
        with suppress(TurnwireError):
            return bool(_play_words(source._replace(max_plies=1), game.copy(), words, read, None))
    return False


def _read_epd(source: TextSource, ruleset: str, line: str) -> Record:
    """Reads the four fields of a position, and then FEN's counters, moves, or EPD's operations."""
    if comment := _COMMENT.search(re.split('[;"]', line, maxsplit=1)[0]):
        line = line[: comment.start()]
    head, _, tail = line.partition(";")
    head, *moves = [head] if '"' in head else _MOVES.split(head, 1)
    fields = head.split(None, 4)
    rest = "".join(fields[4:])
    operations = dict(read_operations(f"{rest};{tail}"))
    counters = [operations.get("hmvc", "0"), operations.get("fmvn", "1")]
    if given := _COUNTERS.match(rest):
        counters = [given[1], given[2] or "1"]
    fen = head if _COUNTERS_WITH_CHECKS.fullmatch(rest) else " ".join(fields[:4] + counters)
    game = new_game(operations.get("ruleset", ruleset), position=fen)
    tags = {"Opening": operations["id"]} if "id" in operations else {}
    return _play_moves(source, game, "".join(moves), tags)


def read_operations(text: str) -> list[tuple[str, str]]:
    """Returns each of EPD's operations as its opcode, in lower case, and its unquoted operands."""
    return [(name.lower(), value.strip().strip('"')) for name, value in _OPERATION.findall(text)]


def _play_moves(
    source: TextSource, game: Game, moves: str, tags: dict[str, str] | None = None
) -> Record:
    """Plays a list of moves."""
    is_chess, notation = isinstance(game, ChessLike), Notation.of(game)
    words = _WORD.findall(_ENDING.sub("", moves) if is_chess else moves)
    conventions = notation.conventions(words)
    if len(conventions) == 1:
        return _play_words(source, game, words, notation.read, tags)

    def play(read: MoveReader) -> Record:
        return _play_words(source, game.copy(), words, read, tags)

    if _RULESET.match(source.text):  # It may be a file of ours, whose moves are as in `legal`.
        with suppress(TurnwireError):
            return play(notation.read)
    return read_in_one_way(conventions, play)


def _play_words(
    source: TextSource, game: Game, words: list[str], read: MoveReader, tags: dict[str, str] | None
) -> Record:
    """Plays the words that are moves, skipping move numbers, annotation symbols and the result."""
    is_chess, notation = isinstance(game, ChessLike), Notation.of(game)
    for numbered in words:
        noise = _NOT_A_MOVE.match(numbered)
        word = numbered[noise.end() :] if noise else numbered
        if source.is_at_limit(len(game.history)):
            break
        player, _, move = word.partition("=")
        if move and player.lower() in map(str.lower, game.players):
            play_written(game, move, game.find_player(player), read)
        elif is_chess:
            if word and not _NUMBER.fullmatch(word) and not is_symbols(word):
                play_written(game, split_symbols(word)[0] or word, None, read)
        elif word and not (_ENDING.fullmatch(word) and word not in game.legal()):
            play_written(game, word, None, read)  # a ruleset may have a move like a result
            with suppress(TurnwireError):
                while notation.is_within_move(game):
                    play_written(game, word, None, read)
    return Record(game.ruleset, game.start, plies_of(game), tags=tags or {})
