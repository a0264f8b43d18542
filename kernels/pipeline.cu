/* A block makes a tile of ROWS x COLUMNS of a product. Slabs of the operands, DEPTH terms thick,
 * flow through a ring of STAGES in shared memory. Their rows are padded to spread over the banks.
 */
constexpr int A_PITCH = DEPTH + PADDING, B_PITCH = COLUMNS + PADDING;
constexpr int STAGE = ROWS * A_PITCH + DEPTH * B_PITCH;

struct Tile {
    Index matrix;
    int top, left;
    bool symmetric;
};

/* Blocks go down a band of eight tiles before moving right, so that those that run together share
 * their operands in L2. */
FUNCTION Tile find_tile(Arguments product, unsigned block)
{
    constexpr unsigned BAND = 8;
    Layout layout = layout_of(product);
    unsigned down = (unsigned)layout.rows / ROWS, across = (unsigned)layout.columns / COLUMNS;
    unsigned matrix = block / (down * across), index = block % (down * across);
    unsigned first = index / (BAND * across) * BAND, within = index % (BAND * across);
    unsigned height = min(down - first, BAND);
    return {matrix, (int)(first + within % height) * ROWS, (int)(within / height) * COLUMNS,
            is_symmetric(product, matrix)};
}

FUNCTION bool is_mirrored(const Tile &tile)
{
    return tile.symmetric && tile.left + COLUMNS <= tile.top;
}

/* One thread's share of copying slabs of HEIGHT x WIDTH. */
template <int HEIGHT, int WIDTH, int PITCH> struct Slab {
    static constexpr int ACROSS = WIDTH / VECTOR, DOWN = THREADS / ACROSS;
    static_assert(THREADS % ACROSS == 0 && HEIGHT % DOWN == 0, "the threads must tile the slab");
    const Value *from;
    int to;

    FUNCTION Slab(const Value *corner, Index side, int start)
    {
        int i = threadIdx.x / ACROSS, j = threadIdx.x % ACROSS * VECTOR;
        from = corner + i * side + j;
        to = start + i * PITCH + j;
    }

    FUNCTION void fetch(Value *stage, Index side, Index advance, bool wanted)
    {
        UNROLL
        for (int i = 0; i < HEIGHT; i += DOWN)
            copy_async(stage + to + i * PITCH, from + i * side, wanted);
        from += advance;
    }
};

/* Calls add_terms(a, b, k) for k = 0, STEP, ... within each pair of slabs. The next copies start
 * after the first step, so that the arithmetic does not wait for them to be issued. */
template <int STEP, class AddTerms>
FUNCTION void over_terms(Arguments product, const Tile &tile, AddTerms add_terms)
{
    Layout layout = layout_of(product);
    Index a_pitch = layout.a_pitch, side = layout.pitch, start = tile.matrix * layout.stride;
    Slab<ROWS, DEPTH, A_PITCH> a(product.a + start + tile.top * a_pitch, a_pitch, 0);
    Slab<DEPTH, COLUMNS, B_PITCH> b(product.b + start + tile.left, side, ROWS * A_PITCH);
    int slabs = ((int)layout.terms + DEPTH - 1) / DEPTH;
    auto fetch = [&](int slab, int stage) {
        a.fetch(shared_memory() + stage * STAGE, a_pitch, DEPTH, slab < slabs);
        b.fetch(shared_memory() + stage * STAGE, side, DEPTH * side, slab < slabs);
        commit_copies();
    };
    UNROLL
    for (int slab = 0; slab < STAGES - 1; slab++)
        fetch(slab, slab);
    for (int slab = 0, stage = 0, spent = STAGES - 1; slab < slabs; slab++) {
        await_copies<STAGES - 2>();
        const Value *operands = shared_memory() + stage * STAGE;
        UNROLL
        for (int k = 0; k < DEPTH; k += STEP) {
            add_terms(operands, operands + ROWS * A_PITCH, k);
            if (k == 0)
                fetch(slab + STAGES - 1, spent);
        }
        spent = stage;
        stage = stage + 1 < STAGES ? stage + 1 : 0;
    }
}

/* Entries on and above the diagonal serve a symmetric product twice. */
template <class T>
FUNCTION void store_entry(T *c, Index size, bool symmetric, int i, int j, Value x)
{
    if (i < size && j < size && !(symmetric && j < i))
        c[i * size + j] = x;
    if (symmetric && i < j && j < size)
        c[j * size + i] = x;
}

/* held.for_each(visit) calls visit(row, column, values) for each run of COUNT that the thread
 * holds. */
template <int COUNT, class T, class Held>
FUNCTION bool store_whole(T *c, Index pitch, const Tile &tile, Held &held)
{
    bool fault = false;
    held.for_each([&](int i, int j, const Value *x) {
        Pack<T, COUNT> run;
        UNROLL
        for (int e = 0; e < COUNT; e++)
            run.at[e] = x[e], fault |= is_fault(x[e]);
        pack<COUNT>(c + (tile.top + i) * pitch + tile.left + j) = run;
    });
    return fault;
}

template <int COUNT, class T, class Held>
FUNCTION bool store_runs(T *c, Index size, const Tile &tile, Held &held)
{
    c += tile.matrix * size * size;
    bool whole = size % COUNT == 0 && tile.top + ROWS <= size && tile.left + COLUMNS <= size;
    if (whole && !tile.symmetric)
        return store_whole<COUNT>(c, size, tile, held);
    bool fault = false;
    held.for_each([&](int i, int j, const Value *x) {
        UNROLL
        for (int e = 0; e < COUNT; e++) {
            store_entry(c, size, tile.symmetric, tile.top + i, tile.left + j + e, x[e]);
            fault |= is_fault(x[e]);
        }
    });
    return fault;
}

template <int COUNT, class Held>
FUNCTION void store_tile(Arguments product, const Tile &tile, Held &held)
{
#ifdef RECTANGULAR
    bool fault = store_whole<COUNT>((Value *)product.c + tile.matrix * product.layout.stride,
                                    product.layout.pitch, tile, held);
#else
    Index size = product.cropped ? product.n : product.side;
    bool fault = sizeof(Stored) != sizeof(Value) && product.cropped
                     ? store_runs<COUNT>((Stored *)product.c, size, tile, held)
                     : store_runs<COUNT>((Value *)product.c, size, tile, held);
#endif
    if (fault)
        set_flags(product.status, STATUS_NOT_FINITE);
}

/* A product that is added to c starts its sums from there. */
template <int COUNT, class Held>
FUNCTION void load_tile(Arguments product, const Tile &tile, Held &held)
{
    Layout layout = layout_of(product);
    const Value *c = (const Value *)product.c + tile.matrix * layout.stride;
    if (layout.adds)
        held.for_each([&](int i, int j, Value *x) {
            unpack<COUNT>(x, c + (tile.top + i) * layout.pitch + tile.left + j);
        });
}
