"""Takes the fingerprint of an event's rules, and checks it before stored games are replayed."""

import asyncio
import os
import re
from collections.abc import Sequence
from pathlib import Path

from turnwire.clients.tournament.fingerprint import SOURCE, Fingerprint, Part, describe_changes
from turnwire.clients.tournament.fingerprints.files import digest_of_text
from turnwire.clients.tournament.fingerprints.inputs import (
    command_inputs,
    module_parts,
    source_parts,
)
from turnwire.clients.tournament.fingerprints.tracker import FileStats, InputTracker
from turnwire.engine.rules.registry import find_ruleset, is_built_in, new_game
from turnwire.engine.rules.user_rules import source_of, sources
from turnwire.protocol import VERSION
from turnwire.protocol.errors import Code, TurnwireError, shown
from turnwire.protocol.words import read_ruleset

_LIBRARIES = {"fairy": "pyffish", "spiel": "open-spiel"}
"""The package that provides the rulesets with each prefix."""


class RulesFingerprinter:
    """Keeps the fingerprint of the rules up to date.

    Only a referee can change while an event runs, since its program is started many times.
    """

    def __init__(self, ruleset: str, salt: str) -> None:
        self._ruleset = ruleset
        source = source_of(read_ruleset(ruleset)[0])
        command = source.where.partition(":")[2] if source and source.kind == "referee" else ""
        self._referee = InputTracker(lambda: command_inputs(command, None), salt)
        self._loaded: Fingerprint | None = None
        self._has_played = False

    async def fingerprint(self) -> Fingerprint:
        if self._loaded is None:
            await self._referee.read()
            self._loaded = await asyncio.to_thread(_loaded_parts, self._ruleset)
        await self._referee.refresh(code=True)
        return self._loaded | self._referee.fingerprint

    async def begin_game(self) -> FileStats:
        """Returns the argument for `end_game`. Only the first game is watched for outputs."""
        if self._has_played:
            return {}
        await self.fingerprint()
        return self._referee.data_stats()

    async def end_game(self, stats: FileStats) -> Fingerprint:
        await self._referee.detect_outputs(stats)
        self._has_played = True
        return await self.fingerprint()


def require_rules(ruleset: str, used: Sequence[Fingerprint] = ()) -> str | None:
    """Raises an error unless the rules that stored games `used` are available to replay them.

    The name alone is not enough, since it may now lead to a different ruleset. Returns a warning if
    the files of the rules have changed since the games were played.
    """
    name = read_ruleset(ruleset)[0]
    try:
        is_available = find_ruleset(name).name.lower() == name.lower()
    except TurnwireError as error:
        # Without a prefix, a missing extra is that of some other ruleset of the same name.
        if error.code != Code.NOT_FOUND and (":" in name or error.code != Code.UNSUPPORTED):
            raise
        is_available = False
    if not is_available or (any(SOURCE in then for then in used) and not source_of(name)):
        cause = (
            f"the games were played by the rules {shown(name)}, which are not installed; give "
            "the --ruleset FILE.py, --variants or --referee that they were played with"
        )
        raise TurnwireError(Code.NOT_FOUND, cause)
    now = {label: part for label, part in _loaded_parts(ruleset).items() if part.is_file}
    differing = [
        describe_changes({k: p for k, p in then.items() if k in now}, now) for then in used if then
    ]
    if changes := next(filter(None, differing), None):
        return f"Some games were played by other rules than these: {'; '.join(changes)}."
    return None


def _loaded_parts(ruleset: str) -> Fingerprint:
    """Returns the fingerprint of the rules that run in this process, which excludes a referee."""
    name = read_ruleset(ruleset)[0]
    if source := source_of(name):
        if source.kind == "referee":
            return {}
        path = Path(source.where)
        _, *beside = source_parts(path, path.parent).items()
        return {SOURCE: Part(path.name, digest_of_text(source.text)), **dict(beside)}
    prefix, _, bare = name.rpartition(":")
    if not (is_built_in(name) or prefix in _LIBRARIES):
        return module_parts(type(new_game(ruleset)).__module__)
    parts = {"version of Turnwire": Part(VERSION)}
    if library := _LIBRARIES.get(prefix):
        from importlib.metadata import version  # It is slow to import.

        parts[f"version of {library}"] = Part(version(library))
    section = re.compile(rf"^\s*\[\s*{re.escape(bare)}\s*[]:]", re.IGNORECASE | re.MULTILINE)
    for ini in sources() if prefix == "fairy" else ():
        if ini.kind == "variants" and section.search(ini.text):
            parts["variants"] = Part(os.path.basename(ini.where), digest_of_text(ini.text))
    return parts
