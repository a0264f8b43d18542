/* Booleans as bits, the first column lowest. A buffer is cut into strips of columns and lies as
 * [matrix][strip][row], so that a product reads and writes it in long runs. On a GPU, the strip of
 * one row is a chunk of chunks.cu. */
#ifdef __CUDACC__
enum { STRIP_WORDS = 4 };
#else
enum { STRIP_WORDS = 8 };
#endif
enum { WORD_BITS = 32, STRIP_BITS = STRIP_WORDS * WORD_BITS };

typedef struct ALIGNED(16) {
    unsigned words[STRIP_WORDS];
} Strip;

/* The index of the strip that holds entry (i, j). */
FUNCTION Index strip_at(Index side, Index matrix, Index i, Index j)
{
    return (matrix * (side / STRIP_BITS) + j / STRIP_BITS) * side + i;
}

FUNCTION unsigned *word_at(void *buffer, Index side, Index matrix, int i, unsigned j)
{
    return &((Strip *)buffer)[strip_at(side, matrix, i, j)].words[j % STRIP_BITS / WORD_BITS];
}
