# cython: annotation_typing=False
"""The compiled rules of Go. A move's number is its point, or PASS."""

import cython

if not cython.compiled:
    from turnwire.engine.games.goban import board
    from turnwire.engine.games.goban import layout as g
    from turnwire.engine.games.goban.state import Fault, GobanState, board_key


class GoState(GobanState):
    if not cython.compiled:
        goban: g.Board

    def __init__(self, size: int, superko: bool, suicide: bool, situational: bool = False) -> None:
        """Sets the rules. A `situational` superko allows a repeat with the other side to move."""
        self.superko, self.suicide, self.situational = superko, suicide, situational
        self.board = cython.address(self.goban)
        board.clear(self.board, size)
        self.raw = cython.cast(cython.p_char, self.board)
        self.raw_size = g.board_bytes(self.board)

    def blank(self) -> "GoState":
        return GoState(self.board.size, self.superko, self.suicide, self.situational)

    @property
    def ko(self) -> int:
        return self.board.ko

    def set_ko(self, point: int, colour: int) -> bool:
        """Sets the ko point, if a stone there would take one stone and be left alone in atari."""
        after: g.Board = cython.declare(g.Board)
        if self.board.points[point].colour != g.EMPTY:
            return False
        g.copy_board(cython.address(after), self.board)
        after.turn = colour
        if not board.play(cython.address(after), point) or after.ko == g.PASS:
            return False
        self.board.ko = point
        return True

    def repeats(self, move: int) -> bool:
        """Returns whether a move repeats an earlier board, which is legal without superko."""
        after: g.Board = cython.declare(g.Board)
        g.copy_board(cython.address(after), self.board)
        board.play(cython.address(after), move)
        return self.has_occurred(self._key_of(cython.address(after)))

    def pseudo_legal(self, moves: list[int]) -> int:
        count = 0
        for point in range(self.board.span):
            if self.board.points[point].colour == g.EMPTY:
                moves[count] = point
                count += 1
        moves[count] = g.PASS
        return count + 1

    def fault(self, move: int) -> int:
        after: g.Board = cython.declare(g.Board)
        if move == g.PASS:
            return Fault.LEGAL
        if self.board.points[move].colour != g.EMPTY:
            return Fault.OCCUPIED
        if move == self.board.ko:
            return Fault.KO
        if not self.suicide and not g.is_playable(self.board, move, self.board.turn):
            return Fault.SUICIDE
        if self.superko:
            g.copy_board(cython.address(after), self.board)
            board.play(cython.address(after), move)
            if self.has_occurred(self._key_of(cython.address(after))):
                return Fault.REPETITION
            if after.empties == self.board.empties and after.points[move].colour == g.EMPTY:
                return Fault.SUICIDE  # a lone stone's suicide would only be a pass
        return Fault.LEGAL

    def key(self) -> int:
        return self._key_of(self.board)

    def _key_of(self, b: g.Board) -> int:
        return board_key(b, cython.NULL) + (b.turn if self.situational else 0)
