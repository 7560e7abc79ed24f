"""The feed's events as words and cells, for the terminal and for the page alike."""

from typing import NamedTuple

from turnwire.clients.tournament.feed import Event
from turnwire.clients.tournament.results import VOID
from turnwire.engine.ratings import Sprt
from turnwire.engine.ratings.elo import percentage
from turnwire.protocol.words import write_word

ADVICE = "For games that differ, use --random-plies or a larger book of --openings"
_DECISIONS = {None: "undecided", "H0": "H0 accepted", "H1": "H1 accepted"}


class TextTable(NamedTuple):
    """A table of text."""

    title: str
    heads: list[str]
    rows: list[list[str]]
    words: tuple[int, ...] = (1,)
    """The columns that hold words rather than numbers."""


def standings_grid(standings: Event) -> TextTable:
    table = standings["table"]
    if "solved" in table[0]:
        heads = ["Levels", "Solved", "Turns", "Seconds"]
        cells = [[r["games"], r["solved"], r["turns"], f"{r['seconds']:.2f}"] for r in table]
    else:
        heads = ["Elo", "Games", "Points", "W", "D", "L"]
        counts = ("games", "points", "wins", "draws", "losses")
        cells = [
            [interval(row["elo"], row["elo_error95"]), *(write_word(row[key]) for key in counts)]
            for row in table
        ]
    last = ["forfeits"] if "forfeits" in table[0] else []
    rows = [
        [str(cell) for cell in (row["rank"], row["name"], *middle, *map(row.get, last))]
        for row, middle in zip(table, cells, strict=True)
    ]
    return TextTable("Standings", ["#", "Player", *heads, *map(str.title, last)], rows)


def match_lines(standings: Event, first: str) -> list[str]:
    """A match of two from its `first` player's side, and its SPRT."""
    lines = []
    if match := standings["match"]:
        first = " against ".join(match.get("players", [first]))
        wins, draws, losses = match["wdl"]
        pairs = ",".join(map(str, match["pairs"]))
        los = "-" if match["los"] is None else percentage(match["los"])
        lines += [
            f"{first}: +{wins} ={draws} -{losses}, pairs {pairs}",
            f"Elo {interval(match['elo'], match['elo_error95'])}, "
            f"nElo {interval(match['nelo'], match['nelo_error95'])}, "
            f"LOS {los} (95% bars, on {match['on']})",
        ]
    if sprt := standings["sprt"]:
        test = Sprt(*(sprt[key] for key in ("elo0", "elo1", "model", "alpha", "beta")))
        state = f"{_DECISIONS[sprt['decision']]} after {sprt['games']} games"
        if match and "players" in match:
            state += f", of which these versions played {sum(match['wdl'])}"
        lines.append(f"SPRT on {sprt['on']}: {test.describe(sprt['llr'])}: {state}")
        if games := sprt["games_left"]:
            time = f", or {duration(sprt['seconds_left'])}" if sprt["seconds_left"] else ""
            lines.append(f"Expected to take about {games} more games{time}")
        if sprt["given_up"]:
            lines.append(f"It was ended early, since more games would only repeat these. {ADVICE}.")
    return lines


def result_line(result: Event) -> str:
    players, winner, reason = result["players"], result["winner"], result["reason"]
    if len(players) == 1:
        ending = f"{reason} in {result['plies']} turns" if winner else reason
    else:
        ending = f"{players[winner]} wins" if winner else "void" if reason == VOID else "draw"
        ending += f" ({reason})"
    remarks = [result["detail"], result["dispute"] and f"disputed: {result['dispute']}"]
    seated = " - ".join(players.values())
    return "; ".join(filter(None, [f"Game {result['game']}: {seated}: {ending}", *remarks]))


def duration(seconds: float) -> str:
    for unit, length, most in (
        ("ms", 0.001, 1),
        ("s", 1, 120),
        ("min", 60, 7200),
        ("h", 3600, 172_800),
    ):
        if seconds < most * 0.9995:
            return f"{seconds / length:.3g} {unit}"
    return f"{seconds / 86_400:.1f} days"


def interval(value: float | None, error: float | None) -> str:
    """Results that are all alike have no spread, which must not pass for certainty."""
    if value is None:
        return "-"
    return f"{value:+z.1f} +/- {error:.1f}" if error else f"{value:+z.1f}"
