"""What we know about the commands that GTP programs add, and about their parameters."""

from typing import NamedTuple

from turnwire.protocol.options import Option


class SearchTraits(NamedTuple):
    """How a command that searches behaves."""

    streams: bool = False
    plays: bool = False
    """Whether it plays the move that it finds."""
    interruptible: bool = False
    """Whether any input ends it."""
    endless: bool = False


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


SEARCHES = {
    **dict.fromkeys(
        ("lz-analyze", "kata-analyze"), SearchTraits(streams=True, interruptible=True, endless=True)
    ),
    **dict.fromkeys(
        ("lz-genmove_analyze", "kata-genmove_analyze"), SearchTraits(streams=True, plays=True)
    ),
    "kata-search_analyze": SearchTraits(streams=True),
    "kata-search_analyze_cancellable": SearchTraits(streams=True, interruptible=True),
    "kata-search_cancellable": SearchTraits(interruptible=True),
    "genmove_debug": SearchTraits(plays=True),
    **dict.fromkeys(
        ("kata-search", "kata-search_debug", "gg_genmove", "restricted_genmove"), SearchTraits()
    ),
}

READ_ONLY = _names("""
    clear_cache get_komi gomill-cpu_time heatmap kata-get-param kata-get-params kata-list-params
    kata-list_time_settings kata-raw-human-nn kata-raw-nn all_legal all_move_values analyze_semeai
    attack captures color combination_attack connect countlib defend disconnect does_attack
    does_defend dragon_data dragon_status dragon_stones echo estimate_score eval_eye
    experimental_score eye_data final_status findlib get_handicap initial_influence invariant_hash
    is_legal ladder_attack last_move list_stones move_history move_influence move_reasons new_score
    owl_attack owl_defend owl_does_attack owl_does_defend query_boardsize same_dragon top_moves
    top_moves_black top_moves_white unconditional_status worm_data worm_stones
""")
"""The commands of KataGo, Leela Zero and GNU Go that touch no file and change no state."""

UNTRACKED = _names("""
    auto black genmove_analyze genmove_black genmove_white gg-undo go gogui-play_sequence
    gogui-setup_player gogui-undo kata-set-rule orientation rectangular_boardsize white
""")
"""The commands that would change the program's board or rules without changing the session's."""

SET_PARAMETER = "kata-set-param"
UNLISTED = ("kata-get-params", "kata-set-params")
"""The commands that KataGo has but leaves out of `list_commands`."""
VISITS, MOST_VISITS = "maxVisits", 2**50
LEVEL = Option("level", "int", None, "How hard it thinks.", 0, 10)
SETTERS = frozenset([SET_PARAMETER, f"{SET_PARAMETER}s", LEVEL.name])
"""The commands that set what we offer as options."""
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
"""The parameters that can be reset to their old values. For others, KataGo notes any setting."""
_ADVANTAGE = Option("playoutDoublingAdvantage", "float", minimum=-3, maximum=3)


def parameter(name: str) -> Option:
    """Returns the option for a parameter. Unless it is `UNDOABLE`, only a restart resets it."""
    return UNDOABLE.get(name, _ADVANTAGE if name == _ADVANTAGE.name else Option(name, "text"))
