/* One product of wide residues, as a few exact products of f64. A residue is LIMBS limbs of
 * LIMB_BITS. After Karatsuba, there is a plane for each limb and one for the difference of each
 * pair, since a_p b_q + a_q b_p = a_p b_p + a_q b_q - (a_p - a_q)(b_p - b_q).
 * A block makes a panel of c. */
#define USES_SCRATCH
enum { STRIP = PART_VECTORS * WIDTH, PLANES = LIMBS * (LIMBS + 1) / 2 };
#define EXACT_TERMS ((Index)1 << (53 - 2 * LIMB_BITS)) /* that a plane sums without rounding */

typedef double Reals __attribute__((vector_size(VECTOR_BYTES), may_alias));

typedef struct {
    Reals a[PART_ROWS][DEPTH / WIDTH];
    Reals b[MOST_COLUMNS / STRIP][DEPTH][PART_VECTORS];
    Reals sums[PLANES][MOST_ROWS][MOST_COLUMNS / WIDTH];
} Scratch;

typedef struct {
    const Value *a, *b;
    Value *c;
    Index n, top, left, rows, columns;
    bool symmetric;
} Panel;

/* Limb p, less limb q if that is a lower one. */
typedef struct {
    int p, q;
} Plane;

FUNCTION int index_of(int p, int q)
{
    return p * (p + 1) / 2 + q;
}

/* Of `count` residues, and then zeros. Under the bits of 2^52, an integer is that much more. */
FUNCTION Reals plane_of(Plane plane, const Value *from, Index count)
{
    const Value limb = (1 << LIMB_BITS) - 1, bias = 0x4330000000000000;
    const Value lower = plane.q < plane.p ? limb : 0;
    Vector x = {0};
    if (count >= WIDTH)
        x = load(from);
    else
        for (int lane = 0; lane < count; lane++)
            x[lane] = from[lane];
    return (Reals)((x >> plane.p * LIMB_BITS & limb) | bias) -
           (Reals)((x >> plane.q * LIMB_BITS & lower) | bias);
}

/* A function of its own, so that the innermost loop has every register. */
static __attribute__((noinline)) void add_part(const double *a, const Reals *b, Index terms,
                                               Reals *sums, bool fresh)
{
    enum { PITCH = MOST_COLUMNS / WIDTH, ALL = PART_ROWS * PART_VECTORS };
    Reals part[ALL];
    UNROLL
    for (int e = 0; e < ALL; e++) {
        part[e] = (Reals){0};
        __builtin_prefetch(sums + e / PART_VECTORS * PITCH + e % PART_VECTORS, 1);
    }
    UNROLL_BY(4)
    for (Index k = 0; k < terms; k++, b += PART_VECTORS) {
        UNROLL
        for (int e = 0; e < ALL; e++)
            part[e] += a[e / PART_VECTORS * DEPTH + k] * b[e % PART_VECTORS];
    }
    UNROLL
    for (int e = 0; e < ALL; e++) {
        Reals *sum = sums + e / PART_VECTORS * PITCH + e % PART_VECTORS;
        if (!fresh)
            part[e] += *sum;
        *sum = part[e];
    }
}

FUNCTION void add_slab(const Panel *panel, Plane plane, Index first, Scratch *scratch)
{
    Index n = panel->n, terms = smaller(DEPTH, n - first);
    Index strips = (panel->columns + STRIP - 1) / STRIP;
    for (Index k = 0; k < terms; k++) {
        const Value *row = panel->b + (first + k) * n + panel->left;
        for (Index strip = 0, j = 0; strip < strips; strip++) {
            __builtin_prefetch(row + 4 * n + j);
            UNROLL
            for (int v = 0; v < PART_VECTORS; v++, j += WIDTH)
                scratch->b[strip][k][v] = plane_of(plane, row + j, panel->columns - j);
        }
    }
    for (Index top = 0; top < panel->rows; top += PART_ROWS) {
        for (Index i = 0; i < PART_ROWS; i++) {
            const Value *row = panel->a + smaller(panel->top + top + i, n - 1) * n + first;
            for (Index v = 0; v * WIDTH < terms; v++) {
                __builtin_prefetch(row + PART_ROWS * n + v * WIDTH, 0, 2);
                scratch->a[i][v] = plane_of(plane, row + v * WIDTH, terms - v * WIDTH);
            }
        }
        Reals *sums = scratch->sums[index_of(plane.p, plane.q)][top];
        for (Index strip = 0; strip < strips; strip++)
            add_part((double *)scratch->a, *scratch->b[strip], terms, sums + strip * PART_VECTORS,
                     first % EXACT_TERMS == 0);
    }
}

FUNCTION Value sum_in(const Scratch *scratch, int p, int q, Index i, Index j)
{
    return (Value)(Index)((const double *)scratch->sums[index_of(p, q)][i])[j];
}

FUNCTION Value residue_of_power(int exponent)
{
    return (Value)(((unsigned __int128)1 << exponent) % MODULUS);
}

/* Each place is under 2^55, so the total's high word is under the modulus. */
FUNCTION Value joined(const Scratch *scratch, Index i, Index j, Value earlier)
{
    unsigned __int128 total = earlier;
    UNROLL
    for (int p = 0; p < LIMBS; p++) {
        UNROLL
        for (int q = 0; q <= p; q++) {
            Value place = sum_in(scratch, p, p, i, j) + sum_in(scratch, q, q, i, j) -
                          sum_in(scratch, p, q, i, j);
            total += (unsigned __int128)place * residue_of_power((p + q) * LIMB_BITS);
        }
    }
    return residue_of((Value)(total >> 64), residue_of_power(64), (Value)total % MODULUS);
}

FUNCTION void join_planes(const Panel *panel, const Scratch *scratch, bool fresh)
{
    for (Index i = 0; i < panel->rows; i++) {
        Index n = panel->n, row = panel->top + i, left = panel->left;
        Index end = panel->symmetric ? smaller(panel->columns, row + 1 - left) : panel->columns;
        Value *c = panel->c + row * n + left;
        for (Index j = 0; j < end; j++)
            c[j] = joined(scratch, i, j, fresh ? 0 : c[j]);
        for (Index j = 0; j < end && panel->symmetric; j++)
            panel->c[(left + j) * n + row] = c[j];
    }
}

FUNCTION Panel find_panel(Arguments product, Index block)
{
    Index n = product.n, down = (n + product.rows - 1) / product.rows;
    Index across = (n + product.columns - 1) / product.columns, matrix = block / (down * across);
    Index top = block % down * product.rows, left = block / down % across * product.columns;
    Index start = matrix * n * n;
    return (Panel){product.a + start,
                   product.b + start,
                   (Value *)product.c + start,
                   n,
                   top,
                   left,
                   smaller(product.rows, n - top),
                   smaller(product.columns, n - left),
                   is_symmetric(product, matrix)};
}

FUNCTION void run_block(Arguments product, Index block, Scratch *scratch)
{
    Panel panel = find_panel(product, block);
    if (panel.symmetric && panel.top + panel.rows <= panel.left)
        return;
    for (Index first = 0; first < panel.n; first += DEPTH) {
        for (int p = 0; p < LIMBS; p++)
            for (int q = 0; q <= p; q++)
                add_slab(&panel, (Plane){p, q}, first, scratch);
        if (first + DEPTH >= panel.n || (first + DEPTH) % EXACT_TERMS == 0)
            join_planes(&panel, scratch, first < EXACT_TERMS);
    }
}
