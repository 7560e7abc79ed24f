"""Uses the extra that is named, with no other installed. Run it in an empty folder."""

import struct
import subprocess
import sys
from pathlib import Path

TURNWIRE = Path(sys.executable).with_name("turnwire")


def turnwire(*arguments):
    return subprocess.check_output([TURNWIRE, *arguments], text=True, timeout=180)


def match(ruleset, *flags):
    event = "--ruleset", ruleset, "--games", "2", "--nodes", "20", "--out", "event.db"
    turnwire("match", "builtin", "random", *event, *flags)
    games = turnwire("export", "event.db", "--format", "jsonl").splitlines()
    assert len(games) == 2
    return games


def books():
    start, a2a3 = 0x463B96181691FC9C, 8 << 6 | 16
    Path("book.bin").write_bytes(struct.pack(">QHHI", start, a2a3, 1, 0))
    assert all("a2a3" in game for game in match("chess", "--openings", "book.bin"))


def dask():
    from distributed import LocalCluster

    with LocalCluster(n_workers=1, threads_per_worker=1, dashboard_address=None) as cluster:
        match("belife size=5", "--scheduler", cluster.scheduler_address)


def fairy():
    match("fairy:losalamos")


def spiel():
    match("spiel:tic_tac_toe")


def train():
    turnwire("train", "--ruleset", "go size=5", "--size", "1x8", "--minutes", "0", "--out", "run")
    match("go size=5", "--player", "1", "network=run/best.onnx")


if __name__ == "__main__":
    globals()[sys.argv[1]]()
