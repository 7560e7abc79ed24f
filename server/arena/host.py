"""A host that also runs an arena."""

import asyncio
import sys
from functools import partial

from aiohttp import web

from turnwire.engine.rules.families import GoLike
from turnwire.engine.support.address import is_loopback
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.server.arena.arena import Arena
from turnwire.server.arena.bots.house import try_house
from turnwire.server.arena.frontends import cgos
from turnwire.server.arena.frontends.http_api import add_api
from turnwire.server.arena.frontends.session import ArenaSession
from turnwire.server.arena.frontends.tcp_gate import TcpGate
from turnwire.server.arena.garbage import blocks_for, collect_garbage
from turnwire.server.arena.plan import ArenaPlan, Ladder
from turnwire.server.arena.uploads.uploads import check_uploads
from turnwire.server.hosting.deployment import LOOPBACK, Deployment, Endpoint
from turnwire.server.hosting.host import Host, listen
from turnwire.server.hosting.web import Routes
from turnwire.server.session import fresh_game
from turnwire.server.transports.tcp import TcpClient

_SWITCH_SECONDS = 0.001
"""How long the thread that stores a move may wait for the GIL, while the event loop is busy."""


class ArenaHost(Host):
    def __init__(self, deployment: Deployment, plan: ArenaPlan, pages: Routes) -> None:
        super().__init__(deployment, pages)
        self.plan = plan
        self._arena: Arena | None = None
        self._cgos: asyncio.Server | None = None
        self._gate = TcpGate(self._admission)

    async def check(self) -> None:
        """Raises any error in the settings that would keep the arena from starting."""
        self._require_compatible(self.deployment)
        await self._cgos_ladder()
        await check_uploads(self.plan)
        await try_house(self.plan)

    async def start(self) -> None:
        self._require_compatible(self.deployment)
        ladder = await self._cgos_ladder()
        await check_uploads(self.plan)
        self._arena = arena = Arena(self.plan)
        await arena.open()
        self._service.arena = partial(ArenaSession, arena)
        self._service.replay_in_turn = arena.queues.replay if self.plan.db else None
        await super().start()
        if self.plan.db:
            sys.setswitchinterval(_SWITCH_SECONDS)
            arena.games.spawn(collect_garbage(arena.games.are_untimed, self._blocks_in_use))
        if ladder:
            await self._open_cgos(arena, ladder)

    async def apply(self, deployment: Deployment) -> None:
        self._require_compatible(deployment)
        await super().apply(deployment)

    async def drain(self) -> None:
        await self._stop_play()
        await super().drain()

    async def close(self) -> None:
        await self._stop_play()
        await super().close()
        if self._arena:
            await self._arena.store.close()

    def _accept_tcp(self) -> asyncio.Protocol:
        accept = super()._accept_tcp
        return self._gate.accept(accept) if self.plan.db else accept()

    def _blocks_in_use(self) -> int:
        assert self._arena
        plies = [len(game.plies) for game in self._arena.games.live.values()]
        return blocks_for(len(self._admission.connections), len(plies), sum(plies))

    async def _stop_play(self) -> None:
        if self._cgos:
            self._cgos.close()
        if self._arena:
            await self._arena.stop()

    def _add_routes(self, app: web.Application) -> None:
        assert self._arena
        add_api(app, self._arena, self._service)
        super()._add_routes(app)

    @property
    def _cgos_endpoint(self) -> Endpoint:
        tcp = self.deployment.listeners.tcp
        return Endpoint(tcp.host if tcp else LOOPBACK, self.plan.cgos_port or 0)

    def _require_compatible(self, deployment: Deployment) -> None:
        plan, listeners = self.plan, deployment.listeners
        first = deployment.bots[0]
        for ladder in plan.ladders if first.rulesets else ():
            if (name := ladder.ruleset.partition(" ")[0]) not in first.rulesets:
                message = f"the page draws its games by the first bot: add {name} to its rulesets"
                raise TurnwireError(Code.BAD_ARGUMENT, message)
        is_secure = {"mqtt": listeners.broker and listeners.broker.scheme == "mqtts"}
        clear = [n for n in listeners.beyond_loopback() if not is_secure.get(n, deployment.tls)]
        if plan.cgos_port is not None:
            if deployment.token:
                raise TurnwireError(Code.BAD_ARGUMENT, "a CGOS client cannot send the host's token")
            clear += [] if is_loopback(self._cgos_endpoint.host) else ["CGOS, which has no TLS,"]
        if clear and plan.db and not plan.plain_passwords:
            remedy = "add [tls], or consent with plain-passwords = true under [arena]"
            message = f"{clear[0]} would carry passwords beyond this machine in the clear: {remedy}"
            raise TurnwireError(Code.BAD_ARGUMENT, message)

    async def _cgos_ladder(self) -> Ladder | None:
        """Returns the ladder that CGOS clients enter, or None if they have no port."""
        if self.plan.cgos_port is None:
            return None
        for ladder in self.plan.ladders:
            game = await fresh_game(ladder.ruleset)
            if isinstance(game, GoLike) and ladder.timing.time and not game.handicap:
                return ladder
        raise TurnwireError(Code.BAD_ARGUMENT, "CGOS needs a ladder of Go, with a time")

    async def _open_cgos(self, arena: Arena, ladder: Ladder) -> None:
        admit = self._admission.for_transport("cgos")

        def accept() -> TcpClient:
            return TcpClient(
                lambda wire, address: cgos.serve(arena, ladder, admit(wire, address)),
                None,
                lambda: "This port speaks CGOS, not HTTP.",
            )

        self._cgos, endpoint = await listen(partial(self._gate.accept, accept), self._cgos_endpoint)
        self.urls.append(endpoint.url("cgos"))
