"""Plays Fairy-Max in the nine pairings, and Fairy-Stockfish or Stockfish at chess.

The games are kept in --folder, so the same command resumes, and a larger --games extends.
"""

import shlex
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import click

from bench.programs import TURNWIRE, peer
from turnwire.clients.tournament.results import Result
from turnwire.clients.tournament.store.event_store import EventStore
from turnwire.engine.games.chess.game import AsymmetricChess
from turnwire.engine.games.chess.search.searcher import ChessSearcher
from turnwire.engine.games.chess.search.skill import worth
from turnwire.engine.ratings.elo import Z95, Tally, estimate, moments
from turnwire.engine.rules.registry import new_game
from turnwire.engine.search.searcher import Job
from turnwire.engine.support.signal import Signal
from turnwire.protocol.values import Limit

FAIRY_MAX_UNITS = Path(__file__).parent / "peers" / "fairymax-asymmetric.ini"
_US = "Turnwire"


def _openings(ruleset: str, count: int) -> Iterator[str]:
    """Six plies, each drawn from the moves that a shallow search finds nearly best.

    Wholly random plies would not do: with these armies, two of them can allow a mate.
    """
    random, searcher = Random(ruleset), ChessSearcher(4)
    for _ in range(count):
        game = new_game(ruleset)
        for _ in range(6):
            lines = searcher.search(Job(game, Limit(depth=4, lines=6), Signal())).info.lines
            close = [line for line in lines if worth(line) >= worth(lines[0]) - 35]
            game.play(random.choice(close).moves[0])
        yield " ".join(game.moves)


def match(out: Path, ruleset: str, games: int, *arguments: object) -> list[Result]:
    """Each opening is played twice, with the players' colours swapped."""
    out.parent.mkdir(parents=True, exist_ok=True)
    book = out.with_suffix(".txt")
    if not book.exists():
        book.write_text("\n".join(_openings(ruleset, max(100, games // 2))) + "\n")
    terms = ("--out", out, "--ruleset", ruleset, "--games", games, "--openings", book, "--seed", 1)
    command = [TURNWIRE, "match", *map(str, terms + arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    with EventStore.read(out) as store:
        return list(store.results())


def describe(points: Sequence[float]) -> str:
    """A score from one side's points in each game, with its 95% interval."""
    if not points:
        return "no games"
    counts = Counter(points)
    tally = Tally.of_games(counts[1], counts[0.5], counts[0])
    mean, deviation = moments(tally.scores, tally.counts)
    text = f"+{counts[1]} ={counts[0.5]} -{counts[0]}, "
    text += f"{mean:.1%}" + (f" ± {Z95 * deviation / len(points) ** 0.5:.1%}" if deviation else "")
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
@click.argument("opponent", type=click.Choice(["fairymax", "fairy-stockfish", "stockfish"]))
@click.option("--games", default=40, help="For each pairing.")
@click.option("--time", "clock", default="5+0.1")
@click.option("--concurrency", default=1)
@click.option("--folder", type=click.Path(path_type=Path), default=Path("build/matches"))
def main(opponent: str, games: int, clock: str, concurrency: int, folder: Path) -> None:
    rulesets = {
        variant: f"asymmetric-chess white={armies['white']} black={armies['black']}"
        for variant, armies in AsymmetricChess.variants.items()
    }
    if opponent == "fairymax":
        spec = "cecp:" + shlex.join([peer(opponent), "20", str(FAIRY_MAX_UNITS)])
    else:
        spec, rulesets = f"uci:{shlex.quote(peer(opponent))}", {"chess": "chess"}
    everything = []
    for variant, ruleset in rulesets.items():
        results = match(
            folder / f"{opponent}-{variant}.db",
            ruleset,
            games,
            *("builtin", spec, "--player", 1, f"name={_US} hash=16"),
            *("--time", clock, "--concurrency", concurrency),
        )
        click.echo(f"{variant}: {_summary(results)}")
        everything += results
    if len(rulesets) > 1:
        click.echo(f"all: {_summary(everything)}")


if __name__ == "__main__":
    main()
