"""Takes the fingerprint of each engine that is started for a player."""

import os
import time
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from turnwire.clients.tournament.fingerprint import (
    COMMIT,
    IDENTITY,
    Fingerprint,
    Part,
    describe_changes,
    with_outputs,
)
from turnwire.clients.tournament.fingerprints.files import digest_of_file, digest_of_text, file_stat
from turnwire.clients.tournament.fingerprints.inputs import (
    Input,
    command_inputs,
    named_input,
    plugin_inputs,
)
from turnwire.clients.tournament.fingerprints.tracker import FileStats, InputTracker
from turnwire.clients.tournament.plan import ENVIRONMENT, Player
from turnwire.clients.tournament.results import full_name
from turnwire.engine.players.commits.build import network_of, with_network
from turnwire.engine.players.commits.git_spec import BuildRecipe
from turnwire.engine.players.foreign.process import Launched
from turnwire.engine.players.interface import Engine
from turnwire.engine.support.processes.programs import program_name
from turnwire.engine.support.redaction import conceal, conceal_traffic, is_secret

NETWORK = "network"
"""The label of the file that a `git:` player's build embeds."""
_GONE = Part("")
"""Stands for a missing file. A file that vanishes as its program starts keeps its old digest."""


class _EngineStart(NamedTuple):
    """The inputs as they were when an engine was started."""

    fingerprint: Fingerprint
    runs: int
    """How many times the engine's program had been started by then."""


class PlayerFingerprinter:
    """Keeps the fingerprints of one player's engines.

    A running engine keeps the fingerprint that it started with, even if its program is replaced.
    """

    def __init__(self, player: Player, salt: str, folder: Callable[[], str | None]) -> None:
        self._player = player
        self._folder = folder
        self._tracker = InputTracker(self._inputs, salt)
        self._defaults: dict[str, str] = {}
        """The defaults of the engine's text options, which may name files too."""
        self._starts = WeakKeyDictionary[Engine, _EngineStart]()
        self.has_started = self._has_played = False
        self._name = ""

    async def start(self, open_engine: Callable[[], Awaitable[Engine]]) -> Engine:
        """Starts an engine. Starts it once more if its files were replaced during the start."""
        for may_retry in (True, False):
            before, began = await self._tracker.read(), time.time_ns()
            stats = {} if self.has_started else self._tracker.data_stats()
            engine = await open_engine()
            try:
                await self._tracker.detect_outputs(stats)
                await self._learn_defaults(engine, began)
                after = await self._tracker.read()
            except BaseException:
                await engine.close()
                raise
            self.has_started, self._name = True, full_name(engine)
            after = after | {k: p for k, p in before.items() if not after.get(k, _GONE).digest}
            changes = describe_changes(before, {label: after[label] for label in before})
            if not (changes and may_retry):
                break
            await engine.close()
        self._starts[engine] = _EngineStart(after, _runs(engine))
        return engine

    async def refresh(self) -> None:
        await self._tracker.refresh()

    def is_current(self, engine: Engine) -> bool:
        """Returns False if a data file has changed, since the engine may or may not reread it."""
        return self._tracker.has_same_data(self._starts[engine].fingerprint)

    def begin_game(self) -> FileStats:
        """Returns the argument for `end_game`. Only the first game is watched for outputs."""
        return {} if self._has_played else self._tracker.data_stats()

    async def end_game(self, engine: Engine, stats: FileStats) -> Fingerprint:
        """Returns the fingerprint of the engine that played the game."""
        await self._tracker.detect_outputs(stats)
        await self._tracker.refresh()
        self._has_played = True
        if self._starts[engine].runs != _runs(engine):  # The program died and was restarted.
            self._starts[engine] = _EngineStart(await self._tracker.read(), _runs(engine))
        return self.fingerprint(engine)

    def fingerprint(self, engine: Engine) -> Fingerprint:
        started = with_outputs(self._starts[engine].fingerprint, self._tracker.fingerprint)
        return self._complete(started, full_name(engine))

    async def without_engine(self) -> Fingerprint:
        """Returns the fingerprint for a failed start: the current files, and the last name seen."""
        return self._complete(await self._tracker.read(), self._name)

    def _complete(self, inputs: Fingerprint, name: str) -> Fingerprint:
        # A build's name may have its day or machine, and a stranger's could stop the event.
        if self._player.commit or self._player.sandbox:
            return inputs
        spec = self._player.spec
        networks = {"networks": _shipped_networks()} if spec.lower() == "builtin" else {}
        return {IDENTITY: identity(spec, name), **networks, **inputs}

    async def _learn_defaults(self, engine: Engine, began: int) -> None:
        player = self._player
        if self.has_started or player.commit or player.sandbox or not isinstance(engine, Launched):
            return
        texts = (option for option in engine.options if option.kind == "text")
        self._defaults = {
            o.name: str(o.default) for o in texts if o.default and not is_secret(o.name)
        }
        paths = (named_input("", *option, self._folder()).path for option in self._defaults.items())
        written = [path for path in paths if (now := file_stat(path)) and now.modified >= began]
        await self._tracker.add_outputs(written)

    def _inputs(self) -> Iterator[Input]:
        """Yields the player's inputs. Files that its `writes` word names are treated as logs."""
        folder = self._folder()
        outputs = written_files(self._player, folder)
        for given in self._given_inputs(folder):
            is_output = bool(outputs) and os.path.realpath(given.path) in outputs
            yield given._replace(is_log=True) if is_output else given

    def _given_inputs(self, folder: str | None) -> Iterator[Input]:
        for name, value in self._defaults.items():
            yield named_input(_label(name), name, conceal(value), folder)
        yield from player_inputs(self._player, folder)


