"""How nearly `turnwire report` agrees with Ordo on simulated results. Ordo must be on the PATH."""

import argparse
import csv
import json
import math
import random
import subprocess
import tempfile
from pathlib import Path

from bench.programs import TURNWIRE, peer
from turnwire.engine.ratings.elo import expected_score

ADVANTAGE = 35
_MOVES = 10
_TAGS = '[Event "List"]\n[Site "?"]\n[Date "2026.01.01"]\n[Round "{}"]\n'
_TAGS += '[White "p{}"]\n[Black "p{}"]\n[Result "{}"]\n\n'
_MOVE = "{}. Nf3 {{+0.31/12 0.051s}} Nf6 {{-0.25/13 0.048s}}\n"


def write_games(path: Path, games: int, players: int) -> None:
    """Only the tags are read, so the moves need not be legal."""
    dice = random.Random(1)
    elos = [dice.gauss(0, 150) for _ in range(players)]
    movetext = "".join(map(_MOVE.format, range(1, _MOVES + 1)))
    with path.open("w") as file:
        for number in range(games):
            white, black = dice.sample(range(players), 2)
            score = expected_score(elos[white] - elos[black] + ADVANTAGE)
            half = min(score, 1 - score) / 3
            (result,) = dice.choices(
                ("1-0", "1/2-1/2", "0-1"), (score - half, 2 * half, 1 - score - half)
            )
            file.write(f"{_TAGS.format(number, white, black, result)}{movetext}{result}\n\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=5000)
    parser.add_argument("--players", type=int, default=12)
    parser.add_argument("--simulations", type=int, default=500, help="for Ordo's error bars")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        games, sheet = Path(folder, "games.pgn"), Path(folder, "ordo.csv")
        write_games(games, args.games, args.players)
        command = [TURNWIRE, "report", str(games), "--anchor", "p0=0"]
        ours = json.loads(subprocess.check_output([*command, "--json"]))
        scale = 400 * math.log10(0.76 / 0.24)  # Ordo's is the lead that scores 76%
        command = [peer("ordo"), "-p", str(games), "-c", str(sheet), "-z", str(scale)]
        command += f"-a 0 -A p0 -W -D -N 2 -q -s {args.simulations}".split()
        printed = subprocess.check_output(command, text=True)
        theirs = {row["PLAYER"]: row for row in csv.DictReader(sheet.read_text().splitlines())}
    rows = [(row, theirs[row["name"]]) for row in ours["table"] if not row["anchor"]]
    gap = max(abs(a["elo"] - float(b["RATING"])) for a, b in rows)
    print(f"ratings differ from Ordo's by {gap:.2f} at most")
    print(
        f"advantage {ours['advantage']['elo']:.2f};",
        *(n for n in printed.splitlines() if "advantage" in n),
    )
    ratios = [a["elo_error95"] / float(b["ERROR"]) for a, b in rows]
    print(f"error bars are {min(ratios):.2f} to {max(ratios):.2f} times Ordo's")


if __name__ == "__main__":
    main()
