"""The commands that referee a session's game. Each replies with the state of the contest."""

from turnwire.protocol.command import Command, Shape
from turnwire.protocol.errors import Code

_REFUSALS = (Code.NOT_FOUND, Code.GAME_OVER, Code.FORBIDDEN)

CONTEST = (
    Command(
        "contest-start TEXT [used=SECONDS] [marking=BOOL] [resumed=BOOL]",
        Shape.JSON,
        "Load the first game in a file's text, and referee it from there. `used` is the time "
        "already spent on the next move. With `marking=false`, the judge alone decides which "
        "stones are dead. After two passes the file's dead stones are the marks so far, unless "
        "`resumed` says that play has resumed.",
        [Code.BAD_FILE, Code.FORBIDDEN],
    ),
    Command("contest", Shape.JSON, "The contest's current state.", [Code.NOT_FOUND]),
    Command("contest-run BOOL", Shape.JSON, "Run the clocks, or stop them.", [Code.NOT_FOUND]),
    Command(
        "contest-play MOVE",
        Shape.JSON,
        "Play a move, on the mover's clock.",
        [Code.NOT_FOUND, Code.GAME_OVER, Code.ILLEGAL_MOVE],
    ),
    Command(
        "contest-act COLOUR ACT",
        Shape.JSON,
        "ACT is `resign`. While dead stones are being marked, it may be `agree` or `play-on`.",
        _REFUSALS,
    ),
    Command(
        "contest-mark COLOUR CELL",
        Shape.JSON,
        "Mark a living group dead, or a dead group alive. Both players must then agree again.",
        [*_REFUSALS, Code.UNSUPPORTED],
    ),
)
