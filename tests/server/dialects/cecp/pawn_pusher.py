"""A repeatable plug-in engine that seeks out the moves which a GUI may get wrong."""

import os
import random

PLIES = 90


def choose(game, limit=None, seed=None):
    if len(game.history) >= PLIES:
        return "resign"
    chance = random.Random(f"{seed or os.environ['PUSHER_SEED']} {game.position()}")
    return max(game.legal(), key=lambda move: appeal(game, move) + 2 * chance.random())


def appeal(game, move):
    """En passant and castling above all, then allowing en passant, then quiet pawn moves."""
    if is_en_passant(game, move) or game.san(move).startswith("O-O"):
        return 9
    is_pawn, is_capture = game.san(move)[0].islower(), "x" in game.san(move)
    game.play(move)
    invites = is_pawn and any(is_en_passant(game, reply) for reply in game.legal())
    game.undo()
    return 5 * invites + is_pawn * (abs(int(move[1]) - int(move[3])) == 1) - is_capture


def is_en_passant(game, move):
    return move[2:4] == game.position().split()[3][:2] and game.san(move)[0].islower()
