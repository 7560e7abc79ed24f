"""Plug-ins for matches. Each lost game starts a process, so this module imports little."""

import threading

from turnwire.engine import Engine


def sleeps(game, limit):
    threading.Event().wait()


class Dormant(Engine):
    async def think(self, game, limit, control):
        threading.Event().wait()


def sound(game, limit):
    return game.legal()[0]
