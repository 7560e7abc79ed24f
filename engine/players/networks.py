"""The network that `builtin`'s option names: none, a shipped one, or a user's file."""

from __future__ import annotations

import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from turnwire.engine.rules.game import Game
from turnwire.engine.search.searcher import Searcher
from turnwire.engine.support.threads.background import run_in_thread
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.options import Option

if TYPE_CHECKING:
    from turnwire.engine.search.network.file import Network

AUTO, NONE = "auto", "none"
OPTION = Option(
    "network",
    "text",
    AUTO,
    "For the Monte Carlo search: auto, none, or a file that `turnwire train` made.",
    choices=(AUTO, NONE),
)

_shipped: dict[Path, Network] = {}


class NetworkChoice:
    """One engine's choice. A file is read once, when it is named, so training may replace it."""

    def __init__(self) -> None:
        self._is_auto = True
        self._named: Network | None = None

    async def choose(self, value: str) -> None:
        word = value.strip().lower() or AUTO
        self._named = None if word in (AUTO, NONE) else await _read(os.path.expanduser(value))
        self._is_auto = word == AUTO

    def require(self, game: Game, searcher: type[Searcher]) -> None:
        if self._named and not searcher.takes_network:
            message = f"the search of {game.name} takes no network; set network to auto or none"
            raise TurnwireError(Code.UNSUPPORTED, message)
        if self._named:
            self._named.require(game.name)

    async def network(
        self, game: Game, searcher: type[Searcher], *, strongest: bool
    ) -> Network | None:
        """Returns the network to use. `auto` gives a shipped one only for `strongest` play."""
        self.require(game, searcher)
        path = searcher.shipped_network(game) if self._is_auto and strongest else None
        if not (path and _has_runtime()):
            return self._named
        if path not in _shipped:
            _shipped.setdefault(path, await _read(path))
        return _shipped[path]


@cache
def _has_runtime() -> bool:
    """Tells whether ONNX Runtime is installed. The newest Python may have no build of it yet."""
    return find_spec("onnxruntime") is not None


async def _read(path: str | Path) -> Network:
    if not _has_runtime():
        raise TurnwireError(Code.UNSUPPORTED, "a network needs the package onnxruntime")

    def read() -> Network:
        try:
            from turnwire.engine.search.network.file import read_network  # It is slow to import.
        except ImportError as error:
            advice = "on Windows it needs the Visual C++ Redistributable; or set network=none"
            cause = f"ONNX Runtime does not load ({error}): {advice}"
            raise TurnwireError(Code.UNSUPPORTED, cause) from None
        return read_network(path)

    return await run_in_thread(read, "reading a network")
