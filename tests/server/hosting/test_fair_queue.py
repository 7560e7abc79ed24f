"""The queue in which strangers' work takes turns."""

import asyncio

import pytest

from turnwire.protocol.errors import TurnwireError
from turnwire.server.hosting import fair_queue
from turnwire.server.hosting.fair_queue import FairQueue


async def started(*coroutines):
    tasks = list(map(asyncio.create_task, coroutines))
    await asyncio.sleep(0)
    return tasks


async def test_addresses_are_served_in_rotation():
    queue, served = FairQueue("things", share=1), []

    async def ask(address):
        await queue.wait(address)
        served.append(address)

    await asyncio.gather(*map(ask, "aaaaabc"))
    assert "".join(served) == "aabcaaa"


async def test_a_waiter_that_leaves_costs_nothing_and_too_many_are_refused():
    queue, opened, done = FairQueue("things", share=1, most_waiting=3), asyncio.Event(), []

    async def work(number):
        await opened.wait()
        done.append(number)

    tasks = await started(*(queue.run("a", lambda n=n: work(n)) for n in range(4)))
    with pytest.raises(TurnwireError, match="too many things from your address"):
        await queue.wait("a")
    for task in tasks[:3]:
        task.cancel()
    opened.set()
    await tasks[3]
    assert done == [0, 3]


async def test_work_is_cancelled_after_its_grace_and_keeps_its_turn_until_then():
    queue, steps = FairQueue("things", share=1), []

    async def endless():
        try:
            await asyncio.Event().wait()
        finally:
            steps.append("cancelled")

    [task] = await started(queue.run("a", endless, grace=0.01))
    task.cancel()
    await queue.wait("b")
    assert steps == ["cancelled"]


async def test_a_turn_given_to_someone_who_is_just_leaving_passes_on():
    queue, opened = FairQueue("things", share=1), asyncio.Event()
    first, second, third = await started(queue.run("a", opened.wait), *map(queue.wait, "bc"))
    opened.set()
    await asyncio.sleep(0)
    second.cancel()
    assert await first and await third is None


async def test_it_rests_to_keep_to_its_share(monkeypatch):
    clock, rests, loop = [100.0], [], asyncio.get_running_loop()

    async def work():
        clock[0] += 0.25

    def rest(seconds, go_on):
        rests.append(seconds)
        clock[0] += seconds
        go_on()

    queue = FairQueue("things", share=0.25)
    with monkeypatch.context() as patch:
        patch.setattr(fair_queue, "monotonic", lambda: clock[0])
        patch.setattr(loop, "call_later", rest)
        for _ in range(5):
            await queue.run("a", work)
    assert rests == [0.25, 0.75, 0.75]
