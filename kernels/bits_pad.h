/* The caller's `from` into the bits of `to`. */

/* The first `count` entries, or a word's worth if there are more. */
FUNCTION unsigned word_of(const Stored *entries, Index count)
{
#ifdef __CUDACC__
    return __ballot_sync(~0u, LANE < count && entries[LANE] != 0);
#else
    unsigned word = 0;
    if (count >= WORD_BITS) /* a loop of constant length becomes vector code */
        for (unsigned j = 0; j < WORD_BITS; j++)
            word |= (unsigned)(entries[j] != 0) << j;
    else
        for (int j = 0; j < count; j++)
            word |= (unsigned)(entries[j] != 0) << j;
    return word;
#endif
}

FUNCTION void run_line(Arguments pass, Index matrix, Index i)
{
    const Stored *row = (const Stored *)pass.from + (matrix * pass.n + i) * pass.n;
    Index count = i < pass.n ? pass.n : 0;
    for (Index j = 0; j < pass.side; j += STRIP_BITS) {
        Strip strip;
        UNROLL
        for (int w = 0; w < STRIP_WORDS; w++)
            strip.words[w] = word_of(row + j + w * WORD_BITS, count - j - w * WORD_BITS);
        if (LANE == 0)
            ((Strip *)pass.to)[strip_at(pass.side, matrix, i, j)] = strip;
    }
}
