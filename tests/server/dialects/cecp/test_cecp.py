import pytest

from turnwire.engine import Clock, Limit, new_game
from turnwire.server.dialects.cecp.clock import CecpClock

MATE_IN_ONE = "setboard 7k/8/6K1/8/8/8/8/R7 w - - 0 1"


@pytest.fixture
async def gui(connect):
    gui = connect()
    gui.features = " ".join(await gui.ask("feature done=1", "xboard", "protover 2"))
    gui.send("new", "random", "easy", "nopost", "computer", "accepted highlight", "sd 2")
    return gui


async def replies(gui, *commands):
    return (await gui.ask("pong", *commands, "ping 1"))[:-1]


async def test_features(gui):
    for feature in ("sigint=0", "ping=1", "setboard=1", "highlight=1", "memory=1", "smp=1"):
        assert feature in gui.features
    assert 'variants="normal,human-human,' in gui.features
    assert 'option="Skill-Level -spin 20 0 20"' in gui.features


async def test_it_plays_black_and_pong_follows_the_move(gui):
    game = new_game("chess")
    game.play("e2e4")
    (line,) = await replies(gui, "usermove e2e4")
    assert line.removeprefix("move ") in game.legal()
    assert await replies(gui, "remove", "force", "e4", "e7e5", "undo", "undo") == []
    assert await replies(gui, "undo") == ["Error (command not legal now): undo"]
    assert await replies(gui, "playother", "e2e4") == [line]


async def test_refusals_take_the_protocol_s_forms(gui):
    illegal, unknown, level = await replies(gui, "usermove e2e5", "frobnicate 3", "level x")
    assert illegal.startswith("Illegal move (") and illegal.endswith("): e2e5")
    assert unknown == "Error (unknown command): frobnicate 3"
    assert level.startswith("Error (level takes")


async def test_after_a_bad_position_every_move_is_illegal(gui):
    told, move = await replies(gui, "setboard 8/8/8/8/8/8/8/8 w - - 0 1", "usermove e2e4")
    assert told.startswith("tellusererror Illegal position") and move.startswith("Illegal move")
    assert await replies(gui, "new", "force", "e2e4") == []


async def test_results_are_claimed_by_winner_and_loser(gui):
    mate = "1-0 {White wins by checkmate}"
    assert await replies(gui, "force", MATE_IN_ONE, "go") == ["move a1a8", mate]
    assert await replies(gui, "new", MATE_IN_ONE, "usermove a1a8") == [mate]


async def test_an_optional_rule_outlasts_new(gui):
    stalemate = "setboard 7k/5Q2/6K1/8/8/8/8/8 b - - 0 1"
    assert await replies(gui, stalemate, "go") == ["1/2-1/2 {Draw by stalemate}"]
    lines = await replies(gui, "option Stalemate=loss", "new", stalemate, "go")
    assert lines == ["1-0 {White wins by stalemate}"]


@pytest.mark.parametrize("apart", [True, False])
async def test_move_now_and_force_end_a_long_think(gui, apart):
    for interruption, moves in (("?", 1), ("force", 0), ("result * {}", 0)):
        gui.send("new", "st 1000", "go")
        assert not apart or await gui.heard() == []
        assert len(await replies(gui, interruption)) == moves


async def test_analysis_follows_the_board(gui):
    await gui.ask("3 ", "force", "analyze")
    await replies(gui, ".", MATE_IN_ONE)
    assert (await gui.until("1 "))[-1].split()[1::3] == ["100001", "a1a8"]
    await replies(gui, "exclude a1a8")
    assert "a1a8" not in (await gui.until("2 "))[-1].split()[4]
    await replies(gui, "exit")
    assert await gui.heard() == []


async def test_the_end_of_input_ends_analysis_and_pondering(gui, connect):
    await gui.ask("Hint: ", "hard", "usermove e2e4")
    assert await gui.finish() == []
    other = connect()
    await other.ask("1 ", "xboard", "analyze")
    await other.finish()


async def test_a_hint_and_draw_offers(gui):
    assert await replies(gui, "force", MATE_IN_ONE, "hint") == ["Hint: a1a8"]
    queen_up = "setboard 7k/8/8/8/8/2K5/8/1Q6 {} - - 0 1"
    for side, answer in (("w", []), ("b", ["offer draw"])):
        await replies(gui, "force", queen_up.format(side), "go")
        assert await replies(gui, "draw") == answer


async def test_a_variant_is_described_and_new_leaves_it(gui):
    setup, *pieces = await replies(gui, "variant elf-orc")
    assert setup.endswith(new_game("asymmetric-chess white=elf black=orc").position())
    assert len(pieces) == 12 and "piece r jR" in pieces
    assert await replies(gui, "lift b1") == ["highlight 8/7R/6Y1/5Y2/4Y3/3Y4/8/8"]
    assert await replies(gui, "new", "lift b1") == ["highlight 8/8/8/8/8/Y1Y5/8/8"]
    assert (await replies(gui, "variant bughouse"))[0].startswith("Error (no variant bughouse")


async def test_a_guard_is_offered_its_own_promotions(gui):
    await replies(gui, "variant orc-orc", "force", "setboard 7k/P7/8/8/8/8/8/K7 w - - 0 1")
    assert await replies(gui, "lift a7") == ["highlight M7/8/8/8/8/8/8/8", "choice BN"]


async def test_with_elves_en_passant_has_two_legs(gui):
    await replies(gui, "variant human-elf", "force", "e2e4", "h7g6", "e4e5", "e7c5")
    assert await replies(gui, "lift e5") == ["highlight 8/8/4Y3/2C5/8/8/8/8"]
    assert await replies(gui, "put c5", "lift c5") == ["highlight 8/8/3R4/8/8/8/8/8"]
    assert await replies(gui, "usermove e5c5,c5d6", "undo") == []
    lines = await replies(gui, "exclude all", "include e5d6", "go")
    assert lines == ["move e5c5,", "move c5d6"]


async def test_the_operator_s_ruleset_is_where_new_starts(connect):
    gui = connect(ruleset="asymmetric-chess white=elf black=orc")
    features = " ".join(await gui.ask("feature done=1", "xboard", "protover 2"))
    assert 'variants="elf-orc,' in features and "normal" not in features
    assert await replies(gui, "new", "force", "a2b3") == []


def limit_after(commands, plies=0):
    clock, game = CecpClock(), new_game("chess")
    for command in commands:
        clock.set(*command.split(" ", 1), 0)
    for _ in range(plies):
        game.play(game.legal()[0])
    return clock.limit(game)


def test_time_controls():
    clocks = {"white": Clock(30, 0.5), "black": Clock(30, 0.5)}
    assert limit_after(["st 9", "level 0 0:30 0.5"]) == Limit(clocks=clocks)
    clocks = {"black": Clock(12.34, 0, 38), "white": Clock(0, 0, 38)}
    assert limit_after(["level 40 25+5 0", "time 1234", "otim -7"], plies=5) == Limit(clocks=clocks)
    assert limit_after(["level 40 5 0", "st 8", "sd 3", "time 1"]) == Limit(8, depth=3)
    assert limit_after(["st 8", "nps 10000"]) == Limit(nodes=80_000)
