"""The survey's input files. Each is made when it is first needed, in the current folder."""

import random
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from bench.arena import fill
from bench.programs import TURNWIRE
from bench.rating_list import write_games
from bench.survey.games import long_game, random_games, write_event, write_pgn
from turnwire.engine.rules.notation import Notation

_ROOT = Path(__file__).resolve().parents[2]
_ARENA = """
[arena]
house = false
[arena.ladders.chess]
time = "60+1"
[arena.limits]
seeks = 1000
"""


def _write_suite(path: Path, positions: int) -> None:
    dice = random.Random(1)
    with path.open("w") as file:
        for game in random_games("chess", positions, 30):
            best = Notation.of(game).write(game, dice.choice(game.legal()))
            print(*game.position().split()[:4], f"bm {best};", file=file)


def _write_levels(path: Path, count: int) -> None:
    header, _, *levels = (_ROOT / "bench/elements_generated.txt").read_text().split("\n\n")
    path.write_text("\n\n".join([header, *levels[:count]]))


def _write_bots(path: Path, count: int) -> None:
    bots = (f'bots.bot{number}.ruleset = "go size=9"\n' for number in range(count))
    path.write_text("tcp.port = 0\nweb.port = 0\n" + "".join(bots))


def _write_submission(folder: Path, kibibytes: int) -> None:
    folder.mkdir()
    shutil.copy(_ROOT / "examples/starters/bot.py", folder)
    (folder / "weights.bin").write_bytes(random.Random(1).randbytes(kibibytes << 10))


def _write_site(folder: Path, event: Path) -> None:
    command = [TURNWIRE, "report", str(event), "--site", str(folder)]
    subprocess.run([*command, "--html", f"{folder}/report.html"], check=True, capture_output=True)


def _write_queue(folder: Path, tests: int) -> None:
    match = ["match", "random", "random", "--ruleset", "chess", "--games", "2"]
    additions = [["add", str(folder), "--", *match]] * tests
    for command in [*additions, ["run", str(folder), "--until-empty"]]:
        subprocess.run([TURNWIRE, "queue", *command], check=True, capture_output=True)


WRITERS: dict[str, Callable[[Path, int], object]] = {
    "chess.db": lambda path, n: write_event(path, list(random_games("chess", n))),
    "go.db": lambda path, n: write_event(path, list(random_games("go size=19", n, 250))),
    "belife.db": lambda path, n: write_event(path, list(random_games("belife", n, 100))),
    "short.db": lambda path, n: write_event(path, list(random_games("chess", 1, 2)) * n),
    "long.db": lambda path, n: write_event(path, [long_game(n)] * 10),
    "games.pgn": lambda path, n: write_pgn(path, list(random_games("chess", n))),
    "noted.pgn": lambda path, n: write_pgn(path, list(random_games("chess", n)), has_notes=True),
    "long.pgn": lambda path, n: write_pgn(path, [long_game(n)]),
    "long.txt": lambda path, n: path.write_text("\n".join([*long_game(n).moves, "quit\n"])),
    "results.pgn": lambda path, n: write_games(path, n, players=n // 500),
    "suite.epd": _write_suite,
    "levels.txt": _write_levels,
    "bots.toml": _write_bots,
    "arena.toml": lambda path, _: path.write_text(_ARENA),
    "arena.db": fill,
    "password": lambda path, _: path.write_text("only for the survey"),
    "submission": _write_submission,
    "short-site": lambda path, n: _write_site(path, input_file("short.db", n)),
    "long-site": lambda path, n: _write_site(path, input_file("long.db", n)),
    "tests": _write_queue,
}
"""What writes each input, by the name that stands for it in a command."""


def input_file(name: str, size: int) -> Path:
    path = Path(f"{size}-{name}").absolute()
    if not path.exists():
        WRITERS[name](path, size)
    return path
