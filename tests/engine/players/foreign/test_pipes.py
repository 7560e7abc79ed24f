"""A program's lines are the same whether or not they go round the event loop."""

import asyncio
import random
import shlex
import sys
import time

import pytest

from tests.support import posix_only
from turnwire.engine.players.foreign.process import Launch, Process
from turnwire.engine.players.foreign.traffic import TrafficLog, Transcript
from turnwire.engine.support.event_loop import run
from turnwire.protocol.errors import TurnwireError

pytestmark = posix_only
both_loops = pytest.mark.parametrize("run", [run, asyncio.run], ids=["uvloop", "asyncio"])


async def started(command, log=None):
    process = Process(command, Launch(transcript=Transcript("x", log), may_block=True))
    await process.start()
    return process


async def answer(process, read=str):
    found = process.answer_at_once(read)
    return await process.expect(read, 60, "a line") if found is None else found


@both_loops
def test_an_answer_can_come_without_a_turn_of_the_loop(run):
    async def echo():
        log = TrafficLog()
        process = await started("cat", log)
        process.send("hello")
        while (line := process.answer_at_once(str)) is None:
            pass
        await process.close()
        return line, [line.split("] ")[1] for line in log.take().decode().splitlines()[1:3]]

    assert run(echo()) == ("hello", ["> hello", "< hello"])


@both_loops
def test_lines_keep_their_order_even_when_they_overfill_the_pipes(run):
    async def echo():
        chance, process = random.Random(1), await started("cat")
        for _ in range(40):
            lengths = [chance.choice([0, 5, 20_000, 100_000]) for _ in range(3)]
            lines = [f"{place}{'é' * length}" for place, length in enumerate(lengths)]
            for line in lines:
                process.send(line)
            assert [await answer(process) for _ in lines] == lines
        await process.close()

    run(echo())


@both_loops
def test_a_flood_is_left_to_the_loop(run):
    async def flood():
        process = await started("yes")
        assert await answer(process) == "y"
        assert process.answer_at_once(lambda line: None) is None
        await process.close(0)

    run(flood())


@both_loops
def test_a_crash_is_told_with_all_that_was_printed_on_stderr(run):
    async def crash():
        source = "import sys; input(); sys.exit('x' * 300_000 + 'no weights')"
        process = await started(shlex.join([sys.executable, "-c", source]))
        process.send("go")
        with pytest.raises(TurnwireError, match=r"exited with status 1.*no weights$"):
            await answer(process)
        process.send("writing to the dead is harmless")
        assert process.answer_at_once(str) is None

    run(crash())


async def test_the_loop_is_never_held_up_unless_that_is_allowed():
    process = Process("cat")
    await process.start()
    process.send("hello")
    assert [process.answer_at_once(str) for _ in range(100)] == [None] * 100
    assert await process.expect(str, 60, "a line") == "hello"
    await process.close()


@both_loops
def test_a_direct_read_never_overtakes_what_the_loop_has_read(run):
    async def count():
        process, lines = await started("cat"), []
        for number in range(200):
            process.send(str(number))
            for _ in range(number % 4):  # The loop may have read the echo, and not delivered it.
                time.sleep(0.001)
                await asyncio.sleep(0)
            process.send("next")
            await answer(process, lambda line: lines.append(line) or line == "next" or None)
        await process.close()
        return lines

    assert run(count()) == [line for number in range(200) for line in (str(number), "next")]
