"""Each game of a PGN text, as a record."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from turnwire.engine.records.pgn.notes import annotate, read_comments
from turnwire.engine.records.pgn.syntax import PgnLine, PgnMove, Written, games, unquote_move
from turnwire.engine.records.pgn.tags import DERIVED, ROSTER, TERMINATIONS
from turnwire.engine.records.reading import (
    TextSource,
    bad_file,
    check_version,
    first_reading,
    null_move,
    play_written,
    read_dead,
    read_nags,
    read_number,
    read_written,
)
from turnwire.engine.records.record import UNKNOWN, VERSION, VOID, Record, RecordedPly, sides
from turnwire.engine.records.signs import (
    SIGN_CHARACTERS,
    is_signs,
    read_signs,
    read_winner,
    split_signs,
)
from turnwire.engine.records.variations import add_variations, branch, cut
from turnwire.engine.rules.families import ChessLike
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import CHESS_RULESET, catalogue, find_ruleset, new_game
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.values import RESIGN, Outcome
from turnwire.protocol.words import write_fields

_ORTHODOX = ("standard", "normal", "chess", "fromposition")
_OTHER_NAMES = dict.fromkeys(("fischerandom", "fischerrandom", "wild/fr", "960"), "chess960")
_OTHER_NAMES |= {"threecheck": "3check", "fivecheck": "5check"}
_REASONS = {termination: reason for reason, termination in TERMINATIONS.items()}
_REASONS |= {"by resignation": RESIGN, "on time": "time", "by agreement": "agreement"}
"""How a `Termination` may end."""


def read(source: TextSource, offset: int) -> Iterator[Record]:
    for written in games(source, offset):
        tags = {name.lower(): text.strip() for name, text in written.tags.items()}
        try:
            rulesets = _rulesets(source, tags)
        except TurnwireError as error:
            raise source.error(written.head.offset, error) from None
        yield first_reading(rulesets, partial(_record, source, written, tags))


def _rulesets(source: TextSource, tags: dict[str, str]) -> list[str]:
    """What the game may be. With tags and no variant it is chess, if its moves allow."""
    check_version(tags.get("turnwire", VERSION))
    variant = tags.get("variant", "").lower()
    if tags.get("ruleset"):
        return [tags["ruleset"]]
    if variant:
        return [_variant_ruleset(variant)]
    if source.ruleset is None:
        return [CHESS_RULESET]
    return [CHESS_RULESET, source.ruleset] if tags else [source.ruleset, CHESS_RULESET]


def _variant_ruleset(variant: str) -> str:
    """A ruleset's name, with or without spaces and hyphens, or one that UCI and CECP use."""
    joined = re.sub("[ -]", "", variant)
    if joined in _ORTHODOX:
        return CHESS_RULESET
    for name in (_OTHER_NAMES.get(joined, joined), variant):
        try:
            return find_ruleset(name).name
        except TurnwireError as error:
            if error.code != Code.NOT_FOUND:
                raise
    for offer in catalogue():
        with suppress(TurnwireError):
            if not offer.provider.prefix and variant in (rules := offer.load()).variants:
                return f"{rules.name} {write_fields(rules.variants[variant])}"
    raise bad_file(f"no ruleset plays the variant {shown(variant)}")


def _record(source: TextSource, written: Written, tags: dict[str, str], ruleset: str) -> Record:
    offset = written.head.offset
    plies = []
    try:
        game = new_game(ruleset, position=tags.get("position") or tags.get("fen") or None)
        head = _entry(game, written.head)
        moves = _moves(game, written)
        for move in moves[: source.max_plies]:
            offset = move.offset
            plies.append(_play(game, move))
        is_guess = tags and not tags.keys() & {"ruleset", "variant"}
        if is_guess and not isinstance(game, ChessLike) and _is_respelled(moves, game):
            raise bad_file(f"the moves are not spelled as in {game.name}")
        is_whole = len(plies) == len(moves)
        dead = read_dead(game, tags["dead"].split()) if is_whole and "dead" in tags else None
    except TurnwireError as error:
        raise source.error(offset, error) from None
    outcome = _outcome(game, written, tags) if is_whole else None
    names = {player: tags.get(side, "") for side, player in sides(game).items()}
    return Record(
        game.ruleset,
        game.start,
        tuple(plies),
        {player: name for player, name in names.items() if name not in ("", "?")},
        outcome,
        read_number(tags.get("margin")) if outcome else None,
        _other_tags(written),
        dead=dead,
        unstated=tuple(tags.get("unstated", "").split()),
    ).with_head(head)


