"""The speed of `turnwire match` against fastchess, and what its manager spends on each game.

Both managers have the same engines play the same games, and store them. Each is timed as a whole
command, in turns, so that a busy machine slows both. One engine is `peers/instant.c`, which replays
random games and so takes no time to think. The other is Stockfish at depth 1.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import chdir, suppress
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

import psutil

from bench.programs import TURNWIRE, peer
from turnwire.clients.tournament.store.event_store import EventStore
from turnwire.engine.records.formats import read_records
from turnwire.engine.rules.registry import new_game
from turnwire.engine.support.system import usable_cores

_OPENINGS = 500
_WATCHERS = {
    "`--log`": ["--log", "log"],
    "`--feed`": ["--feed", "feed"],
    "The live page": ["--web-port", "0"],
}


class Case(NamedTuple):
    title: str
    program: str
    games: int
    """How many games are played for each that runs at once."""
    ours: Sequence[str] = ("--depth", "1")
    theirs: str = "depth=1"
    """The limit, as fastchess spells it."""


def prepare(seed: int) -> None:
    """Builds the instant engine, and writes a book and the games that it replays."""
    source = Path(__file__).with_name("peers") / "instant.c"
    subprocess.run([peer("cc"), "-O2", "-o", "instant", str(source)], check=True)
    chance, games = random.Random(seed), dict[str | None, str]()
    while len(games) < _OPENINGS:
        opening = new_game("chess")
        while len(opening.history) < 8 and not opening.over:
            opening.play(chance.choice(opening.legal()))
        game = new_game("chess", position=opening.position())
        while len(game.history) < 270 and not game.over:
            game.play(chance.choice(game.legal()))
        if game.over and game.history:
            games[game.start] = " ".join(game.moves)
    Path("book.epd").write_text("".join(f"{fen}\n" for fen in games))
    Path("games.txt").write_text("".join(f"{fen} moves {moves}\n" for fen, moves in games.items()))
    os.environ["INSTANT_GAMES"] = os.path.abspath("games.txt")


def our_command(case: Case, boards: int, *flags: str) -> list[str]:
    """Returns our command, after removing what its last run left."""
    for stale in ("event.db", "log", "feed"):
        Path(stale).unlink(missing_ok=True)
    command = [TURNWIRE, "match", *[f"uci:{case.program}"] * 2, "--ruleset", "chess", *case.ours]
    command += ["--openings", "book.epd", "--games", str(case.games * boards), "--out", "event.db"]
    return [*command, "--concurrency", str(boards), *flags]


def their_command(fastchess: str, case: Case, boards: int) -> list[str]:
    command = [fastchess, "-engine", "name=a", "-engine", "name=b", "-each", f"cmd={case.program}"]
    command += [case.theirs, "-rounds", str(case.games * boards // 2), "-concurrency", str(boards)]
    return [
        *command,
        "-openings",
        "file=book.epd",
        "format=epd",
        "-pgnout",
        "file=games.pgn",
        "append=false",
    ]


def seconds_of(command: list[str]) -> float:
    """Runs a command, and polls its live page if it has one, as a browser would."""

    def poll() -> None:
        with suppress(OSError):
            while True:
                time.sleep(0.4)
                if "http://" in (text := Path("output").read_text()):
                    url = text[text.index("http://") :].split()[0].rstrip("/")
                    urlopen(f"{url}/match/live").read()
                elif process.poll() is not None:
                    return

    started = time.perf_counter()
    with open("output", "wb") as output, subprocess.Popen(command, stdout=output) as process:
        if "--web-port" in command:
            threading.Thread(target=poll, daemon=True).start()
    if process.returncode:
        sys.exit(f"{command} failed")
    return time.perf_counter() - started


def count_plies() -> int:
    """Returns how many plies we played, and exits unless fastchess played the same games."""
    with EventStore.read("event.db") as store:
        played = sorted(game.record.moves for game in store.games())
    if played != sorted(record.moves for record in read_records(Path("games.pgn").read_text())):
        sys.exit("fastchess played other games")
    return sum(map(len, played))


def spread(ratios: Sequence[float]) -> str:
    return f"{statistics.median(ratios):.2f}× ({min(ratios):.2f}–{max(ratios):.2f})"


def against_fastchess(fastchess: str, cases: list[Case], rounds: int) -> None:
    print("| Engine | Plies | Games at once | Turnwire | fastchess | Our rate against its |")
    print("| --- | --- | --- | --- | --- | --- |")
    cores = len(usable_cores())
    for case in cases:
        for boards in sorted({1, cores // 2 or 1, cores}):
            pairs = [
                (
                    seconds_of(our_command(case, boards)),
                    seconds_of(their_command(fastchess, case, boards)),
                )
                for _ in range(rounds)
            ]
            ours, theirs = map(statistics.median, zip(*pairs, strict=True))
            figures = f"{ours:.1f} s | {theirs:.1f} s | {spread([b / a for a, b in pairs])}"
            print(f"| {case.title} | {count_plies():,} | {boards} | {figures} |", flush=True)


def cost_of_watching(cases: list[Case], rounds: int) -> None:
    print(f"| Engine | {' | '.join(_WATCHERS)} |\n| --- {'| --- ' * len(_WATCHERS)}|")
    boards = len(usable_cores())
    for case in cases:
        ratios: dict[str, list[float]] = {name: [] for name in _WATCHERS}
        for _ in range(rounds):
            plain = seconds_of(our_command(case, boards))
            for name, flags in _WATCHERS.items():
                ratios[name].append(seconds_of(our_command(case, boards, *flags)) / plain)
        print(f"| {case.title} | {' | '.join(map(spread, ratios.values()))} |", flush=True)


def cost_of_managing(games: int) -> None:
    """Prints what the manager's own process spends, which is all that more cores cannot share."""
    print("| Worker processes | Games | The manager's processor time a game | Resident memory |")
    print("| --- | --- | --- | --- |")
    tenth = games // 10
    for processes in (2, 16):
        case = Case("", "./instant", games // processes + 2)
        command = our_command(case, processes, "--processes", str(processes))
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as manager:
            assert manager.stdout
            process, before = psutil.Process(manager.pid), 0.0
            for count, _ in enumerate((line for line in manager.stdout if line[:5] == "Game "), 1):
                if count in (tenth, games - 2 * tenth):
                    before = sum(process.cpu_times()[:2])
                elif count in (3 * tenth, games):
                    cost = 1000 * (sum(process.cpu_times()[:2]) - before) / (2 * tenth)
                    figures = f"{cost:.2f} ms | {process.memory_info().rss / 2**20:.0f} MiB"
                    print(f"| {processes} | {count - 2 * tenth:,} to {count:,} | {figures} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="any of: fastchess watching managing")
    parser.add_argument("--fastchess", default="fastchess", help="its program")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1, help="for the games")
    args = parser.parse_args()
    parts = args.parts or ["fastchess", "watching", "managing"]
    instant = Case("Instant", "./instant", _OPENINGS)
    clocked = Case(
        "Instant, with clocks", "./instant", instant.games, ("--time", "60+1"), "tc=60+1"
    )
    stockfish = Case("Stockfish at depth 1", peer("stockfish"), 200)
    fastchess = os.path.abspath(peer(args.fastchess)) if "fastchess" in parts else ""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        prepare(args.seed)
        if "fastchess" in parts:
            against_fastchess(fastchess, [instant, clocked, stockfish], args.rounds)
        if "watching" in parts:
            cost_of_watching([instant, stockfish], args.rounds)
        if "managing" in parts:
            cost_of_managing(10_000)


if __name__ == "__main__":
    main()
