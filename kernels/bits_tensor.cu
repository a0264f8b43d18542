/* A tile of a boolean product, on tensor cores that count the bits that a row and a column share.
 * b comes transposed. */
FUNCTION void add_terms(Fragment counts[DOWN][ACROSS], const Chunk *left, const Chunk *right)
{
    Fragment b[ACROSS / 2];
    UNROLL
    for (int j = 0; j < ACROSS / 2; j++)
        load_columns(b[j], right, j, 1);
    UNROLL
    for (int i = 0; i < DOWN; i++) {
        Fragment a;
        load_rows(a, left, i, 1);
        UNROLL
        for (int j = 0; j < ACROSS; j++)
            multiply_bits(counts[i][j], a, b[j / 2] + j % 2 * 2);
    }
}

/* One row of four fragments side by side, gathered from the four lanes that hold it. */
FUNCTION unsigned word_of(const Fragment *counts, int half)
{
    unsigned word = 0;
    UNROLL
    for (int e = 0; e < 8; e++)
        word += min(counts[e / 2][2 * half + e % 2], 1u) << (e / 2 * 8 + e % 2);
    word <<= 2 * MEMBER;
    word |= __shfl_xor_sync(~0u, word, 1);
    return word | __shfl_xor_sync(~0u, word, 2);
}

FUNCTION void run_block(Arguments product, Index block)
{
    Tile tile = find_tile(product, block);
    Fragment counts[DOWN][ACROSS] = {};
    Ring<DEPTH> ring(product, tile);
    ring.take<2>(ring.slabs, [&](const Chunk *a, const Chunk *b) { add_terms(counts, a, b); });
    UNROLL
    for (int half = 0; half < 2 * DOWN; half++) {
        UNROLL
        for (int j = 0; j < ACROSS; j += 4) {
            unsigned word = word_of(&counts[half / 2][j], half % 2);
            if (MEMBER == 0)
                *word_at(product.c, product.side, tile.matrix,
                         tile.top + PART_TOP + 8 * half + GROUP, tile.left + PART_LEFT + 8 * j) =
                    word;
        }
    }
}
