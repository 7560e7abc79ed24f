"""The transposition table. Threads share it without locks, so a move from it may be illegal."""

import cython

if not cython.compiled:
    from turnwire.engine.games.chess.search import state as s


def _staleness(table: s.TableP, flags: cython.int) -> cython.int:
    return table.age - (flags >> 3) & 31


def tt_probe(table: s.TableP, frame: s.FrameP, probe: s.ProbeP) -> cython.void:
    """Copies the position's entry into `probe`, or else chooses the entry to be replaced."""
    entries = s.bucket_of(table, frame.pos.key).entries
    check = frame.pos.key & 0xFFFF
    for index in range(3):
        entry = entries[index]
        if entry.check == check and entry.depth:
            probe.entry = entries + index
            probe.move, probe.value, probe.depth = entry.move, entry.value, entry.depth - 1
            probe.bound, probe.was_pv = entry.flags & s.EXACT, entry.flags >> 2 & 1
            probe.score = entry.score
            if probe.bound and abs(probe.score) >= s.DECISIVE:  # mates are stored relative to here
                probe.score += -frame.ply if probe.score > 0 else frame.ply
            return
    least: cython.int = s.INFINITE
    for index in range(3):
        use = entries[index].depth - 4 * _staleness(table, entries[index].flags)
        if not entries[index].depth:
            use = -s.INFINITE
        if use < least:
            least, probe.entry = use, entries + index
    probe.move = probe.bound = probe.depth = probe.was_pv = 0
    probe.score = probe.value = s.NO_SCORE


def tt_store(
    table: s.TableP,
    frame: s.FrameP,
    probe: s.ProbeP,
    move: cython.int,
    score: cython.int,
    value: cython.int,
    depth: cython.int,
    bound: cython.int,
) -> cython.void:
    """Stores a search result. A `bound` of 0 stores only the static value."""
    entry = probe.entry
    check = frame.pos.key & 0xFFFF
    other: cython.bint = entry.check != check
    if move or other:
        entry.move = move
    deep_enough: cython.bint = depth + 5 + 2 * probe.was_pv > entry.depth
    if other or deep_enough or bound == s.EXACT or _staleness(table, entry.flags):
        if bound and abs(score) >= s.DECISIVE:
            score += frame.ply if score > 0 else -frame.ply
        entry.check, entry.score, entry.value, entry.depth = check, score, value, depth + 1
        entry.flags = bound | probe.was_pv << 2 | (table.age & 31) << 3
