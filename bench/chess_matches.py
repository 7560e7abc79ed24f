"""Chess strength: against Fairy-Max in the nine pairings, and against Fairy-Stockfish at chess.

The games are kept in --folder, so the same command resumes, and a larger --games extends.
"""

import shlex
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from turnwire.clients.statistics.elo import Z95, Tally, estimate, moments
from turnwire.clients.tournament.results import Result
from turnwire.clients.tournament.store import Store
from turnwire.engine.games.chess.game import AsymmetricChess

TURNWIRE = str(Path(sys.executable).with_name("turnwire"))
FAIRY_MAX_UNITS = Path(__file__).parent / "peers" / "fairymax-asymmetric.ini"
_US = "Turnwire"


def peer(name: str) -> str:
    path = shutil.which(name) or shutil.which(name, path="/usr/games")
    return path or sys.exit(f"This needs the package {name}.")


def match(out: Path, *arguments: object) -> list[Result]:
    out.parent.mkdir(parents=True, exist_ok=True)
    command = [TURNWIRE, "match", "--out", str(out), *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    with Store.read(out) as store:
        return list(store.results())


def describe(points: Sequence[float]) -> str:
    """A score from one side's points in each game, with its 95% interval."""
    if not points:
        return "no games"
    counts = Counter(points)
    tally = Tally.of_games(counts[1], counts[0.5], counts[0])
    mean, deviation = moments(tally.scores, tally.counts)
    text = f"+{counts[1]} ={counts[0.5]} -{counts[0]}, "
    text += f"{mean:.1%} ± {Z95 * deviation / len(points) ** 0.5:.1%}"
    elo, error = estimate(tally)[:2]
    if elo is None:
        return text
    return f"{text}, {elo:+.0f}" + (" Elo" if error is None else f" ± {error:.0f} Elo")


def _summary(results: Sequence[Result]) -> str:
    """Our own forfeits count as losses. The opponent's, and void games, are left out."""
    kept = [
        game
        for game in results
        if game.reason != "refused" and (not game.culprit or game.players[game.culprit] == _US)
    ]
    points = [float(game.players[game.winner] == _US) if game.winner else 0.5 for game in kept]
    ours = sum(game.culprit is not None for game in kept)
    return f"{describe(points)}; {len(results) - len(kept)} left out, {ours} forfeited by us"


@click.command(help=__doc__)
@click.argument("opponent", type=click.Choice(["fairymax", "fairy-stockfish"]))
@click.option("--games", default=40, help="For each pairing.")
@click.option("--time", "clock", default="5+0.1")
@click.option("--concurrency", default=1)
@click.option("--folder", type=click.Path(path_type=Path), default=Path("build/matches"))
def main(opponent: str, games: int, clock: str, concurrency: int, folder: Path) -> None:
    if opponent == "fairymax":
        spec = "cecp:" + shlex.join([peer(opponent), "20", str(FAIRY_MAX_UNITS)])
        rulesets = {
            variant: f"asymmetric-chess white={armies['white']} black={armies['black']}"
            for variant, armies in AsymmetricChess.variants.items()
        }
    else:
        spec, rulesets = f"uci:{shlex.quote(peer(opponent))}", {"chess": "chess"}
    everything = []
    for variant, ruleset in rulesets.items():
        results = match(
            folder / f"{opponent}-{variant}.db",
            *("builtin", spec, "--player", 1, f"name={_US} hash=16", "--ruleset", ruleset),
            *("--games", games, "--time", clock, "--concurrency", concurrency),
            *("--random-plies", 2, "--seed", 1),
        )
        click.echo(f"{variant}: {_summary(results)}")
        everything += results
    if len(rulesets) > 1:
        click.echo(f"all: {_summary(everything)}")


if __name__ == "__main__":
    main()
