/* One product, on buffers that need no padding. A block makes a panel of c, a slab of terms at a
 * time: it packs that slab of b, which stays in the cache, and sweeps it with a few rows of a at a
 * time. Blocks share nothing, so none waits for another. */
#define USES_SCRATCH
enum { STRIP = PART_VECTORS * WIDTH, LINE = CACHE_LINE / sizeof(Value), A_PITCH = DEPTH + LINE };

typedef struct {
    Value a[PART_ROWS][A_PITCH];
    Vector b[]; /* [strips][terms][PART_VECTORS] */
} Scratch;

typedef struct {
    const Value *a, *b;
    Value *c;
    Index a_pitch, pitch, top, bottom, left, right;
    Index first, terms; /* of the slab */
    bool fresh;         /* c holds nothing yet */
    bool symmetric;
} Panel;

FUNCTION void pack_right(const Panel *panel, Vector *packed)
{
    Index columns = panel->right - panel->left, whole = columns / STRIP;
    for (Index k = 0; k < panel->terms; k++) {
        const Value *row = panel->b + (panel->first + k) * panel->pitch + panel->left;
        for (Index j = 0; j < columns; j += LINE)
            __builtin_prefetch(row + 4 * panel->pitch + j);
        for (Index strip = 0; strip < whole; strip++)
            copy_values((Value *)(packed + (strip * panel->terms + k) * PART_VECTORS),
                        row + strip * STRIP, STRIP);
        if (columns % STRIP == 0)
            continue;
        Vector *last = packed + (whole * panel->terms + k) * PART_VECTORS;
        UNROLL
        for (int j = 0; j < PART_VECTORS; j++)
            last[j] = SPREAD(ZERO);
        copy_values((Value *)last, row + whole * STRIP, columns % STRIP);
    }
}

/* Each slab is summed from zero and then added, as c + ONE sum, which keeps rounding short. */
FUNCTION Mask add_part(Value *c, Index pitch, Part sum, bool fresh, int vectors)
{
    Mask faults = {0};
    UNROLL
    for (int i = 0; i < PART_ROWS; i++) {
        Vector total[1][PART_VECTORS], one[1][1] = {{SPREAD(ONE)}};
        UNROLL
        for (int j = 0; j < PART_VECTORS; j++)
            total[0][j] = fresh || j >= vectors ? SPREAD(ZERO) : load(c + i * pitch + j * WIDTH);
        accumulate(total, one, &sum[i]);
        UNROLL
        for (int j = 0; j < vectors; j++) {
            store(c + i * pitch + j * WIDTH, reduce(total[0][j]));
            faults |= faults_in(total[0][j]);
        }
    }
    return faults;
}

/* Where a part finds its operands, and puts its sums. */
typedef struct {
    const Value *left, *ahead; /* `ahead` is a row of a that the next sweep will want */
    const Vector *right;
    Value *c;
    Index left_pitch, c_pitch;
} Place;

FUNCTION Mask make_part(const Panel *panel, Place place, int vectors)
{
    UNROLL
    for (int i = 0; i < PART_ROWS; i++) {
        __builtin_prefetch(place.c + i * place.c_pitch, 1);
        __builtin_prefetch(place.c + i * place.c_pitch + STRIP / 2, 1);
        __builtin_prefetch(place.c + i * place.c_pitch + STRIP - 1, 1);
    }
    Part sum;
    clear_part(sum);
    const Value *left = place.left, *end = left + panel->terms, *ahead = place.ahead;
    const Vector *right = place.right;
    for (; left + TURN <= end; left += TURN, ahead += TURN, right += TURN * PART_VECTORS) {
        __builtin_prefetch(ahead, 0, 2);
        UNROLL
        for (int k = 0; k < TURN; k++)
            add_term(sum, left + k, place.left_pitch, right + k * PART_VECTORS, PART_ROWS, vectors);
        settle_part(sum, PART_ROWS, vectors, 0);
    }
    for (; left < end; left++, right += PART_VECTORS)
        add_term(sum, left, place.left_pitch, right, PART_ROWS, vectors);
    settle_part(sum, PART_ROWS, vectors, 1);
    return panel->fresh ? add_part(place.c, place.c_pitch, sum, 1, vectors)
                        : add_part(place.c, place.c_pitch, sum, 0, vectors);
}

/* A function of its own, so that the innermost loop has every register. */
static __attribute__((noinline)) Mask make_columns(const Panel *panel, const Place *place,
                                                   Index columns)
{
    _Static_assert(PART_VECTORS == 2 || PART_VECTORS == 4, "each width needs its line");
    if (columns <= WIDTH)
        return make_part(panel, *place, 1);
    if (PART_VECTORS > 2 && columns <= 2 * WIDTH)
        return make_part(panel, *place, 2);
    if (PART_VECTORS > 3 && columns <= 3 * WIDTH)
        return make_part(panel, *place, 3);
    return make_part(panel, *place, PART_VECTORS);
}

