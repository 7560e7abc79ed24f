"""The memory of `turnwire export`, at two sizes of event."""

import argparse
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from bench.programs import TURNWIRE, usage

PLAYED = 100


def grow(event: Path, games: int) -> None:
    """Repeats the played games until the event has so many."""
    with closing(sqlite3.connect(event)) as sql, sql:
        columns = [row[1] for row in sql.execute("PRAGMA table_info(games)")]
        values = (f"{c} + :had" if c in ("finish", "number", "leg") else c for c in columns)
        copy = f"INSERT INTO games SELECT {', '.join(values)} FROM games WHERE finish <= :more"
        while (had := sql.execute("SELECT max(finish) FROM games").fetchone()[0]) < games:
            sql.execute(copy, {"had": had, "more": min(had, games - had)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, nargs=2, default=[2000, 1_000_000])
    parser.add_argument("--max-plies", default="200")
    parser.add_argument("--formats", nargs="+", default=["positions", "jsonl", "pgn", "sgf", "csv"])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        event = Path(folder, "games.db")
        match = f"match builtin builtin --ruleset chess --nodes 300 --seed 1 --games {PLAYED}"
        terms = ["--random-plies", "6", "--max-plies", args.max_plies, "--out", str(event)]
        subprocess.run([TURNWIRE, *match.split(), *terms], check=True, capture_output=True)
        export = [TURNWIRE, "export", str(event), "--format"]
        for games in args.games:
            grow(event, games)
            for name in args.formats:
                seconds, mebibytes = usage([*export, name])
                print(f"{games} games as {name}: {seconds:.1f} s, {mebibytes:.0f} MiB", flush=True)


if __name__ == "__main__":
    main()
