/* The bits of `from` into the caller's `to`. */
FUNCTION void spread_word(Stored *entries, Index count, unsigned word)
{
    if (LANES == 1 && count >= WORD_BITS) /* a loop of constant length becomes vector code */
        for (unsigned j = 0; j < WORD_BITS; j++)
            entries[j] = (Stored)(int)(word >> j & 1);
    else
        for (int j = LANE; j < WORD_BITS && j < count; j += LANES)
            entries[j] = word >> j & 1 ? ONE : ZERO;
}

FUNCTION void run_line(Arguments pass, Index matrix, Index i)
{
    Stored *row = (Stored *)pass.to + (matrix * pass.n + i) * pass.n;
    for (Index j = 0; j < pass.n && i < pass.n; j += STRIP_BITS) {
        Strip strip = ((const Strip *)pass.from)[strip_at(pass.side, matrix, i, j)];
        UNROLL
        for (int w = 0; w < STRIP_WORDS; w++)
            spread_word(row + j + w * WORD_BITS, pass.n - j - w * WORD_BITS, strip.words[w]);
    }
}
