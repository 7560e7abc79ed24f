# The points where stones may be played.

from turnwire.engine.games.goban.layout cimport POINTS


cdef struct Zone:
    int size
    short points[POINTS]  # in any order
    unsigned char holds[POINTS]  # by point: whether it is in the zone
