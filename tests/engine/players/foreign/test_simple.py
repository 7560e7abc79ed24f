"""`simple:` bots in whole games, with the mistakes that beginners make."""

import asyncio

import pytest

from tests.scripted_engines import beginner
from tests.support import sampled_rulesets
from turnwire.engine import Clock, Control, Limit, TurnwireError, new_game, open_engine
from turnwire.engine.contest.clock import Clocks, time_to_flag
from turnwire.engine.contest.contest import Contest
from turnwire.engine.contest.terms import Terms
from turnwire.engine.driver.local import LocalDriver
from turnwire.engine.players.foreign.simple_turn import TurnTimes
from turnwire.engine.rules.asking import calls_of
from turnwire.protocol.values import Outcome

AMPLE = 60


@pytest.fixture
def impatient(monkeypatch):
    """Cuts the allowance for starting to a second."""
    monkeypatch.setenv("TURNWIRE_ENGINE_PATIENCE", "3")


async def play(engine, ruleset="chess", seconds=AMPLE, plies=6):
    """Plays a game in which one engine takes every side, and returns its driver."""

    async def start():
        return engine

    game = new_game(ruleset)
    terms = Terms(move_times=dict.fromkeys(game.players, seconds), max_plies=plies)
    driver = LocalDriver(Contest(game, terms), dict.fromkeys(game.players, Limit(seconds)), AMPLE)
    await driver.run(dict.fromkeys(game.players, start))
    return driver


def require_first_moves(driver):
    assert driver.failure is None
    game = new_game(driver.contest.game.ruleset)
    assert driver.contest.game.moves
    for move in driver.contest.game.moves:
        assert move == game.legal()[0]
        game.play(move)


async def test_what_a_bot_is_sent():
    async with await open_engine(beginner("echoes")) as engine:
        game = new_game("chess")
        game.play("e2e4")
        await engine.new_game(game)
        decision = await engine.think(game, Limit(10, only=("e7e5", "c7c5")), Control())
        await engine.end_game(game, Outcome("black", "resign"))
    assert decision.move == "e7e5"
    assert engine._process.stderr.splitlines() == [
        *(f"ruleset {game.ruleset}", f"position {game.position()}", "moves e2e4"),
        *("legal e7e5 c7c5", "go black 9.900", "result black resign"),
    ]


async def test_one_process_plays_every_kind_of_ruleset():
    async with await open_engine(beginner()) as engine:
        process = engine._process
        for ruleset in [*sampled_rulesets(), "spiel:dots_and_boxes", "spiel:amazons"]:
            game = new_game(ruleset)
            await engine.new_game(game)
            for _ in range(3):
                if not game.over:
                    assert (await engine.think(game, Limit(), Control())).move == game.legal()[0]
                    game.play(game.legal()[0])
        assert engine._process is process


@pytest.mark.parametrize("habit", ["shouts", "remarks", "early"])
async def test_stray_output_changes_no_move(habit):
    async with await open_engine(beginner(habit)) as engine:
        require_first_moves(await play(engine))


@pytest.mark.parametrize(("habit", "ruleset"), [("twice", "go size=5"), ("repeats-late", "chess")])
async def test_a_second_answer_is_not_taken_for_the_next_turn(habit, ruleset):
    async with await open_engine(beginner(habit)) as engine:
        require_first_moves(await play(engine, ruleset))


async def test_a_move_at_the_end_of_other_output_counts_if_no_better_line_comes():
    async with await open_engine(beginner("glued")) as engine:
        game = new_game("chess")
        assert (await engine.think(game, Limit(0.05), Control())).move == game.legal()[0]


async def test_a_bot_that_exits_after_a_game_plays_the_next():
    async with await open_engine(beginner("leaves")) as engine:
        require_first_moves(await play(engine))
        first = engine._process
        require_first_moves(await play(engine))  # The process is still on its way out.
        assert engine._process is not first
        await engine._process.wait(AMPLE)
        require_first_moves(await play(engine))


async def test_a_slow_start_is_not_on_the_clock(monkeypatch):
    monkeypatch.setenv("TURNWIRE_ENGINE_PATIENCE", "180")
    async with await open_engine(beginner("slow-start")) as engine:
        driver = await play(engine, seconds=1, plies=1)
    require_first_moves(driver)


async def test_the_allowance_is_bounded_and_only_for_the_first_turn(monkeypatch):
    async with await open_engine(beginner()) as engine:
        game = new_game("chess")
        await engine.think(game, Limit(AMPLE), Control())
        refunded = calls_of(game).seconds_asked()
        await engine.think(game, Limit(AMPLE), Control())
        assert calls_of(game).seconds_asked() == refunded > 0
    monkeypatch.setenv("TURNWIRE_ENGINE_PATIENCE", "0.3")
    async with await open_engine(beginner("hangs")) as engine:
        failure = (await play(engine, seconds=0.05)).failure
    assert failure.reason == "time" and "never answered" in failure.cause


@pytest.mark.parametrize(
    ("mistake", "reason", "words"),
    [
        ("illegal", "illegal", "`move z9`, which is not in the legal list"),
        ("one-move", "crash", "stopped after one move"),
        ("no-flush", "time", "flush=True"),
        ("tires", "time", "thought for too long"),
    ],
)
async def test_a_forfeit_names_the_mistake(mistake, reason, words, impatient):
    async with await open_engine(beginner(mistake)) as engine:
        failure = (await play(engine, seconds=0.2 if reason == "time" else AMPLE)).failure
    assert failure.reason == reason and words in failure.cause


async def test_the_answer_to_an_abandoned_turn_is_not_taken_for_the_next():
    async with await open_engine(beginner("slow")) as engine:
        game = new_game("go size=5")
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(engine.think(game, Limit(AMPLE), Control()), 0.2)
        assert (await engine.think(game, Limit(AMPLE, only=("C3",)), Control())).move == "C3"


@pytest.mark.parametrize("limit", [Limit(nodes=9), Limit(1, depth=2), Limit(endless=True)])
async def test_a_limit_that_it_cannot_be_given_is_refused(limit):
    async with await open_engine(beginner()) as engine:
        with pytest.raises(TurnwireError, match="cannot") as caught:
            await engine.ensure(new_game("chess"), limit)
    assert caught.value.code == "unsupported"


@pytest.mark.parametrize(
    "clock", [Clock(60), Clock(1, 0.1), Clock(10, moves=40), Clock(5, period=1), Clock(0, period=1)]
)
def test_a_bot_that_uses_all_the_seconds_of_go_keeps_its_flag_up(clock):
    clocks, lag = Clocks({"white": clock}), 0.001
    for _ in range(150):
        seconds = TurnTimes.of(Limit(clocks=clocks.now), "white", 30).advised + lag
        assert seconds < time_to_flag(clocks.now["white"])
        clocks.charge("white", seconds)
