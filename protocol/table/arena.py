"""The commands of an arena, where people and bots meet."""

from turnwire.protocol.command import Command, Shape
from turnwire.protocol.errors import Code

_AT_A_SEAT = (Code.NOT_FOUND, Code.FORBIDDEN, Code.GAME_OVER)
_PAGE = "[limit=COUNT]"

ARENA = (
    Command(
        "arena-login",
        "NAME PASSWORD [new=BOOL] [bot=BOOL]",
        Shape.RECORD,
        "Log in: your `name`, `kind`, finished `games`, and a `key` for `arena-resume`. "
        "`new=true` signs a person up. A bot's first login takes its name.",
        [Code.FORBIDDEN],
    ),
    Command(
        "arena-resume",
        "[KEY]",
        Shape.RECORD,
        "Be whom a key stands for, or with none a new guest. It replies as `arena-login` does.",
        [Code.FORBIDDEN],
    ),
    Command("arena-logout", "KEY", Shape.EMPTY, "Withdraw a key, and be nobody."),
    Command(
        "arena-password",
        "OLD NEW",
        Shape.EMPTY,
        "Change your account's password. Its other keys are withdrawn, and its other connections "
        "are `dismissed`.",
        [Code.FORBIDDEN],
    ),
    Command(
        "arena-lobby",
        "",
        Shape.JSON,
        "The `ladders`, `seeks`, live `games`, who is `here`, and your own games, `mine`. "
        "One `lobby` event then tells when to ask again.",
    ),
    Command(
        "arena-seek",
        "[ladder=NAME] [ruleset=TEXT] [time=TEXT] [days=COUNT] [rated=BOOL] [colour=COLOUR] "
        "[to=NAME] [link=BOOL] [rematch=ID]",
        Shape.WORD,
        "Ask for a game on a ladder, or an unrated one at any ruleset: of anyone, of one player, "
        "of whoever has the link, or of a finished game's opponent. Replies with the game's id.",
        [Code.NOT_FOUND, Code.FORBIDDEN],
    ),
    Command("arena-accept", "ID", Shape.EMPTY, "Take up a seek.", [Code.NOT_FOUND, Code.FORBIDDEN]),
    Command(
        "arena-cancel",
        "ID",
        Shape.EMPTY,
        "Withdraw your seek, or decline a challenge.",
        [Code.NOT_FOUND, Code.FORBIDDEN],
    ),
    Command(
        "arena-watch",
        "[ID]",
        Shape.JSON,
        "A seek or a game, whole. Its events follow, in place of those of the last one watched.",
        [Code.NOT_FOUND],
    ),
    Command(
        "arena-listen",
        "",
        Shape.EMPTY,
        "Hear the events that have waited, and new ones, until the next input.",
        searches=True,
        streams=Shape.JSON,
    ),
    Command(
        "arena-play",
        "ID COUNT MOVE [thought=SECONDS]",
        Shape.EMPTY,
        "Play the move of that number, counted from 1. It is stored before the reply. Time "
        "beyond `thought` is lag, and is forgiven up to the arena's allowance.",
        [*_AT_A_SEAT, Code.ILLEGAL_MOVE],
    ),
    Command(
        "arena-act",
        "ID DEED [dead=MOVES]",
        Shape.EMPTY,
        "`resign`, `abort`, `claim`; `offer-`, `accept-` or `decline-` and then `draw` or "
        "`take-back`; `play-on`, or `agree` to the marks if they are still `dead`.",
        [*_AT_A_SEAT, Code.CANNOT_UNDO],
    ),
    Command("arena-mark", "ID CELL", Shape.EMPTY, "Mark a group dead, or alive again.", _AT_A_SEAT),
    Command(
        "arena-players",
        f"[ladder=NAME] [name=NAME] [page=COUNT] {_PAGE}",
        Shape.JSON,
        "Ratings, by ladder and from the highest.",
    ),
    Command(
        "arena-games",
        f"[ladder=NAME] [player=NAME] [before=COUNT] {_PAGE}",
        Shape.JSON,
        "Finished games, from the latest whose `number` is below `before`. A game by link is "
        "listed only under a `player`, and only to those who played it.",
    ),
    Command(
        "arena-player",
        "NAME",
        Shape.JSON,
        "A player's `ratings`, each with its `history`.",
        [Code.NOT_FOUND],
    ),
    Command(
        "arena-enter",
        "[games=COUNT] [ladders=MOVES]",
        Shape.EMPTY,
        "For a bot: be paired, for so many games. After the reply, the arena sends the commands.",
        [Code.NOT_FOUND, Code.FORBIDDEN],
    ),
)

TO_BOTS = (
    Command(
        "arena-result",
        "[key=value...]",
        Shape.EMPTY,
        "To a bot: a game has ended. It has its `id`, `ladder`, the bot's `colour`, `opponent`, "
        "`winner`, `reason`, any new `rating`, and the bot's finished `games`.",
    ),
    Command(
        "arena-dismiss",
        "TEXT",
        Shape.EMPTY,
        "To a bot: why it is sent away, and should not dial again.",
    ),
)
