/* Transposes the bits of `from` into `to`. */

/* Each lane brings a row of a square, and leaves with a column. Every round swaps the two quarters
 * off the diagonal, in squares half as large as the last. */
FUNCTION unsigned flip_square(unsigned word)
{
    UNROLL
    for (int span = LANES / 2; span > 0; span /= 2) {
        unsigned left = ~0u / ((1u << span) + 1), other = __shfl_xor_sync(~0u, word, span);
        word = LANE & span ? (word & ~left) | (other >> span & left)
                           : (word & left) | (other << span & ~left);
    }
    return word;
}

/* The matrix's warps take its pieces in turn, each one strip of 32 rows. */
FUNCTION void run_line(Arguments pass, Index matrix, Index i)
{
    unsigned side = pass.side, down = side / LANES;
    for (unsigned piece = i; piece < down * (side / STRIP_BITS); piece += side) {
        int top = piece % down * LANES, left = piece / down * STRIP_BITS;
        Strip strip = ((const Strip *)pass.from)[strip_at(side, matrix, top + LANE, left)];
        UNROLL
        for (int w = 0; w < STRIP_WORDS; w++)
            *word_at(pass.to, side, matrix, left + w * WORD_BITS + LANE, top) =
                flip_square(strip.words[w]);
    }
}
