"""No FEN may crash the variants' kernels. `.ci/sanitize` runs this with sanitizers on.

TURNWIRE_FUZZ_SEEDS=N tries N / 5 positions of each variant.
"""

import os
import re
from random import Random

from turnwire.engine.games.fairy.catalogue import NAMES
from turnwire.engine.games.fairy.notation import read_layout
from turnwire.engine.games.fairy.presentation import presentation_of
from turnwire.engine.rules.registry import new_game
from turnwire.protocol.errors import TurnwireError

POSITIONS = int(os.environ.get("TURNWIRE_FUZZ_SEEDS", 25)) // 5
RIGHTS = ["-", "-", "-", "KQkq", "K", "q", "HAha", "DEde", "ABCDEFGHabcdefgh", "Bg"]


def any_fen(start, rng):
    """Scatters any of a variant's pieces, and sometimes damages the text."""
    layout, first = read_layout(start.position()), start.position()
    white = [letter for letter in presentation_of(start).pieces if letter != "K"]
    pieces, density = [*white, *map(str.lower, white), "*"], rng.choice([0.03, 0.2, 0.9])
    files, size = len(layout.columns), len(layout.columns) * len(layout.rows)
    cells = [rng.choice(pieces) if rng.random() < density else " " for _ in range(size)]
    homes = rng.choice([rng.sample(range(size), 2), [size - files // 2, files // 2]])
    for king, cell in zip("Kk", homes, strict=True):
        cells[cell] = king if king in first.split()[0] else " "
    board = "/".join("".join(cells[at : at + files]) for at in range(0, size, files))
    fen = re.sub(" +", lambda gap: str(len(gap[0])), board)
    if "[" in first:
        fen += f"[{''.join(rng.choices(pieces[:-1], k=rng.choice([0, 3, 120]))).replace('+', '')}]"
    passed = rng.choice(["-", rng.choice(layout.columns) + rng.choice(layout.rows)])
    fen += f" {rng.choice('wb')} {rng.choice(RIGHTS)} {passed} {rng.choice([0, 99, 999999])} 1"
    if rng.random() < 0.2:
        at = rng.randrange(len(fen))
        fen = fen[:at] + rng.choice("09/[]+~*- Kkz") + fen[at + rng.randrange(2) :]
    return fen


def walk(game, rng):
    first = game.position()
    while len(game.history) < 12 and not game.over:
        move = rng.choice(game.legal())
        assert game.san(move) and game.can_win(game.turn) in (True, False)
        game.play(move)
    while game.history:
        game.undo()
    assert game.position() == first == new_game(game.name, position=first).position()


def test_any_fen_is_played_or_refused():
    played = 0
    for name in sorted(NAMES):
        start, rng = new_game(f"fairy:{name}"), Random(name)
        for _ in range(POSITIONS):
            print(name, fen := any_fen(start, rng))
            try:
                walk(new_game(start.name, position=fen), rng)
                played += 1
            except TurnwireError as error:
                assert error.code in ("bad-position", "limit")
    assert played > POSITIONS * len(NAMES) // 5
