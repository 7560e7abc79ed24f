"""Reads a host's TOML file. Every error names the line and the key at fault."""

import re
import ssl
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from turnwire.engine import Limit, Option, TurnwireError, new_game
from turnwire.engine.players.spec import create_engine
from turnwire.engine.rules.registry import find_ruleset
from turnwire.engine.rules.user_rules import RULES_KEYS, load_rules_settings, load_ruleset
from turnwire.engine.support.address import Address, find_secret
from turnwire.engine.support.broker import Broker
from turnwire.engine.support.text import read_text
from turnwire.engine.support.toml import Table, read_toml
from turnwire.protocol.errors import shown
from turnwire.server.hosting.bots import BotPlan
from turnwire.server.hosting.deployment import (
    LOOPBACK,
    TCP_PORT,
    WEB_PORT,
    Deployment,
    Endpoint,
    Listeners,
)
from turnwire.server.hosting.limits import (
    ARENA_HOST_LIMITS,
    BotLimits,
    HostLimits,
    bounding_field,
    limit_option,
)
from turnwire.server.transports.tls import server_context

SomeLimits = TypeVar("SomeLimits", HostLimits, BotLimits)

VERSION = 1
_TOP_KEYS = ("version", "token-file", "token-env", "allow-anonymous")
_TABLES = ("tcp", "web", "tls", "mqtt", "limits", "bots", "arena")
_BOT_KEYS = ("engine", "about", "rulesets", "ruleset", "options", "allow", "limits", *RULES_KEYS)
_BROKER_KEYS = ("user", "password-file", "password-env", "ca-file", "prefix")
_BOT_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")


class HostFile:
    def __init__(self, path: Path, *, allow_anonymous: bool = False, arena: bool = False) -> None:
        """With `arena` it has one, even without the table. That is for anyone, and needs no bot."""
        self._top = top = read_toml(path)
        self.arena = top.table("arena") if arena or "arena" in top else None
        _refuse_secret(top, "token")
        top.allow(_TOP_KEYS + _TABLES)
        if top.value(Option("version", "int", VERSION)) != VERSION:
            raise top.error("version", f"version must be {VERSION}, the only one known here")
        shared = top.table("limits").allow(HostLimits._fields + BotLimits._fields)
        if self.arena and "bots" not in top:
            bots = [BotPlan("default", limits=_read_limits(shared, BotLimits()))]
        else:
            bots = _read_bots(top, shared)
        listeners = _read_listeners(top, with_web=bool(self.arena))
        limits = _read_limits(shared, ARENA_HOST_LIMITS if self.arena else HostLimits())
        self.deployment = Deployment(bots, listeners, limits, _read_token(top), _read_tls(top))
        anonymous = top.value(Option("allow-anonymous", "bool")) or allow_anonymous or self.arena
        for door in listeners.beyond_loopback() if not (self.deployment.token or anonymous) else ():
            remedy = "set token-file or token-env, or allow-anonymous = true"
            raise top.error(door, f"{door} reaches beyond this machine with no token: {remedy}")

    async def try_engines(self, but: Sequence[BotPlan] = ()) -> None:
        """Start each bot's engine, and see that it has the options and plays the rulesets."""
        for bot in self.deployment.bots:
            if bot not in but:
                await self._try_engine(bot)

    async def _try_engine(self, bot: BotPlan) -> None:
        table = self._top.table("bots").table(bot.name)
        async with create_engine(bot.spec) as engine:
            with blaming(table, "engine"):
                await engine.open()
            for name, value in bot.settings.items():
                with blaming(table.table("options"), name):
                    await engine.configure(name, value)
            if bot.ruleset:
                with blaming(table, "ruleset"):
                    engine.require(new_game(bot.ruleset), Limit())
            for name in bot.rulesets:
                if not (bot.ruleset and new_game(bot.ruleset).name == name):
                    with blaming(table, "rulesets"):
                        engine.require(new_game(name), Limit())


@contextmanager
def blaming(table: Table, key: str) -> Iterator[None]:
    try:
        yield
    except TurnwireError as error:
        if error.message.startswith(f"{table.path}:"):
            raise
        raise table.error(key, f"{key}: {error}") from None


def _refuse_secret(table: Table, key: str) -> None:
    if key in table:
        raise table.error(key, f"{key}: keep it out of this file; use {key}-file or {key}-env")


def _places(table: Table, *keys: str) -> dict[str, str]:
    """The values of those keys that are there, with each file's path made whole."""
    read = {key: table.file if key.endswith("-file") else table.text for key in keys}
    return {key: str(read[key](key)) for key in keys if key in table}