def _is_respelled(moves: list[PgnMove], game: Game) -> bool:
    """A game of chess with a slip in it must not pass for one of Go, which would write `E4`."""
    return [unquote_move(move.word) for move in moves[: len(game.history)]] != game.moves


def _moves(game: Game, line: PgnLine) -> list[PgnMove]:
    """A variation that stands before a line's first move replaces that move."""
    if line.moves and line.head.variations:
        line.moves[0].variations += line.head.variations
        line.head.variations = []
    return _join_signs(line.moves) if isinstance(game, ChessLike) else line.moves


def _join_signs(words: list[PgnMove]) -> list[PgnMove]:
    """A sign that stands alone, such as `→`, judges the move before it.

    In another ruleset it may be a move, so the words are left as they are for the next guess.
    """
    if not any(word.word[:1] in SIGN_CHARACTERS for word in words):
        return words
    moves: list[PgnMove] = []
    for word in words:
        if not is_signs(word.word):
            moves.append(PgnMove(word.offset, word.word, word.is_null))
        elif moves:
            moves[-1].nags += read_signs(word.word)
        if moves:
            moves[-1].nags += word.nags
            moves[-1].comments += word.comments
            moves[-1].variations += word.variations
    return moves or words


def _play(game: Game, move: PgnMove) -> RecordedPly:
    if move.is_null:
        raise null_move(move.word)
    others = [other for line in move.variations for other in _variations(game, line)]
    ply = _entry(game, move)
    word = move.word
    if word[-1:] in SIGN_CHARACTERS and isinstance(game, ChessLike):
        word, signs = split_signs(word)
        if signs == "+=" and not word.endswith("+") and _gives_check(game, word):
            signs = "="  # a check in a level position
        if signs:
            ply = ply._replace(nags=read_nags([*ply.nags, *read_signs(signs)]))
    played = play_written(game, unquote_move(word), ply.player)
    return add_variations(ply._replace(move=played), others)


def _gives_check(game: ChessLike, word: str) -> bool:
    return game.san(read_written(game, unquote_move(word))).endswith("+")


def _variations(game: Game, line: PgnLine) -> Iterator[tuple[RecordedPly, list[RecordedPly]]]:
    """Its head and plies, as far as they are legal."""
    entries = [RecordedPly("", "", comment=read_comments(line.head.comments)[0])]
    with branch(game) as board:
        try:
            for move in _moves(game, line):
                entries.append(_play(board, move))
        except TurnwireError as error:
            entries[-1] = cut(entries[-1], error)
    yield entries[0], entries[1:]
    for inner in line.head.variations:
        yield from _variations(game, inner)


def _entry(game: Game, move: PgnMove) -> RecordedPly:
    """The notes on a move that is about to be played."""
    prose, commands = read_comments(move.comments) if move.comments else ("", {})
    player = game.find_player(commands["player"]) if "player" in commands else game.turn
    ply = RecordedPly(player, "", comment=prose, nags=read_nags(move.nags) if move.nags else ())
    return annotate(ply, commands, is_white=player == sides(game)["white"]) if commands else ply


def _outcome(game: Game, written: Written, tags: dict[str, str]) -> Outcome | None:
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


def _other_tags(written: Written) -> dict[str, str]:
    tags = {}
    for name, text in written.tags.items():
        name = name.title() if name.title() in ROSTER else name
        if name.lower() not in DERIVED and text.strip() != ROSTER.get(name):
            tags[name] = text.strip()
    return tags
