"""Tells XBoard how to draw and move the pieces of armies that it does not know."""

from turnwire.engine.players.foreign.spelling import CecpSpelling, write_cecp
from turnwire.engine.rules.families import ORTHODOX, ChessLike
from turnwire.protocol.chess import cecp

_QUIET, _CAPTURE, _PROMOTION, _ON_THE_WAY = "Y", "R", "M", "C"


class BoardGuide:
    """Shows an en passant capture that XBoard would get wrong as two legs, via the victim."""

    def __init__(self) -> None:
        self.takes_legs = False
        """Whether the GUI accepted the `highlight` feature, and so draws what it is told."""
        self._second_legs: dict[str, dict[str, str]] = {}
        """For the piece last lifted, maps each victim to the colours of the squares beyond it."""

    def describe_variant(self, game: ChessLike) -> list[str]:
        view, setup = game.view(), game.xboard_setup()
        board = f"{len(view['columns'])}x{len(view['rows'])}+{setup.hand}_{setup.parent}"
        return cecp.write_setup(setup.pictures, board, game.position(), setup.pieces)

    def describe_move(self, game: ChessLike, move: str) -> list[str]:
        """Returns the lines that announce the engine's move, before it is played."""
        return cecp.write_move(write_cecp(game, move), self._victim(game, move))

    def describe_lift(self, game: ChessLike, square: str) -> list[str]:
        """Returns the lines that show where a piece may go, and what it may be promoted to."""
        if game.variant != ORTHODOX and cecp.NAMES.get(game.variant, game.variant) in cecp.KNOWN:
            return []
        square = CecpSpelling(game).read(square)
        view, onward, self._second_legs = game.view(), self._second_legs.get(square), {}
        if onward:
            return [cecp.write_highlight(onward, view["columns"], view["rows"])]
        occupied = {piece["cell"] for piece in view["pieces"]}
        colours, choices = {}, set()
        for gesture in view["gestures"]:
            if gesture.get("origin") != square:
                continue
            move, target = gesture["move"], gesture["target"]
            if victim := self._victim(game, move):
                self._second_legs[victim] = {target: _CAPTURE}
            elif (letter := move.removeprefix(square + target)).isalpha():
                colours[target] = _PROMOTION
                choices.add(letter.upper())
            else:
                colours[target] = _CAPTURE if target in occupied else _QUIET
        for victim, onward in self._second_legs.items():
            if victim in colours:  # The victim can also be captured where it stands.
                onward[victim] = _CAPTURE
            colours[victim] = _ON_THE_WAY
        lines = [cecp.write_highlight(colours, view["columns"], view["rows"])]
        strongest_first = "".join(sorted(choices, key=game.xboard_setup().promotions.find))
        return [*lines, f"choice {strongest_first}"] if choices else lines

    def _victim(self, game: ChessLike, move: str) -> str | None:
        """Returns the square where a move captures without ending there, if XBoard must be told."""
        if not (self.takes_legs and game.xboard_setup().needs_legs):
            return None
        after = game.copy()
        after.play(move)
        theirs = {piece["cell"] for piece in game.view()["pieces"] if piece["player"] != game.turn}
        return next(iter(theirs - {piece["cell"] for piece in after.view()["pieces"]}), None)
