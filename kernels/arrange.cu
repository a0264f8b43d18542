/* Rewrites the rows of a and the columns of b as chunks; see chunks.cu. A thread takes RUN terms of
 * one line, and odd blocks take b. */
typedef struct {
    const Value *a, *b; /* [count][side][side] */
    unsigned *rows, *columns;
    Index side;
    const Range *range;
} Arguments;

/* word_of(terms, w) is word w of the CHUNKS chunks that the terms become. */
template <int CHUNKS, class WordOf>
FUNCTION void arrange(Arguments operands, Index block, WordOf word_of)
{
    Index side = operands.side, thread = block / 2 * THREADS + threadIdx.x;
    Index line = thread % side, run = thread / side, k = run * RUN % side;
    Value terms[RUN];
    if (block % 2) {
        UNROLL
        for (int e = 0; e < RUN; e++)
            terms[e] = operands.b[(run * RUN + e) * side + line];
    } else {
        UNROLL
        for (int e = 0; e < RUN; e += VECTOR)
            unpack(terms + e, operands.a + (run * RUN - k + line) * side + k + e);
    }
    unsigned *to = block % 2 ? operands.columns : operands.rows;
    UNROLL
    for (int c = 0; c < CHUNKS; c++)
        pack<4>(to + 4 * ((run * CHUNKS + c) * side + line)) = {
            {word_of(terms, 4 * c), word_of(terms, 4 * c + 1), word_of(terms, 4 * c + 2),
             word_of(terms, 4 * c + 3)}};
}
