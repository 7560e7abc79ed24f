"""Writes a record in PGN's export format."""

import re
from collections.abc import Mapping

from turnwire.engine.records.pgn.dialect import PgnDialect
from turnwire.engine.records.pgn.notes import write_commands, write_comment
from turnwire.engine.records.pgn.syntax import quote_move
from turnwire.engine.records.pgn.tags import DERIVED, ROSTER, TERMINATIONS
from turnwire.engine.records.record import VERSION, VOID, Record, RecordedPly, sides
from turnwire.engine.records.variations import branch
from turnwire.engine.records.writing import decimal, one_line, printable, wrap
from turnwire.engine.rules.families import ChessLike
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import CHESS_RULESET

# A line of movetext that began with % or [ would be taken for an escape or a tag.
_FALSE_START = re.compile(r"^(?=[%\[])", re.MULTILINE)


def write(record: Record) -> str:
    game = record.first_position()
    result = _result(record, game)
    names = {side.title(): record.players.get(p) or "?" for side, p in sides(game).items()}
    tags = ROSTER | {"White": "?", "Black": "?"} | names | {"Result": result}
    tags |= sorted(_other_tags(record, game).items())
    tags = PgnDialect.of(game).write_tags(tags)
    header = "".join(f'[{name} "{_escape(text)}"]\n' for name, text in tags.items())
    head = _write_notes(record.head(game.turn), game, game.turn == sides(game)["white"])
    movetext = wrap([*head, *_write_line(record.plies, game, 1, tags), result])
    return header + "\n" + _FALSE_START.sub(" ", movetext) + "\n\n"


def _other_tags(record: Record, game: Game) -> dict[str, str]:
    """Returns the tags other than the players and the result. A verbatim record's own prevail."""
    own = {re.sub(r"\W|^(?!\w)", "_", name, flags=re.A): text for name, text in record.tags.items()}
    derived = _rules_tags(game)
    if record.verbatim is not None:
        stated = set(map(str.lower, own))
        return {name: text for name, text in derived.items() if name.lower() not in stated} | own
    derived |= _ending_tags(record)
    derived |= {"Unstated": " ".join(record.unstated)} if record.unstated else {}
    return derived | {name: text for name, text in own.items() if name.lower() not in DERIVED}


def _escape(text: str) -> str:
    return one_line(text).replace("\\", "\\\\").replace('"', '\\"')


def _result(record: Record, game: Game) -> str:
    if record.outcome is None or record.outcome == VOID:
        return "*"
    if record.outcome.winner is None:
        return "1/2-1/2"
    return "1-0" if record.outcome.winner == sides(game)["white"] else "0-1"


def _rules_tags(game: Game) -> dict[str, str]:
    tags = {"Turnwire": str(VERSION)}
    if game.ruleset != CHESS_RULESET:
        tags["Ruleset"] = game.ruleset
    if isinstance(game, ChessLike):
        return tags | game.pgn_tags()
    return tags | {"Variant": game.name} | ({"Position": game.start} if game.start else {})


def _ending_tags(record: Record) -> dict[str, str]:
    tags = {} if record.dead is None else {"Dead": " ".join(record.dead)}
    if record.outcome is None:
        return tags
    reason = record.outcome.reason
    tags |= {"Termination": TERMINATIONS.get(reason, "normal"), "Reason": reason}
    return tags | ({} if record.margin is None else {"Margin": decimal(record.margin)})


def _write_line(
    plies: tuple[RecordedPly, ...], game: Game, number: int, tags: Mapping[str, str]
) -> list[str]:
    """Returns the tokens of the main line or a variation, whose first move has this number."""
    if plies and plies[0].verbatim:
        return [printable(plies[0].verbatim)]
    tokens: list[str] = []
    white, dialect = sides(game)["white"], PgnDialect.of(game)
    chess = game if isinstance(game, ChessLike) else None
    follows_white = False
    for ply in plies:
        is_white = ply.player == white
        if chess:
            word = quote_move(dialect.write_move(chess, ply.move, tags), is_san=True)
            number = number if follows_white else chess.fullmove_number()
        else:
            word = quote_move(ply.move)
        if is_white or not follows_white:
            word = f"{number}{'.' if is_white else '...'} {word}"
        remarks = _write_notes(ply, game, is_white)
        for variation in ply.variations:
            with branch(game) as board:
                inner = _write_line(variation, board, number, tags)
            inner[0] = "(" + inner[0]
            inner[-1] += ")"
            remarks += inner
        tokens += [*write_comment(ply.preface), word] if ply.preface else [word]
        tokens += [*(f"${nag}" for nag in ply.nags), *remarks] if ply.nags else remarks
        game.play(ply.move, ply.player)
        number += len(game.players) == 1 or not is_white
        follows_white = is_white and not remarks
    return tokens


def _write_notes(ply: RecordedPly, game: Game, is_white: bool) -> list[str]:
    commands = write_commands(ply, is_white=is_white)
    commands += [f"[%player {ply.player}]"] if ply.player != game.turn else []
    return write_comment(ply.comment, commands)
