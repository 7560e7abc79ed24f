"""What a server offers its clients: its bots, and the tokens that give access to them."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, Protocol

from turnwire.engine import Engine, Game
from turnwire.engine.players.spec import PROGRAM_SCHEMES, create_engine, is_git, start_engine
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.values import Limit
from turnwire.server.resumable import ResumableSessions


class Bot:
    """An engine that a server offers. Hosting subclasses it to add limits and a process pool."""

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
        """The ruleset, with options, that sessions start in. None leaves that to the dialect."""
        self.settings = settings or {}
        self.rulesets: Sequence[str] = ()
        """The rulesets that clients may choose. If it is empty, they may choose any."""
        self.about = ""
        self.allowed: Sequence[str] = ()
        """The engine's commands and options that the operator opens to remote clients."""
        self.shared_engine: Engine | None = None
        """The engine whose one program all sessions use at once, if it is of that kind."""
        self.scheme = _scheme_of(spec)
        """The spec up to its colon. For a program or a commit, this is its dialect."""
        self.wraps = self.scheme not in ("builtin", "random", "python")
        """Whether the engine is a program or a remote bot, and so has its own name."""
        self.is_program = self.scheme in PROGRAM_SCHEMES
        self.plays_anything = self.scheme in ("builtin", "random")
        """Whether the engine plays every ruleset, and so need not be asked which it knows."""

    def allows(self, name: str) -> bool:
        return name.lower() in map(str.lower, self.allowed)

    def first_ruleset(self, preferred: str) -> str:
        """Returns the ruleset that a session starts in, given its dialect's usual one."""
        return self.ruleset or preferred

    def describe(self) -> dict[str, Any]:
        """Returns the bot's entry in the reply to `bots`."""
        return {"name": self.name, "rulesets": list(self.rulesets), "about": self.about}

    async def open_engine(self) -> Engine:
        """Opens an engine for one session, which must close it."""
        return await start_engine(create_engine(self.spec), self.settings)

    def check_game(self, game: Game) -> None:
        if self.rulesets and game.name not in self.rulesets:
            allowed = ", ".join(self.rulesets)
            raise TurnwireError(Code.FORBIDDEN, f"{self.name} plays only {allowed}")

    def cap(self, limit: Limit) -> Limit:
        """Returns the limit that a search, a solve or a perft really gets."""
        return limit


class Account(Protocol):
    """An arena account. The arena imports this module, so its own types cannot be named here."""

    name: str
    rated_games: set[str]
    """The ids of the account's rated games that are in progress."""


class ArenaCommands(Protocol):
    """Carries out the arena's commands for one connection.

    Those of a game in progress bypass `execute`. Each is a method `do_NAME` that defers its reply.
    """

    async def execute(self, command: str, *arguments: Any, **named: Any) -> Any: ...

    def close(self) -> None: ...


class Service:
    def __init__(self, bots: Sequence[Bot], token: str | None = None) -> None:
        self.bots = {bot.name: bot for bot in bots}
        """The bots by name. Sessions start with the first."""
        self.token = token
        """The tokens that admit a client, one on each line."""
        self.resumable = ResumableSessions()
        self.arena: Callable[[Any], ArenaCommands] | None = None
        """If the server has an arena, this makes a session's handler of the arena's commands."""
        self.replay_in_turn: Callable[[str, Callable[[], Any]], Awaitable[Any]] | None = None
        """If rated games share the server, this queues each address's replays of records."""

    def find_bot(self, name: str) -> Bot:
        if name not in self.bots:
            known = ", ".join(self.bots)
            raise TurnwireError(Code.NOT_FOUND, f"no bot {shown(name)}; bots: {known}")
        return self.bots[name]

    def verify(self, token: str) -> bytes:
        """Returns the token's digest, or raises if the token is wrong."""
        if not self.admits(digest := _digest(token)):
            raise TurnwireError(Code.UNAUTHORIZED, "the token is wrong")
        return digest

    def admits(self, digest: bytes) -> bool:
        """Checks a token's digest, in a time that does not depend on how wrong the token is."""
        from hmac import compare_digest

        known = list(filter(None, map(str.strip, (self.token or "").splitlines())))
        return not known or bool(sum(compare_digest(digest, _digest(text)) for text in known))


def _scheme_of(spec: str) -> str:
    if not is_git(spec):
        return spec.partition(":")[0].lower()
    from turnwire.engine.players.commits.player import build_once

    return build_once(spec).dialect


def _digest(token: str) -> bytes:
    from hashlib import sha256

    return sha256(token.encode(errors="surrogatepass")).digest()
