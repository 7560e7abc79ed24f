"""The flags and the main loop that `serve`, `host` and `arena` share."""

import asyncio
from collections.abc import Awaitable, Callable

import click

from turnwire.engine.support.system import on_signals
from turnwire.server.hosting.host import Host

allow_anonymous = click.option(
    "--allow-anonymous", is_flag=True, help="Serve beyond loopback even with no token."
)
log_level = click.option(
    "--log-level",
    type=click.Choice(["info", "warning", "error"], case_sensitive=False),
    default="info",
    show_default=True,
)


async def run_host(host: Host, meanwhile: Callable[[], Awaitable[object]] | None = None) -> None:
    """Serves until SIGTERM or SIGINT, and then drains. A second signal cuts the drain short.

    `meanwhile` runs once the host has started, and the host stops if it returns.
    """

    async def serve() -> None:
        await host.start()
        click.echo("\n".join(host.urls))
        await (meanwhile or asyncio.Event().wait)()

    phase = asyncio.create_task(serve())
    with on_signals(lambda: phase.cancel(), "SIGTERM", "SIGINT"):
        try:
            await asyncio.wait([phase])
            if not phase.cancelled():
                phase.result()
            phase = asyncio.create_task(host.drain())
            await asyncio.wait([phase])
        finally:
            await host.close()
