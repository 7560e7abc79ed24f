"""Moves as a game's own players write them, which may differ from the spelling in `legal`."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress

from turnwire.engine.rules.families import ChessLike
from turnwire.engine.rules.game import Game
from turnwire.engine.rules.traits import Trait
from turnwire.protocol.errors import TurnwireError, illegal
from turnwire.protocol.view import View

MoveReader = Callable[[Game, str], str]
"""Returns a written move in a form that `Game.play` takes, or raises `illegal-move`."""

UNMATCHED = "no legal move is written so"
_COORDINATES = re.compile(r"[a-z]\d+[a-z]\d")
_NULL_MOVES = ("--", "Z0", "0000", "@@@@")
_XBOARD_EN_PASSANT = re.compile(r"P?([a-h]\d)x[a-h]\d-([a-h]\d)[+#]?")
"""XBoard saves an elf's capture en passant as two legs, by way of the victim's square."""
_MOST_LISTED = 4


class Notation(Trait):
    """A game's notation. The usual one is SAN in a game like chess, and otherwise `legal`'s."""

    module = "move_text"

    def write(self, game: Game, move: str) -> str:
        """Returns the text of a legal move."""
        return game.san(move) if isinstance(game, ChessLike) else move

    def write_legal(self, game: Game) -> dict[str, str]:
        """Returns the text of every legal move. It may leave out the sign of a check."""
        return {move: self.write(game, move) for move in game.legal()}

    def write_last(self, game: Game) -> str:
        """Returns the text of the move that has just been played."""
        before = game.copy()
        before.undo()
        return self.write(before, game.history[-1].move)

    def is_within_move(self, game: Game) -> bool:
        """Tells whether the next ply is written as part of the last, as in a multiple jump."""
        return False

    def read(self, game: Game, text: str) -> str:
        """Reads a move in this notation, or as `legal` spells it. It is a `MoveReader`."""
        return _read_chess_move(game, text) if isinstance(game, ChessLike) else text

    def conventions(self, words: Sequence[str]) -> Mapping[str, MoveReader]:
        """Returns the ways in which other programs may have meant a game's moves.

        Each has a phrase for an error to name it by. The first is `read` or a stricter form of it.
        """
        return {"": self.read}

    def read_alone(self, game: Game, text: str) -> str:
        """Returns the legal move for a text that has no game around it to show its convention."""
        conventions = self.conventions([text])
        if len(conventions) == 1 or text in game.legal():
            return game.check(self.read(game, text))
        moves, errors = {}, []
        for phrase, read in conventions.items():
            try:
                moves[game.check(read(game, text))] = phrase
            except TurnwireError as error:
                errors.append(error)
        if not moves:
            raise errors[0]
        if len(moves) > 1:
            raise illegal(text, f"it is ambiguous, being {list_readings(moves)}")
        return next(iter(moves))


def _read_chess_move(game: ChessLike, word: str) -> str:
    """Tries the likelier notation first, and reports its error. Case matters: `B2c3` is SAN."""
    if "-" in word and (squares := _XBOARD_EN_PASSANT.fullmatch(word)):
        word = squares[1] + squares[2]
    is_coordinates = len(word) > 3 and _COORDINATES.match(word)
    first, second = (game.check, game.read_san) if is_coordinates else (game.read_san, game.check)
    try:
        return first(word)
    except TurnwireError:
        with suppress(TurnwireError):
            return second(word)
        if word in _NULL_MOVES:
            raise null_move(word) from None
        raise


def list_readings(phrases: Mapping[str, str]) -> str:
    """Returns the words for an ambiguity, given the phrase of the convention for each move."""
    return " but ".join(f"{move} if {phrase}" for move, phrase in phrases.items())


def null_move(word: str) -> TurnwireError:
    return illegal(word, "it is a null move, which the rules do not have")


def only_move(text: str, moves: Sequence[str], name: Callable[[str], str] = str) -> str:
    """Returns the one move that fits a text. If several do, the error lists them by `name`."""
    if len(moves) > 1:
        listed = [*map(name, moves[:_MOST_LISTED]), *["others"] * (len(moves) > _MOST_LISTED)]
        raise illegal(text, f"it is ambiguous between {' and '.join(listed)}")
    if not moves:
        raise illegal(text, UNMATCHED)
    return moves[0]


def view_with_notation(game: Game) -> View:
    """Returns a game's view, with the text of its moves in `extra` if it has a notation.

    `san` has the text of each legal move, perhaps without the sign of a check. `played` is the
    whole text of the last move, and `within` is true if the next ply belongs to that move too.
    """
    view, notation = game.view(), Notation.of(game)
    if type(notation) is not Notation:
        view["extra"] = view.get("extra", {}) | {"san": notation.write_legal(game)}
    return with_last_move(view, game)


def with_last_move(view: View, game: Game) -> View:
    """Returns a view with `played` and `within`, which are all that a replay needs."""
    notation = Notation.of(game)
    if type(notation) is Notation or not game.history:
        return view
    texts = {"played": notation.write_last(game), "within": notation.is_within_move(game)}
    return view | {"extra": view.get("extra", {}) | texts}


def write_line(game: Game, moves: Sequence[str]) -> list[str]:
    """Returns the text of each move of a line from here. The legs of one move make one text."""
    notation, game = Notation.of(game), game.copy()
    texts: list[str] = []
    for move in moves:
        if texts and notation.is_within_move(game):
            texts.pop()
        game.play(move)
        texts.append(notation.write_last(game))
    return texts
