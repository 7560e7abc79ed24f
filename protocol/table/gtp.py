"""GTP 2, and the extensions that Go GUIs and servers use."""

from turnwire.protocol.command import Command, Shape
from turnwire.protocol.errors import Code
from turnwire.protocol.table.native import LIMITS, search

_SETUP_ERRORS = (Code.UNSUPPORTED, Code.BAD_POSITION)
_RULES_ERRORS = (Code.UNSUPPORTED, Code.BAD_OPTION)


def _analysis(name: str, help_text: str) -> Command:
    return search(f"{name} [WORD...]", Shape.TEXT, help_text, streams=Shape.TEXT)


STANDARD = (
    Command("protocol_version", Shape.VALUE, "GTP's version: `2`."),
    Command("name", Shape.TEXT, "`Turnwire`, or a wrapped engine's own."),
    Command("version", Shape.TEXT, "The release, or a wrapped engine's own."),
    Command("known_command COMMAND", Shape.VALUE, "`true` or `false`."),
    Command("list_commands", Shape.LINES, "The commands that this connection may use."),
    Command("quit", Shape.EMPTY, "Reply, then close."),
    Command(
        "boardsize N [N]",
        Shape.EMPTY,
        "Start a new game with another `size` or `board_size`.",
        [Code.BAD_OPTION],
        {Code.BAD_OPTION: "unacceptable size"},
    ),
    Command("clear_board", Shape.EMPTY, "Start a new game under the same options and times."),
    Command("komi NUMBER", Shape.EMPTY, "Change `komi`, and keep the moves.", [Code.BAD_OPTION]),
    Command("fixed_handicap N", Shape.WORDS, "Place GTP's standard handicap.", _SETUP_ERRORS),
    Command("place_free_handicap N", Shape.WORDS, "Choose and place a handicap.", _SETUP_ERRORS),
    Command("set_free_handicap VERTEX...", Shape.EMPTY, "Place these stones.", _SETUP_ERRORS),
    Command(
        "time_settings SECONDS SECONDS N",
        Shape.EMPTY,
        "Set the main time, and Canadian overtime for N stones. Overtime for 0 means no limit.",
    ),
    Command(
        "time_left COLOUR NUMBER N",
        Shape.EMPTY,
        "Set a player's seconds left, and its stones or periods left. N is 0 in main time.",
    ),
    Command(
        "final_score",
        Shape.WORD,
        "The score, such as `B+3.5`, `W+2` or `0`.",
        [Code.UNSUPPORTED],
        {Code.UNSUPPORTED: "cannot score"},
    ),
    Command(
        "final_status_list STATUS",
        Shape.LINES,
        "The `alive`, `dead` or `seki` stones, one group on each line.",
        [Code.UNSUPPORTED],
    ),
    Command(
        "loadsgf FILE [COUNT]",
        Shape.EMPTY,
        "Load a game, up to but not including move COUNT. Allowed only on stdin.",
        [Code.BAD_FILE, Code.FORBIDDEN],
        {Code.BAD_FILE: "cannot load file", Code.FORBIDDEN: "cannot load file"},
        local=True,
    ),
    search(f"reg_genmove [COLOUR] {LIMITS}", Shape.WORD, "As `genmove`, but play nothing."),
    Command("showboard", Shape.TEXT, "A diagram of the board, for people."),
)

