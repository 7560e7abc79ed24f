"""The fingerprint of each engine that plays for one player."""

import os
import time
from collections.abc import Awaitable, Callable, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from turnwire.clients.tournament.fingerprint import (
    IDENTITY,
    Fingerprint,
    Part,
    changes,
    with_outputs,
)
from turnwire.clients.tournament.fingerprints.files import digest_of_file, digest_of_text, stamp_of
from turnwire.clients.tournament.fingerprints.inputs import (
    Input,
    command_inputs,
    named_input,
    plugin_inputs,
)
from turnwire.clients.tournament.fingerprints.watch import Stamps, Watch
from turnwire.clients.tournament.plan import ENVIRONMENT, Player
from turnwire.clients.tournament.results import full_name
from turnwire.engine.players.foreign.command import Launched, program_name
from turnwire.engine.players.interface import Engine
from turnwire.engine.support.redaction import conceal, conceal_traffic, is_secret

_GONE = Part("")
"""A file that vanishes as a program starts is taken to have been read as it was."""


class _Start(NamedTuple):
    """What an engine was started from."""

    fingerprint: Fingerprint
    runs: int
    """How often its program had been started by then."""


class PlayerWatch:
    """A running program stays the build that it was started as, whatever becomes of its file."""

    def __init__(self, player: Player, salt: str, folder: Callable[[], str | None]) -> None:
        self._player = player
        self._folder = folder
        self._watch = Watch(self._inputs, salt)
        self._defaults: dict[str, str] = {}
        """Those of its options of text, which may name files too."""
        self._starts = WeakKeyDictionary[Engine, _Start]()
        self.has_started = self._has_played = False
        self._name = ""

    async def start(self, open_engine: Callable[[], Awaitable[Engine]]) -> Engine:
        """Start an engine, and once more if its files were replaced as it started."""
        for may_retry in (True, False):
            before, began = await self._watch.read(), time.time_ns()
            trial = {} if self.has_started else self._watch.begin_trial()
            engine = await open_engine()
            try:
                await self._watch.end_trial(trial)
                await self._learn_defaults(engine, began)
                after = await self._watch.read()
            except BaseException:
                await engine.close()
                raise
            self.has_started, self._name = True, full_name(engine)
            after = after | {k: p for k, p in before.items() if not after.get(k, _GONE).digest}
            if not (may_retry and changes(before, {label: after[label] for label in before})):
                break
            await engine.close()
        self._starts[engine] = _Start(after, _runs(engine))
        return engine

    async def refresh(self) -> None:
        await self._watch.refresh()

    def is_current(self, engine: Engine) -> bool:
        """False once a file of data has changed, since the engine may or may not read it again."""
        return self._watch.has_same_data(self._starts[engine].fingerprint)

    def begin_game(self) -> Stamps:
        return {} if self._has_played else self._watch.begin_trial()

    async def end_game(self, engine: Engine, trial: Stamps) -> Fingerprint:
        """What played. A program that died between two games has been started again by itself."""
        await self._watch.end_trial(trial)
        await self._watch.refresh()
        self._has_played = True
        if self._starts[engine].runs != _runs(engine):
            self._starts[engine] = _Start(await self._watch.read(), _runs(engine))
        return self.fingerprint(engine)

    def fingerprint(self, engine: Engine) -> Fingerprint:
        started = with_outputs(self._starts[engine].fingerprint, self._watch.fingerprint)
        return self._complete(started, full_name(engine))

    async def without_engine(self) -> Fingerprint:
        """For a game in which it failed to start: its files as they are, under its last name."""
        return self._complete(await self._watch.read(), self._name)

    def _complete(self, inputs: Fingerprint, name: str) -> Fingerprint:
        spec = self._player.spec
        networks = {"networks": _shipped_networks()} if spec.lower() == "builtin" else {}
        return {IDENTITY: identity(spec, name), **networks, **inputs}

    async def _learn_defaults(self, engine: Engine, began: int) -> None:
        if self.has_started or not isinstance(engine, Launched):
            return
        texts = (option for option in engine.options if option.kind == "text")
        self._defaults = {
            o.name: str(o.default) for o in texts if o.default and not is_secret(o.name)
        }
        paths = (
            named_input("", *default, self._folder()).path for default in self._defaults.items()
        )
        await self._watch.add_outputs(
            [path for path in paths if (stamp := stamp_of(path)) and stamp.modified >= began]
        )

    def _inputs(self) -> Iterator[Input]:
        """A file that the word `writes` names is treated as a log is."""
        folder, written = self._folder(), str(self._player.words.get("writes", ""))
        outputs = {
            os.path.realpath(named_input("", "", name, folder).path)
            for name in filter(None, written.split(os.pathsep))
        }
        for given in self._given_inputs(folder):
            is_output = bool(outputs) and os.path.realpath(given.path) in outputs
            yield given._replace(is_log=True) if is_output else given

    def _given_inputs(self, folder: str | None) -> Iterator[Input]:
        for name, value in self._defaults.items():
            yield named_input(_label(name), name, conceal(value), folder)
        yield from player_inputs(self._player, folder)


def player_inputs(player: Player, folder: str | None) -> Iterator[Input]:
    """Its command, its options and its words. The files of a remote engine are not ours to see."""
    scheme, _, rest = player.spec.partition(":")
    if rest and not player.is_remote and scheme.lower() != "python":
        yield Input("dialect", scheme.lower())
        yield from command_inputs(rest, folder)
    else:
        shown = conceal(player.spec)
        yield Input("engine", shown, secret=player.spec if shown != player.spec else "")
    if scheme.lower() == "python":
        yield from plugin_inputs(rest.strip().rpartition(":")[0])
    hidden = player.concealed().settings
    for name, raw in player.settings.items():
        if name == "writes" and name in player.words:  # it may be added when an event is resumed
            continue
        label = name if name in player.words else _label(name.removeprefix("option."))
        found = named_input(label, name, str(raw), folder)
        if hidden[name] != str(raw):
            may_name_file = name.startswith(ENVIRONMENT) and not is_secret(name)
            path = found.path if may_name_file else ""
            found = found._replace(text=str(hidden[name]), path=path, secret=str(raw))
        yield found._replace(path="") if player.is_remote else found


@lru_cache(256)
def identity(spec: str, name: str) -> Part:
    """What an engine says of itself. A program that says nothing is named after its command."""
    unnamed = program_name(spec.partition(":")[2])
    return Part("" if name in (unnamed, unnamed.partition(" ")[0]) else conceal_traffic(name))


def _label(option: str) -> str:
    """The same for each way of spelling an option's name."""
    return "option " + option.lower().replace(" ", "-").replace("_", "-")


def _runs(engine: Engine) -> int:
    transcript = engine.launch.transcript if isinstance(engine, Launched) else None
    return transcript.runs if transcript else 0


@cache
def _shipped_networks() -> Part:
    paths = sorted(Path(str(files("turnwire.engine")), "games").rglob("network.*"))
    digests = (digest_of_file(str(path)) for path in paths if path.suffix in (".bin", ".onnx"))
    return Part("network.*", digest_of_text(" ".join(digests)))
