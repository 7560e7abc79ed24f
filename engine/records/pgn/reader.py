"""Reads each game of a PGN text into a record, checking its moves by our rules."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from turnwire.engine.records.pgn.dialect import PgnDialect
from turnwire.engine.records.pgn.notes import read_commands, read_comments
from turnwire.engine.records.pgn.syntax import (
    PgnGame,
    PgnLine,
    PgnMove,
    games,
    gap_between_games,
    unquote_move,
)
from turnwire.engine.records.pgn.tags import DERIVED, ROSTER, TERMINATIONS
from turnwire.engine.records.pgn.variants import stated_variant, variant_ruleset
from turnwire.engine.records.reading import (
    TextError,
    TextSource,
    bad_file,
    check_version,
    play_written,
    read_dead,
    read_in_one_way,
    read_nags,
    read_number,
    read_or_skip,
    read_with_first_fit,
    read_written,
)
from turnwire.engine.records.record import UNKNOWN, VERSION, VOID, Record, RecordedPly, sides
from turnwire.engine.records.symbols import (
    SYMBOL_CHARACTERS,
    is_symbols,
    read_symbols,
    read_winner,
    split_symbols,
)
from turnwire.engine.records.variations import (
    Variation,
    add_variations,
    branch,
    note_cut,
    verbatim_variation,
)
from turnwire.engine.rules.families import ChessLike
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.notation import MoveReader, Notation, null_move
from turnwire.engine.rules.registry import CHESS_RULESET, find_ruleset, new_game
from turnwire.protocol.errors import TurnwireError
from turnwire.protocol.values import RESIGN, Outcome
from turnwire.protocol.words import read_ruleset

_REASONS = {termination: reason for reason, termination in TERMINATIONS.items()}
_REASONS |= {"by resignation": RESIGN, "on time": "time", "by agreement": "agreement"}
"""The reason for an outcome, by the last words of its `Termination` tag."""
_PLAYERS_AND_RESULT = {"white", "black", "result"}


def read(source: TextSource, offset: int) -> Iterator[Record | TurnwireError]:
    gap = gap_between_games(source.text, offset)
    return read_or_skip(source, offset, games, _read_by_any_rules, gap)


def _read_by_any_rules(source: TextSource, written: PgnGame) -> Record:
    tags = {name.lower(): text.strip() for name, text in written.tags.items()}
    if "red" in tags and "white" not in tags:
        tags["white"] = tags["red"]
    try:
        rulesets = _candidate_rulesets(source, tags)
    except TurnwireError as error:
        raise source.error(written.head.offset, error) from None
    return read_with_first_fit(rulesets, partial(_read_by_any_convention, source, written, tags))


def _candidate_rulesets(source: TextSource, tags: dict[str, str]) -> list[str]:
    """Returns the rulesets to try in turn. Chess comes first if there are tags but no variant."""
    check_version(tags.get("turnwire", VERSION))
    if tags.get("ruleset"):
        return [tags["ruleset"]]
    if variant := stated_variant(tags):
        return [variant_ruleset(variant)]
    if source.ruleset is None:
        return [CHESS_RULESET]
    return [CHESS_RULESET, source.ruleset] if tags else [source.ruleset, CHESS_RULESET]


def _read_by_any_convention(
    source: TextSource, written: PgnGame, tags: dict[str, str], ruleset: str
) -> Record:
    try:
        rules = find_ruleset(read_ruleset(ruleset)[0])
        notation = Notation.of(rules)
        stated = PgnDialect.of(rules).stated_convention(tags)
        if not stated and "turnwire" in tags:
            stated = notation.read
        words = [move.word for move in written.moves[: source.max_plies]]
        conventions = {"": stated} if stated else notation.conventions(words)
        return read_in_one_way(conventions, partial(_read_game, source, written, tags, ruleset))
    except TextError:
        raise
    except TurnwireError as error:
        raise source.error(written.head.offset, error) from None


def _read_game(
    source: TextSource, written: PgnGame, tags: dict[str, str], ruleset: str, read: MoveReader
) -> Record:
    offset = written.head.offset
    plies = []
    try:
        game = new_game(ruleset, position=tags.get("position") or tags.get("fen") or None)
        game.is_replay = tags.get("result") in ("1-0", "0-1")
        player, *notes = _read_notes(game, written.head.comments, written.head.nags)
        head = RecordedPly(player, "", *notes)
        moves = _moves_of(game, written)
        for move in moves[: source.max_plies]:
            offset = move.offset
            plies.append(_play(source, game, move, read))
        is_guess = tags and not tags.keys() & {"ruleset", "variant"}
        if is_guess and not isinstance(game, ChessLike) and _is_respelled(moves, game):
            raise bad_file(f"the moves are not spelled as in {game.name}")
        is_complete = len(plies) == len(moves)
        dead = read_dead(game, tags["dead"].split()) if is_complete and "dead" in tags else None
    except TurnwireError as error:
        raise source.error(offset, error) from None
    outcome = _read_outcome(game, written, tags) if is_complete else None
    names = {player: tags.get(side, "") for side, player in sides(game).items()}
    is_verbatim = source.rewritten_as == "pgn"
    others = _other_tags(written, _PLAYERS_AND_RESULT if is_verbatim else DERIVED)
    return Record(
        game.ruleset,
        game.start,
        tuple(plies),
        {player: name for player, name in names.items() if name not in ("", "?")},
        outcome,
        read_number(tags.get("margin")) if outcome else None,
        PgnDialect.of(game).read_tags(others),
        dead=dead,
        unstated=tuple(tags.get("unstated", "").split()),
        verbatim="" if is_verbatim else None,
    ).with_head(head)


def _is_respelled(moves: list[PgnMove], game: Game) -> bool:
    """Returns whether the rules spell the moves differently from the file.

    This keeps a game of chess that has a mistake in it from passing for Go, where `e4` is `E4`.
    """
    return [unquote_move(move.word) for move in moves[: len(game.history)]] != game.moves


def _moves_of(game: Game, line: PgnLine) -> list[PgnMove]:
    """Returns a line's moves. A variation that stands before the first move replaces that move."""
    if line.moves and line.head.variations:
        line.moves[0].variations += line.head.variations
        line.head.variations = []
    return _attach_symbols(line.moves) if isinstance(game, ChessLike) else line.moves


