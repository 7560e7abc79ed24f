"""Drives programs that talk as YaneuraOu, Pikafish and ElephantEye do."""

import pytest

from tests.scripted_engines import mimic
from tests.support import program
from turnwire.engine import Clock, Control, Limit, TurnwireError, new_game, open_engine
from turnwire.engine.players.foreign.uci.info import read_info
from turnwire.protocol.chess import usi

NETWORK = {"USI_Hash": 16, "EvalDir": "nets"}
ENTERED = "4K4/+R+B+P+P+P+P+P+P+P/+R+B7/9/9/9/9/9/4k4 b G 1"
PLAYERS = "white", "black"


@pytest.fixture
async def start(tmp_path):
    engines = []

    async def start(kind, *answers, settings=None):
        engines.append(await open_engine(mimic.spec(kind, tmp_path / "log", *answers), settings))
        return engines[-1]

    yield start
    for engine in engines:
        await engine.close()


@pytest.fixture
def heard(tmp_path):
    return lambda: (tmp_path / "log").read_text().splitlines()


async def test_usi_has_all_its_options_and_then_one_isready(start, heard):
    engine = await start("yaneuraou", "bestmove 7g7f", settings=NETWORK)
    engine.ponders = True
    assert (await engine.think(new_game("shogi"), Limit(1), Control())).move == "c3c4"
    assert heard() == [
        "usi",
        "setoption name USI_Hash value 16",
        "setoption name EvalDir value nets",
        "setoption name USI_Ponder value true",
        "isready",
        "usinewgame",
        "position startpos",
        "go btime 0 wtime 0 byoyomi 1000 movetime 1000",
    ]


async def test_a_missing_network_is_named_before_any_game(start):
    with pytest.raises(TurnwireError, match=r"failed to read nn\.bin"):
        await (await start("yaneuraou")).ensure(new_game("shogi"), Limit())


async def test_a_declaration_is_judged(start):
    answer = "info depth 1 score mate + pv win;bestmove win"
    engine = await start("yaneuraou", answer, answer, settings=NETWORK)
    move, info = await engine.think(new_game("shogi", position=ENTERED), Limit(1), Control())
    assert move == "win" and info.lines[0].mate > 0 and not info.lines[0].moves
    with pytest.raises(TurnwireError, match="declared a win, but the king"):
        await engine.think(new_game("shogi"), Limit(1), Control())


@pytest.mark.parametrize(
    ("plies", "moves", "written"),
    [("+", 999, "+"), ("-", -999, "-"), ("-0", -999, "-"), ("+5", 3, "5"), ("-4", -2, "-4")],
)
def test_usi_counts_mates_in_plies(plies, moves, written):
    line = usi.USI.to_uci(f"info score mate {plies} pv 7g7f rep_draw")
    best = read_info(line)[1].lines[0]
    assert (best.mate, best.moves) == (moves, ("7g7f",))
    assert usi.USI.from_uci(line) == f"info score mate {written} pv 7g7f"


def test_usi_s_time_and_increment_add_up_to_what_is_left():
    words = ["btime", "0", "wtime", "-1000", "binc", "3000", "winc", "3000"]
    limit = usi.USI.read_go(words, PLAYERS, "white").limit
    assert limit.clocks == {"white": Clock(3, 3), "black": Clock(2, 3)}
    assert usi.USI.write_go(limit, PLAYERS, "white") == "go btime 1 wtime 1 binc 3000 winc 2000"


@pytest.mark.parametrize(
    ("kind", "ruleset", "answer"),
    [("yaneuraou", "shogi", "7g7f"), ("elephanteye", "xiangqi", "b2b3")],
)
async def test_a_search_by_depth_is_stopped_by_its_clock(start, heard, kind, ruleset, answer):
    settings = NETWORK if kind == "yaneuraou" else {}
    engine = await start(kind, f"wait bestmove {answer}", settings=settings)
    limit = Limit(depth=30, clocks=dict.fromkeys(PLAYERS, Clock(1)))
    assert (await engine.think(new_game(ruleset), limit, Control())).move in ("c3c4", "b3b4")
    assert heard()[-1] == "stop"


async def test_ucci_is_given_one_limit_and_its_nodes_are_kept(start, heard):
    answer = "info time 7 nodes 44;info depth 1 score 3 pv h2e2;bestmove h2e2"
    engine = await start("elephanteye", answer)
    move, info = await engine.think(new_game("xiangqi"), Limit(200, depth=1), Control())
    assert (move, info.nodes, info.depth, heard()[-1]) == ("h3e3", 44, 1, "go depth 1")


async def test_ucci_is_stopped_when_it_reports_enough_nodes(start):
    engine = await start("elephanteye", "info time 7 nodes 44;wait bestmove h2e2")
    limit = Limit(nodes=40, depth=30)
    assert (await engine.think(new_game("xiangqi"), limit, Control())).move == "h3e3"


async def test_ucci_is_asked_again_if_it_sees_a_draw_too_early(start, heard):
    engine, game = await start("elephanteye", "nobestmove", "bestmove h9g7"), new_game("xiangqi")
    game.play("h3e3")
    assert (await engine.think(game, Limit(depth=1), Control())).move == "h10g8"
    assert heard()[-2].endswith("1C2C4/9/RNBAKABNR b - - 0 1")


@pytest.mark.parametrize(
    ("kind", "test", "told", "answer"),
    [
        ("pikafish", "e0f0", "h2e2", "b7b6"),
        ("nameless", "e0f0", "h2e2", "b7b6"),
        ("nameless", "e1f1", "h3e3", "b8b7"),
    ],
)
async def test_a_uci_program_shows_how_it_counts_ranks(start, heard, kind, test, told, answer):
    engine, game = await start(kind, f"bestmove {test}", f"bestmove {answer}"), new_game("xiangqi")
    game.play("h3e3")
    assert (await engine.think(game, Limit(depth=1), Control())).move == "b8b7"
    assert heard()[-2] == f"position startpos moves {told}"


async def test_a_program_of_another_game_is_refused(start):
    with pytest.raises(TurnwireError, match="cannot play fairy:xiangqi: it answered"):
        await (await start("nameless", "bestmove e2e4")).ensure(new_game("xiangqi"), Limit())
    with pytest.raises(TurnwireError, match="has no variant chess"):
        (await start("pikafish")).require(new_game("chess"), Limit())


async def test_fairy_stockfish_follows_a_castling_of_chess960_in_cecp():
    game = new_game("chess960", position="4k3/8/8/8/8/8/PPP5/RK6 w A - 0 1")
    game.play("b1a1")
    async with await open_engine(f"cecp:{program('fairy-stockfish')}") as engine:
        assert (await engine.think(game, Limit(depth=1), Control())).move in game.legal()
