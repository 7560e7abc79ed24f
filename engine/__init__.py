"""Games, searches and engines. The names here are the public surface for plug-ins."""

import os

from turnwire.engine.players.interface import Engine
from turnwire.engine.players.spec import open_engine
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.registry import new_game
from turnwire.engine.search.control import Control
from turnwire.protocol.errors import Code, TurnwireError, illegal
from turnwire.protocol.options import Option
from turnwire.protocol.values import Clock, Decision, Info, Limit, Line, Outcome, Solution
from turnwire.protocol.view import View

# ONNX Runtime reads this as it is imported, and otherwise writes a device id and reports its use.
# It is set here so that it also holds for plug-ins, and for the programs that we start.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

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
