"""What is known of the commands that GTP programs add, and of their parameters."""

from typing import NamedTuple

from turnwire.protocol.options import Option


class Manner(NamedTuple):
    """How a command that searches behaves."""

    streams: bool = False
    plays: bool = False
    """It plays the move that it finds."""
    interruptible: bool = False
    """Any input ends it."""
    endless: bool = False


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


SEARCHES = {
    **dict.fromkeys(
        ("lz-analyze", "kata-analyze"), Manner(streams=True, interruptible=True, endless=True)
    ),
    **dict.fromkeys(
        ("lz-genmove_analyze", "kata-genmove_analyze"), Manner(streams=True, plays=True)
    ),
    "kata-search_analyze": Manner(streams=True),
    "kata-search_analyze_cancellable": Manner(streams=True, interruptible=True),
    "kata-search_cancellable": Manner(interruptible=True),
    "genmove_debug": Manner(plays=True),
    **dict.fromkeys(
        ("kata-search", "kata-search_debug", "gg_genmove", "restricted_genmove"), Manner()
    ),
}

QUESTIONS = _names("""
    clear_cache get_komi gomill-cpu_time heatmap kata-get-param kata-get-params kata-list-params
    kata-list_time_settings kata-raw-human-nn kata-raw-nn all_legal all_move_values analyze_semeai
    attack captures color combination_attack connect countlib defend disconnect does_attack
    does_defend dragon_data dragon_status dragon_stones echo estimate_score eval_eye
    experimental_score eye_data final_status findlib get_handicap initial_influence invariant_hash
    is_legal ladder_attack last_move list_stones move_history move_influence move_reasons new_score
    owl_attack owl_defend owl_does_attack owl_does_defend query_boardsize same_dragon top_moves
    top_moves_black top_moves_white unconditional_status worm_data worm_stones
""")
"""Of KataGo, Leela Zero and GNU Go. They touch no file, and leave nothing behind."""

OFF_THE_RECORD = _names("""
    auto black genmove_analyze genmove_black genmove_white gg-undo go gogui-play_sequence
    gogui-setup_player gogui-undo kata-set-rule orientation rectangular_boardsize white
""")
"""They would change the program's board or rules, and not the session's."""

SET_PARAMETER = "kata-set-param"
UNLISTED = ("kata-get-params", "kata-set-params")
"""KataGo has them, and does not say so."""
VISITS, MOST_VISITS = "maxVisits", 2**50
LEVEL = Option("level", "int", None, "How hard it thinks.", 0, 10)
SETTERS = frozenset([SET_PARAMETER, f"{SET_PARAMETER}s", LEVEL.name])
"""They set what we offer as options."""
UNDOABLE = {
    option.name: option
    for option in (
        Option(VISITS, "int", minimum=1, maximum=MOST_VISITS),
        Option("maxPlayouts", "int", minimum=1, maximum=MOST_VISITS),
        Option("maxTime", "float", minimum=0, maximum=1e20),
        Option("analysisWideRootNoise", "float", minimum=0, maximum=5),
        Option("analysisIgnorePreRootHistory", "bool"),
        Option("allowResignation", "bool"),
        Option("chosenMoveTemperature", "float", minimum=0, maximum=5),
        Option("chosenMoveTemperatureEarly", "float", minimum=0, maximum=5),
    )
}
"""Setting one back undoes it. For others KataGo also heeds whether they were ever set."""
_ADVANTAGE = Option("playoutDoublingAdvantage", "float", minimum=-3, maximum=3)


def parameter(name: str) -> Option:
    """One that is not `UNDOABLE` has no default, and so is undone by a restart."""
    return UNDOABLE.get(name, _ADVANTAGE if name == _ADVANTAGE.name else Option(name, "text"))
