"""Searches meet stops, a stalling reader, the end of input and a close, in any order."""

import asyncio
import random
import re

import pytest

from tests.server.wire import Wire
from turnwire.server.service import Bot

TEXT = ["genmove nodes=30", "analyze interval=0", "lz-analyze 1", "stop", "undo", "nonsense"]
TEXT += ["perft 30\n# interrupt", "bot default", "name" + " " * 5000, "clear_board"]
UCI = ["go depth 2", "go infinite", "go ponder depth 2", "ponderhit", "stop", "isready"]
UCI += ["position startpos moves e2e4", "ucinewgame", "debug" + " " * 5000]
CECP = ["new\nsd 2", "go", "force", "?", "analyze", "exit", "hard", "undo", "ping 1", "e2e4"]


def script(dialect, dice):
    """The lines of a session, and a check that each which is owed a reply got just one."""
    lines = dice.choices({"text": TEXT, "uci": UCI, "xboard": CECP}[dialect], k=12)

    def check(output):
        if dialect == "text":
            assert re.findall(r"^[=?](\d+)", output, re.M) == [str(n) for n in range(len(lines))]
        assert output.count("bestmove") == sum(line.startswith("go ") for line in lines)
        assert output.count("readyok") == lines.count("isready")
        assert output.count("pong 1") == lines.count("ping 1")

    numbered = [f"{number} {line}" for number, line in enumerate(lines)]
    body = numbered if dialect == "text" else [dialect, *lines]
    return "\n".join(["auth t", "", "bot default", *body]).encode(), check


@pytest.mark.parametrize("dialect", ["text", "uci", "xboard"])
async def test_every_command_is_answered_once_and_no_task_is_left(dialect, caplog):
    for seed in range(30):
        dice = random.Random(seed)
        ruleset = "go size=5" if dialect == "text" else "chess"
        wire = Wire("t", Bot("builtin", ruleset, {"hash": 1, "move-time": 5}))
        data, check = script(dialect, dice)
        while data:
            size = dice.choice([1, 3, 20, 60, 6000])
            wire.connection.feed(data[:size])
            data = data[size:]
            await asyncio.sleep(dice.choice([0, 0, 0.002]))
            wire.connection.set_writable(dice.random() < 0.7)
        wire.connection.set_writable(True)
        if seed % 3:
            check((await wire.finish()).decode())
        else:
            wire.connection.close()
            await wire.finish()
        await asyncio.sleep(0)
        assert asyncio.all_tasks() == {asyncio.current_task()}, seed
    assert not caplog.records
