/* Steps of X <- A X for a sparse A. Columns never meet, so a panel of COLUMNS of them can stay in
 * a block's scratch for all the steps. Where it is too long for that, `shares` blocks take one step
 * of it in a launch. Step 0 writes the first X: the caller's vectors, or columns of the identity.
 */
typedef struct {
    const Panel *panels;
    const Slice *slices;
    const int *sources;
    const int *node_at;        /* the caller's number for each row */
    const int *live_rows;      /* of each piece, in the caller's order: the identity's columns */
    const int *unit_columns;   /* the reverse: each live row's place in that list */
    const Index *first_reader; /* see kernels/reach.h */
    const int *readers;
    const int *results; /* for each step, its place in the output, or a negative number */
    const Value *weights, *vectors;
    Value *output, *state;
    unsigned *status;
    Index first_step, last_step, shares, width;
    Index row_stride, column_stride, result_stride; /* of the vectors and the output */
    Index leak; /* with RESTARTS, the row that says how much of each column restarts */
} Arguments;

FUNCTION bool has_column(Arguments job, Panel panel, int c)
{
    return panel.column + c < (VECTORS ? job.width : panel.live);
}

/* The row in which column c of the identity has its ONE. */
FUNCTION int unit_row(Arguments job, Panel panel, int c)
{
    return job.live_rows[panel.first_row + panel.column + c];
}

FUNCTION Index entry_at(Arguments job, Panel panel, int row, int c)
{
    Index column =
        VECTORS ? panel.column + c : job.node_at[panel.first_row + unit_row(job, panel, c)];
    return job.node_at[panel.first_row + row] * job.row_stride + column * job.column_stride;
}

/* Copies 0 and 1 take turns as X. Copy 2 holds the restarts or, for a sum, the first X: by Horner's
 * rule, that is added to what each step keeps, after it is delivered. */
FUNCTION Value *copy_of(Value *state, Panel panel, Index copy)
{
    return state + copy * panel.live * COLUMNS;
}

FUNCTION void start_entry(Arguments job, Panel panel, Value *state, int row, int c)
{
    bool real = has_column(job, panel, c);
    Index at = (Index)row * COLUMNS + c, given = VECTORS && real ? entry_at(job, panel, row, c) : 0;
    state[at] = !real                            ? ZERO
                : VECTORS                        ? job.vectors[given]
                : row == unit_row(job, panel, c) ? ONE
                                                 : ZERO;
    if (SUMS)
        copy_of(state, panel, 2)[at] = state[at];
    if (RESTARTS)
        copy_of(state, panel, 2)[at] = real ? job.vectors[job.result_stride + given] : ZERO;
}

FUNCTION void deliver(Arguments job, Panel panel, int result, int row, int c, Value x)
{
    if (!has_column(job, panel, c) || (DIAGONAL && row != unit_row(job, panel, c)))
        return;
    job.output[result * job.result_stride + entry_at(job, panel, row, c)] = x;
    if (is_fault(x))
        set_flags(job.status, STATUS_NOT_FINITE);
}

/* Rows that nothing reads matter only to a step that is delivered. */
FUNCTION int last_slice(Panel panel, int result)
{
    return result >= 0 && !DIAGONAL ? panel.end_slice : panel.live_end;
}
