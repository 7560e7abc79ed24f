cimport cython


cdef enum:  # a cell is 0, or the bit 1 << side, with KING added for a king
    KING = 4
    NOWHERE = -1
    MAX_SIZE = 12
    QUIET_PLIES = 80  # the game is drawn after 40 moves each with no capture and no move of a man


cdef struct Position:
    unsigned char cells[MAX_SIZE * MAX_SIZE]
    int size
    int side
    int jumper  # the cell of the piece that must jump again, or NOWHERE
    int quiet


@cython.final
cdef class CheckersState:
    cdef Position now
    cdef object earlier
    cdef list since

    cpdef CheckersState clone(self)
    cpdef apply_action(self, int action)
    cpdef list legal_actions(self)
    cdef object _library_state(self)
    cdef list _moves(self)
    cdef list _actions(self, int first, int end, int is_jump)
    cdef int _target(self, int origin, int direction, int is_jump) noexcept
