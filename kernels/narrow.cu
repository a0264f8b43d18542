/* A tile of a min-plus product, in the narrowest form that serves; see narrow.h. From sm_90 on, one
 * instruction takes the least of three integers, and one adds and compares two pairs of shorts. */
FUNCTION void add_floats(unsigned &least, const unsigned a[4], const unsigned b[4])
{
    auto term = [&](int e) {
        return __float_as_int(__uint_as_float(a[e]) + __uint_as_float(b[e]));
    };
    least = __vimin3_s32(least, term(0), term(1));
    least = __vimin3_s32(least, term(2), term(3));
}

/* The word's halves hold the least of the even terms and of the odd ones. */
FUNCTION void add_shorts(unsigned &least, const unsigned a[4], const unsigned b[4])
{
    UNROLL
    for (int e = 0; e < 4; e++)
        least = __viaddmin_u16x2(a[e], b[e], least);
}

FUNCTION unsigned float_of_shorts(unsigned pair)
{
    unsigned least = min(pair & 0xffff, pair >> 16);
    return __float_as_uint(least < SHORT_INFINITY ? (float)least : (float)INFINITE);
}

/* Words that hold floats, as store_tile takes them. */
struct Lengths {
    Words words;

    template <class Visit> FUNCTION void for_each(Visit visit)
    {
        words.for_each([&](int i, int j, unsigned word) {
            Value length = __uint_as_float(word);
            visit(i, j, &length);
        });
    }
};

FUNCTION void run_block(Arguments product, Index block)
{
    Tile tile = find_tile(product, block);
    if (is_mirrored(tile) || !fits_floats(product.a_range))
        return;
    bool shorts = fits_shorts(product.a_range);
    Lengths lengths = {shorts ? SHORT_INFINITY * 0x10001 : __float_as_uint(INFINITE)};
    if (shorts) {
        lengths.words.add_product<2 * DEPTH, add_shorts>(product, tile);
        lengths.words.for_each([](int, int, unsigned &word) { word = float_of_shorts(word); });
    } else {
        lengths.words.add_product<DEPTH, add_floats>(product, tile);
    }
    store_tile<1>(product, tile, lengths);
}
