"""What the formats share about variations."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from turnwire.engine.records.record import RecordedPly
from turnwire.engine.rules.game import Game
from turnwire.protocol.errors import Code, TurnwireError

Variation = tuple[RecordedPly, list[RecordedPly]]
MAX_NESTING = 100
"""Of variations within variations. It lets all code that walks a record recurse."""
MAX_NODES = 1_000_000
"""In one game of SGF or PGN, with all its variations."""


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise TurnwireError(Code.LIMIT, f"variations nest at most {MAX_NESTING} deep")


def too_many_nodes() -> TurnwireError:
    return TurnwireError(Code.LIMIT, f"a game with its variations has at most {MAX_NODES} nodes")


@contextmanager
def branch(game: Game) -> Iterator[Game]:
    """A game to play a variation on, after which `game` is as it was."""
    if type(game).unmake is Game.unmake:  # each undo would be a replay
        yield game.copy()
        return
    length = len(game.history)
    yield game
    while len(game.history) > length:
        game.undo()


def cut(ply: RecordedPly, cause: TurnwireError) -> RecordedPly:
    """Say in its comment that a variation could not go on. A limit refuses the whole game."""
    if cause.code == Code.LIMIT:
        raise cause
    return ply._replace(comment=f"{ply.comment} (A variation is cut here: {cause}.)".lstrip())


def add_variations(
    ply: RecordedPly, lines: Sequence[tuple[RecordedPly, list[RecordedPly]]]
) -> RecordedPly:
    """Each line comes with a head, which holds what was said before its first move."""
    if not lines:
        return ply
    variations, said = list(ply.variations), [ply.comment]
    for head, plies in lines:
        if plies:
            first = plies[0]._replace(preface=head.comment, variations=())
            # What replaces a variation's first move replaces `ply` as well.
            variations += [(first, *plies[1:]), *plies[0].variations]
        else:
            said.append(head.comment)
            variations += head.variations
    return ply._replace(comment=" ".join(filter(None, said)), variations=tuple(variations))
