"""The commands' event loop starts programs without forking this process."""

import asyncio
import os
import sys

import psutil
import pytest

from tests.support import posix_only
from turnwire.engine.players.foreign.process import Process
from turnwire.engine.support.event_loop import run
from turnwire.protocol.errors import TurnwireError

pytestmark = posix_only  # Windows has no uvloop.


def test_a_program_is_started_without_a_fork():
    forks = []
    os.register_at_fork(before=lambda: forks.append("fork"))

    async def echo():
        process = Process("cat")
        await process.start()
        process.send("hello")
        line = await process.expect(str, 60, "a line")
        await process.close(60)
        return line, process.status

    assert run(echo()) == ("hello", 0)
    assert not forks


def test_a_plug_in_may_use_asyncios_streams():
    async def shout():
        source = "import sys; print(sys.stdin.read().upper(), file=sys.stderr); sys.exit(3)"
        pipes = dict.fromkeys(["stdin", "stderr"], asyncio.subprocess.PIPE)
        process = await asyncio.create_subprocess_exec(sys.executable, "-c", source, **pipes)
        return await process.communicate(b"a" * 1_000_000), process.returncode

    assert run(shout()) == ((None, b"A" * 1_000_000 + b"\n"), 3)


def test_nothing_is_left_of_a_start_that_fails_or_is_cancelled(tmp_path):
    (tmp_path / "broken").write_text("#!/no/such/interpreter\n")
    (tmp_path / "broken").chmod(0o755)

    async def start_both():
        before = psutil.Process().num_fds()
        with pytest.raises(TurnwireError, match="cannot start"):
            await Process(str(tmp_path / "broken")).start()
        assert psutil.Process().num_fds() <= before
        process = Process("sleep 600")
        starting = asyncio.create_task(process.start())
        await asyncio.sleep(0)
        starting.cancel()
        assert await process.wait(60)
        return process.status

    assert run(start_both()) == -9
