# cython: annotation_typing=False
"""The compiled state of a game: its board, its moves and earlier boards, undo and perft."""

from typing import Any, Self

import cython

if not cython.compiled:
    from enum import IntEnum

    from turnwire.engine.games.goban import board
    from turnwire.engine.games.goban import layout as g
    from turnwire.engine.support.intrinsics.libc import free, malloc, memcpy, memset, realloc
    from turnwire.engine.support.signal import Signal

    Fault = IntEnum("Fault", "LEGAL OCCUPIED SUICIDE KO REPETITION", start=0)
    Entry = EntryPointer = Any
    MAX_MOVES = BUCKETS = CHECKPOINT = SET_TURN = 0


class GobanState:
    """The base of each game's rules kernel, whose own struct must end with a `Board`.

    A move is a number, and must come from the game's own parser. Undo replays from the last
    checkpoint, so a ply costs only a few bytes and no step slows down as the game gets longer.
    """

    if not cython.compiled:
        board: g.Board
        raw: Any
        raw_size: int
        entries: Any
        length: int
        capacity: int
        buckets: list[int]
        checkpoints: list[bytes]

    def __dealloc__(self) -> None:
        free(self.entries)

    # A game overrides these.

    def pseudo_legal(self, moves: list[int]) -> int:
        """Lists every move that might be legal, and returns their count."""
        return 0

    def fault(self, move: int) -> int:
        """Returns the rule that a move breaks, or LEGAL. It ignores the end of the game."""
        return Fault.LEGAL

    def apply(self, move: int) -> None:
        board.play(self.board, move)

    def key(self) -> int:
        """Returns the hash of the board that the repetition rule compares."""
        return board_key(self.board, cython.NULL)

    def finished(self) -> bool:
        return self.board.passes >= 2

    def blank(self) -> Self:
        """Returns a new state with the same rules and an empty board."""
        raise NotImplementedError

    # Setting up.

    def arrange(self, colours: dict[int, int]) -> list[int]:
        """Puts stones on the empty board, and returns those that have no liberty."""
        for point, colour in colours.items():
            board.put(self.board, point, colour)
        points = self.board.points
        return [point for point in colours if not points[points[point].chain].pseudo_libs]

    def begin(self, turn: int, passes: int, lost_by_black: int, lost_by_white: int) -> None:
        """Starts the game's history from the current board."""
        self.board.turn, self.board.passes = turn, passes
        self.board.lost[g.BLACK], self.board.lost[g.WHITE] = lost_by_black, lost_by_white
        self.length = 0
        memset(self.buckets, -1, cython.sizeof(self.buckets))
        self._reserve(1)
        self._push(SET_TURN, turn)
        self.checkpoints = [self.raw[: self.raw_size]]

    def copy(self) -> Self:
        twin: Self = cython.cast(GobanState, self.blank())
        twin._reserve(self.length)
        memcpy(twin.raw, self.raw, self.raw_size)
        memcpy(twin.entries, self.entries, self.length * cython.sizeof(Entry))
        memcpy(twin.buckets, self.buckets, cython.sizeof(self.buckets))
        twin.length, twin.checkpoints = self.length, self.checkpoints.copy()
        return twin

    # Playing.

    def legal(self) -> list[int]:
        moves: list[int] = cython.declare("int[10000]")
        return [moves[index] for index in range(self._legal(moves))]

    def fault_as(self, move: int, colour: int) -> int:
        """Returns the rule that a move would break if `colour` played it, or LEGAL."""
        turn, ko = self.board.turn, self.board.ko
        if colour != turn:
            self.board.turn, self.board.ko = colour, g.PASS
        fault = self.fault(move)
        self.board.turn, self.board.ko = turn, ko
        return fault

    def play(self, move: int, colour: int) -> None:
        """Makes a legal move. After two passes, this resumes play."""
        self._reserve(1)
        self._step(move, colour)
        self._push(move, colour)
        if self.length % CHECKPOINT == 1:
            self.checkpoints.append(self.raw[: self.raw_size])

    def set_turn(self, colour: int) -> None:
        """Gives a colour the turn without adding a ply."""
        self.play(SET_TURN, colour)

    def undo(self) -> None:
        while self.entries[self.length - 1].move == SET_TURN:
            self._pop()
        self._pop()
        latest = (self.length - 1) // CHECKPOINT
        del self.checkpoints[latest + 1 :]
        saved = self.checkpoints[latest]
        memcpy(self.raw, cython.cast(cython.p_char, saved), self.raw_size)
        for index in range(latest * CHECKPOINT + 1, self.length):
            self._step(self.entries[index].move, self.entries[index].colour)

    def perft(self, depth: int, signal: Signal) -> int:
        self._reserve(depth)
        with cython.nogil:
            leaves = self._leaves(depth, signal)
        return leaves

    # Queries.

    @property
    def over(self) -> bool:
        return self.finished()

    @property
    def turn(self) -> int:
        return self.board.turn

    @property
    def passes(self) -> int:
        return self.board.passes

    @property
    def last(self) -> int:
        """The point of the last move, or 0 after a pass."""
        return self.board.last

    def lost(self, colour: int) -> int:
        return self.board.lost[colour]

    def colours(self) -> dict[int, int]:
        """Returns the colour of each stone, in reading order."""
        points = self.board.points
        return {p: points[p].colour for p in range(self.board.span) if g.is_stone(points[p].colour)}

    def colour_at(self, point: int) -> int:
        if not 0 <= point < self.board.span:
            raise IndexError(point)
        colour: int = self.board.points[point].colour
        return colour

    def for_stones(self, table: Any) -> list[Any]:
        """Returns `table[colour][point]` for each stone, in reading order."""
        points = self.board.points
        return [
            table[points[p].colour][p]
            for p in range(self.board.span)
            if g.is_stone(points[p].colour)
        ]

    def chains(self) -> list[list[int]]:
        chains: dict[int, list[int]] = {}
        for point in self.colours():
            chains.setdefault(self.board.points[point].chain, []).append(point)
        return list(chains.values())

    def territory(self, without: frozenset[int] = frozenset()) -> dict[int, int]:
        """Returns the colour that encloses each empty point, once the chains in `without` go."""
        bare: g.Board = cython.declare(g.Board)
        owners: list[int] = cython.declare("unsigned char[703]")
        board.clear(cython.address(bare), self.board.size)
        for point in range(self.board.span):
            colour = self.board.points[point].colour
            if g.is_stone(colour) and not (without and point in without):
                board.put(cython.address(bare), point, colour)
        board.find_territory(cython.address(bare), owners)
        return {p: owners[p] for p in range(bare.span) if g.is_stone(owners[p])}

    def has_occurred(self, key: int) -> bool:
        index = self.buckets[key % BUCKETS]
        while index >= 0 and self.entries[index].key != key:
            index = self.entries[index].earlier
        return index >= 0

    def _legal(self, moves: list[int]) -> int:
        count = 0
        for index in range(0 if self.finished() else self.pseudo_legal(moves)):
            if self.fault(moves[index]) == Fault.LEGAL:
                moves[count] = moves[index]
                count += 1
        return count

    def _step(self, move: int, colour: int) -> None:
        if self.board.passes >= 2:
            self.board.passes = 0
        if self.board.turn != colour:
            self.board.turn, self.board.ko = colour, g.PASS
        if move != SET_TURN:
            self.apply(move)

    def _push(self, move: int, colour: int) -> None:
        entry = cython.address(self.entries[self.length])
        entry.key, entry.move, entry.colour = self.key(), move, colour
        entry.earlier = self.buckets[entry.key % BUCKETS]
        self.buckets[entry.key % BUCKETS] = self.length
        self.length += 1

    def _pop(self) -> None:
        self.length -= 1
        self.buckets[self.entries[self.length].key % BUCKETS] = self.entries[self.length].earlier

    def _leaves(self, depth: int, signal: Signal) -> int:
        if depth <= 0:
            return 1
        moves = cython.cast(cython.p_int, malloc(MAX_MOVES * 4 + self.raw_size))
        if not moves:
            raise MemoryError
        saved = moves + MAX_MOVES
        count = self._legal(moves)
        leaves: int = cython.declare(cython.longlong, count if depth == 1 else 0)
        memcpy(saved, self.raw, self.raw_size)
        for index in range(0 if depth == 1 else count):
            if signal.expired():
                break
            self.apply(moves[index])
            self._push(moves[index], g.EMPTY)
            leaves += self._leaves(depth - 1, signal)
            self._pop()
            memcpy(self.raw, saved, self.raw_size)
        free(moves)
        return leaves

    def _reserve(self, more: int) -> int:
        if self.length + more > self.capacity:
            capacity = 2 * self.length + more + 16
            entries = realloc(self.entries, capacity * cython.sizeof(Entry))
            if not entries:
                raise MemoryError
            self.entries, self.capacity = cython.cast(EntryPointer, entries), capacity
        return 0


def board_key(b: g.Board, kinds: list[int]) -> int:
    """Returns a 64-bit hash of the stones' colours, and of their kinds unless `kinds` is null."""
    key: int = cython.declare(cython.ulonglong, 0)
    odd: int = cython.declare(cython.ulonglong, 0x5851F42D4C957F2D)
    for point in range(b.span):
        if g.is_stone(b.points[point].colour):
            kind = kinds[point] if kinds else 0
            mixed = (point << 8 | kind << 2 | b.points[point].colour) * odd
            mixed = (mixed ^ mixed >> 32) * odd
            mixed = (mixed ^ mixed >> 29) * odd
            key ^= mixed ^ mixed >> 32
    return key
