"""GTP 2, and the extensions that Go GUIs and servers use."""

from turnwire.protocol.command import Command, Shape
from turnwire.protocol.errors import Code
from turnwire.protocol.table.native import LIMITS, THINKING

_HANDICAP = (Code.UNSUPPORTED, Code.BAD_POSITION)

STANDARD = (
    Command("protocol_version", "", Shape.VALUE, "GTP's version: `2`."),
    Command("name", "", Shape.TEXT, "`Turnwire`."),
    Command("version", "", Shape.TEXT, "The release."),
    Command("known_command", "COMMAND", Shape.VALUE, "`true` or `false`."),
    Command("list_commands", "", Shape.LINES, "The commands that this connection may use."),
    Command("quit", "", Shape.EMPTY, "Reply, then close."),
    Command(
        "boardsize",
        "N",
        Shape.EMPTY,
        "Start a new game with another `size`.",
        [Code.BAD_OPTION],
        {Code.BAD_OPTION: "unacceptable size"},
    ),
    Command("clear_board", "", Shape.EMPTY, "Start a new game under the same options and times."),
    Command("komi", "NUMBER", Shape.EMPTY, "Change `komi`, and keep the moves.", [Code.BAD_OPTION]),
    Command("fixed_handicap", "N", Shape.WORDS, "Place GTP's standard handicap.", _HANDICAP),
    Command("place_free_handicap", "N", Shape.WORDS, "Choose and place a handicap.", _HANDICAP),
    Command("set_free_handicap", "VERTEX...", Shape.EMPTY, "Place these stones.", _HANDICAP),
    Command(
        "time_settings",
        "SECONDS SECONDS N",
        Shape.EMPTY,
        "Main time, and Canadian overtime for N stones. Overtime for 0 stones means no limit.",
    ),
    Command(
        "time_left",
        "COLOUR NUMBER N",
        Shape.EMPTY,
        "The seconds left, and the stones or periods; 0 in main time.",
    ),
    Command(
        "final_score",
        "",
        Shape.WORD,
        "`B+3.5`, `W+2` or `0`.",
        [Code.UNSUPPORTED],
        {Code.UNSUPPORTED: "cannot score"},
    ),
    Command(
        "final_status_list",
        "STATUS",
        Shape.LINES,
        "The `alive`, `dead` or `seki` stones, one group a line.",
        [Code.UNSUPPORTED],
    ),
    Command(
        "loadsgf",
        "FILE [COUNT]",
        Shape.EMPTY,
        "Load a game, up to but not including that move. On stdin only.",
        [Code.BAD_FILE, Code.FORBIDDEN],
        {Code.BAD_FILE: "cannot load file", Code.FORBIDDEN: "cannot load file"},
        local=True,
    ),
    Command(
        "reg_genmove",
        f"[COLOUR] {LIMITS}",
        Shape.WORD,
        "As `genmove`, but play nothing.",
        THINKING,
        searches=True,
    ),
    Command("showboard", "", Shape.TEXT, "A diagram of the board, for people."),
)

EXTENSIONS = (
    Command(
        "kgs-time_settings",
        "SYSTEM [SECONDS] [SECONDS] [N]",
        Shape.EMPTY,
        "`none`, `absolute MAIN`, `byoyomi MAIN PERIOD PERIODS` or `canadian MAIN PERIOD STONES`.",
    ),
    Command(
        "kgs-genmove_cleanup",
        f"[COLOUR] {LIMITS}",
        Shape.WORD,
        "As `genmove`, but capture all dead stones before passing.",
        THINKING,
        searches=True,
    ),
    Command(
        "lz-analyze",
        "[WORD...]",
        Shape.TEXT,
        "`[COLOUR] [[interval] CENTISECONDS] [avoid|allow COLOUR MOVES 1]`: stream Leela Zero's "
        "`info` lines until the next input.",
        THINKING,
        searches=True,
        streams=Shape.TEXT,
    ),
    Command(
        "lz-genmove_analyze",
        "[WORD...]",
        Shape.TEXT,
        "As `genmove`, with `lz-analyze`'s arguments and stream. Ends with `play MOVE`.",
        THINKING,
        searches=True,
        streams=Shape.TEXT,
    ),
    Command("gogui-interrupt", "", Shape.EMPTY, "Announces that `# interrupt` acts as `stop`."),
    Command("gogui-analyze_commands", "", Shape.LINES, "The entries of GoGui's analyze window."),
    Command(
        "gogui-candidates",
        "",
        Shape.TEXT,
        "Search, and give the best moves' win rates as GoGui graphics.",
        THINKING,
        searches=True,
    ),
    Command("gogui-territory", "", Shape.TEXT, "Territory and dead stones, as GoGui graphics."),
    Command(
        "gogui-place",
        "KIND VERTEX",
        Shape.EMPTY,
        "Place a piece of that kind, in a game where a point alone is no move.",
        [Code.ILLEGAL_MOVE],
    ),
    Command("gogui-rules_game_id", "", Shape.WORD, "The ruleset, as one capitalised word."),
    Command("gogui-rules_board_size", "", Shape.VALUE, "The number of columns."),
    Command("gogui-rules_board", "", Shape.TEXT, "Rows of `X`, `O`, `.` and `?`, the top first."),
    Command("gogui-rules_board_gfx", "", Shape.TEXT, "Piece kinds, as GoGui graphics."),
    Command("gogui-rules_legal_moves", "", Shape.WORDS, "The points to play on, and `pass`."),
    Command("gogui-rules_side_to_move", "", Shape.WORD, "The player to move."),
    Command(
        "gogui-rules_captured_count",
        "",
        Shape.WORDS,
        "How many pieces Black, then White, has captured.",
        [Code.UNSUPPORTED],
    ),
    Command("gogui-rules_final_result", "", Shape.TEXT, "The result, as a sentence."),
)
