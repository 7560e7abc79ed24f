"""What comes before the first round: checking the game, and creating or resuming the run."""

from pathlib import Path

from turnwire.clients.training.network.model import Weights
from turnwire.clients.training.network.transfer import read_weights
from turnwire.clients.training.store.folder import BEST, TrainingFolder
from turnwire.clients.training.store.history import History
from turnwire.engine.rules.game import Game
from turnwire.engine.search.network.file import MAX_BYTES, Network
from turnwire.engine.support.text import read_bytes
from turnwire.protocol.errors import Code, TurnwireError

_DEFAULT_SIZE = (4, 32)
_HEAD_START = 200_000
"""The positions credited to a run that starts from a network, which is about an hour's worth.
The small rounds and high learning rate of a new run would spoil a good network."""


def require_trainable(game: Game) -> None:
    if len(game.players) != 2:
        raise TurnwireError(Code.UNSUPPORTED, f"{game.name} has one player; training needs two")
    if not game.searcher().takes_network:
        message = f"{game.name} has a search of its own, which takes no such network"
        raise TurnwireError(Code.UNSUPPORTED, message)
    if game.over:
        raise TurnwireError(Code.GAME_OVER, f"{game.ruleset} is over before its first move")


def borrow_weights(path: Path) -> Weights:
    """Returns the weights in a network's file, which may be for another game."""
    data = read_bytes(path, MAX_BYTES)
    Network(data, str(path))  # this refuses a file that is no network
    if weights := read_weights(data):
        return weights
    raise TurnwireError(Code.UNSUPPORTED, f"{path}: its layers are not those of `turnwire train`")


def start_or_resume(
    folder: TrainingFolder, game: Game, size: tuple[int, int] | None, start: Path | None
) -> History:
    """Returns the history of the folder's run, which is created if the folder has none.

    If no round is finished yet, the network in the file `start` becomes the run's best.
    """
    history = folder.read_history()
    data = read_bytes(start, MAX_BYTES) if start else b""
    network = Network(data, str(start)) if start else None
    if network:
        network.require(game.name)
    if history is None:
        vocabulary = network.vocabulary if network else game.searcher().vocabulary(game)
        history = History(
            game.ruleset, vocabulary, size or _DEFAULT_SIZE, _HEAD_START if start else 0
        )
        folder.write_history(history)
    if history.ruleset != game.ruleset:
        cause = f"it trains {history.ruleset}, not {game.ruleset}; name another folder"
        raise TurnwireError(Code.BAD_ARGUMENT, f"{folder.path}: {cause}")
    if start and not history.rounds:
        folder.write(BEST, data)
    history.size = size or history.size
    return history
