/* A tile of a boolean product on a card whose tensor cores have no AND of bits: one instruction of
 * three-way logic takes 32 terms. b comes transposed. */
FUNCTION void add_bits(unsigned &shared, const unsigned a[4], const unsigned b[4])
{
    UNROLL
    for (int e = 0; e < 4; e++)
        shared |= a[e] & b[e];
}

FUNCTION void run_block(Arguments product, Index block)
{
    Tile tile = find_tile(product, block);
    Words words(0);
    words.add_product<DEPTH, add_bits>(product, tile);
    words.for_each([&](int i, int j, unsigned shared) {
        unsigned word = __ballot_sync(~0u, shared != 0);
        if (LANE == 0)
            *word_at(product.c, product.side, tile.matrix, tile.top + i, tile.left + j) = word;
    });
}