EXTENSIONS = (
    Command(
        "kgs-time_settings SYSTEM [SECONDS] [SECONDS] [N]",
        Shape.EMPTY,
        "`none`, `absolute MAIN`, `byoyomi MAIN PERIOD PERIODS` or `canadian MAIN PERIOD STONES`.",
    ),
    search(
        f"kgs-genmove_cleanup [COLOUR] {LIMITS}",
        Shape.WORD,
        "As `genmove`, but capture all dead stones before passing.",
    ),
    Command(
        "kgs-rules RULES",
        Shape.EMPTY,
        "Change Go's `rules` to `chinese`, `japanese`, `aga` or `new_zealand`, and keep the moves.",
        _RULES_ERRORS,
    ),
    Command("kgs-game_over", Shape.EMPTY, "Says that a game has ended. Nothing changes."),
    Command("cputime", Shape.VALUE, "The seconds that the engine's moves have taken so far."),
    Command(
        "printsgf [FILE]",
        Shape.TEXT,
        "The game as SGF. A FILE other than `-` saves it instead, which is allowed only on stdin.",
        [Code.BAD_FILE, Code.FORBIDDEN],
    ),
    _analysis(
        "lz-analyze",
        "`[COLOUR] [[interval] CENTISECONDS] [minmoves N] [maxmoves N] [avoid|allow COLOUR MOVES "
        "1]`: stream Leela Zero's `info` lines until the next input.",
    ),
    _analysis(
        "lz-genmove_analyze",
        "As `genmove`, with `lz-analyze`'s arguments and stream. Ends with `play MOVE`.",
    ),
    _analysis(
        "sabaki-analyze",
        "As `lz-analyze`, with `scoreLead`. In text, `analyze COLOUR CENTISECONDS` means this.",
    ),
    Command(
        "gogui-setup [WORD...]",
        Shape.EMPTY,
        "`COLOUR VERTEX ...`: add these stones, and start from that position.",
        _SETUP_ERRORS,
    ),
    Command(
        "gogui-setup_player COLOUR",
        Shape.EMPTY,
        "Start from the current stones, with that player to move.",
        [Code.UNSUPPORTED],
    ),
    Command("gogui-interrupt", Shape.EMPTY, "Announces that `# interrupt` acts as `stop`."),
    Command("gogui-analyze_commands", Shape.LINES, "The entries of GoGui's analyze window."),
    search(
        "gogui-candidates",
        Shape.TEXT,
        "Search, and give the best moves' win rates as GoGui graphics.",
    ),
    Command("gogui-territory", Shape.TEXT, "Territory and dead stones, as GoGui graphics."),
    Command(
        "gogui-place KIND VERTEX",
        Shape.EMPTY,
        "Place a piece of that kind, in a game where a point alone does not name a move.",
        [Code.ILLEGAL_MOVE],
    ),
    Command("gogui-rules_game_id", Shape.WORD, "The ruleset, as one capitalised word."),
    Command("gogui-rules_board_size", Shape.VALUE, "The number of columns."),
    Command("gogui-rules_board", Shape.TEXT, "Rows of `X`, `O`, `.` and `?`, from the top."),
    Command("gogui-rules_board_gfx", Shape.TEXT, "Piece kinds, as GoGui graphics."),
    Command("gogui-rules_legal_moves", Shape.WORDS, "The points to play on, and `pass`."),
    Command("gogui-rules_side_to_move", Shape.WORD, "The player to move."),
    Command(
        "gogui-rules_captured_count",
        Shape.WORDS,
        "How many pieces Black, then White, has captured.",
        [Code.UNSUPPORTED],
    ),
    Command("gogui-rules_final_result", Shape.TEXT, "The result, as a sentence."),
)

KATAGO = (
    _analysis(
        "kata-analyze",
        "As `lz-analyze`, with KataGo's fields. Also takes `ownership true` and `rootInfo true`.",
    ),
    _analysis(
        "kata-genmove_analyze",
        "As `genmove`, with `kata-analyze`'s arguments and stream. Ends with `play MOVE`.",
    ),
    _analysis("kata-search_analyze", "As `kata-genmove_analyze`, but play nothing."),
    _analysis(
        "kata-search_analyze_cancellable",
        "As `kata-search_analyze`, but any input ends it, with `play cancelled`.",
    ),
    search("kata-search [COLOUR]", Shape.WORD, "As `reg_genmove`."),
    search(
        "kata-search_cancellable [COLOUR]",
        Shape.WORD,
        "As `kata-search`, but any input ends it, with `cancelled`.",
    ),
    Command("kata-get-rules", Shape.JSON, "Go's `rules`, as fields.", [Code.UNSUPPORTED]),
    Command(
        "kata-set-rules RULES",
        Shape.EMPTY,
        "As `kgs-rules`, but with any of KataGo's names for the rules, or a JSON object of fields.",
        _RULES_ERRORS,
    ),
    Command(
        "kata-set-rule FIELD VALUE",
        Shape.EMPTY,
        "Change one field, if the result is still one of the rules that Turnwire plays.",
        _RULES_ERRORS,
    ),
    Command(
        "kata-time_settings SYSTEM [NUMBER...]",
        Shape.EMPTY,
        "As `kgs-time_settings`, or `fischer MAIN INCREMENT`, or `fischer-capped MAIN INCREMENT "
        "MOST-MAIN MOST-A-MOVE`, where a negative cap means no cap.",
    ),
    Command("kata-list_time_settings", Shape.WORDS, "The systems of `kata-time_settings`."),
    Command("get_komi", Shape.VALUE, "The `komi`.", [Code.UNSUPPORTED]),
    Command(
        "set_position [WORD...]",
        Shape.EMPTY,
        "`COLOUR VERTEX ...`: start a new game from just these stones, with Black to move.",
        _SETUP_ERRORS,
    ),
)
