"""Plays random games, and compares each ply with the library's verdict on the whole history."""

from random import Random

import pyffish

from turnwire.engine.games.fairy.notation import read_layout, read_move
from turnwire.engine.games.fairy.provider import FairyProvider
from turnwire.engine.rules.registry import find_ruleset

XIANGQI_LIMIT = "nMoveRule = 60\n"
pyffish.load_variant_config(f"[xiangqi120:xiangqi]\n{XIANGQI_LIMIT}")
STYLES = ("random", "greedy", "quiet", "repeating")


def choose(game, style, rng):
    """Picks a move. The styles lead to mates, bare boards, counts of moves and repetitions."""
    legal, pieces = sorted(game.legal()), read_layout(game.position()).pieces
    captures = [
        move for move in legal if (m := read_move(move)).target in pieces.keys() - {m.origin}
    ]
    if style == "repeating" and len(game.history) > 20 and rng.random() < 0.9:
        last = read_move(game.history[-2].move)
        return rng.choice([m for m in legal if m.startswith(last.target + last.origin)] or legal)
    if style == "greedy" or (style == "quiet" and len(pieces) > 9):
        return rng.choice(captures or legal)
    return rng.choice([m for m in legal if style != "quiet" or m not in captures] or legal)


def librarys_value(name, start, moves):
    """Returns the legal moves, and the value of the ending for the side to move, or None."""
    if not (legal := pyffish.legal_moves(name, start, moves)):
        return legal, pyffish.game_result(name, start, moves)
    has_ended, value = pyffish.is_optional_game_end(name, start, moves)
    return legal, value if has_ended else None


def librarys_name(name):
    return {"xiangqi": "xiangqi120"}.get(name, name)


def users_copy(name):
    """Returns a variant as a `variants.ini` derives it, so that the library referees it."""
    provider = FairyProvider()
    provider.add(f"[copy:{name}]\n{XIANGQI_LIMIT if name == 'xiangqi' else ''}", "copy.ini")
    return provider.load("copy")


def compare(name, style, seed, plies, position=None, as_users=False):
    """Returns how the game ended, if it did. Raises `AssertionError` at a difference."""
    ruleset = users_copy(name) if as_users else find_ruleset(f"fairy:{name}")
    game, sans = ruleset.new_game(position=position), []
    start = game.position()
    outcome = _play(game, librarys_name(name), style, Random(f"{name} {style} {seed}"), plies, sans)
    compare_notation(game, librarys_name(name), start, sans)
    if as_users:
        game.library.close()
    return outcome


def compare_notation(game, theirs, start, sans):
    """Compares the last FEN, and the SAN of every move."""
    moves = list(map(game.move_for_programs, game.moves))
    where, shuffled = f"{theirs} from {start}: {' '.join(moves)}", game.castles_onto_rook
    assert game.position() == pyffish.get_fen(theirs, start, moves, shuffled), where
    assert sans == pyffish.get_san_moves(theirs, start, moves, shuffled, pyffish.NOTATION_SAN), (
        where
    )


def _play(game, theirs, style, rng, plies, sans):
    start, moves = game.position(), []
    while len(moves) < plies:
        legal, value = librarys_value(theirs, start, moves)
        outcome, where = game.outcome(), f"{theirs} from {start}: {' '.join(moves)}"
        ours = set(map(game.move_for_programs, game.legal()))
        assert ours <= set(legal), where
        for drop in set(legal) - ours:
            replies, for_the_mated = librarys_value(theirs, start, [*moves, drop])
            assert "@" in drop and not replies and for_the_mated > 0, where
        if outcome and outcome.reason == "material":
            assert value is None and all(pyffish.has_insufficient_material(theirs, start, moves))
            pieces, side = game.position().split()[:2]
            has_ended, value = pyffish.is_optional_game_end(
                theirs, f"{pieces} {side} - - 999 1", []
            )
            value = value if has_ended else 0
        assert (outcome is None) == (value is None), where
        if outcome:
            winner = game.turn if value > 0 else game.opponent(game.turn)
            assert outcome.winner == (winner if value else None), where
            return outcome
        sans.append(game.san(move := choose(game, style, rng)))
        moves.append(game.move_for_programs(game.play(move)))
    return None
