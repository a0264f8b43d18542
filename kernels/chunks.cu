/* Operands in chunks: sixteen bytes of consecutive terms from one line, which is a row of a or a
 * column of b. They lie as [matrix][chunk][line], so a tile's slab is CHUNKS unbroken runs of each
 * operand, and neighbouring lines fall in neighbouring banks with no padding. */
typedef Pack<unsigned, 4> Chunk;

/* One thread's share of copying the slabs of LINES lines. */
template <int LINES> struct Runs {
    static_assert(THREADS % LINES == 0, "the threads must tile the slab");
    const Chunk *from;

    FUNCTION Runs(const Chunk *first, Index side)
        : from(first + threadIdx.x / LINES * side + threadIdx.x % LINES)
    {
    }

    FUNCTION void fetch(Chunk *to, Index side, bool wanted)
    {
        constexpr int EACH = THREADS / LINES;
        UNROLL
        for (int c = 0; c < CHUNKS; c += EACH)
            copy_async(to + c * LINES + threadIdx.x, from + c * side,
                       wanted && (c + EACH <= CHUNKS || c + threadIdx.x / LINES < CHUNKS));
        from += CHUNKS * side;
    }
};

/* The ring of slabs, each of TERMS terms. It can be left between slabs, and taken up again. */
template <int TERMS> struct Ring {
    Index side;
    Runs<ROWS> a;
    Runs<COLUMNS> b;
    int slabs; /* still to be added */
    int stage = 0, spent = STAGES - 1;

    FUNCTION static const Chunk *chunks_of(const void *operand, Index side, Index matrix)
    {
        return (const Chunk *)operand + matrix * (side / TERMS * CHUNKS) * side;
    }

    FUNCTION static Chunk *slab_at(int place)
    {
        return (Chunk *)shared_memory() + place * CHUNKS * (ROWS + COLUMNS);
    }

    FUNCTION Ring(Arguments product, const Tile &tile)
        : side(product.side), a(chunks_of(product.a, side, tile.matrix) + tile.top, side),
          b(chunks_of(product.b, side, tile.matrix) + tile.left, side),
          slabs(((int)product.n + TERMS - 1) / TERMS)
    {
        UNROLL
        for (int slab = 0; slab < STAGES - 1; slab++)
            fetch(slab, slab < slabs);
    }

    FUNCTION void fetch(int place, bool wanted)
    {
        a.fetch(slab_at(place), side, wanted);
        b.fetch(slab_at(place) + CHUNKS * ROWS, side, wanted);
        commit_copies();
    }

    /* Calls add_terms(a, b) at every STEP chunks of the next slabs, of which it takes at most
     * `most`. The next chunk of a is ROWS further on, and that of b COLUMNS. */
    template <int STEP, class AddTerms> FUNCTION void take(int most, AddTerms add_terms)
    {
        for (int end = max(slabs - most, 0); slabs > end; slabs--) {
            await_copies<STAGES - 2>();
            UNROLL
            for (int c = 0; c < CHUNKS; c += STEP) {
                add_terms(slab_at(stage) + c * ROWS, slab_at(stage) + CHUNKS * ROWS + c * COLUMNS);
                if (c == 0)
                    fetch(spent, slabs >= STAGES);
            }
            spent = stage;
            stage = stage + 1 < STAGES ? stage + 1 : 0;
        }
    }
};
