"""Scripted engines with the faults that real ones have."""

import asyncio
import logging

import pytest

from tests.engine.players.foreign.test_process import dies
from tests.scripted_engines import behind_a_script, scripted
from tests.server.hosting.rig import until
from tests.support import posix_only
from turnwire.engine import Clock, Control, Limit, TurnwireError, new_game, open_engine
from turnwire.engine.players.foreign import base, cecp

every_dialect = pytest.mark.parametrize("dialect", ["uci", "ugi", "cecp", "gtp"])
SECOND = Limit(time=1)


def game_for(dialect):
    game = new_game("go size=9" if dialect == "gtp" else "chess")
    game.play("E5" if dialect == "gtp" else "e2e4")
    return game


async def asked_to_move(log):
    await until(lambda: {"go", "genmove"} & set(log.read_text().split()))


async def failure(awaitable):
    with pytest.raises(TurnwireError) as caught:
        await awaitable
    return caught.value


@posix_only
@every_dialect
async def test_a_handshake_has_a_deadline(dialect, monkeypatch):
    monkeypatch.setenv("TURNWIRE_ENGINE_PATIENCE", "0.1")
    error = await failure(open_engine(f"{dialect}:sleep 100"))
    assert error.code == "engine-timeout" and "sleep 100" in error.message


@every_dialect
async def test_noise_changes_no_move(dialect, caplog):
    caplog.set_level(logging.INFO)
    game = game_for(dialect)
    spec = scripted(dialect, "--crlf", "--chatter", "--stderr", 2**20)
    async with await open_engine(spec) as engine:
        assert engine.name.startswith("Scripted")
        for _ in range(4):
            assert (await engine.think(game, SECOND, Control())).move == game.legal()[0]
            game.play(game.legal()[0])
    assert dialect != "gtp" or "thinking..." in caplog.text


@every_dialect
async def test_an_illegal_move_is_named(dialect):
    async with await open_engine(scripted(dialect, "--illegal")) as engine:
        error = await failure(engine.think(game_for(dialect), SECOND, Control()))
    assert error.code == "engine-illegal"
    assert ("Z99" if dialect == "gtp" else "a1a1") in error.message


@pytest.mark.parametrize("dialect", ["cecp", "gtp"])
async def test_a_refusal_names_the_move_and_the_engine(dialect):
    game = game_for(dialect)
    async with await open_engine(scripted(dialect, "--refuse")) as engine:
        error = await failure(engine.think(game, SECOND, Control()))
    assert error.code == "engine-refused"
    assert game.moves[0] in error.message and "Scripted" in error.message


@pytest.mark.parametrize("dialect", ["cecp", "gtp"])
async def test_a_resignation(dialect):
    async with await open_engine(scripted(dialect, "--resign")) as engine:
        assert (await engine.think(game_for(dialect), SECOND, Control())).move == "resign"


@every_dialect
async def test_after_a_crash_the_game_is_replayed(dialect):
    game = game_for(dialect)
    async with await open_engine(scripted(dialect, "--crash", 2)) as engine:
        game.play((await engine.think(game, SECOND, Control())).move)
        error = await failure(engine.think(game, SECOND, Control()))
        assert error.code == "engine-crash" and "out of cheese" in error.message
        assert (await engine.think(game, SECOND, Control())).move == game.legal()[0]


@posix_only
@every_dialect
async def test_an_abandoned_search_that_goes_on_is_killed_with_its_group(
    dialect, tmp_path, monkeypatch
):
    monkeypatch.setattr(base, "_ABANDON_SECONDS", 0.05)
    pids, log, game = tmp_path / "pids", tmp_path / "log", game_for(dialect)
    spec = behind_a_script(scripted(dialect, "--deaf", "--pid", pids, "--log", log))
    async with await open_engine(spec) as engine:
        await engine.new_game(game)
        search = asyncio.create_task(engine.think(game, Limit(time=600), Control()))
        await asked_to_move(log)
        search.cancel()
        with pytest.raises(asyncio.CancelledError):
            await search
        await engine.new_game(game)
        first, second = map(int, pids.read_text().split())
        assert dies(first)
    assert dies(second)


async def test_a_search_has_a_deadline_and_so_has_a_stop(tmp_path):
    log = tmp_path / "log"
    async with await open_engine(scripted("uci", "--deaf", "--log", log)) as engine:
        engine._grace = 0.05
        error = await failure(engine.think(game_for("uci"), Limit(time=0.01), Control()))
        assert error.code == "engine-timeout" and "bestmove" in error.message
        await engine.open()
        control = Control()
        log.write_text("")
        search = asyncio.create_task(engine.think(game_for("uci"), Limit(endless=True), control))
        await asked_to_move(log)
        control.stop()
        assert (await failure(search)).code == "engine-timeout"


