"""python-chess as the GUI, on stdin and, through `turnwire connect`, on TCP."""

import logging

import chess
import chess.engine
import psutil
import pytest
from chess.engine import Limit, SimpleEngine

from tests.clients.tournament.helpers import wait_until
from tests.support import TURNWIRE, serving

MATE_IN_TWO = "r2qkb1r/pp2nppp/3p4/2pNN1B1/2BnP3/3P4/PPP2PPP/R2bK2R w KQkq - 1 1"


@pytest.fixture(scope="module")
def served():
    with serving() as served:
        yield served


@pytest.fixture(scope="module", params=["uci stdin", "uci tcp", "xboard stdin", "xboard tcp"])
def engine(request, served):
    dialect, transport = request.param.split()
    command = [TURNWIRE, "engine"] if transport == "stdin" else [TURNWIRE, "connect", served.spec]
    with getattr(SimpleEngine, f"popen_{dialect}")(command, timeout=60) as engine:
        yield engine
        engine.quit()


@pytest.fixture(autouse=True)
def no_complaints(caplog):
    yield
    assert not [
        record for record in caplog.get_records("call") if record.levelno >= logging.WARNING
    ]


def test_it_plays_a_whole_game(engine):
    board = chess.Board()
    while not board.is_game_over(claim_draw=True):
        board.push(engine.play(board, Limit(depth=3 if board.turn else 1), game="whole").move)
    assert board.ply() > 6


def test_it_takes_each_kind_of_limit(engine):
    clock = Limit(white_clock=1, black_clock=1, white_inc=0.01, black_inc=0.01)
    for limit in (Limit(time=0.02), Limit(nodes=500), clock):
        result = engine.play(chess.Board(), limit, game=object(), info=chess.engine.INFO_ALL)
        assert result.move == result.info["pv"][0]


def test_it_ponders_through_hits_and_misses(engine, served, caplog):
    """CECP's pondering prints nothing, so it is seen by the CPU time that follows a move."""
    pids = engine.protocol.transport.get_pid(), served.process.pid

    def spent():
        return sum(psutil.Process(pid).cpu_times().user for pid in pids)

    caplog.set_level(logging.DEBUG, "chess.engine")
    board = chess.Board()
    for hit in (True, False, True, False):
        result = engine.play(board, Limit(depth=4), ponder=True, game="ponder")
        wait_until(lambda at_its_move=spent(): spent() > at_its_move + 0.1, 30)  # noqa: B008
        board.push(result.move)
        assert result.ponder in board.legal_moves
        other = next(move for move in board.legal_moves if move != result.ponder)
        board.push(result.ponder if hit else other)
    engine.ping()
    if isinstance(engine.protocol, chess.engine.UciProtocol):
        assert caplog.text.count("<< ponderhit") == 2


def test_it_analyses(engine):
    with engine.analysis(chess.Board(MATE_IN_TWO)) as analysis:
        info = next(info for info in analysis if "score" in info and info["score"].is_mate())
    assert info["score"].white() == chess.engine.Mate(2)
    assert info["pv"][0].uci() == "d5f6"
    only = [chess.Move.from_uci("h2h4")]
    assert engine.analyse(chess.Board(), Limit(depth=4), root_moves=only)["pv"][:1] == only


def test_a_low_skill_varies_its_moves(engine):
    (skill,) = (name for name in engine.options if name.startswith("Skill"))
    moves = {
        engine.play(chess.Board(), Limit(depth=3), options={skill: 0, "Seed": seed}).move
        for seed in range(8)
    }
    assert len(moves) > 1
