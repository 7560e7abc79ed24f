"""SGF's nodes as lines of plies. There a variation follows a node; in a record it replaces one."""

from collections.abc import Iterator

from turnwire.engine.records.reading import bad_file, play_written
from turnwire.engine.records.record import RecordedPly
from turnwire.engine.records.sgf import terms
from turnwire.engine.records.sgf.notes import read_notes
from turnwire.engine.records.sgf.syntax import Node, first_children
from turnwire.engine.records.variations import add_variations, branch, check_nesting, cut
from turnwire.engine.rules.families import GoLike
from turnwire.engine.rules.game import Game
from turnwire.protocol.errors import Code, TurnwireError
from turnwire.protocol.values import RESIGN

MAX_MARKS = 1_000_000
SET_UP = {"AE": None, "AB": "black", "AW": "white"}


class SgfLine:
    """The main line or a variation, as it grows."""

    def __init__(self, turn: str, depth: int = 0) -> None:
        self.depth = depth
        self.entries = [RecordedPly(turn, "")]
        """A head for the notes before the first move, and then the plies."""
        self.nodes: list[Node] = []
        """The last entry's: its own, and those with no move that follow it."""
        self.passed: list[tuple[RecordedPly, list[RecordedPly]]] = []
        """The variations that replace the last entry."""
        self.others: list[tuple[RecordedPly, list[RecordedPly]]] = []
        """The variations that replace the next move."""


class Walker:
    """Grows the lines of one game: `play` each move of a node, `leave` it, and at last `finish`."""

    def __init__(self, game: Game, *, variations: bool) -> None:
        self._colours, self._has_variations = terms.colours(game), variations
        self._marks = 0

    def _variation(
        self, game: Game, first: Node, depth: int
    ) -> tuple[RecordedPly, list[RecordedPly]]:
        """Its head and plies, as far as they are legal."""
        check_nesting(depth)
        line, fault = SgfLine(game.turn, depth), None
        with branch(game) as board:
            try:
                for node in first_children(first):
                    if not node.properties.keys().isdisjoint(SET_UP):
                        raise bad_file("it sets up stones")
                    for player, move in self.moves_of(board, node):
                        self.play(line, board, player, move)
                    self.leave(line, board, node)
            except TurnwireError as error:
                fault = error
            self.finish(line, board)
        if fault:
            line.entries[-1] = cut(line.entries[-1], fault)
        return line.entries[0], line.entries[1:]

    def moves_of(self, game: Game, node: Node) -> Iterator[tuple[str, str]]:
        for colour in node.properties:
            if colour not in ("B", "W") or (word := node.word(colour)).lower() == RESIGN:
                continue
            if colour not in self._colours:
                raise bad_file(f"{game.name} has no player for {colour}[]")
            is_go = isinstance(game, GoLike)
            move = terms.read_move(word, int(game.settings["size"])) if is_go else word
            yield self._colours[colour], move

    def play(self, line: SgfLine, game: Game, player: str, move: str) -> None:
        ply = RecordedPly(player, play_written(game, move, player))
        self._annotate(line, game)
        line.entries.append(ply)
        line.passed, line.others = line.others, []

    def leave(self, line: SgfLine, game: Game, node: Node) -> None:
        line.nodes.append(node)
        if self._has_variations:
            line.others += (self._variation(game, n, line.depth + 1) for n in node.children[1:])

    def _annotate(self, line: SgfLine, game: Game) -> None:
        """Give the last entry its notes and variations."""
        ply = read_notes(game, line.entries[-1], line.nodes)
        line.entries[-1] = add_variations(ply, line.passed)
        line.nodes, line.passed = [], []
        self._marks += len(ply.marks)
        if self._marks > MAX_MARKS:
            raise TurnwireError(Code.LIMIT, f"a game has at most {MAX_MARKS} marks")

    def finish(self, line: SgfLine, game: Game) -> None:
        """A variation that goes on where its line ends replaces the last move with itself."""
        last = RecordedPly(*line.entries[-1][:2])
        for head, plies in line.others:
            if plies and not last.move and not line.depth:
                head, plies = cut(head, bad_file("the main line has no move")), []
            line.passed.append((head, [last, *plies] if plies and last.move else plies))
        self._annotate(line, game)
