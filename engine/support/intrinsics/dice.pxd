# A seeded random generator: the high bits of Knuth's 64-bit linear congruential generator.

cdef struct Dice:
    unsigned long long state


cdef inline int roll(Dice* dice, int sides) noexcept nogil:
    dice.state = dice.state * 6364136223846793005ULL + 1442695040888963407ULL
    return <int>(((dice.state >> 32) * <unsigned long long>sides) >> 32)
