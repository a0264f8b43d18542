/* A tile of a product of residues, on int8 tensor cores. Each residue is LIMBS bytes, which are
 * multiplied as in long multiplication: the products of bytes p and q add up in place p + q. */
constexpr int PLACES = 2 * LIMBS - 1;
typedef Fragment Places[PLACES];

/* A place starts from one byte, takes up to LIMBS products for each term, and must fit an int. */
constexpr int SAFE_SLABS = (0x7fffffff - 0xff) / (LIMBS * 0xff * 0xff) / DEPTH;

FUNCTION void add_terms(Places sums[DOWN][ACROSS], const Chunk *left, const Chunk *right)
{
    Fragment b[ACROSS / 2][LIMBS];
    UNROLL
    for (int each = 0; each < ACROSS / 2 * LIMBS; each++)
        load_columns(b[each / LIMBS][each % LIMBS], right + each % LIMBS * COLUMNS, each / LIMBS,
                     LIMBS);
    UNROLL
    for (int each = 0; each < DOWN * LIMBS; each++) {
        int i = each / LIMBS, p = each % LIMBS;
        Fragment a;
        load_rows(a, left + p * ROWS, i, LIMBS);
        UNROLL
        for (int q = 0; q < LIMBS; q++) {
            UNROLL
            for (int j = 0; j < ACROSS; j++)
                multiply_bytes(sums[i][j][p + q], a, b[j / 2][q] + j % 2 * 2);
        }
    }
}

/* The number in some places. A word holds four of them, or eight once they are bytes. */
FUNCTION Value number_in(const Places places, int r, int first, int end)
{
    Value number = 0;
    UNROLL
    for (int place = first; place < end; place++)
        number += (Value)places[place][r] << 8 * (place - first);
    return number;
}

/* Leaves the bytes of the sum's residue in its lowest places, and so makes room for more terms. */
FUNCTION void carry(Places places, int r)
{
    Value residue = 0;
    UNROLL
    for (int first = (PLACES - 1) / 4 * 4; first >= 0; first -= 4)
        residue = fma(residue, (1ull << 32) % MODULUS,
                      number_in(places, r, first, min(first + 4, PLACES)) % MODULUS);
    UNROLL
    for (int place = 0; place < PLACES; place++)
        places[place][r] = place < LIMBS ? residue >> 8 * place & 0xff : 0;
}

FUNCTION void run_block(Arguments product, Index block)
{
    constexpr int ENTRIES = DOWN * ACROSS * 4;
    Tile tile = find_tile(product, block);
    if (is_mirrored(tile))
        return;
    Places sums[DOWN][ACROSS] = {};
    Ring<DEPTH> ring(product, tile);
    do {
        ring.take<2 * LIMBS>(SAFE_SLABS,
                             [&](const Chunk *a, const Chunk *b) { add_terms(sums, a, b); });
        UNROLL
        for (int e = 0; e < ENTRIES; e++)
            carry(sums[e / 4 / ACROSS][e / 4 % ACROSS], e % 4);
    } while (ring.slabs > 0);
    Sums residues;
    UNROLL
    for (int e = 0; e < ENTRIES; e++)
        residues.at[e / 4 / ACROSS][e / 4 % ACROSS][e % 4] =
            number_in(sums[e / 4 / ACROSS][e / 4 % ACROSS], e % 4, 0, LIMBS);
    store_tile<2>(product, tile, residues);
}
