cimport cython

from turnwire.engine.contest.contest cimport Contest
from turnwire.engine.driver.stalls cimport Heartbeat, LostTime


@cython.final
cdef class MoveTimer:
    cdef Contest _contest
    cdef Heartbeat _heartbeat
    cdef LostTime _lost_time
    cdef object _task
    cdef object _flag
    cdef bint _is_timed
    cdef bint _flag_has_fallen
    cdef long long _long_stalls  # as it stood when the search began
    cdef double _allowed
    cdef double _late  # by how much the last search passed its deadline

    cdef double _refund_lost_time(self)