/* A part that hangs over the edge of c is made in a copy. */
FUNCTION Mask make_edge(const Panel *panel, Place place, Index rows, Index columns)
{
    Part copy;
    clear_part(copy);
    Value *c = place.c;
    for (Index i = 0; i < rows && !panel->fresh; i++)
        copy_values((Value *)copy[i], c + i * panel->pitch, columns);
    place.c = (Value *)copy;
    place.c_pitch = STRIP;
    make_columns(panel, &place, columns);
    Mask faults = {0};
    for (Index i = 0; i < rows; i++)
        faults |= copy_values(c + i * panel->pitch, (Value *)copy[i], columns);
    return faults;
}

/* Rows of a are read where they lie, unless they are whole pages apart and would crowd one set of
 * the cache, or there are too few, and a copy must repeat the last. */
FUNCTION Mask sweep(const Panel *panel, Index top, Scratch *scratch)
{
    enum { PAGE = 4096 };
    Index n = panel->a_pitch, rows = smaller(PART_ROWS, panel->bottom - top);
    Index end = panel->symmetric ? smaller(panel->right, top + rows) : panel->right;
    const Value *a = panel->a + top * n + panel->first;
    bool whole = rows == PART_ROWS, copied = !whole || n * sizeof(Value) % PAGE == 0;
    for (Index i = 0; i < PART_ROWS && copied; i++)
        copy_values(scratch->a[i], a + smaller(i, rows - 1) * n, panel->terms);
    Place place = {copied ? *scratch->a : a, .left_pitch = copied ? A_PITCH : n,
                   .c_pitch = panel->pitch};
    Mask faults = {0};
    for (Index strip = 0, j = panel->left; j < end; strip++, j += STRIP) {
        place.ahead = a + (PART_ROWS + smaller(strip, PART_ROWS - 1)) * n;
        place.right = scratch->b + strip * panel->terms * PART_VECTORS;
        place.c = panel->c + top * panel->pitch + j;
        Index columns = smaller(STRIP, panel->right - j);
        faults |= whole && columns % WIDTH == 0 ? make_columns(panel, &place, columns)
                                                : make_edge(panel, place, rows, columns);
    }
    return faults;
}

/* Copies what lies below the diagonal in the square at (top, left) to above it. */
FUNCTION void mirror_square(const Panel *panel, Index top, Index left)
{
    Index n = panel->pitch;
    if (left + WIDTH > smaller(top, panel->right) || top + WIDTH > panel->bottom) {
        for (Index i = top; i < smaller(top + WIDTH, panel->bottom); i++)
            for (Index j = left; j < smaller(left + WIDTH, smaller(i, panel->right)); j++)
                panel->c[j * n + i] = panel->c[i * n + j];
        return;
    }
    Vector square[WIDTH];
    UNROLL
    for (int i = 0; i < WIDTH; i++)
        square[i] = load(panel->c + (top + i) * n + left);
    transpose(square);
    UNROLL
    for (int j = 0; j < WIDTH; j++)
        store(panel->c + (left + j) * n + top, square[j]);
}

/* In bands, so that both triangles are met a few whole lines of the cache at a time. */
FUNCTION void mirror(const Panel *panel)
{
    enum { BAND = 4 * LINE };
    for (Index band = panel->top; band < panel->bottom; band += BAND) {
        Index end = smaller(band + BAND, panel->bottom);
        for (Index left = panel->left; left < smaller(panel->right, end); left += WIDTH)
            for (Index top = band; top < end; top += WIDTH)
                mirror_square(panel, top, left);
    }
}

/* A symmetric product's panels stop at the diagonal, so that none writes where another mirrors. */
FUNCTION Panel find_panel(Arguments product, Index block)
{
    Layout layout = layout_of(product);
    Index down = (layout.rows + product.rows - 1) / product.rows;
    Index across = (layout.columns + product.columns - 1) / product.columns;
    Index matrix = block / (down * across);
    Index top = block % down * product.rows, left = block / down % across * product.columns;
    Index bottom = smaller(layout.rows, top + product.rows), start = matrix * layout.stride;
    bool symmetric = is_symmetric(product, matrix);
    return (Panel){product.a + start,
                   product.b + start,
                   (Value *)product.c + start,
                   layout.a_pitch,
                   layout.pitch,
                   .top = symmetric && top < left ? left : top,
                   .bottom = bottom,
                   .left = left,
                   .right = smaller(symmetric ? bottom : layout.columns, left + product.columns),
                   .fresh = !layout.adds,
                   .symmetric = symmetric};
}

FUNCTION void run_block(Arguments product, Index block, Scratch *scratch)
{
    Panel panel = find_panel(product, block);
    Mask faults = {0};
    Index terms = layout_of(product).terms;
    for (Index slabs = (terms + DEPTH - 1) / DEPTH; slabs > 0 && panel.top < panel.bottom;
         slabs--) {
        panel.terms = (terms - panel.first) / slabs;
        pack_right(&panel, scratch->b);
        faults = (Mask){0}; /* only the whole sums count */
        for (Index top = panel.top; top < panel.bottom; top += PART_ROWS)
            faults |= sweep(&panel, top, scratch);
        panel.first += panel.terms, panel.fresh = 0;
    }
    if (panel.symmetric)
        mirror(&panel);
    if (any(faults))
        set_flags(product.status, STATUS_NOT_FINITE);
}
