import asyncio
from collections.abc import Mapping

import click

from turnwire.cli import loop, options
from turnwire.engine import new_game
from turnwire.server.service import Bot, Service
from turnwire.server.transports.tcp import listen


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=7654, show_default=True)
@click.option("--token", envvar="TURNWIRE_TOKEN", help="Clients must send it first.")
@options.ruleset
@options.engine
@options.engine_option
def command(
    host: str,
    port: int,
    token: str | None,
    ruleset: str | None,
    spec: str,
    settings: Mapping[str, str],
) -> None:
    """Serve an engine on TCP, in every dialect, and the browser board."""
    if ruleset:
        new_game(ruleset)
    loop.run(_serve(Service([Bot(spec, ruleset, settings)], token), host, port))


async def _serve(service: Service, host: str, port: int) -> None:
    await (await service.first_bot().open_engine()).close()
    server = await listen(service, host, port)
    click.echo(f"tcp://{host}:{server.sockets[0].getsockname()[1]}")
    await asyncio.Event().wait()
