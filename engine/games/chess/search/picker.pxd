from turnwire.engine.games.chess.search.state cimport FrameP, PickerP, ThreadP

cdef void map_threats(FrameP frame) noexcept nogil
cdef void begin_picking(PickerP picker, int first, bint good_captures_only) noexcept nogil
cdef int pick(ThreadP thread, FrameP frame, PickerP picker) noexcept nogil
