"""`turnwire arena`"""

from pathlib import Path

import click

from turnwire.cli import options, serving
from turnwire.cli.host import host_file
from turnwire.clients.web import add_arena
from turnwire.engine.support import event_loop
from turnwire.engine.support.address import find_secret
from turnwire.engine.support.toml import Table
from turnwire.server.arena.config import DB, TIME, ladder_of, read_arena, usual_plan
from turnwire.server.arena.host import ArenaHost
from turnwire.server.arena.plan import ArenaPlan, Timing
from turnwire.server.hosting.bots import BotPlan
from turnwire.server.hosting.config import HostFile
from turnwire.server.hosting.deployment import (
    LOOPBACK,
    TCP_PORT,
    WEB_PORT,
    Deployment,
    Endpoint,
    Listeners,
)
from turnwire.server.hosting.limits import ARENA_HOST_LIMITS
from turnwire.server.hosting.logs import log_as_json

_PORT = click.IntRange(0, 65535)
_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("arena")
@click.argument("file", type=_FILE, required=False)
@click.option("--db", type=_FILE, help=f"Its players and games.  [default: {DB}]")
@click.option("--port", type=_PORT, help=f"For bots; 0 picks a free one.  [default: {TCP_PORT}]")
@click.option("--web-port", type=_PORT, help=f"For people.  [default: {WEB_PORT}]")
@click.option("--cgos-port", type=_PORT, help="For Go bots' CGOS clients.")
@click.option("--ruleset", metavar='"NAME [key=value ...]"', help="Keep one ladder, of this game.")
@click.option("--time", metavar="BASE+INC", help=f"In seconds.  [default: {TIME}]")
@click.option("--no-house", is_flag=True, help="Seat no bots of its own.")
@options.log
@serving.log_level
def command(
    file: Path | None,
    db: Path | None,
    port: int | None,
    web_port: int | None,
    cgos_port: int | None,
    ruleset: str | None,
    time: str | None,
    no_house: bool,
    log_level: str,
) -> None:
    """Run a server where people and bots meet, play and are rated.

    FILE is a host's TOML file, with an [arena] table. The flags take the place of what it says.
    """

    def plan(table: Table | None) -> ArenaPlan:
        stated = read_arena(table) if table else usual_plan()
        ladders = (ladder_of(ruleset, Timing(TIME)),) if ruleset else stated.ladders
        if time is not None:
            Timing(time).check()
            ladders = tuple(ladder._replace(timing=Timing(time)) for ladder in ladders)
        return stated._replace(
            db=db or stated.db,
            ladders=ladders,
            house=() if no_house else stated.house,
            cgos_port=stated.cgos_port if cgos_port is None else cgos_port,
        )

    def with_ports(listeners: Listeners) -> Listeners:
        return listeners._replace(
            tcp=_moved(listeners.tcp, port), web=_moved(listeners.web, web_port)
        )

    def read() -> HostFile:
        assert file
        found = HostFile(file, arena=True)
        found.deployment = found.deployment._replace(
            listeners=with_ports(found.deployment.listeners)
        )
        return found

    log_as_json(log_level)
    if file:
        return event_loop.run(host_file(read, plan))
    listeners = with_ports(
        Listeners(Endpoint(LOOPBACK, TCP_PORT), Endpoint(LOOPBACK, WEB_PORT, True))
    )
    token = find_secret({}, "token", "TURNWIRE_TOKEN")
    deployment = Deployment([BotPlan("default")], listeners, ARENA_HOST_LIMITS, token)
    event_loop.run(serving.run_host(ArenaHost(deployment, plan(None), add_arena)))


def _moved(endpoint: Endpoint | None, port: int | None) -> Endpoint | None:
    return endpoint if port is None else Endpoint(endpoint.host if endpoint else LOOPBACK, port)
