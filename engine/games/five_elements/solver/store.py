"""Stores the positions that a search has seen. Keys are whole positions, so none ever collide.

A node holds its parent, a `link` for the search's lists, its `turns` from the start, and its key: a
map of the occupied cells, the keeper or the hand, then each piece with its wear. The keeper is
stored on the first cell that it can walk to. Nodes are numbered from 1.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import cython

if not cython.compiled:
    from turnwire.engine.games.five_elements.rules import cells as c
    from turnwire.engine.games.five_elements.rules.board import LevelBoard
    from turnwire.engine.support.intrinsics.bits import ctz
    from turnwire.engine.support.intrinsics.libc import calloc, free, malloc

CELL_BITS = cython.declare(cython.int, 9)
MAX_SLOTS = cython.declare(cython.uint, 1 << 31)
REINDEX_BATCH = cython.declare(cython.size_t, 8192)
MIXER = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)


class NodeStore:
    """Nodes and their hash index, which fit in `budget` bytes and touch memory only as needed.

    A slot of the index holds a node's number under `mask`, and some bits of its hash above.
    """

    if TYPE_CHECKING:
        hand_bits: Any
        key: Any
        slot: int
        tag: int

    def __init__(self, board: LevelBoard, budget: int) -> None:
        bits = CELL_BITS if board.keeper else 0
        pieces = board.list_pieces()
        for kind in range(board.kinds):
            self.hand_bits[kind] = int(board.hand[kind]).bit_length()
            bits += self.hand_bits[kind]
            pieces += board.hand[kind]
        self.piece_bits = 7 + int(max(board.drain - 1, 0)).bit_length()
        self.map_words = (board.size - board.stride + 30) // 32
        self.key_words = self.map_words + (bits + min(pieces, 256) * self.piece_bits + 31) // 32
        self.node_bytes = (3 + self.key_words) * cython.sizeof(cython.uint)
        self.budget = budget
        self.count = 0
        self.indexed = 0
        self.room = 0  # the count up to which nodes may be added without `reserve`
        self.mask = 7
        self.nodes = cython.cast(cython.p_char, malloc(self.budget))
        self.slots = cython.cast(cython.p_uint, calloc(self.mask + 1, cython.sizeof(cython.uint)))
        if not self.nodes or not self.slots:
            raise MemoryError

    def __dealloc__(self) -> None:
        free(self.nodes)
        free(self.slots)

    @property
    def bytes_used(self) -> int:
        return self.count * self.node_bytes + (self.mask + 1) * cython.sizeof(cython.uint)

    def node(self, number: cython.size_t) -> c.Node:
        return cython.cast(c.Node, self.nodes + (number - 1) * self.node_bytes)

    def reserve(self) -> cython.bint:
        """Makes room for one more node, if the budget allows. Call `reindex` next."""
        slots: cython.size_t = cython.cast(cython.size_t, self.mask) + 1
        crowded: cython.bint = 3 * (self.count + 1) > 2 * slots
        if crowded:
            slots *= 2
        needed: cython.size_t = (self.count + 1) * self.node_bytes
        if needed + slots * cython.sizeof(cython.uint) > self.budget or slots > MAX_SLOTS:
            return False
        if crowded:
            free(self.slots)
            self.slots = cython.cast(cython.p_uint, calloc(slots, cython.sizeof(cython.uint)))
            self.mask = slots - 1
            self.indexed = 0
        return self.slots is not cython.NULL

    def reindex(self) -> cython.bint:
        """Refills a grown index by one batch, so that a search can stop. Returns True once done.

        The newest nodes go first, so that `find` meets the newer of two nodes with one key.
        """
        end: cython.size_t = min(self.count, self.indexed + REINDEX_BATCH)
        while self.indexed < end:
            number: cython.uint = self.count - self.indexed
            self.hash_key(self.node(number).key)
            while self.slots[self.slot]:
                self.slot = (self.slot + 1) & self.mask
            self.slots[self.slot] = self.tag | number
            self.indexed += 1
        if self.indexed < self.count:
            return False
        slots: cython.size_t = cython.cast(cython.size_t, self.mask) + 1
        spare: cython.size_t = self.budget - slots * cython.sizeof(cython.uint)
        self.room = min(2 * slots // 3, spare // self.node_bytes)
        return True

    def hash_key(self, key: cython.p_uint) -> cython.void:
        """Sets `slot` to the key's home in the index, and `tag` to its other hash bits."""
        mixed: cython.ulonglong = 0
        for i in range(self.key_words):
            mixed = (mixed + key[i]) * MIXER
        mixed = (mixed ^ mixed >> 32) * MIXER
        self.slot = (mixed >> 32) & self.mask
        self.tag = mixed & ~self.mask

    def find(self, board: LevelBoard) -> cython.uint:
        """Returns the newest node that holds this position, or 0."""
        self.pack(board)
        self.hash_key(self.key)
        while self.slots[self.slot]:
            entry: cython.uint = self.slots[self.slot]
            if entry & ~self.mask == self.tag and self.holds(entry & self.mask):
                return entry & self.mask
            self.slot = (self.slot + 1) & self.mask
        return 0

    def add(self, parent: cython.uint, turns: cython.uint) -> cython.uint:
        """Stores the position last given to `find`, superseding any node that was found."""
        self.count += 1
        self.indexed += 1
        node: c.Node = self.node(self.count)
        node.parent = parent
        node.turns = turns
        for i in range(self.key_words):
            node.key[i] = self.key[i]
        self.slots[self.slot] = self.tag | self.count
        return self.count

    def holds(self, number: cython.uint) -> cython.bint:
        """Returns whether a node holds the position that was last packed."""
        key: cython.p_uint = self.node(number).key
        i: cython.int = 0
        while i < self.key_words and key[i] == self.key[i]:
            i += 1
        return i == self.key_words

    def pack(self, board: LevelBoard) -> cython.void:
        key: cython.p_uint = self.key
        piece_bits: cython.int = self.piece_bits
        words: cython.int = board.words
        for i in range(c.WORDS):  # more than the map needs, but a fixed count is quicker
            key[2 * i], key[2 * i + 1] = board.occupied[i], board.occupied[i] >> 32
        stream: c.BitStream = c.stream_at(key + self.map_words)
        if board.keeper:
            c.write(cython.address(stream), board.walk(), CELL_BITS)
        for i in range(board.kinds):
            c.write(cython.address(stream), board.hand[i], self.hand_bits[i])
        for i in range(words):
            bits: cython.ulonglong = board.occupied[i]
            while bits:
                c.write(cython.address(stream), board.cells[i * 64 + ctz(bits)], piece_bits)
                bits &= bits - 1
        while stream.word < key + self.key_words:
            c.write(cython.address(stream), 0, 32)

    def unpack(self, number: cython.uint, board: LevelBoard) -> cython.void:
        """Sets a board of this level to a node's position, which is never a solved one."""
        key: cython.p_uint = self.node(number).key
        stream: c.BitStream = c.stream_at(key + self.map_words)
        board.empty()
        board.solved = False
        if board.keeper:
            board.keeper = c.read(cython.address(stream), CELL_BITS)
        for i in range(board.kinds):
            board.hand[i] = c.read(cython.address(stream), self.hand_bits[i])
        for i in range(self.map_words):
            bits: cython.uint = key[i]
            while bits:
                board.put(i * 32 + ctz(bits), c.read(cython.address(stream), self.piece_bits))
                bits &= bits - 1
