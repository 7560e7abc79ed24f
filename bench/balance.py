"""Repeats the inventor's test of the armies' balance, with our engine on both sides.

Each army takes White in half of a pairing's games. The same command resumes.
"""

from pathlib import Path

import click

from bench.chess_matches import describe, match

INVENTOR = {("human", "orc"): 47.95, ("human", "elf"): 48.65, ("elf", "orc"): 49.2}


@click.command(help=__doc__)
@click.option("--games", default=1000, help="For each pairing.")
@click.option("--nodes", default=2000, help="For each move.")
@click.option("--concurrency", default=1)
@click.option("--folder", type=click.Path(path_type=Path), default=Path("build/matches"))
def main(games: int, nodes: int, concurrency: int, folder: Path) -> None:
    for (first, second), reported in INVENTOR.items():
        points = []
        for colour, white, black in (("white", first, second), ("black", second, first)):
            results = match(
                folder / f"balance-{white}-{black}-{nodes}.db",
                f"asymmetric-chess white={white} black={black}",
                games // 2,
                *("builtin", "builtin", "--player", "all", "hash=4"),
                *("--nodes", nodes, "--concurrency", concurrency),
            )
            points += [float(game.winner == colour) if game.winner else 0.5 for game in results]
        click.echo(f"{first} against {second}: {describe(points)}; the inventor: {reported}%")


if __name__ == "__main__":
    main()
