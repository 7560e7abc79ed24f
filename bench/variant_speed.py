"""What a ply of each variant costs beside one of chess: in a match, in PGN, and on the page."""

import argparse
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from math import ceil
from pathlib import Path
from random import Random
from time import process_time
from typing import NamedTuple

from bench.programs import TURNWIRE, usage
from turnwire.engine.games.fairy.catalogue import NAMES
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.notation import view_with_notation
from turnwire.engine.rules.registry import new_game

USUAL = ["crazyhouse", "shogi", "xiangqi", "makruk", "janggi", "atomic", "duck"]
SHORT, LONG = 40, 20_000
"""The plies at which games are cut off."""
ENDLESS = "4k4/9/9/9/9/9/9/9/4K4[Ss] w - - 0 1"
"""A position of shogi from which random games are very long."""
VIEWS = 600


class Event(NamedTuple):
    file: Path
    games: int
    plies: int
    seconds: float
    """The processor time of its match."""

    def export_seconds(self) -> float:
        return usage([TURNWIRE, "export", str(self.file), "--format", "pgn"]).seconds

    def seconds_a_ply(self, empty: "Event") -> float:
        return (self.seconds - empty.seconds) / self.plies


def play(folder: str, ruleset: str, plies: int, length: int, *flags: str) -> Event:
    """Plays about so many plies between two random movers, in games of about this length."""
    file, games = Path(tempfile.mkdtemp(dir=folder), "games.db"), 2 * ceil(plies / length / 2)
    match = f"match random random --ruleset {ruleset} --games {games} --seed 1".split()
    seconds = usage([TURNWIRE, *match, *flags, "--out", str(file)]).seconds
    with closing(sqlite3.connect(file)) as sql:
        (played,) = sql.execute("SELECT sum(plies) FROM games").fetchone()
    return Event(file, games, played, seconds)


def random_games(ruleset: str) -> Iterator[Game]:
    """Yields the game after each move of one random game after another."""
    rng = Random(1)
    while True:
        game = new_game(ruleset)
        while not game.over:
            game.play(rng.choice(game.legal()))
            yield game


def view_seconds(ruleset: str) -> float:
    """Returns the time of what the page asks for after a move: the board, and its moves' names."""
    view_with_notation(new_game(ruleset))
    seconds = 0.0
    for game in islice((game for game in random_games(ruleset) if len(game.history) < 150), VIEWS):
        began = process_time()
        view_with_notation(game)
        seconds += process_time() - began
    return seconds / VIEWS


def measure(folder: str, ruleset: str, plies: int, *flags: str) -> tuple[float, list[float]]:
    """Returns the length of a whole game, and the seconds for a ply in each column of the table.

    The time to start is that of a match of two plies, and is left out.
    """
    sample = islice(random_games(ruleset), 5000)
    length = LONG if flags else 5000 // sum(len(game.history) == 1 for game in sample)
    empty = play(folder, ruleset, 2, 1, "--max-plies", "1", *flags)
    short = play(folder, ruleset, plies // 2, SHORT, "--max-plies", str(SHORT), *flags)
    whole = play(folder, ruleset, plies, length, "--max-plies", str(LONG), *flags)
    export = (whole.export_seconds() - empty.export_seconds()) / whole.plies
    costs = [short.seconds_a_ply(empty), whole.seconds_a_ply(empty), export]
    return whole.plies / whole.games, costs if flags else [*costs, view_seconds(ruleset)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="*", default=USUAL, help="names, or `all`")
    parser.add_argument("--plies", type=int, default=80_000, help="in each match")
    args = parser.parse_args()
    print(f"| Game | Its plies | Cut off at {SHORT} | Whole games | Export of PGN | A view |")
    print("| --- " * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        length, chess = measure(folder, "chess", 2 * args.plies)
        print(f"| Chess | {length:,.0f} | {' | '.join(f'{s * 1e6:.1f} µs' for s in chess)} |")

        def print_row(title: str, name: str, *flags: str) -> None:
            length, costs = measure(folder, f"fairy:{name}", args.plies, *flags)
            cells = [f"{own / usual:.1f}×" for own, usual in zip(costs, chess, strict=False)]
            cells += [""] * (len(chess) - len(cells))
            print(f"| {title} | {length:,.0f} | {' | '.join(cells)} |", flush=True)

        for name in sorted(NAMES) if args.variants == ["all"] else args.variants:
            print_row(name.title(), name)
        book = Path(folder, "endless.fen")
        book.write_text(ENDLESS, encoding="utf-8")
        print_row("Shogi, with a king and a silver each", "shogi", "--openings", str(book))


if __name__ == "__main__":
    main()