def _read_token(top: Table) -> str | None:
    places = _places(top, "token-file", "token-env")
    if len(places) > 1:
        raise top.error("token-env", "give token-file or token-env, not both")
    with blaming(top, next(iter(places), "TURNWIRE_TOKEN_FILE")):
        return find_secret(places, "token", "TURNWIRE_TOKEN")


def _read_tls(top: Table) -> ssl.SSLContext | None:
    if "tls" not in top:
        return None
    table = top.table("tls").allow(["cert-file", "key-file"])
    if (certificate := table.file("cert-file")) is None:
        raise top.error("tls", "tls needs cert-file")
    for key in ("cert-file", "key-file"):
        with blaming(table, key):
            read_text(table.file(key) or certificate)
    with blaming(table, "cert-file"):
        return server_context(certificate, table.file("key-file"))


def _read_listeners(top: Table, *, with_web: bool) -> Listeners:
    tcp = top.table("tcp").allow(["host", "port"])
    web = top.table("web").allow(["host", "port", "names"])
    return Listeners(
        _read_endpoint(tcp, TCP_PORT) if "tcp" in top or "mqtt" not in top else None,
        _read_endpoint(web, WEB_PORT) if with_web or "web" in top else None,
        _read_broker(top.table("mqtt")) if "mqtt" in top else None,
        tuple(web.texts("names")),
    )


def _read_endpoint(table: Table, port: int) -> Endpoint:
    number = table.value(Option("port", "int", port, minimum=0, maximum=65535))
    return Endpoint(table.text("host") or LOOPBACK, int(number or 0))


def _read_broker(table: Table) -> Address:
    _refuse_secret(table, "password")
    table.allow(["broker", *_BROKER_KEYS])
    spec = table.text("broker") or ""
    if not spec.lower().startswith(("mqtt://", "mqtts://")):
        raise table.error("broker", "broker must be mqtt://HOST:PORT or mqtts://HOST:PORT")
    with blaming(table, "broker"):
        address = Address.read(spec)
    if address.bot:
        raise table.error("broker", "broker must end at its port; bots are named under [bots]")
    if "ca-file" in table and address.scheme != "mqtts":
        raise table.error("ca-file", "ca-file needs an mqtts:// broker")
    for key, value in _places(table, *_BROKER_KEYS).items():
        address = address._replace(query={**address.query, key: value})
        with blaming(table, key):
            Broker(address).check()
    with blaming(table, "broker"):
        Broker(address).check()
    return address


def _read_limits(table: Table, defaults: SomeLimits) -> SomeLimits:
    fields = [field for field in defaults._fields if field in table]
    given: dict[str, Any] = {field: table.value(limit_option(field)) for field in fields}
    return defaults._replace(**given)


def _read_bots(top: Table, shared: Table) -> list[BotPlan]:
    bots = top.table("bots")
    if not (names := bots.keys()):
        raise top.error("bots", "there is no bot; add a table such as [bots.NAME]")
    for name in names:
        if not _BOT_NAME.fullmatch(name):
            rule = "up to 64 letters, digits, dots, dashes and underscores"
            raise bots.error(name, f"a bot's name is {rule}, not {shown(name)}")
    return [_read_bot(name, bots.table(name).allow(_BOT_KEYS), shared) for name in names]


def _read_bot(name: str, table: Table, shared: Table) -> BotPlan:
    spec, refereed = table.text("engine") or "builtin", load_rules_settings(table)
    ruleset, folder = table.text("ruleset") or refereed, table.path.parent
    with blaming(table, "ruleset"):
        ruleset = ruleset and load_ruleset(ruleset, folder)
    with blaming(table, "rulesets"):
        names = [load_ruleset(text, folder) for text in table.texts("rulesets")]
    with blaming(table, "engine"):
        create_engine(spec)
    if any(len(text.split()) > 1 for text in names):
        raise table.error("rulesets", 'rulesets holds names; options go in ruleset = "NAME a=1"')
    with blaming(table, "rulesets"):
        rulesets = tuple(find_ruleset(text).name for text in names)
    with blaming(table, "ruleset"):
        if ruleset and (first := new_game(ruleset).name) not in (rulesets or [first]):
            raise table.error("ruleset", f"ruleset: {first} is not among rulesets")
    own = table.table("limits").allow(BotLimits._fields)
    limits = _read_limits(own, _read_limits(shared, BotLimits()))
    settings = table.settings("options")
    for option, value in settings.items():
        field = bounding_field(option)
        if field and (field in own or field in shared) and str(value).isdecimal():
            most = getattr(limits, field)
            if int(value) > most:
                message = f"{option} is above the limit {field} = {most}"
                raise table.table("options").error(option, message)
    about, allowed = table.text("about") or "", tuple(table.texts("allow"))
    return BotPlan(name, spec, ruleset, rulesets, settings, about, limits, allowed)
