/* A thread's part of a tile, as one word for each entry. A warp has whole rows, so all its lanes
 * read the same chunk of a, and each has the columns LANE, LANE + 32, ... */
typedef void AddChunk(unsigned &word, const unsigned a[4], const unsigned b[4]);

struct Words {
    static constexpr int DOWN = ROWS / WARPS, ACROSS = COLUMNS / LANES;
    unsigned at[DOWN][ACROSS];

    FUNCTION Words(unsigned zero)
    {
        for_each([&](int, int, unsigned &word) { word = zero; });
    }

    template <AddChunk add> FUNCTION void add_terms(const Chunk *a, const Chunk *b)
    {
        Chunk columns[ACROSS];
        UNROLL
        for (int j = 0; j < ACROSS; j++)
            columns[j] = b[j * LANES + LANE];
        UNROLL
        for (int i = 0; i < DOWN; i++) {
            Chunk row = a[WARP * DOWN + i];
            UNROLL
            for (int j = 0; j < ACROSS; j++)
                add(at[i][j], row.at, columns[j].at);
        }
    }

    /* Adds the whole product, whose slabs have TERMS terms. */
    template <int TERMS, AddChunk add>
    FUNCTION void add_product(Arguments product, const Tile &tile)
    {
        Ring<TERMS> ring(product, tile);
        ring.template take<1>(ring.slabs,
                              [&](const Chunk *a, const Chunk *b) { add_terms<add>(a, b); });
    }

    /* Calls visit(row, column, word). */
    template <class Visit> FUNCTION void for_each(Visit visit)
    {
        UNROLL
        for (int i = 0; i < DOWN; i++) {
            UNROLL
            for (int j = 0; j < ACROSS; j++)
                visit(WARP * DOWN + i, j * LANES + LANE, at[i][j]);
        }
    }
};
