"""Games, searches and engines. The names here are the public surface for plug-ins."""

from turnwire.engine.games import new_game
from turnwire.engine.games.game import Game
from turnwire.engine.interface import Control, Engine
from turnwire.engine.spec import open_engine
from turnwire.protocol.errors import Code, TurnwireError, illegal
from turnwire.protocol.options import Option
from turnwire.protocol.values import Clock, Decision, Info, Limit, Line, Outcome, Solution
from turnwire.protocol.view import View

__all__ = [
    "Clock",
    "Code",
    "Control",
    "Decision",
    "Engine",
    "Game",
    "Info",
    "Limit",
    "Line",
    "Option",
    "Outcome",
    "Solution",
    "TurnwireError",
    "View",
    "illegal",
    "new_game",
    "open_engine",
]
