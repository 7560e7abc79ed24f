# A seeded random generator: the high bits of Knuth's 64-bit linear congruential generator.

cdef struct Rng:
    unsigned long long state


cdef inline int random_below(Rng* rng, int sides) noexcept nogil:
    rng.state = rng.state * 6364136223846793005ULL + 1442695040888963407ULL
    return <int>(((rng.state >> 32) * <unsigned long long>sides) >> 32)
