"""A session and an engine that is not ours."""

import asyncio

import pytest

from tests.scripted_engines import scripted
from tests.server.wire import Wire
from tests.support import converse, posix_only, program
from turnwire.engine import Code, Control, Limit, TurnwireError, new_game, open_engine
from turnwire.engine.players.random_mover import RandomMover
from turnwire.engine.rules import registry
from turnwire.engine.support.address import find_secret
from turnwire.server.service import Bot, Service
from turnwire.server.session import Session


async def refusal(awaitable):
    with pytest.raises(TurnwireError) as caught:
        await awaitable
    return caught.value


def test_a_served_gtp_engine_does_its_best_under_any_limit():
    script = "genmove time=0.5\ngenmove nodes=10\ngenmove depth=2\n"
    assert [reply[:2] for reply in converse(script, "--engine", scripted("gtp"))] == ["= "] * 3


def test_a_search_that_cannot_start_fails_before_its_stream_opens():
    script = "analyze time=1 only=D4\nlz-genmove_analyze b allow b D4 1\n"
    for reply in converse(script, "--engine", scripted("gtp")):
        assert reply == "? Scripted 1 cannot be held to some of the moves"


@posix_only
@pytest.mark.parametrize(
    "spec",
    ["uci:/private/missing", "uci:sh -c 'echo /private >&2; exit 3'", "python:private:think"],
)
async def test_only_the_operator_learns_why_an_engine_failed(spec, caplog):
    service = Service([Bot(spec, "chess")])
    told = await refusal(Session(service).think(Limit(), Control()))
    assert told.code == Code.ENGINE_CRASH and "private" not in told.message
    assert "private" in caplog.records[-1].cause
    assert "private" in str(await refusal(Session(service, local=True).engine.open()))


async def test_only_the_operator_learns_why_a_ruleset_does_not_load(monkeypatch, caplog):
    monkeypatch.setattr(registry, "_plug_ins", lambda: {"broken": "private.module:Game"})
    assert (await Wire().finish(b"set-ruleset broken")).startswith(b"? internal error; the")
    assert "private" in caplog.text


@posix_only
async def test_a_nameless_program_is_not_called_by_its_command(tmp_path):
    script = tmp_path / "plain.sh"
    script.write_text("while read line; do echo uciok; echo readyok; done")
    async with await open_engine(f"uci:/bin/sh {script} --key secret") as engine:
        assert engine.name == "sh plain.sh"


async def test_a_remote_client_cannot_change_a_wrapped_engine_s_dialect():
    session = Session(Service([Bot(f"uci:{program('stockfish')}")]))
    assert (await refusal(session.engine.set_option("uci_chess960", True))).code == Code.FORBIDDEN
    assert "UCI_Chess960" not in [option.name for option in await session.engine.options()]
    await session.close()


class Slow(RandomMover):
    """Refuses its options, and closes only when let."""

    def __init__(self):
        super().__init__()
        self.refuses, self.may_close = False, asyncio.Event()

    async def configure(self, name, value):
        if self.refuses:
            raise TurnwireError(Code.BAD_OPTION, "not now")
        await super().configure(name, value)

    async def close(self):
        await self.may_close.wait()


@pytest.fixture
async def resumable():
    """A session's key, a second session, and the engine that the second will get."""
    bot, engine = Bot("random"), Slow()
    first, second = Session(service := Service([bot])), Session(service)
    await first.engine.set_option("seed", 7)
    first.game.play("D4")
    bot.open_engine = lambda: asyncio.sleep(0, engine)
    return service.resumable.keep(first), second, engine


async def test_an_engine_is_never_left_without_its_options(resumable):
    key, session, engine = resumable
    await session.take_over(key)
    engine.refuses = True
    engine.may_close.set()
    await refusal(session.engine.open())
    engine.refuses = False
    assert (await session.engine.open()).settings == {"seed": 7}


async def test_a_game_outlives_a_connection_that_drops_while_resuming_it(resumable):
    key, session, _ = resumable
    await session.engine.open()
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(session.take_over(key), 0.01)
    await session.close()
    assert session.service.resumable.claim(key).game.moves == ["D4"]


async def test_a_move_after_a_crash_gets_only_the_time_that_is_left():
    class Frail(RandomMover):
        async def think(self, game, limit, control):
            times.append(limit.time)
            if len(times) == 1:
                await asyncio.sleep(0.1)
                raise TurnwireError(Code.ENGINE_CRASH, "gone")
            return await super().think(game, limit, control)

    bot, times = Bot(), []
    bot.open_engine = lambda: asyncio.sleep(0, Frail())
    await Session(Service([bot])).think(Limit(time=60), Control())
    assert times[0] == 60 and times[1] < 59.95


async def test_a_hosted_bot_is_dialled_again_in_the_middle_of_a_move(server):
    game = new_game("go size=9")
    game.play("E5")
    async with await open_engine(server.spec) as engine:
        first = engine._link

        def drop_then_stop(info):
            if engine._link is first:
                first.lost(TurnwireError(Code.ENGINE_CRASH, "reset"))
            else:
                control.stop()

        control = Control(drop_then_stop, 0.01)
        assert (await engine.think(game, Limit(time=1000), control)).move in game.legal()
        assert engine._link is not first


def test_a_label_in_a_token_file_is_no_token(tmp_path):
    def read(text):
        (tmp_path / "tokens").write_text(text)
        return find_secret({"token-file": str(tmp_path / "tokens")}, "token", "UNSET")

    assert read("# alice\r\n one \n\n  #bob\ntwo\n") == "one\ntwo"
    with pytest.raises(TurnwireError, match="line 2: in a list, a token is one word") as caught:
        read("one\nfor the club\n")
    assert "club" not in caught.value.message
    with pytest.raises(TurnwireError, match="is empty"):
        read("# nobody\n")
