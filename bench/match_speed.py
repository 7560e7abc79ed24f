"""The cost of refereeing: `turnwire match` against fastchess, and over a long event.

Both managers have Stockfish play the same games at depth 1, and store them. Each is timed as a
whole command, in turns, so that a busy machine slows both.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import psutil

from bench.programs import TURNWIRE, peer
from turnwire.clients.tournament.store.event_store import EventStore
from turnwire.engine.records.formats import read_records, write_record


class Sample(NamedTuple):
    """The manager's process when it reports a game."""

    seconds: float
    processor: float
    megabytes: float


class Run(NamedTuple):
    seconds: float
    processor: float
    """With that of its workers and engines."""


def timed(command: Sequence[object], folder: Path) -> Run:
    before, started = sum(os.times()[2:4]), time.perf_counter()
    subprocess.run(list(map(str, command)), cwd=folder, stdout=subprocess.DEVNULL, check=True)
    return Run(time.perf_counter() - started, sum(os.times()[2:4]) - before)


def sampled(out: Path, games: int, at: set[int], *arguments: object) -> Iterator[Sample]:
    """Play an event through the command, and sample it after the games counted in `at`."""
    command = [TURNWIRE, "match", *map(str, arguments), "--ruleset", "chess"]
    command += ["--games", str(games + 2), "--random-plies", "6", "--seed", "1", "--out", str(out)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as manager:
        assert manager.stdout
        process = psutil.Process(manager.pid)
        for count, _ in enumerate((line for line in manager.stdout if line[:5] == "Game "), 1):
            if count in at:
                megabytes = process.memory_info().rss / 2**20
                yield Sample(time.perf_counter(), sum(process.cpu_times()[:2]), megabytes)
    if manager.returncode:
        sys.exit("the match failed")


def spread(ratios: Sequence[float]) -> str:
    return f"{statistics.median(ratios):.2f}x ({min(ratios):.2f} to {max(ratios):.2f})"


def against_fastchess(folder: Path, fastchess: str, stockfish: str, games: int, runs: int) -> None:
    drawn = [TURNWIRE, "openings", "--ruleset", "chess", "--random-plies", "8", "--seed", "1"]
    lines = subprocess.check_output([*drawn, "--count", str(games // 2)], text=True)
    fens = (write_record(record, "epd").partition(" hmvc")[0] for record in read_records(lines))
    (folder / "book.epd").write_text("".join(f"{fen} 0 1\n" for fen in fens))
    for boards in (1, 2):
        ours: list[object] = [TURNWIRE, "match", *[f"uci:{stockfish}"] * 2, "--ruleset", "chess"]
        ours += ["--depth", 1, "--openings", "book.epd", "--games", games, "--concurrency", boards]
        theirs: list[object] = [fastchess, "-engine", "name=a", "-engine", "name=b"]
        theirs += ["-each", f"cmd={stockfish}", "depth=1", "-rounds", games // 2]
        theirs += ["-openings", "file=book.epd", "format=epd", "-concurrency", boards]
        theirs += ["-pgnout", "file=games.pgn", "append=false"]
        rounds = [
            (
                timed(theirs, folder),
                timed([*ours, "--out", f"{boards}-{run}.db"], folder),
                timed([*ours, "--out", f"{boards}-{run}-logged.db", "--log", "log"], folder),
            )
            for run in range(runs)
        ]
        with EventStore.read(folder / f"{boards}-0.db") as store:
            played = sorted(game.record.moves for game in store.games())
        if played != sorted(r.moves for r in read_records((folder / "games.pgn").read_text())):
            sys.exit("fastchess played other games")
        seconds = statistics.median(plain.seconds for _, plain, _ in rounds)
        print(f"concurrency {boards}: {games / seconds:.0f} games a second")
        for part, title in enumerate(("the clock", "processor time")):
            rate = spread([peer[part] / plain[part] for peer, plain, _ in rounds])
            cost = spread([logged[part] / plain[part] for _, plain, logged in rounds])
            print(f"  by {title}: {rate} the rate of fastchess; with --log it takes {cost}")


def own_share(folder: Path, stockfish: str, games: int) -> None:
    """What the manager's own process does, which is all that more cores cannot spread."""
    players = *[f"uci:{stockfish}"] * 2, "--depth", 1, "--concurrency", 2, "--processes", 2
    before = sum(os.times()[2:4])
    first, last = sampled(folder / "share.db", games, {1, games}, *players)
    own, whole = (last.processor - first.processor) / games, (sum(os.times()[2:4]) - before) / games
    print(f"the manager uses {1000 * own:.2f} of a game's {1000 * whole:.1f} ms of processor")


def flatness(folder: Path, count: int) -> None:
    """Short games of random moves, so that the manager's own work is most of the time."""
    tenth = count // 10
    marks = [1, tenth, count - tenth + 1, count]
    players = ("random", "random", "--max-plies", "40")
    samples = list(sampled(folder / "long.db", count, set(marks), *players))
    for place in (0, 2):
        first, last = samples[place : place + 2]
        print(
            f"games {marks[place]} to {marks[place + 1]}: "
            f"{1000 * (last.seconds - first.seconds) / (tenth - 1):.2f} ms a game "
            f"({1000 * (last.processor - first.processor) / (tenth - 1):.2f} ms of processor), "
            f"{last.megabytes:.1f} MiB"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fastchess", default="fastchess", help="its program")
    parser.add_argument("--games", type=int, default=200, help="for each run against it")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument(
        "--share", type=int, default=1000, help="games for the manager's share, or 0"
    )
    parser.add_argument("--long", type=int, default=10_000, help="games in the long event, or 0")
    args = parser.parse_args()
    stockfish, fastchess = peer("stockfish"), shutil.which(args.fastchess)
    if args.runs and not fastchess:
        sys.exit("This needs fastchess.")
    with tempfile.TemporaryDirectory() as name:
        if args.runs:
            against_fastchess(
                Path(name), os.path.abspath(fastchess or ""), stockfish, args.games, args.runs
            )
        if args.share:
            own_share(Path(name), stockfish, args.share)
        if args.long:
            flatness(Path(name), args.long)


if __name__ == "__main__":
    main()