def written_files(player: Player, folder: str | None) -> set[str]:
    """Returns the real paths of the files that a player's word `writes` names."""
    names = filter(None, str(player.words.get("writes", "")).split(os.pathsep))
    return {os.path.realpath(named_input("", "", name, folder).path) for name in names}


def player_inputs(player: Player, folder: str | None) -> Iterator[Input]:
    """Yields the inputs in a player's command, options and words. A remote engine has no files."""
    scheme, _, rest = player.spec.partition(":")
    if player.submission:  # Its command is a stranger's, and names no file of ours.
        yield Input("submission", player.submission)
    elif player.commit:
        yield Input(COMMIT, player.commit.hash)
        if network := network_of(BuildRecipe.of(player.words)):
            yield Input(NETWORK, network, network)
            # Each machine keeps the network in a place of its own.
            build = with_network(str(player.words["build"]), "")
            player = replace(player, words={**player.words, "build": build})
    elif rest and not player.is_remote and scheme.lower() != "python":
        yield Input("dialect", scheme.lower())
        yield from command_inputs(rest, folder)
    else:
        shown = conceal(player.spec)
        yield Input("engine", shown, secret=player.spec if shown != player.spec else "")
    if scheme.lower() == "python":
        yield from plugin_inputs(rest.strip().rpartition(":")[0])
    hidden = player.concealed().settings
    for name, raw in player.settings.items():
        if name == "writes" and name in player.words:  # It may be added to a resumed event.
            continue
        label = name if name in player.words else _label(name.removeprefix("option."))
        found = named_input(label, name, str(raw), folder)
        if label in BuildRecipe._fields:  # `run` may name a program that differs by machine.
            found = found._replace(path="")
        if hidden[name] != str(raw):
            may_name_file = name.startswith(ENVIRONMENT) and not is_secret(name)
            path = found.path if may_name_file else ""
            found = found._replace(text=str(hidden[name]), path=path, secret=str(raw))
        yield found._replace(path="") if player.is_remote else found


@lru_cache(256)
def identity(spec: str, name: str) -> Part:
    """Returns the part for the name that an engine reports.

    The part is empty for a program that reports none, and so is named after its command.
    """
    unnamed = program_name(spec.partition(":")[2])
    return Part("" if name in (unnamed, unnamed.partition(" ")[0]) else conceal_traffic(name))


def _label(option: str) -> str:
    """Returns an option's label, which is the same for every spelling of its name."""
    return "option " + option.lower().replace(" ", "-").replace("_", "-")


def _runs(engine: Engine) -> int:
    transcript = engine.launch.transcript if isinstance(engine, Launched) else None
    return transcript.runs if transcript else 0


@cache
def _shipped_networks() -> Part:
    paths = sorted(Path(str(files("turnwire.engine")), "games").rglob("network.*"))
    digests = (digest_of_file(str(path)) for path in paths if path.suffix in (".bin", ".onnx"))
    return Part("network.*", digest_of_text(" ".join(digests)))
