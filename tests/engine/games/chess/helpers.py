from itertools import product

from turnwire.engine.games.chess.fen import Fields, write_fen
from turnwire.engine.rules.registry import new_game
from turnwire.protocol.errors import TurnwireError

ARMIES = ("human", "elf", "orc")
PAIRINGS = [f"{white}-{black}" for white, black in product(ARMIES, repeat=2)]


def game_of(pairing="human-human", fen=None, moves="", **rules):
    white, black = pairing.split("-")
    game = new_game("asymmetric-chess", {"white": white, "black": black, **rules}, fen)
    for move in moves.split():
        game.play(move)
    return game


def scattered(random, pairing, most=15, **rules):
    """Returns a game with units placed at random, rich in odd pins, checks and promotions."""
    while True:
        squares = ["."] * 64
        letters = ["K", "k"]
        for side in ("PPPNBRQ", "pppnbrq"):
            letters += random.choices(side, k=random.randint(0, most))
        for letter, at in zip(letters, random.sample(range(64), len(letters)), strict=True):
            squares[at] = letter if letter not in "Pp" or 8 <= at < 56 else "."
        fen = write_fen(Fields("".join(squares), random.randrange(2), "KQkq"))
        try:
            return game_of(pairing, fen, **rules)
        except TurnwireError:
            continue
