# What this processor can do beyond plain x86-64. A wheel is compiled for the oldest processors,
# and its kernels choose faster instructions as they run.

cdef extern from * nogil:
    """
    #if defined(__x86_64__) && defined(__GNUC__)
    #include <cpuid.h>
    #define TW_X86_GNU
    static int tw_has_popcnt, tw_vector_level;

    __attribute__((constructor)) static void tw_detect_cpu(void) {
        unsigned a, b, c = 0, d, saved;
        __get_cpuid(1, &a, &b, &c, &d);
        tw_has_popcnt = (c & bit_POPCNT) != 0;
        if (!(c & bit_OSXSAVE) || !(c & bit_FMA) || !__get_cpuid_count(7, 0, &a, &b, &c, &d)) return;
        /* The operating system must save the wide registers when it switches threads. */
        __asm__("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
        if ((b & bit_AVX2) && (saved & 0x06) == 0x06)
            tw_vector_level = (b & bit_AVX512F) && (b & bit_AVX512BW) && (saved & 0xE0) == 0xE0 ? 2 : 1;
    }
    #else
    #define tw_vector_level 0
    #endif
    """
    # This is 0 for portable code, 1 for AVX2 with FMA, and 2 for AVX-512.
    const int VECTOR_LEVEL "tw_vector_level"