def _attach_symbols(words: list[PgnMove]) -> list[PgnMove]:
    """Returns the moves, with each symbol that stands alone, such as `→`, given to the move before.

    The words themselves are left unchanged, since the next ruleset to be tried may take the symbol
    for a move.
    """
    if not any(word.word[:1] in SYMBOL_CHARACTERS for word in words):
        return words
    moves: list[PgnMove] = []
    for word in words:
        if not is_symbols(word.word):
            moves.append(PgnMove(word.offset, word.word, word.is_null))
        elif moves:
            moves[-1].nags += read_symbols(word.word)
        if moves:
            moves[-1].nags += word.nags
            moves[-1].comments += word.comments
            moves[-1].variations += word.variations
    return moves or words


def _play(source: TextSource, game: Game, move: PgnMove, read: MoveReader) -> RecordedPly:
    """Plays a move, and returns it with its notes and variations."""
    if move.is_null:
        raise null_move(move.word)
    variations: list[Variation] = []
    for line in move.variations:
        variations += _read_variations(source, game, line, read)
    word, nags = move.word, move.nags
    if word[-1:] in SYMBOL_CHARACTERS and isinstance(game, ChessLike):
        word, symbols = split_symbols(word)
        if symbols == "+=" and not word.endswith("+") and _gives_check(game, word):
            symbols = "="  # a check in a level position
        nags = [*nags, *read_symbols(symbols)] if symbols else nags
    player, *notes = _read_notes(game, move.comments, nags)
    ply = RecordedPly(player, play_written(game, unquote_move(word), player, read), *notes)
    return add_variations(ply, variations) if variations else ply


def _gives_check(game: ChessLike, word: str) -> bool:
    return game.san(read_written(game, unquote_move(word))).endswith("+")


def _read_variations(
    source: TextSource, game: Game, line: PgnLine, read: MoveReader
) -> Iterator[Variation]:
    """Yields a variation as far as it is legal, and then any that stand before its first move."""
    plies = [RecordedPly("", "", comment=read_comments(line.head.comments)[0])]
    is_cut = False
    with branch(game) as board:
        try:
            for move in _moves_of(game, line):
                plies.append(_play(source, board, move, read))
        except TurnwireError as error:
            plies[-1] = note_cut(plies[-1], error)
            is_cut = True
    if is_cut and source.rewritten_as == "pgn":
        yield verbatim_variation(source.text[line.head.offset + 1 : line.end])
        return
    yield plies[0], plies[1:]
    for inner in line.head.variations:
        yield from _read_variations(source, game, inner, read)


def _read_notes(game: Game, comments: list[str], nags: list[object]) -> tuple[Any, ...]:
    """Returns the fields of the next ply in their order, without its move."""
    if not comments and not nags:
        return (game.turn,)
    prose, commands = read_comments(comments)
    player = game.find_player(commands["player"]) if "player" in commands else game.turn
    is_white = player == sides(game)["white"]
    clock, seconds, evaluation, marks = read_commands(commands, is_white=is_white)
    return player, clock, seconds, evaluation, prose, read_nags(nags) if nags else (), marks


def _read_outcome(game: Game, written: PgnGame, tags: dict[str, str]) -> Outcome | None:
    termination = tags.get("termination", "").lower()
    reasons = (reason for words, reason in _REASONS.items() if termination.endswith(words))
    reason = tags.get("reason") or next(reasons, None)
    side = read_winner(tags.get("result", ""), written.result)
    if side is None:
        return VOID if tags.get("reason") == VOID.reason else None
    winner = sides(game).get(side)
    by_rules = None if reason or game.judged else game.outcome()
    if by_rules and by_rules.winner == winner:
        return by_rules
    return Outcome(winner, reason if reason and reason != VOID.reason else UNKNOWN)


def _other_tags(written: PgnGame, derived: set[str]) -> dict[str, str]:
    """Returns the tags that have a value, other than those that the writer will derive."""
    tags = {}
    for name, text in written.tags.items():
        name = name.title() if name.title() in ROSTER else name
        if name.lower() not in derived and text.strip() != ROSTER.get(name):
            tags[name] = text.strip()
    return tags
