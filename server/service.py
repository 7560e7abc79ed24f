"""What a server offers its clients, and on what terms."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any

from turnwire.engine import Engine, Game
from turnwire.engine.players.spec import create_engine, start_engine
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.values import Limit
from turnwire.server.arena_hooks import ArenaCommands
from turnwire.server.resumable import ResumableSessions

PROGRAMS = ("uci", "ugi", "usi", "ucci", "gtp", "cecp", "turnwire")
"""The schemes of the specs that start one."""


class Bot:
    """An engine on offer. Hosting refines it with limits and pooling."""

    def __init__(
        self,
        spec: str = "builtin",
        ruleset: str | None = None,
        settings: Mapping[str, object] | None = None,
        name: str = "default",
    ) -> None:
        self.name = name
        self.spec = spec
        self.ruleset = ruleset
        """Where sessions start, with options. None leaves it to the dialect."""
        self.settings = settings or {}
        self.rulesets: Sequence[str] = ()
        """The names that clients may choose. Empty for all."""
        self.about = ""
        self.allowed: Sequence[str] = ()
        """The engine's commands and options that the operator opens to remote clients."""
        self.scheme = spec.partition(":")[0].lower()
        """For a program, its dialect."""
        self.wraps = self.scheme not in ("builtin", "random", "python")
        """Whether its engine has an identity of its own."""

    @property
    def plays_anything(self) -> bool:
        """Whether its engine need not be asked which games it knows."""
        return self.scheme in ("builtin", "random")

    def allows(self, name: str) -> bool:
        return name.lower() in map(str.lower, self.allowed)

    def first_ruleset(self, preferred: str) -> str:
        """Where a session starts, given its dialect's choice."""
        return self.ruleset or preferred

    def describe(self) -> dict[str, Any]:
        """Its record in the list of bots."""
        return {"name": self.name, "rulesets": list(self.rulesets), "about": self.about}

    async def open_engine(self) -> Engine:
        """An engine for one session, which closes it."""
        return await start_engine(create_engine(self.spec), self.settings)

    def check_game(self, game: Game) -> None:
        if self.rulesets and game.name not in self.rulesets:
            allowed = ", ".join(self.rulesets)
            raise TurnwireError(Code.FORBIDDEN, f"{self.name} plays only {allowed}")

    def cap(self, limit: Limit) -> Limit:
        """The limit that a search, a solve or a perft really gets."""
        return limit


class Service:
    def __init__(self, bots: Sequence[Bot], token: str | None = None) -> None:
        self.bots = {bot.name: bot for bot in bots}
        """Sessions start with the first."""
        self.token = token
        """What admits a client. It may hold several tokens, one a line."""
        self.resumable: ResumableSessions[Any] = ResumableSessions()
        self.arena: Callable[[Any], ArenaCommands] | None = None
        """Where there is one, it makes a session's visit."""
        self.replay_in_turn: Callable[[str, Callable[[], Any]], Awaitable[Any]] | None = None
        """Where rated games share the server, it queues each address's replays of records."""

    def first_bot(self) -> Bot:
        return next(iter(self.bots.values()))

    def find_bot(self, name: str) -> Bot:
        if name not in self.bots:
            raise TurnwireError(
                Code.NOT_FOUND, f"no bot {shown(name)}; bots: {', '.join(self.bots)}"
            )
        return self.bots[name]

    def verify(self, token: str) -> bytes:
        """The digest of a token that admits."""
        if not self.admits(digest := _digest(token)):
            raise TurnwireError(Code.UNAUTHORIZED, "the token is wrong")
        return digest

    def admits(self, digest: bytes) -> bool:
        """Takes the same time wherever a wrong token differs, and whatever its length."""
        from hmac import compare_digest

        known = list(filter(None, map(str.strip, (self.token or "").splitlines())))
        return not known or bool(sum(compare_digest(digest, _digest(text)) for text in known))


def _digest(token: str) -> bytes:
    from hashlib import sha256

    return sha256(token.encode(errors="surrogatepass")).digest()
