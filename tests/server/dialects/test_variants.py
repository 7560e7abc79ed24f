"""Chess960 and the library's variants in each dialect, at both ends, against real programs."""

import io
import re
import subprocess
import sys
from random import Random

import chess.engine
import chess.pgn
import chess.variant
import pytest

from tests.support import TURNWIRE, program
from turnwire.engine import Clock, Control, Limit, TurnwireError, new_game, open_engine
from turnwire.engine.games.fairy.game import FairyGame
from turnwire.engine.players.foreign.spelling import read_cecp, spelling_in, write_cecp
from turnwire.engine.rules.registry import find_ruleset
from turnwire.protocol.chess import ucci, uci, usi

CASTLES = "4k3/8/8/8/8/8/PPP5/RK6 w A - 0 1"
SHOGI_PROBLEM = "4k4/9/4P4/9/9/9/9/9/4K4[Gpp] w - - 0 1"


def played(ruleset, moves="", position=None):
    game = new_game(ruleset, position=position)
    for move in moves.split():
        game.play(move)
    return game


def spec(dialect_and_program):
    dialect, name = dialect_and_program.split(":")
    return f"{dialect}:{TURNWIRE} engine" if name == "ours" else f"{dialect}:{program(name)}"


def pgn_of_match(folder, ruleset, *players):
    flags = "--ruleset", ruleset, "--depth", "2", "--max-plies", "24", "--out", "m.db"
    for command in (["match", *map(spec, players), *flags], ["export", "m.db", "--format", "pgn"]):
        done = subprocess.run([TURNWIRE, *command], cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
    assert len(re.findall('Termination "(normal|adjudication)"', done.stdout)) == 2
    return done.stdout


@pytest.mark.parametrize(
    ("ruleset", "first", "second"),
    [
        ("crazyhouse", "uci:fairy-stockfish", "cecp:sjeng"),
        ("xiangqi", "ucci:fairy-stockfish", "cecp:maxqi"),
        ("shogi", "usi:fairy-stockfish", "uci:fairy-stockfish"),
    ],
)
def test_real_programs_play_a_match(tmp_path, ruleset, first, second):
    assert f'[Variant "{ruleset}"]' in pgn_of_match(tmp_path, ruleset, first, second)


def test_python_chess_reads_a_match_of_chess960(tmp_path):
    game = chess.pgn.read_game(
        io.StringIO(pgn_of_match(tmp_path, "chess960", "uci:stockfish", "cecp:ours"))
    )
    assert game.board().chess960 and not game.errors and game.end().ply() > 4


@pytest.mark.parametrize("engine", ["uci:stockfish", "uci:ours", "cecp:ours"])
async def test_a_program_castles_and_follows_castling_in_chess960(engine):
    async with await open_engine(spec(engine)) as player:
        game, only = played("chess960", position=CASTLES), Limit(depth=2, only=("b1a1",))
        assert (await player.think(game, only, Control())).move == "b1a1"
        game = played("chess960", "b1a1 e8e7", CASTLES)
        only = Limit(depth=2, only=("d1d7",))
        assert (await player.think(game, only, Control())).move == "d1d7"
        game, only = played("chess", "e2e4 e7e5 g1f3 g8f6 f1c4 f8c5"), only._replace(only=("e1g1",))
        assert (await player.think(game, only, Control())).move == "e1g1"


@pytest.mark.parametrize("dialect", ["uci", "xboard"])
def test_python_chess_changes_between_variants(dialect):
    start = getattr(chess.engine.SimpleEngine, f"popen_{dialect}")
    with start([TURNWIRE, "engine"], timeout=60) as engine:
        shuffled = chess.Board(CASTLES, chess960=True)
        shuffled.push_san("O-O-O")
        house = chess.variant.CrazyhouseBoard("7k/5K1p/7P/8/8/8/8/8[Q] w - - 0 1")
        for board in (shuffled, house, chess.Board()):
            board.push(engine.play(board, chess.engine.Limit(depth=1), game=board.fen()).move)
        assert house.is_checkmate()
        engine.quit()


async def test_chess960_is_refused_where_a_variant_has_none(connect):
    options = "setoption name UCI_Chess960 value true", "setoption name UCI_Variant value atomic"
    lines = await connect().ask("bestmove", "uci", *options, "position startpos", "go depth 1")
    assert "UCI_Chess960" in lines[-3] and lines[-1] == "bestmove 0000"


@pytest.mark.parametrize(
    ("engine", "ruleset", "moves", "move"),
    [
        ("uci:ours", "duck", "e2e4/e4e3", "a7a6/a6a7"),
        ("cecp:ours", "duck", "e2e4/e4e3", "a7a6/a6a7"),
        ("cecp:ours", "janggi", "e2e2", "a10a9"),
        ("ucci:ours", "xiangqi", "h3e3", "h10g8"),
        ("ucci:fairy-stockfish", "xiangqi", "h3e3", "a10a9"),
        ("usi:ours", "minishogi", "e1e4 e5e4", "P@c3"),
        ("uci:fairy-stockfish", "seirawan", "g1f3h", "b8c6e"),
    ],
)
async def test_moves_go_there_and_back(engine, ruleset, moves, move):
    async with await open_engine(spec(engine)) as player:
        limit = Limit(depth=1, only=(move,))
        decision = await player.think(played(ruleset, moves), limit, Control())
        assert decision.move == decision.info.lines[0].moves[0] == move


async def test_a_variant_goes_by_the_name_that_a_program_lists():
    async with await open_engine(spec("cecp:fairymax")) as player:
        game = new_game("losalamos")
        assert (await player.think(game, Limit(depth=1), Control())).move in game.legal()
        with pytest.raises(TurnwireError, match="has no variant crazyhouse"):
            player.require(new_game("crazyhouse"), Limit())


@pytest.mark.parametrize("engine", ["usi:fairy-stockfish", "usi:ours"])
async def test_a_shogi_program_is_given_a_position_and_a_byo_yomi(engine):
    async with await open_engine(spec(engine)) as player:
        limit = Limit(depth=1, clocks=dict.fromkeys(("white", "black"), Clock(0, period=30)))
        move, info = await player.think(played("shogi", position=SHOGI_PROBLEM), limit, Control())
        assert (move, info.lines[0].mate) == ("G@e8", 1)


@pytest.mark.parametrize(
    ("dialect", "ruleset"), [(usi.USI, "shogi"), (ucci.UCCI, "xiangqi"), (uci.UCI, "xiangqi")]
)
async def test_our_spelling_is_fairy_stockfish_s(dialect, ruleset):
    game, chance = new_game(ruleset), Random(2)
    for _ in range(40):
        game.play(chance.choice(game.legal()))
    spelling = spelling_in(dialect, game)
    position = dialect.from_uci(uci.write_position(spelling.write_start(game.position()), ()))
    script = f"{dialect.hello}\n{dialect.from_uci(f'setoption name UCI_Variant value {ruleset}')}"
    script += f"\n{position}\ngo perft 1\n"
    said = subprocess.check_output([program("fairy-stockfish")], input=script, text=True)
    words = [line.removesuffix(": 1") for line in said.splitlines() if line.endswith(": 1")]
    assert sorted(words) == sorted(map(spelling.write, game.legal()))
    assert sorted(map(spelling.read, words)) == sorted(game.legal())


@pytest.mark.parametrize(
    ("ruleset", "position", "move", "word"),
    [
        ("chess960", CASTLES, "b1a1", "O-O-O"),
        ("xiangqi", None, "b3b10", "b2b9"),
        ("janggi", None, "e2e2", "@@@@"),
        ("duck", "7k/P7/8/8/8/8/8/K7 w - - 0 1", "a7a8q/a8b8", "a7a8,a8b8q"),
    ],
)
def test_cecp_s_spelling(ruleset, position, move, word):
    game = new_game(ruleset, position=position)
    assert (write_cecp(game, move), read_cecp(game, word)) == (word, move)


def test_sfen():
    sfen = "4k4/9/4P4/9/9/9/9/9/4K4 b G2p 1"
    assert (usi.write_sfen(SHOGI_PROBLEM), usi.read_sfen(sfen)) == (sfen, SHOGI_PROBLEM)


@pytest.mark.parametrize(
    ("dialect", "limit", "line"),
    [
        (usi.USI, Limit(2), "go btime 0 wtime 0 byoyomi 2000 movetime 2000"),
        (usi.USI, Limit(clocks={"white": Clock(5, 1), "black": Clock(7, 1)}),
         "go btime 4000 wtime 6000 binc 1000 winc 1000"),
        (ucci.UCCI, Limit(clocks={"white": Clock(5, 1), "black": Clock(7, 2)}),
         "go time 7000 increment 2000 opptime 5000 oppincrement 1000"),
    ],
)  # fmt: skip
def test_the_clocks_are_the_right_players(dialect, limit, line):
    players = "white", "black"
    assert dialect.write_go(limit, players, "black") == line
    read = dialect.read_go(line.split()[1:], players, "black").limit
    assert read.clocks == (limit.clocks or dict.fromkeys(players, Clock(0, period=2)))


def test_ucci_s_options_and_seconds():
    def read(line):
        return uci.read_option(ucci.UCCI.to_uci(line))

    style = read("option style type combo var solid var normal default normal")
    assert (style.default, style.choices) == ("normal", ("solid", "normal"))
    size = read("option hashsize type spin min 0 max 1024 default 16")
    assert (size.minimum, size.default, size.maximum) == (0, 16, 1024)
    assert read("option bookfiles type string default my book").default == "my book"
    assert ucci.in_seconds("go time 2900 increment 100") == "go time 2 increment 0"


async def test_a_shogi_gui_is_lent_a_uci_engine(connect):
    gui = connect(spec("uci:fairy-stockfish"))
    assert any("name USI_Hash " in line for line in await gui.ask("usiok", "usi"))
    problem = f"position sfen {usi.write_sfen(SHOGI_PROBLEM)}"
    lines = await gui.ask("bestmove", "setoption name USI_Ponder value true", problem, "go depth 3")
    assert " score mate 1 " in lines[-2] and lines[-1] == "bestmove G*5b"
    assert (await gui.ask("bestmove", f"{problem} moves G*5b", "go"))[-1] == "bestmove resign"
    assert await gui.ask("checkmate", "gameover win", "go mate 10") == [usi.NO_MATE_SEARCH]


@pytest.mark.parametrize("engine", ["uci:fairy-stockfish", "ucci:fairy-stockfish"])
async def test_a_xiangqi_gui_bans_moves(connect, engine):
    gui = connect(spec(engine))
    assert "option usemillisec type check default false" in await gui.ask("ucciok", "ucci")
    kings = "position fen 3k5/9/9/9/9/9/9/9/9/4K4 w - - 0 1"
    for banned, left in (("e0e1", "e0f0"), ("e0f0", "e0e1")):
        lines = await gui.ask("bestmove", kings, f"banmoves {banned}", "go depth 2")
        assert lines[-1].split()[1] == left
    assert await gui.ask("bye", "setoption newgame", "quit") == ["bye"]


async def test_a_shogi_program_keeps_to_its_own_clock():
    async with await open_engine(spec("usi:fairy-stockfish")) as player:
        game, limit = new_game("shogi"), Limit(clocks={"white": Clock(1), "black": Clock(36000)})
        assert (await player.think(game, limit, Control())).move in game.legal()


async def test_slow_rules_go_on_from_the_last_position(connect, monkeypatch):
    monkeypatch.setattr(find_ruleset("crazyhouse").game_class, "quick", False)
    gui, made, make = connect(ruleset="crazyhouse"), [], FairyGame.make
    monkeypatch.setattr(FairyGame, "make", lambda game, move: made.append(move) or make(game, move))
    gui.send("uci")
    for moves in ("", "e2e4 e7e5", "e2e4 d7d5 e4d5", "e2e4 d7d5 e4d5 d8d5"):
        gui.send(f"position startpos moves {moves}")
    lines = await gui.ask("info string", "position startpos moves e2e4 d7d5 e4d5 d8d5 Q@e4")
    assert "move 5: " in lines[-1] and made == ["e2e4", "e7e5", "d7d5", "e4d5", "d8d5"]
    await gui.ask("readyok", "position startpos moves d2d4", "isready")
    assert gui.connection.session.game.moves == ["d2d4"]


async def test_a_usi_program_is_itself(connect):
    gui = connect(spec("usi:fairy-stockfish"))
    assert (await gui.ask("usiok", "usi"))[0].startswith("id name Fairy-Stockfish")
    problem = f"position sfen {usi.write_sfen(SHOGI_PROBLEM)}"
    lines = await gui.ask(
        "bestmove", "usinewgame", problem, "go btime 0 wtime 0 byoyomi 9000 depth 2"
    )
    assert " tbhits " in lines[-2] and lines[-1] == "bestmove G*5b"


@pytest.mark.parametrize(
    "script", ["usi", "uci\nsetoption name UCI_Variant value atomic", "xboard\nvariant atomic"]
)
def test_a_missing_extra_is_named(script):
    start = "import sys; sys.modules['pyffish'] = None; from turnwire.cli import main; main()"
    said = subprocess.check_output([sys.executable, "-c", start, "engine"], input=script, text=True)
    assert "needs the extra turnwire[fairy]; install it with" in said


async def test_a_bot_that_is_held_to_rulesets_referees_its_program(connect):
    gui = connect(spec("uci:fairy-stockfish"), "chess960", local=False)
    gui.connection.session.bot.rulesets = ["chess960", "fairy:crazyhouse"]
    greeting = await gui.ask("uciok", "uci")
    assert "option name UCI_Chess960 type check default true" in greeting
    lines = await gui.ask("bestmove", f"position fen {CASTLES}", "go depth 1 searchmoves b1a1")
    assert lines[-1].split()[1] == "b1a1"
    gui.send(
        "setoption name UCI_Chess960 value false", "setoption name UCI_Variant value crazyhouse"
    )
    drop = "position startpos moves e2e4 d7d5 e4d5 d8d5", "go depth 1 searchmoves P@e4"
    assert (await gui.ask("bestmove", *drop))[-1].split()[1] == "P@e4"
