cdef class Heartbeat:
    cdef readonly double stalled
    cdef readonly double suspended
    cdef public long long_stalls
    cdef object _loop
    cdef double _since
    cdef double _due
    cdef double _worked
    cdef object __weakref__

    cpdef check(self)


cdef class LostTime:
    cdef Heartbeat _heartbeat
    cdef object _rules
    cdef bint _when_busy
    cdef double _total

    cpdef double take(self)
