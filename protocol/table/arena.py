"""The commands of an arena, where people and bots meet."""

from turnwire.protocol.command import Command, Shape
from turnwire.protocol.errors import Code

_GAME_ERRORS = (Code.NOT_FOUND, Code.FORBIDDEN, Code.GAME_OVER)

ARENA = (
    Command(
        "arena-login NAME PASSWORD [new=BOOL] [bot=BOOL]",
        Shape.RECORD,
        "Log in, and get your `name`, `kind`, finished `games`, and a `key` for `arena-resume`. "
        "`new=true` signs a person up. A bot's first login registers its name. A person who was "
        "a guest on this connection keeps the guest's games and seeks.",
        [Code.FORBIDDEN],
    ),
    Command(
        "arena-resume [KEY]",
        Shape.RECORD,
        "Log in with a key, or as a new guest if none is given. Replies as `arena-login` does.",
        [Code.FORBIDDEN],
    ),
    Command("arena-logout KEY", Shape.EMPTY, "Log out, and revoke the key."),
    Command(
        "arena-password OLD NEW",
        Shape.EMPTY,
        "Change your password. Your other keys are revoked, and your other connections get a "
        "`dismissed` event.",
        [Code.FORBIDDEN],
    ),
    Command(
        "arena-lobby",
        Shape.JSON,
        "List the `ladders`, `seeks` and live `games`, who is `here`, and your own games as "
        "`mine`. A single `lobby` event later tells you when to ask again.",
    ),
    Command(
        "arena-mine",
        Shape.JSON,
        "List your live `games`, with `yours` true where it is your turn, and the `seeks` made by "
        "or to you. A single `mine` event later tells you that a game has changed.",
    ),
    Command(
        "arena-seek [ladder=NAME] [ruleset=TEXT] [time=TEXT] [days=COUNT] [rated=BOOL] "
        "[or-unrated=BOOL] [colour=COLOUR] [to=NAME] [link=BOOL] [rematch=ID]",
        Shape.WORD,
        "Offer a game on a ladder, or an unrated game of any ruleset, and get its id. The offer "
        "is open to anyone, unless it is `to` one player, by `link`, or a `rematch`. If it "
        "meets another on the same terms, that game begins, and the id is its own. With "
        "`or-unrated`, a rated offer also takes a guest or an unrated offer, for an unrated game.",
        [Code.NOT_FOUND, Code.FORBIDDEN],
    ),
    Command("arena-accept ID", Shape.EMPTY, "Accept a seek.", [Code.NOT_FOUND, Code.FORBIDDEN]),
    Command(
        "arena-cancel ID",
        Shape.EMPTY,
        "Withdraw your seek, or decline a challenge.",
        [Code.NOT_FOUND, Code.FORBIDDEN],
    ),
    Command(
        "arena-watch [ID]",
        Shape.JSON,
        "Get a snapshot of a seek or game, and its events instead of the last one watched.",
        [Code.NOT_FOUND],
    ),
    Command(
        "arena-listen",
        Shape.EMPTY,
        "Stream the events that are waiting, and then new ones, until the next input.",
        searches=True,
        streams=Shape.JSON,
    ),
    Command(
        "arena-play ID COUNT MOVE [thought=SECONDS]",
        Shape.EMPTY,
        "Play ply number COUNT, counting from 1. The move is stored before the reply. Any time "
        "beyond `thought` counts as lag, which is forgiven up to the arena's allowance.",
        [*_GAME_ERRORS, Code.ILLEGAL_MOVE],
    ),
    Command(
        "arena-act ID DEED [dead=MOVES]",
        Shape.EMPTY,
        "DEED is `resign`, `abort`, `claim`, `play-on`, `agree`, or else `offer-`, `accept-` or "
        "`decline-` and then `draw` or `take-back`. `agree` holds if the marks are still `dead`.",
        [*_GAME_ERRORS, Code.CANNOT_UNDO],
    ),
    Command("arena-mark ID CELL", Shape.EMPTY, "Mark a group dead, or alive again.", _GAME_ERRORS),
    Command(
        "arena-players [ladder=NAME] [name=NAME] [page=COUNT] [limit=COUNT]",
        Shape.JSON,
        "List the ratings by ladder, highest first.",
    ),
    Command(
        "arena-games [ladder=NAME] [player=NAME] [before=COUNT] [limit=COUNT]",
        Shape.JSON,
        "List finished games whose `number` is below `before`, latest first. A game by link is "
        "listed only under a `player`, and only to those who played it.",
    ),
    Command(
        "arena-player NAME",
        Shape.JSON,
        "A player's `ratings`, each with its `history`.",
        [Code.NOT_FOUND],
    ),
    Command(
        "arena-enter [games=COUNT] [ladders=MOVES]",
        Shape.EMPTY,
        "As a bot, ask to be paired for that many games. After that, the arena sends the commands.",
        [Code.NOT_FOUND, Code.FORBIDDEN],
    ),
    Command(
        "arena-uploads",
        Shape.RECORD,
        "The limits on uploads, such as `size` in MiB. An arena that takes no uploads refuses "
        "this and the next five commands as `unsupported`.",
    ),
    Command(
        "arena-upload NAME FILENAME COUNT",
        Shape.WORD,
        "Begin to upload a file of COUNT bytes, which may be an archive, and get the upload's id. "
        "NAME is the bot that you are logged in as, or as a person a bot of yours or a new name.",
        [Code.FORBIDDEN],
    ),
    Command(
        "arena-upload-part BASE64",
        Shape.EMPTY,
        "Send the file's next bytes, best 192 KiB at a time. Padding is optional. With the last "
        "part, the upload is stored and queued.",
        [Code.FORBIDDEN],
    ),
    Command(
        "arena-bots",
        Shape.JSON,
        "List your bots, each with its `version`, and its latest `uploads` and `games`. An "
        "upload's `state` is `queued`, `building`, `failed`, `entered`, `replaced` or `withdrawn`.",
        [Code.FORBIDDEN],
    ),
    Command(
        "arena-log NAME ID",
        Shape.JSON,
        "The `cause` of any failure, and the `log`, of one upload or game of a bot of yours.",
        [Code.NOT_FOUND, Code.FORBIDDEN],
    ),
    Command(
        "arena-withdraw NAME",
        Shape.EMPTY,
        "Take a bot of yours off the ladders, and delete its files once its game has ended.",
        [Code.NOT_FOUND, Code.FORBIDDEN],
    ),
)

TO_BOTS = (
    Command(
        "arena-result [key=value...]",
        Shape.EMPTY,
        "Tells a bot that a game has ended, with its `id`, `ladder`, `winner` and `reason`, and "
        "the bot's `colour`, `opponent`, finished `games` and any new `rating`.",
    ),
    Command(
        "arena-dismiss TEXT",
        Shape.EMPTY,
        "Tells a bot why it is sent away. It should not reconnect.",
    ),
)
