"""Who plays whom, and how often. Each format of event is a class, with an entry in `FORMATS`."""

from turnwire.clients.tournament.pairing.base import Format
from turnwire.clients.tournament.pairing.knockout import Knockout
from turnwire.clients.tournament.pairing.single_round import Gauntlet, RoundRobin, Solving
from turnwire.clients.tournament.pairing.swiss import Swiss
from turnwire.clients.tournament.standings import Standings

__all__ = ["FORMATS", "Format", "Knockout", "Solving", "Swiss", "format_of"]

FORMATS: dict[str, type[Format]] = {
    kind.name: kind for kind in (RoundRobin, Gauntlet, Swiss, Knockout, Solving)
}


def format_of(standings: Standings) -> Format:
    return FORMATS[standings.plan.format](standings)
