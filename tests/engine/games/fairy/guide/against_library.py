"""Plays random games, and compares what the Rules panel says with what the library does."""

from itertools import groupby
from random import Random

import pyffish

from tests.engine.games.fairy.whole_history import choose
from turnwire.engine.games.fairy.guide.tried_move import TriedMove
from turnwire.engine.games.fairy.notation import WALL, read_layout, read_move
from turnwire.engine.games.fairy.presentation import presentation_of
from turnwire.engine.rules.refusals import Refusals
from turnwire.engine.rules.registry import new_game

ILLEGAL_SAMPLE = 20
VERDICTS = {"win": 1, "draw": 0, "loss": -1}


def compare_guide(name, style, seed, plies):
    """Returns how many moves were compared. Raises `AssertionError` at a difference."""
    game, rng, compared = new_game(f"fairy:{name}"), Random(f"{name} {style} {seed}"), 0
    while len(game.history) < plies and not game.over:
        compared += _compare_moves(game, rng)
        game.play(choose(game, style, rng))
    if game.over:
        _compare_ending(game)
    return compared


def _compare_moves(game, rng):
    shown, layout = presentation_of(game), read_layout(game.position())
    side, refusals = game.players.index(game.turn), Refusals.of(game)
    assert {piece.upper() for piece in layout.pieces.values()} <= {*shown.pieces, WALL}
    legal = {move[:3]: move for move in map(read_move, game.legal())}
    for move in legal.values():
        attempt = TriedMove(layout, shown.pieces, side, move)
        is_explained = _is_special(game, attempt, refusals) or attempt.open_routes()
        assert is_explained, (game.name, game.position(), move)
        assert move.origin == move.target or move.dropped or not any(refusals.local_faults(attempt))
    illegal = [move for move in refusals.near_misses(game) if read_move(move)[:3] not in legal]
    illegal = rng.sample(illegal, min(len(illegal), ILLEGAL_SAMPLE))
    for move in illegal:
        rule = refusals.broken_rule(game, move)
        attempt = TriedMove(layout, shown.pieces, side, read_move(move))
        assert rule and _is_true(game, attempt, rule), (game.name, game.position(), move, rule)
    return len(legal) + len(illegal)


def _is_special(game, attempt, refusals):
    """Tells whether a legal move is one of those that the guide gives in words alone."""
    table, move = presentation_of(game).table, attempt.move
    note = table.get("notes", {}).get(attempt.letter, "")
    if move.dropped:
        return table.get("pieceDrops")
    if move.origin == move.target and not move.suffix:
        return table.get("pass") or table.get("passOnStalemate")
    is_sideways = attempt.letter in "KR" and not attempt.offset[1]
    is_passant = move.target in game.position().split()[3] and any(attempt.routes())
    return (
        (table["castling"] and (is_sideways or (game.castles_onto_rook and attempt.victim)))
        or (is_passant and "en passant" in note)
        or ("diagonals" in note and not any(refusals.path_faults(attempt)))
        or "first move" in note
        or ("spend a move" in note and move.suffix)
    )


def _is_true(game, attempt, rule):
    """Tests the reasons that are given for want of any other. The rest are plain on the board."""
    table = presentation_of(game).table
    if "give mate" in rule:
        return attempt.letter + "@" + attempt.move.target in game._board.forbidden()
    has_plain_king = not any(map(table.get, ("extinctionPseudoRoyal", "petrifyOnCaptureTypes")))
    if not rule.startswith("your ") or "check" not in rule or not has_plain_king:
        return True
    fen = _fen(attempt.layout, attempt.pieces_after(), attempt.side)
    return table.get("makpongRule") or pyffish.gives_check(game.library_name, fen, [])


def _fen(layout, pieces, side):
    def rank(row):
        squares = (pieces.get(column + row, "") for column in layout.columns)
        runs = ([*run] for _, run in groupby(squares, bool))
        return "".join("".join(run) or str(len(run)) for run in runs)

    return "/".join(map(rank, layout.rows)) + f" {'wb'[side]} - - 0 1"


def _compare_ending(game):
    table, (winner, reason) = presentation_of(game).table, game.outcome()
    value = 0 if winner is None else 1 if winner == game.turn else -1
    where = (game.name, game.position(), winner, reason)
    if reason == "goal":
        assert reason in table.get("wins" if winner else "draws", {}), where
    elif table.get("drawless") or table.get("stalematePieceCount"):
        assert winner or table.get("stalematePieceCount"), where
    elif reason in ("checkmate", "stalemate"):
        assert value == VERDICTS[table[f"{reason}Value"]], where
    elif reason == "fifty-moves":
        assert table["nMoveRule"] == 50, where
