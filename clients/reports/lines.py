"""The lines that describe a result or a match, in reports and while an event runs."""

from turnwire.clients.reports.formatting import duration, interval
from turnwire.clients.tournament.feed import FeedEvent
from turnwire.clients.tournament.results import VOID_REASON
from turnwire.engine.ratings import Sprt
from turnwire.engine.ratings.elo import percentage

ADVICE = "For games that differ, use --random-plies or a larger book of --openings"
_DECISIONS = {None: "undecided", "H0": "H0 accepted", "H1": "H1 accepted"}


def match_lines(standings: FeedEvent, first: str) -> list[str]:
    """Describes a two-player match from the side of the player named `first`, and its SPRT."""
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


def result_line(result: FeedEvent) -> str:
    players, winner, reason = result["players"], result["winner"], result["reason"]
    if len(players) == 1:
        ending = f"{reason} in {result['plies']} turns" if winner else reason
    else:
        ending = (
            f"{players[winner]} wins" if winner else "void" if reason == VOID_REASON else "draw"
        )
        ending += f" ({reason})"
    remarks = [result["detail"], result["dispute"] and f"disputed: {result['dispute']}"]
    seated = " - ".join(players.values())
    return "; ".join(filter(None, [f"Game {result['game']}: {seated}: {ending}", *remarks]))
