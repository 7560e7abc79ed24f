# The network's inner loops. Each is written once, and compiled for each SIMD width. The 255 is the
# ROW_ONE of `layers`. Lists of rows end in NULL or -1, because with a count GCC would fuse their
# loops into scalar code.

from turnwire.engine.games.chess.evaluation.layers cimport WIDTH
from turnwire.engine.support.intrinsics.cpu cimport VECTOR_LEVEL

cdef extern from * nogil:
    """
    #define TW_EACH for (int i = 0; i < TW_WIDTH; i++)

    #define TW_LOOPS(path, target) \\
    target static inline int tw_weigh_##path( \\
        short *__restrict sums, short **added, short **taken, short *__restrict head \\
    ) { \\
        short own[TW_WIDTH]; \\
        int total = 0; \\
        TW_EACH own[i] = sums[i]; \\
        for (; *added; added++, taken++) TW_EACH own[i] += (*added)[i] - (*taken)[i]; \\
        TW_EACH { \\
            short clipped = own[i] < 0 ? 0 : own[i] > 255 ? 255 : own[i]; \\
            total += (short)(clipped * head[i]) * clipped; \\
            sums[i] = own[i]; \\
        } \\
        return total; \\
    } \\
    target static inline float tw_forward_##path( \\
        float *__restrict clipped, float *__restrict rows, int *used, float *head \\
    ) { \\
        float own[TW_WIDTH] = {0}, lanes[16] = {0}, total = 0; \\
        for (; *used >= 0; used++) TW_EACH own[i] += (rows + TW_WIDTH * *used)[i]; \\
        TW_EACH clipped[i] = own[i] > 0 ? own[i] : 0; \\
        TW_EACH clipped[i] = clipped[i] < 1 ? clipped[i] : 1; \\
        TW_EACH own[i] = clipped[i] * clipped[i] * head[i]; \\
        for (int i = 0; i < TW_WIDTH; i += 16) \\
            for (int j = 0; j < 16; j++) lanes[j] += own[i + j]; \\
        for (int j = 0; j < 16; j++) total += lanes[j]; \\
        return total; \\
    } \\
    target static inline void tw_backward_##path( \\
        float *__restrict clipped, float *__restrict rows, int *used, \\
        float *__restrict head, float *__restrict head_slopes, float slope \\
    ) { \\
        float own[TW_WIDTH]; \\
        TW_EACH head_slopes[i] += slope * clipped[i] * clipped[i]; \\
        TW_EACH own[i] = clipped[i] < 1 ? clipped[i] : 0; \\
        TW_EACH own[i] *= 2 * slope * head[i]; \\
        for (; *used >= 0; used++) TW_EACH (rows + TW_WIDTH * *used)[i] += own[i]; \\
    }

    TW_LOOPS(0, )
    #ifdef TW_X86_GNU
    TW_LOOPS(1, __attribute__((target("avx2,fma"))))
    TW_LOOPS(2, __attribute__((target("avx512bw,fma"))))
    #define TW_BY(path, loop) ((path) == 2 ? loop##2 : (path) ? loop##1 : loop##0)
    #else
    #define TW_BY(path, loop) loop##0
    #endif
    #define tw_widest() tw_vector_level
    #define tw_weigh(path, ...) TW_BY(path, tw_weigh_)(__VA_ARGS__)
    #define tw_forward(path, ...) TW_BY(path, tw_forward_)(__VA_ARGS__)
    #define tw_backward(path, ...) TW_BY(path, tw_backward_)(__VA_ARGS__)
    """
    # Returns the processor's widest path: 0 for portable, 1 for AVX2 and 2 for AVX-512.
    int widest "tw_widest"()
    # Brings one side's sums up to date, and returns their part of the output.
    int update_output "tw_weigh"(int path, short* sums, short** added, short** taken, short* head)
    # Returns one side's part of the output in training, from the rows that are `used`.
    float forward "tw_forward"(int path, float* clipped, float* rows, int* used, float* head)
    # Adds to the gradients of the rows and the head, given the gradient of the output.
    void backward "tw_backward"(int path, float* clipped, float* rows, int* used,
                                float* head, float* head_gradients, float gradient)
