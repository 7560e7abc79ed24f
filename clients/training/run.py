"""Beginning a run in its folder, or taking one up again."""

from pathlib import Path

from turnwire.clients.training.folder import BEST, HISTORY, Folder
from turnwire.clients.training.history import History
from turnwire.clients.training.inheritance import weights_in
from turnwire.clients.training.model import Weights
from turnwire.engine.rules.game import Game
from turnwire.engine.search.network.file import MAX_BYTES, Network
from turnwire.engine.support.text import read_bytes
from turnwire.protocol.errors import Code, TurnwireError

FIRST_SIZE = (4, 32)
_HEAD_START = 200_000
"""About an hour's. A beginner's small rounds and long steps would spoil a good network."""


def require_trainable(game: Game) -> None:
    if len(game.players) != 2:
        raise TurnwireError(Code.UNSUPPORTED, f"{game.name} has one player; training needs two")
    if not game.searcher().takes_network:
        message = f"{game.name} has a search of its own, which takes no such network"
        raise TurnwireError(Code.UNSUPPORTED, message)
    if game.over:
        raise TurnwireError(Code.GAME_OVER, f"{game.ruleset} is over before its first move")


def borrow(path: Path) -> Weights:
    Network(data := read_bytes(path, MAX_BYTES), str(path))
    if weights := weights_in(data):
        return weights
    raise TurnwireError(Code.UNSUPPORTED, f"{path}: its layers are not those of `turnwire train`")


def take_up(
    folder: Folder, game: Game, size: tuple[int, int] | None, start: Path | None
) -> History:
    """A new run begins with the games of the network `start`, if there is one."""
    history, data = folder.history(), start and read_bytes(start, MAX_BYTES)
    network = Network(data or b"", str(start)) if start else None
    if network:
        network.require(game.name)
    if history is None:
        vocabulary = network.vocabulary if network else game.searcher().vocabulary(game)
        history = History(game.ruleset, vocabulary, size or FIRST_SIZE, _HEAD_START if data else 0)
        folder.write(HISTORY, history.dumps().encode())
    if history.ruleset != game.ruleset:
        cause = f"it trains {history.ruleset}, not {game.ruleset}; name another folder"
        raise TurnwireError(Code.BAD_ARGUMENT, f"{folder.path}: {cause}")
    if data and not history.rounds:
        folder.write(BEST, data)
    history.size = size or history.size
    return history
