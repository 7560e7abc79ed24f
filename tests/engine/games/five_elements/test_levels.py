import pytest

from turnwire.engine import Limit, TurnwireError, new_game
from turnwire.engine.games.five_elements.game import FiveElements
from turnwire.engine.games.five_elements.levels import quality
from turnwire.engine.games.five_elements.levels.generator import DIFFICULTIES, Generator, Recipe
from turnwire.engine.games.five_elements.rules.board import LevelBoard
from turnwire.engine.games.five_elements.rules.position import read_position
from turnwire.engine.games.five_elements.solver.portfolio import Portfolio
from turnwire.engine.games.five_elements.solver.search import ProofSearch
from turnwire.engine.support.signal import Signal

PACK = FiveElements.levels()
PUZZLES = [level for level in PACK if not level.text]
SHORT_HANDS = [level for level in PUZZLES if "@" not in level.position and level.par < 6]


def test_the_pack_opens_with_lessons_and_covers_every_goal_with_both_kinds():
    assert len({level.name for level in PACK}) == len({level.position for level in PACK}) >= 40
    assert list(PACK[-len(PUZZLES) :]) == PUZZLES
    positions = [read_position(level.position) for level in PUZZLES]
    assert len({(p.goal.kind, bool(p.goal.elements), bool(p.keeper)) for p in positions}) == 12


@pytest.mark.parametrize("number", range(1, len(PACK) + 1))
def test_each_par_is_proved_within_the_memory_promised(number):
    game, level = new_game(f"five-elements level={number}"), PACK[number - 1]
    assert game.view()["extra"]["level"]["name"] == level.name
    board = LevelBoard(read_position(game.position()))
    portfolio = Portfolio(board, Limit(nodes=2_000_000), Signal())
    status, moves, _ = portfolio.run()
    assert (status, len(moves)) == ("optimal", level.par)
    assert portfolio.bytes_used <= 64 * portfolio.stored
    unaided = ProofSearch(board, 1 << 28, level.par + 1, None)
    unaided.run(500_000, Signal())
    assert len(unaided.solution()) == level.par if unaided.ended else unaided.floor <= level.par
    for move in moves:
        game.play(move)
    assert game.over


@pytest.mark.parametrize("level", PUZZLES, ids=lambda level: level.name)
def test_past_the_lessons_each_level_needs_an_idea_and_has_no_flaw(level):
    position = read_position(level.position)
    assert quality.flaws(position, level.par, Signal()) == []
    ideas = quality.ideas(position, quality.solve(position, Limit(), Signal()).moves)
    assert ideas
    if ideas == ["drain"]:
        undrained = quality.solve(position._replace(drain=0), Limit(depth=level.par), Signal())
        assert not undrained.moves


def is_solved_without_an_idea(position, turns, seen):
    board = LevelBoard(position)
    for move, code in board.legal().items():
        after = board.copy()
        after.play(code)
        if (key := (str(after.position()), turns)) in seen:
            continue
        if not (after.solved or Portfolio(after, Limit(depth=turns - 1), Signal()).run().moves):
            seen.add(key)
            continue
        if quality.ideas(position, [move]):
            continue
        seen.add(key)
        if after.solved or is_solved_without_an_idea(after.position(), turns - 1, seen):
            return True
    return False


@pytest.mark.parametrize("level", SHORT_HANDS, ids=lambda level: level.name)
def test_no_order_of_placing_makes_par_without_an_idea(level):
    assert not is_solved_without_an_idea(read_position(level.position), level.par, set())


@pytest.mark.parametrize(
    ("position", "par", "flaw"),
    [
        ("W2F1@ - clear:W 3", 6, "waiting solves it"),
        ("@A1.F1 - clear:F 0", 1, "of random tries solve it"),
        ("@A1.F1/E1xxx - clear:F 0", 1, "Earth 1 on a1 does not matter"),
        ("F1.. A1M1 clear:F 0", 1, "Metal 1 in the hand does not matter"),
    ],
)
def test_each_filter_finds_its_flaw(position, par, flaw):
    assert flaw in "; ".join(quality.flaws(read_position(position), par, Signal()))


@pytest.mark.parametrize(
    ("position", "moves", "ideas"),
    [
        ("@A1.F1 - clear:F 0", ["b1c1"], []),
        ("@A1.F2 - clear 0", ["b1c1"], ["sacrifice"]),
        ("W2F1@ - clear:W 2", ["pass"], []),
        ("W2F1@ - clear:W 2", ["pass", "pass"], ["drain"]),
        ("W1.W1/W2xW2/W2.W2 W1 clear 0", ["W1@b3"], []),
        ("W1.W1/W3W2W3/xW2x W1 clear 0", ["W1@b3"], ["chain"]),
    ],
)
def test_ideas_are_read_from_the_steps(position, moves, ideas):
    assert quality.ideas(read_position(position), moves) == ideas


@pytest.mark.parametrize(
    "recipe",
    [
        Recipe(5, 4, "make:F2", True, "easy"),
        Recipe(4, 4, "clear", False, "easy"),
        Recipe(6, 5, "clear:", True, "medium", "sacrifice"),
        Recipe(12, 9, "yin-yang", True, "easy"),
    ],
    ids=str,
)
def test_a_generated_level_follows_its_recipe_and_its_seed(recipe):
    level = Generator(recipe, 1).next(Signal())
    position, difficulty = read_position(level.position), DIFFICULTIES[recipe.difficulty]
    assert (position.width, position.height, bool(position.keeper)) == (*recipe[:2], recipe.keeper)
    assert str(position.goal).startswith(recipe.goal)
    assert level.par in (difficulty.keeper_par if recipe.keeper else difficulty.hand_par)
    assessment = quality.check(level, Signal())
    assert (assessment.sound, assessment.warnings) == (True, [])
    assert (recipe.idea or "") in assessment.text
    assert level != Generator(recipe, 2).next(Signal())._replace(name=level.name)


def test_the_generator_gives_up_when_its_time_is_up():
    with pytest.raises(TurnwireError, match="no level was found in time"):
        Generator(Recipe(3, 3, "make:F9", True, "hard"), 1).next(Signal(hard=0.05))
