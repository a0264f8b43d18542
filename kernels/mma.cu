/* A tile of a product on f64 tensor cores, which round as an fma does. */
FUNCTION void run_block(Arguments product, Index block)
{
    Tile tile = find_tile(product, block);
    if (is_mirrored(tile))
        return;
    Sums sums = {};
    load_tile<2>(product, tile, sums);
    over_terms<8>(product, tile, [&](const double *left, const double *right, int k) {
        left += (PART_TOP + GROUP) * A_PITCH + k + MEMBER;
        right += (k + MEMBER) * B_PITCH + PART_LEFT + GROUP;
        double b[ACROSS][2];
        UNROLL
        for (int j = 0; j < ACROSS; j++)
            b[j][0] = right[8 * j], b[j][1] = right[8 * j + 4 * B_PITCH];
        UNROLL
        for (int i = 0; i < DOWN; i++) {
            const double *rows = left + 16 * i * A_PITCH;
            const double a[4] = {rows[0], rows[8 * A_PITCH], rows[4], rows[8 * A_PITCH + 4]};
            UNROLL
            for (int j = 0; j < ACROSS; j++)
                multiply_f64(sums.at[i][j], a, b[j]);
        }
    });
    store_tile<2>(product, tile, sums);
}
