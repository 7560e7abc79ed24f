"""How often our count of finished Go games agrees with GNU Go's.

`play` and `read` print games as JSON lines, each with GNU Go's count, and `compare` judges them.
"""

import json
import random
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import click

from bench.programs import peer
from turnwire.engine.games.go.game import Go
from turnwire.engine.games.go.searcher import GoSearcher
from turnwire.engine.records.formats import read_file
from turnwire.engine.rules.families import score_text
from turnwire.engine.rules.registry import new_game
from turnwire.engine.search.searcher import Job
from turnwire.engine.support.signal import Signal
from turnwire.protocol.values import PASS, Limit

RANDOM_PLIES = 4
BLUNDERS = 0.08
"""The share of random moves in a careless game."""
STYLES = ("plain", "careless", "mixed", "cleaned")
"""GNU Go plays itself; does so with random moves thrown in; plays our engine at a low skill,
which leaves many dead stones; or plays itself and captures every dead stone."""


class Finished(NamedTuple):
    """A last position, with GNU Go's count of it."""

    source: str
    ruleset: str
    position: str
    dead: list[str]
    score: str


class _Tireless(GoSearcher):
    """It never asks the judge, so the judge has no say in the games that it is measured on."""

    def shortlist(self, game: Go, legal: list[str], job: Job) -> list[str]:
        return [move for move in legal if move != PASS]


def _our_move(game: Go, seed: int, nodes: int, network: Any = None) -> str:
    job = Job(game.copy(), Limit(nodes=nodes), Signal(), seed=seed, may_resign=False)
    return str(_Tireless(4).search(job._replace(network=network)).move)


@cache
def _network() -> Any:
    from turnwire.engine.search.network.file import read_network

    return read_network(GoSearcher.shipped.path)


def _go(ruleset: str, position: str | None = None) -> Go:
    game = new_game(ruleset, position=position)
    assert isinstance(game, Go)
    return game


@contextmanager
def _gnugo(program: str, game: Go, flags: str) -> Iterator[Callable[[str], str]]:
    flags += f" --mode gtp --boardsize {game.size} --komi {game.komi} --{game.rules}-rules"
    pipe = subprocess.PIPE
    with subprocess.Popen([program, *flags.split()], stdin=pipe, stdout=pipe, text=True) as gnugo:

        def ask(command: str) -> str:
            assert gnugo.stdin and gnugo.stdout
            print(command, file=gnugo.stdin, flush=True)
            lines = []
            while (line := gnugo.stdout.readline()).strip():
                lines.append(line)
            if not lines or not lines[0].startswith("="):
                raise ChildProcessError(f"GNU Go did not accept {command}")
            return "".join(lines)[1:].strip()

        yield ask


def counted(program: str, game: Go, source: str) -> Finished:
    """Have GNU Go count a game, at its default level."""
    with _gnugo(program, game, "--seed 1") as ask:
        for player, move in game.history:
            ask(f"play {player} {move}")
        dead = sorted(ask("final_status_list dead").split())
        score = ask("final_score").removesuffix(".0")
    return Finished(source, game.ruleset, game.position(), dead, score)


def played(program: str, size: int, seed: int, opening: int = 0) -> Finished:
    """The seed chooses the style, the rules and the random moves. See `play` for `opening`."""
    style, rng = STYLES[seed % len(STYLES)], random.Random(f"{size} {seed}")
    rules = "chinese" if style == "cleaned" else rng.choice(["chinese", "japanese"])
    game, ours = _go(f"go size={size} komi=6.5 rules={rules}"), rng.choice(["black", "white"])
    flags = f"--level 1 --never-resign --seed {seed + 1}"
    flags += " --positional-superko" * (rules == "chinese")
    flags += " --capture-all-dead" * (style == "cleaned")
    with _gnugo(program, game, flags) as ask:
        while not game.over and len(game.history) < 4 * size**2:
            blunders = style == "careless" and PASS not in game.moves and rng.random() < BLUNDERS
            if len(game.history) < RANDOM_PLIES or blunders:
                move = rng.choice(game.legal()[:-1] or [PASS])
            elif len(game.history) < opening:
                move = _our_move(game, seed, nodes=1, network=_network())
            elif style == "mixed" and game.turn == ours:
                move = PASS if game.moves[-1] == PASS else _our_move(game, seed, nodes=133)
            else:
                game.play(ask(f"genmove {game.turn}"))
                continue
            ask(f"play {game.turn} {move}")
            game.play(move)
    return counted(program, game, f"{style} {seed}")


class Count(NamedTuple):
    dead: list[str]
    score: str
    doubtful: list[str]
    seconds: float
    """Of processor time."""


def our_count(finished: Finished) -> Count:
    game, began = _go(finished.ruleset, finished.position), time.process_time()
    dead = sorted(stone for group in game.groups("dead") for stone in group)
    return Count(dead, score_text(game.score()), game.doubtful(), time.process_time() - began)


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.option("--size", default=9, show_default=True)
@click.option("--games", default=60, show_default=True)
@click.option("--seed", default=0, show_default=True, help="That of the first game.")
@click.option("--opening", default=0, help="Plies for our network, which is quicker than GNU Go.")
def play(size: int, games: int, seed: int, opening: int) -> None:
    """Have engines play games to their end."""
    for number in range(seed, seed + games):
        click.echo(json.dumps(played(peer("gnugo"), size, number, opening)._asdict()))


@main.command()
@click.argument("path", type=click.Path(exists=True, path_type=Path))
def read(path: Path) -> None:
    """Take the games that ended in a count from a file or a folder of records."""
    for number, record in enumerate(read_file(path), 1):
        game = record.game()
        if isinstance(game, Go) and record.outcome and record.margin:
            while not game.over:
                game.play(PASS)
            source = f"recorded {number} {record.outcome.winner}+{record.margin}"
            click.echo(json.dumps(counted(peer("gnugo"), game, source)._asdict()))


@main.command()
@click.argument("files", type=click.File(), nargs=-1, required=True)
def compare(files: tuple[TextIO, ...]) -> None:
    """List the games in which we name another winner, and sum up each file."""
    for file in files:
        tally, times = Counter[str](), []
        for line in file:
            theirs = Finished(**json.loads(line))
            ours = our_count(theirs)
            agrees = ours.score[0] == theirs.score[0]
            if not agrees:
                click.echo(f"{theirs.source}: ours {ours.score}, GNU Go's {theirs.score}", nl=False)
                click.echo(", in doubt" if ours.doubtful else "")
            times.append(1000 * ours.seconds)
            tally.update(
                {
                    "games": 1,
                    "with dead stones": bool(theirs.dead),
                    "same winner": agrees,
                    "same dead stones": ours.dead == theirs.dead,
                    "same score": ours.score == theirs.score,
                    "in doubt": bool(ours.doubtful),
                    "sure, other winner": not agrees and not ours.doubtful,
                }
            )
        click.echo(file.name)
        for name, count in tally.items():
            click.echo(f"  {name:20}{count:d}")
        click.echo(f"  {'ms: median, most':20}{statistics.median(times):.0f}, {max(times):.0f}")


if __name__ == "__main__":
    main()
