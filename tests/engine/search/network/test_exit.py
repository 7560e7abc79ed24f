"""A process may exit while a search of its own is still inside ONNX Runtime."""

import subprocess
import sys

SCRIPT = """
import asyncio, threading
from turnwire.engine import Control, Limit, new_game, open_engine

async def search():
    engine = await open_engine("builtin", {"threads": 2})
    control = Control(lambda info: info.nodes > 50 and under_way.set(), 0.01)
    await engine.think(new_game("go size=9"), Limit(endless=True), control)

under_way = threading.Event()
threading.Thread(target=asyncio.run, args=[search()], daemon=True).start()
under_way.wait()
"""


def test_it_is_not_aborted():
    for _ in range(3):
        done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