async def test_options_cannot_inject_a_line_and_outlive_a_crash(tmp_path):
    log, game = tmp_path / "log", game_for("uci")
    async with await open_engine(scripted("uci", "--crash", 1, "--log", log)) as engine:
        for value in ("x\nquit", "x\rquit", "x\u2028quit"):
            assert (await failure(engine.configure("book-file", value))).code == "bad-option"
        await engine.configure("book-file", "my book")
        await failure(engine.think(game, SECOND, Control()))
        await engine.new_game(game)
    assert log.read_text().count("setoption name Book File value my book\n") == 2


async def test_an_engine_of_cecp_s_first_version_plays():
    game = game_for("cecp")
    async with await open_engine(scripted("cecp", "--old")) as engine:
        assert (await engine.think(game, SECOND, Control())).move == game.legal()[0]


@pytest.mark.parametrize("dialect", ["cecp", "gtp"])
async def test_an_engine_need_not_announce_what_it_can_do(dialect, monkeypatch):
    monkeypatch.setattr(cecp, "_ANY_MOVE_SHARE", 0.01)
    game = game_for(dialect)
    async with await open_engine(scripted(dialect, "--bare")) as engine:
        engine.require(game, SECOND)
        assert (await engine.think(game, SECOND, Control())).move == game.legal()[0]


@pytest.mark.parametrize(
    ("dialect", "ruleset", "limit", "cause"),
    [
        ("uci", "go", SECOND, "cannot play go"),
        ("uci", "asymmetric-chess white=elf", SECOND, "no variant elf-human"),
        ("uci", "asymmetric-chess stalemate=loss", SECOND, "stalemate=loss"),
        ("ugi", "five-elements", SECOND, "cannot play"),
        ("cecp", "chess", Limit(nodes=5), "nodes"),
        ("gtp", "chess", SECOND, "cannot play chess"),
        ("gtp", "go", Limit(nodes=5), "nodes"),
        ("gtp", "go", Limit(time=0.5), "whole seconds"),
    ],
)
async def test_what_cannot_be_given_is_refused(dialect, ruleset, limit, cause):
    async with await open_engine(scripted(dialect)) as engine:
        with pytest.raises(TurnwireError, match=cause) as caught:
            engine.require(new_game(ruleset), limit)
    assert caught.value.code == "unsupported"


class Dialogue:
    """What a scripted engine has been sent since the last look."""

    def __init__(self, folder):
        self.path, self._seen = folder / "log", 0

    def news(self):
        lines = self.path.read_text().splitlines()
        news, self._seen = lines[self._seen :], len(lines)
        return news


async def test_gtp_is_kept_in_step_and_told_its_time(tmp_path):
    log, game = Dialogue(tmp_path), new_game("go size=9 komi=6.5")

    async def asked(limit):
        await engine.think(game, limit, Control())
        return log.news()

    async with await open_engine(scripted("gtp", "--log", log.path, "--no-score")) as engine:
        log.news()
        game.play("E5")
        assert await asked(Limit(clocks={"white": Clock(10.9, 2)})) == [
            *("boardsize 9", "clear_board", "komi 6.5", "play b E5"),
            *("time_settings 10 0 0", "time_left w 10 0", "genmove w"),
        ]
        game.play("pass")
        clocks = {"black": Clock(7.5, 2)}
        news = await asked(Limit(clocks=clocks))
        assert news == ["undo", "play w pass", "time_left b 7 0", "genmove b"]
        news = await asked(Limit(time=2.5))
        assert news == ["undo", "time_settings 0 2 1", "time_left b 2 1", "genmove b"]
        assert await asked(Limit()) == ["undo", "time_settings 0 1 0", "genmove b"]
        game.play("pass")
        assert await engine.end_game(game, game.outcome()) is None


async def test_gtp_analysis_streams_until_stopped():
    game, infos = game_for("gtp"), []
    control = Control(lambda info: (infos.append(info), control.stop()))
    async with await open_engine(scripted("gtp", "--leela")) as engine:
        assert (await engine.think(game, Limit(endless=True), control)).move == "C3"
        assert infos[0].lines[0].winrate == 0.6
        assert (await engine.think(game, SECOND, Control())).move == game.legal()[0]


async def test_cecp_is_given_fractions_of_a_second(tmp_path):
    log = Dialogue(tmp_path)
    async with await open_engine(scripted("cecp", "--log", log.path)) as engine:
        await engine.think(game_for("cecp"), Limit(time=0.25, depth=3), Control())
    assert log.news()[-6:-1] == ["level 1 0:01 0", "sd 3", "time 25", "otim 25", "go"]
