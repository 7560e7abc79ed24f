import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turnwire.engine import TurnwireError
from turnwire.engine.games.five_elements.levels.reader import read_levels, write_level
from turnwire.engine.rules.families import Level

ONE = "xxx./@.A1./..xF1 - clear:F 3"
TWO = "xW1x/W1'.W1/F1.. F1W1 make:W2 2"

VERSION_1 = f"""\
format: five-elements 1

name: First
text: Water controls Fire; push it.
par: 2
{ONE}

name: Second
x   W1 x
W1' .  W1
F1  .  .
hand: W1 F1
goal: make:W2
drain: 2
"""


def test_the_first_version_of_the_format_reads_and_writes():
    levels = [Level("First", ONE, 2, "Water controls Fire; push it."), Level("Second", TWO)]
    assert read_levels(VERSION_1) == levels
    assert read_levels("\n".join(map(write_level, levels))) == levels


@pytest.mark.parametrize(
    "typed",
    [
        ONE,
        f"\ufeff  {ONE}  \r\n\r\n",
        ONE.lower(),
        ONE.upper(),
        ONE.replace(" ", "\t"),
        ONE.replace(" ", ", "),
        ONE.replace(" ", ";"),
        ONE.replace(" ", "\xa0").replace("-", "–"),
        ONE.replace("/", " / ").replace(":", ": "),
        f'"{ONE}"',
        f"1. {ONE}",
        f"My first: {ONE}",
        f"{ONE}  ; the first",
        f"{ONE}  # the first",
        f"My levels, vol. 2\n=========\n\n# a comment\n; another\n// a third\n# {TWO}\n{ONE}\n",
        "###.\n@.A1.\n..#F1\n- clear:F 3",
        "###.\n@.A1.\n..#F1 - clear:F 3",
        "###./\n@.A1./\n..#F1\n\n- clear:F 3",
        "- clear:F 3\n###.\n@.A1.\n..#F1",
        "# # #  .\n@ . A1 .\n. . #  F1\nGoal: Clear: F",
        "x,x,x,.\n@,.,A1,.\n.,.,x,F1\n,,,\ngoal = clear:F\nhand: none",
        "| x | x | x | . |\n| @ | . | A1 | . |\n| . | . | x | F1 |\ngoal clear:F\ndrain 3",
        "Goal: clear:F\n\nAuthor: Someone\n\nxxx.\n\n@.A1.\n\n..xF1\n",
        "Level 1\n\nxxx.\n\n@.A1.\n\n..xF1\n\n- clear:F 3\n\n",
        "  a b c  d\n3 x x x  .\n2 @ . A1 .\n1 . . x  F1\ngoal: clear fire",
    ],
)
def test_a_level_reads_as_it_is_typed(typed):
    assert [level.position for level in read_levels(typed)] == [ONE]


@pytest.mark.parametrize(
    "typed",
    [
        f"A\n{ONE}\nB\n{TWO}",
        f"name: A\n{ONE}\nname: B\n{TWO}",
        f"{ONE}\nTitle: A\n\n{TWO}\nTitle: B",
        f"Pack\n\nA\n{ONE}\n---\nB\n{TWO}",
        f"A: {ONE}\nB: {TWO}",
        f"A\nxxx.\n@.A1.\n..xF1\n- clear:F 3\nB\n{TWO.replace('/', chr(10))}",
        f"name: A\ngoal: clear:F\nxxx.\n@.A1.\n..xF1\n\nname: B\n{TWO}",
    ],
)
def test_several_levels_keep_their_names(typed):
    assert read_levels(typed) == [Level("A", ONE), Level("B", TWO)]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (f"{ONE}\n\n@.Q1/... - clear 3", "line 3: cell c2: Q1 is not"),
        ("Title\n@..\n.W0.\n...\n- clear 3", "line 3: cell b2: W0 is not"),
        ("@..\nW..\n...\n- clear 3", "line 2: cell a2: W is not"),
        ("@..\n..\n...\n- clear 3", "line 2: cell c2: this row has 2 cells"),
        ("#####\n#@ W1#\n#####\n- clear 3", "line 2: cell e2: .*floor is written"),
        ("@..\n...\n.A1F1\ngoal: clear", "line 3: .*b1, c1 would react"),
        ("@..\n.W1''.\ngoal: clear\ndrain: 2", "line 2: cell b1: the wear is 2"),
        ("@..\n..@\ngoal: clear", "line 2: cell c1: a second keeper"),
        ("@.W1\ngoal: win", "line 2: the goal must be"),
        ("@.W1 - claer 3", "line 1: the goal must be"),
        (f"{ONE}\nxxx/@.W1 - claer 3", "line 2: the goal must be"),
        ("@.W1\ngoal: clear\nhand: F1", "line 3: .*not both"),
        ("@.W1\ngaol: clear", "line 2: no field gaol"),
        ("@.W1 - clear", "line 1: a level ends with HAND GOAL DRAIN"),
        ("@.W1 clear 3", "line 1: the hand is missing"),
        (f"{ONE}\n\n@..\n.W1.\n", "line 4: the board needs"),
        ("@..\n.W1.\n\n...\n.F1.\n- clear 3", "line 2: the board needs"),
        (f"par: two\n{ONE}", "line 1: par must be"),
        (f"format: five-elements 2\n{ONE}", "line 1: the format is"),
        (f"name: A\n{ONE}\nname: B", "line 3: this name belongs to no board"),
        ("...\n" * 17 + "- clear 3", "line 17: a board has at most 16 rows"),
        ("." * 200_000, "line 1: a line holds at most"),
        ("Nothing here\n", "there is no level"),
    ],
    ids=lambda text: text[:30],
)
def test_an_error_names_the_line_and_the_cell(typed, message):
    with pytest.raises(TurnwireError, match=message) as refusal:
        read_levels(typed)
    assert refusal.value.code == "bad-file"


PARTS = [*"\n\n\n @.x#/-:;,'3\"", "W1", "f2", "clear", "goal:", "hand ", "drain=", "par:", ONE, "²"]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PARTS) | st.text(max_size=3), max_size=14).map("".join))
def test_any_text_is_read_or_refused(text):
    try:
        levels = read_levels(text)
    except TurnwireError as error:
        assert error.message.startswith("line ")
    else:
        assert all(read_levels(level.position)[0].position == level.position for level in levels)
