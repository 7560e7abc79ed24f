"""The saboteur as a `python:` player. `Saboteur__asked__exit` is the class for one step and way."""

import ctypes
import os
import sys

from tests.engine.driver.saboteur import Plot
from turnwire.engine import Code, Decision, Engine, Info, Line, Option, TurnwireError


class Saboteur(Engine):
    options = (Option("Knob", "int", 1),)

    def at(self, step):
        way = self.plot.at(step)
        if way == "refuse":
            raise TurnwireError(Code.UNSUPPORTED, "I would rather not")
        if way == "forge":
            from turnwire.engine.rules.faults import RulesError

            raise RulesError(Code.INTERNAL, "it is all the rules' fault")
        if way == "raise":
            sys.exit(0)
        if way == "freeze":  # while it holds Python's lock
            ctypes.PyDLL(None).sleep(600)
        return way

    async def open(self):
        marker = os.path.join(os.environ["SABOTAGE"], f"python-{self.step}-{self.way}")
        self.plot = Plot("python", self.step, self.way, marker)
        self.at("start")

    async def configure(self, name, value):
        self.at("options")

    async def new_game(self, game):
        self.at("new-game")

    async def think(self, game, limit, control):
        score = "much" if self.at("asked") == "bad-score" else 0
        return Decision(self.plot.move(), Info(lines=(Line((), score),)))

    async def end_game(self, game, outcome):
        self.at("quitting")


def __getattr__(name):
    if not name.startswith("Saboteur__"):
        raise AttributeError(name)
    _, step, way = name.split("__")
    return type(name, (Saboteur,), {"step": step.replace("_", "-"), "way": way.replace("_", "-")})


def looks_ahead(game, limit):
    game.play(move := game.legal()[0])
    return move


class Locked(Engine):
    """It crashes, and leaves a lock that keeps it from starting again."""

    def __init__(self):
        super().__init__()
        os.mkdir(os.environ["SABOTAGE"])

    async def think(self, game, limit, control):
        os._exit(1)


class Learner(Engine):
    """It adds to its book after each game but the first, and says all that it has been given."""

    options = (Option("book", "text"), Option("api-key", "text"))
    games = 0

    async def think(self, game, limit, control):
        return Decision(self.setting("api-key") or "resign")

    async def end_game(self, game, outcome):
        self.games += 1
        if self.games > 1 and self.setting("book"):
            with open(self.setting("book"), "a") as book:
                book.write("a lesson\n")
