/* The whole schedule on a group of matrices that never leaves the cache. A product is cut into
 * parts that differ in size by at most one, so that none is too small to keep the processor busy.
 */
enum {
    PITCH = SPAN * sizeof(Vector) / sizeof(Entry),
    DOWN = (N + PART_ROWS - 1) / PART_ROWS,
    ACROSS = (VECTORS + PART_VECTORS - 1) / PART_VECTORS,
    TALL_ROWS = (N - DOWN * (PART_ROWS - 1)) * PART_ROWS, /* in the parts of full height */
    WIDE_VECTORS = (VECTORS - ACROSS * (PART_VECTORS - 1)) * PART_VECTORS,
    USUAL_PRODUCTS = 6, /* over which the next group is fetched */
};

FUNCTION void make_part(Vector *into, const Entry *left, const Vector *right, int rows, int vectors,
                        Coming *coming)
{
    fetch_share(coming, USUAL_PRODUCTS * DOWN * ACROSS);
    /* Or the compiler would load all of `right` ahead of the loop over rows, only to spill it. */
    __asm__ volatile("" : "+r"(left), "+r"(right), "+r"(into));
    Part sum;
    clear_part(sum);
    add_term(sum, left, PITCH, right, rows, vectors);
    UNROLL_BY(4)
    for (Index k = 1; k < N; k++) {
        if (LAZY_TERMS && k % TURN == 0)
            settle_part(sum, rows, vectors, 0);
        add_term(sum, left + k, PITCH, right + k * SPAN, rows, vectors);
    }
    settle_part(sum, rows, vectors, 1);
    UNROLL
    for (int i = 0; i < rows; i++) {
        UNROLL
        for (int j = 0; j < vectors; j++)
            into[i * SPAN + j] = sum[i][j];
    }
}

/* A strip of `right` stays in L1 while the rows of `left` pass by. */
FUNCTION void make_strip(Vector *into, const Entry *left, const Vector *right, int vectors,
                         Coming *coming)
{
    UNROLL_BY(1)
    for (Index i = 0; i < TALL_ROWS; i += PART_ROWS)
        make_part(into + i * SPAN, left + i * PITCH, right, PART_ROWS, vectors, coming);
    UNROLL_BY(1)
    for (Index i = TALL_ROWS; i < N; i += PART_ROWS - 1)
        make_part(into + i * SPAN, left + i * PITCH, right, PART_ROWS - 1, vectors, coming);
}

FUNCTION void multiply(Vector *into, const Entry *left, const Vector *right, Coming *coming)
{
    UNROLL_BY(1)
    for (Index j = 0; j < WIDE_VECTORS; j += PART_VECTORS)
        make_strip(into + j, left, right + j, PART_VECTORS, coming);
    UNROLL_BY(1)
    for (Index j = WIDE_VECTORS; j < VECTORS; j += PART_VECTORS - 1)
        make_strip(into + j, left, right + j, PART_VECTORS - 1, coming);
}

FUNCTION Mask run_group(Arguments stack, Index first, Index count, Matrix *slots)
{
    Coming coming = coming_after(stack, first);
    Traits traits = load_group(slots[0], stack.input + first * ENTRIES, count, stack.status);
    Mask faults = {0};
    for (Index i = 0; i < stack.products; i++) {
        Product product = stack.schedule[i];
        multiply(*slots[product.into], (const Entry *)slots[product.left], *slots[product.right],
                 &coming);
        if (RESCALE)
            rescale(slots[product.into], traits);
        if (product.result >= 0)
            faults |= store_group(stack.output + (product.result * stack.count + first) * ENTRIES,
                                  slots[product.into], count, traits);
    }
    return faults;
}
