"""The commands that work in every ruleset."""

from turnwire.protocol.command import Command, Shape
from turnwire.protocol.errors import Code

_ILLEGAL = {Code.ILLEGAL_MOVE.value: "illegal move"}
LIMITS = "[time=SECONDS] [nodes=COUNT] [depth=COUNT]"


def search(synopsis: str, reply: Shape, text: str, streams: Shape | None = None) -> Command:
    """Returns the row of a command that searches for a move."""
    errors = (Code.GAME_OVER, Code.ILLEGAL_MOVE, Code.UNSUPPORTED)
    return Command(synopsis, reply, text, errors, searches=True, streams=streams)


SESSION = (
    Command(
        "hello [key=value...]",
        Shape.RECORD,
        "Get the `protocol`, `name`, `version`, `engine`, `capabilities` and a wrapped engine's "
        "`author`. A client may give its own `protocol` and `name`. Unknown keys are ignored.",
    ),
    Command("help [COMMAND]", Shape.TEXT, "List the commands, or explain one.", [Code.NOT_FOUND]),
    Command("commands", Shape.JSON, "This table: `name`, `usage`, `reply`, `help`, `errors`."),
    Command("last-error", Shape.RECORD, "The `code` and `message` of the last failure, if any."),
    Command("auth TOKEN", Shape.EMPTY, "Present the server's token."),
    Command(
        "bots",
        Shape.RECORDS,
        "The hosted bots: `name`, `rulesets`, `about` and, where they are limited, `search-time`, "
        "`memory`, `threads` and `processes`.",
    ),
    Command("bot NAME", Shape.EMPTY, "Choose a bot, and reset the session.", [Code.NOT_FOUND]),
    Command(
        "session-key",
        Shape.RECORD,
        "Keep this game if the connection drops. The `key` resumes it for that many `seconds`.",
    ),
    Command(
        "resume KEY",
        Shape.EMPTY,
        "Take over the bot, game, clocks and options of the session with that key.",
        [Code.NOT_FOUND],
    ),
)

GAME = (
    Command(
        "rulesets [engine=BOOL]",
        Shape.JSON,
        "Each ruleset's `name`, `title`, `summary`, `players` and typed `options`. With "
        "`engine=true`, one that the engine cannot play also has `unplayable`, the reason. A "
        "library's game may have its other names as `aliases`, and its players' own as `sides`.",
    ),
    Command("ruleset", Shape.RECORD, "The current ruleset's `name`, then its options."),
    Command(
        "set-ruleset NAME [key=value...]",
        Shape.EMPTY,
        "Start a new game. Options left out take their defaults.",
        [Code.NOT_FOUND, Code.BAD_OPTION, Code.FORBIDDEN],
    ),
    Command(
        "set-position POSITION",
        Shape.EMPTY,
        "Start a new game from a position, under the same options.",
        [Code.BAD_POSITION],
    ),
    Command("position", Shape.TEXT, "The position as one line, which `set-position` reads."),
    Command("turn", Shape.WORD, "The player to move."),
    Command("legal", Shape.WORDS, "All legal moves."),
    Command(
        "read-move TEXT",
        Shape.WORD,
        "Translate a move as files write it, such as `Nf3`, `0-0` or `e2-e4`, into a legal move.",
        [Code.ILLEGAL_MOVE],
    ),
    Command(
        "write-moves [MOVE...]",
        Shape.JSON,
        "Write up to 200 moves from here as the game's own players do, such as `Nf3` or `P-7f`. "
        "Nothing is played.",
        [Code.ILLEGAL_MOVE, Code.LIMIT],
    ),
    Command("play [COLOUR] MOVE", Shape.EMPTY, "Play a move.", [Code.ILLEGAL_MOVE], _ILLEGAL),
    Command("pass", Shape.EMPTY, "The same as `play pass`.", [Code.ILLEGAL_MOVE], _ILLEGAL),
    Command(
        "play-moves [MOVE...]",
        Shape.EMPTY,
        "Play several moves. If any is illegal, none is played.",
        [Code.ILLEGAL_MOVE],
    ),
    Command(
        "play-last [COLOUR] MOVE",
        Shape.EMPTY,
        "Play the last move of a finished game. Unlike `play`, it takes a foul by which the rules "
        "can score that game as lost, such as mate by a dropped pawn in shogi.",
        [Code.ILLEGAL_MOVE],
    ),
    Command(
        "undo",
        Shape.EMPTY,
        "Take back one move.",
        [Code.CANNOT_UNDO],
        {Code.CANNOT_UNDO: "cannot undo"},
    ),
    Command("history", Shape.RECORDS, "The `player` and `move` of each ply so far."),
    Command("score", Shape.RECORD, "Each player's points, as if the game ended now."),
    Command(
        "result",
        Shape.RECORD,
        "Whether the game is `over`, and then the `winner` (`none` for a draw) and `reason`.",
    ),
    Command("view [ply=N]", Shape.JSON, "The board as data to draw, now or after `ply` plies."),
    Command("explain", Shape.JSON, "The last move's effects, as a list of steps."),
    Command(
        "levels [TEXT]",
        Shape.RECORDS,
        "List a puzzle's levels, with `level`, `name`, `par` and `text`. Other rulesets have none. "
        "Given a level file's text, list that file's levels, each also with its `position`.",
        [Code.BAD_FILE],
    ),
    Command(
        "record [FORMAT]",
        Shape.WORD,
        "The game as the text of a file: `sgf`, `pgn`, `jsonl` or one of `record-formats`. "
        "The default suits the ruleset.",
    ),
    Command(
        "load-record TEXT",
        Shape.EMPTY,
        "Load the first game in a file's text, in any format that Turnwire reads.",
        [Code.BAD_FILE, Code.FORBIDDEN],
    ),
    Command(
        "convert-record TEXT [FORMAT] [game=COUNT]",
        Shape.WORD,
        "Convert a game in a file's text, by default the first, keeping its names, comments and "
        "result.",
        [Code.BAD_FILE],
    ),
    Command(
        "list-records TEXT",
        Shape.JSON,
        "List the games in a file's text. Each has `ruleset`, `start`, `players` and `tags`, or "
        "else an `error`. Their moves are not checked.",
        [Code.BAD_FILE],
    ),
    Command(
        "review-record TEXT SEARCHES",
        Shape.JSON,
        "Annotate the first game in a file's text as `turnwire annotate` does, and give it as in "
        "`jsonl`. `SEARCHES` is a JSON list of each position's `search-info`, or `{}`.",
        [Code.BAD_FILE],
    ),
    Command(
        "assess-record TEXT",
        Shape.JSON,
        "Read a game's evaluations: the first player's `chances` in each position, and `mistakes`, "
        "each with its `ply`, the `better` variation's move, and the fall `from` and `to`.",
        [Code.BAD_FILE],
    ),
    Command(
        "record-formats",
        Shape.WORDS,
        "The formats that this ruleset's players keep games in, with the best known first.",
    ),
)

