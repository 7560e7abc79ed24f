from turnwire.engine.games.chess cimport layout as c
from turnwire.engine.games.chess.moves cimport generate, is_legal
from turnwire.engine.games.chess.search cimport state as s
from turnwire.engine.games.chess.search.see cimport capture_value, see_ge
from turnwire.engine.games.chess.search.state cimport FrameP, PickerP, ThreadP
from turnwire.engine.support.intrinsics.bits cimport ctz

cdef void map_threats(FrameP frame) noexcept nogil
cdef void init_picker(PickerP picker, int first, bint good_captures_only) noexcept nogil
cdef int next_move(ThreadP thread, FrameP frame, PickerP picker) noexcept nogil

cdef inline void _rank_noisy(ThreadP thread, FrameP frame, PickerP picker) noexcept nogil
cdef inline void _rank_quiets(ThreadP thread, FrameP frame, PickerP picker) noexcept nogil
cdef inline int _take_best(PickerP picker) noexcept nogil
cdef inline int _next_good_capture(ThreadP thread, FrameP frame, PickerP picker) noexcept nogil
