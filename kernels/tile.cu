/* A tile of a product by the staged register tile. This serves any semiring on any card. */
FUNCTION void run_block(Arguments product, Index block)
{
    if (product.a_range && halves_suffice(product.a_range, product.b_range))
        return;
    Tile tile = find_tile(product, block);
    if (is_mirrored(tile))
        return;
    Part<ROWS / PART_ROWS, COLUMNS / PART_COLUMNS> part(threadIdx.x);
    load_tile<VECTOR>(product, tile, part);
    over_terms<VECTOR>(product, tile, [&](const Value *a, const Value *b, int k) {
        part.add_terms(a, A_PITCH, b, B_PITCH, k);
    });
    store_tile<VECTOR>(product, tile, part);
}