SEARCH = (
    search(
        f"genmove [COLOUR] {LIMITS}",
        Shape.WORD,
        "Search, and play the move found. If the reply is `resign`, or `win` at shogi, nothing is "
        "played.",
    ),
    search(
        f"analyze [COLOUR] {LIMITS} [clock=BOOL] [lines=COUNT] [only=MOVES] "
        "[interval=SECONDS] [ownership=BOOL]",
        Shape.RECORD,
        "Search without playing, and stream the best `lines`. With no limit it runs until the "
        "next input; `clock=true` limits it as `genmove` would. Ends with `search-info`'s record.",
        streams=Shape.RECORDS,
    ),
    Command("stop", Shape.EMPTY, "Make the latest search answer now, if it has not ended."),
    Command(
        "search-info",
        Shape.RECORD,
        "The last search: `nodes`, `seconds` and, where known, `depth`, `seldepth`, `score`, "
        "`mate`, `winrate`, `drawrate`, `visits`, `prior`, `pv`, `ownership` and `move`.",
    ),
    Command(
        "solve [time=SECONDS] [nodes=COUNT]",
        Shape.RECORD,
        "Solve a puzzle without playing: `status` (`optimal`, `solved`, `unsolvable` or "
        "`unknown`) and `moves`.",
        [Code.UNSUPPORTED],
        searches=True,
    ),
    Command(
        "perft N",
        Shape.VALUE,
        "Count the leaves N plies down, by the search's own move generator. N is at most 32.",
        [Code.STOPPED],
        searches=True,
    ),
    Command(
        "options",
        Shape.RECORDS,
        "The engine's options: `name`, `type`, `value`, `default`, `min`, `max`, `choices`, "
        "`help`.",
    ),
    Command(
        "set-option NAME [VALUE]",
        Shape.EMPTY,
        "Set an engine option, or press a button.",
        [Code.BAD_OPTION, Code.FORBIDDEN],
    ),
    Command(
        "set-clock COLOUR [remaining=SECONDS] [increment=SECONDS] [moves-to-go=N] "
        "[period=SECONDS] [period-moves=COUNT] [periods=COUNT]",
        Shape.EMPTY,
        "Set a player's clock, which the engine then uses up. With no keys, remove the clock.",
    ),
    Command(
        "use-time [COLOUR] SECONDS [moved=BOOL]",
        Shape.EMPTY,
        "Run down a player's clock, if it has one. With `moved=true` the time was that of a whole "
        "move, which earns its increment.",
    ),
    Command("clocks", Shape.RECORDS, "Each clock: `player`, and the keys of `set-clock`."),
)
