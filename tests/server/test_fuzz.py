"""Whatever a client says, it gets one clear reply, and a failure changes nothing."""

import asyncio

import msgpack
from hypothesis import given, settings
from hypothesis import strategies as st

from turnwire.protocol.table import COMMANDS
from turnwire.server.connection import Connection
from turnwire.server.service import Bot, Service
from turnwire.server.session import Session

RULESETS = ["go size=5", "belife size=5", "chess", "asymmetric-chess setup=free", "five-elements"]
WORDS = ["b", "w", "white", "0", "1", "2", "5", "-1", "0.5", "1e308", "nan", '""', "ø", "(;B[aa])"]
WORDS += ["A1", "c3", "pass", "resign", "W@c3", "e2e4", "RNBQKBNR"]
WORDS += ["dead", "sgf", "pgn", "byoyomi", "canadian", "komi", "hash", "avoid"]
KEYS = ["time", "nodes", "depth", "lines", "only", "interval", "clock", "ply"]
KEYS += ["size", "komi", "level", "remaining", "period"]
NAMES = sorted(COMMANDS.keys() - {"quit"})
words = st.sampled_from(WORDS)
values = words | st.none() | st.integers(-9, 2**63) | st.floats() | st.lists(words, max_size=2)


class Tape:
    def __init__(self):
        self.data = b""

    def write(self, data):
        self.data += data

    pause_reading = resume_reading = close = lambda self: None


async def replay(ruleset, messages):
    tape = Tape()
    session = Session(Service([Bot("builtin", ruleset, {"hash": 1})]))
    connection = Connection(session, tape)
    for message in messages:
        before = (session.game.ruleset, session.game.position(), session.game.moves)
        session.last_error = None
        connection.feed(message)
        while connection.frontend.busy:
            await asyncio.sleep(0.0005)
        if session.last_error:
            assert session.last_error.code != "internal", message
            assert (session.game.ruleset, session.game.position(), session.game.moves) == before
    connection.end_input()
    await connection.closed
    return tape.data


def requests(value):
    named = st.dictionaries(st.sampled_from(KEYS), value, max_size=1)
    return st.lists(
        st.tuples(st.sampled_from(NAMES), st.lists(value, max_size=3), named),
        min_size=8,
        max_size=24,
    )


@settings(max_examples=settings().max_examples * 2)
@given(st.sampled_from(RULESETS), requests(words))
def test_text(ruleset, script):
    lines = [
        " ".join([name, *plain, *(f"{k}={v}" for k, v in named.items()), "\nstop\n"]).encode()
        for name, plain, named in script
    ]
    assert asyncio.run(replay(ruleset, lines)).count(b"\n\n") == 2 * len(script)


@settings(max_examples=settings().max_examples * 2)
@given(st.sampled_from(RULESETS), requests(values))
def test_msgpack(ruleset, script):
    messages = [
        msgpack.packb([0, number, name, [*plain, named]]) + msgpack.packb([2, "stop", []])
        for number, (name, plain, named) in enumerate(script)
    ]
    replies = msgpack.Unpacker()
    replies.feed(asyncio.run(replay(ruleset, messages)))
    assert [reply[1] for reply in replies if reply[0] == 1] == list(range(len(script)))
