/* One row of a panel's step on a CPU. A slice is one row, which is PART_VECTORS vectors. */
#define USES_SCRATCH

FUNCTION void add_entry(Arguments job, Vector sum[1][PART_VECTORS], const Value *from, Index entry)
{
    Vector weight[1][1] = {{SPREAD(job.weights[entry])}};
    accumulate(sum, weight, (Vector(*)[PART_VECTORS])(from + (Index)job.sources[entry] * COLUMNS));
}

/* Two sums, so that the additions overlap. ONE times the second is the semiring's own addition. */
FUNCTION void short_sum(Arguments job, Slice slice, const Value *from, Vector sum[1][PART_VECTORS])
{
    Vector other[1][PART_VECTORS], one[1][1] = {{SPREAD(ONE)}};
    UNROLL
    for (int j = 0; j < PART_VECTORS; j++)
        sum[0][j] = other[0][j] = SPREAD(ZERO);
    Index entry = slice.first, end = entry + slice.length;
    for (; entry + 2 <= end; entry += 2) {
        add_entry(job, sum, from, entry);
        add_entry(job, other, from, entry + 1);
    }
    if (entry < end)
        add_entry(job, sum, from, entry);
    accumulate(sum, one, other);
}

/* A long row is summed by halves, or a hub's many equal terms would all round the same way. */
enum { SHORT = 128 };

static void long_sum(const Arguments *job, Slice slice, const Value *from,
                     Vector sum[1][PART_VECTORS])
{
    Vector own[1][PART_VECTORS], one[1][1] = {{SPREAD(ONE)}};
    if (slice.length <= SHORT) {
        short_sum(*job, slice, from, own);
    } else {
        int half = slice.length / 2;
        long_sum(job, (Slice){slice.first, half}, from, own);
        long_sum(job, (Slice){slice.first + half, slice.length - half}, from, sum);
        accumulate(own, one, sum);
    }
    __builtin_memcpy(sum, own, sizeof own);
}

/* Apart, so that the loop over rows keeps its registers. */
static __attribute__((noinline)) void deliver_row(const Arguments *job, const Panel *panel,
                                                  int result, int row, const Value *values)
{
    int own = DIAGONAL ? job->unit_columns[panel->first_row + row] - panel->column : 0;
    if (DIAGONAL && own >= 0 && own < COLUMNS)
        deliver(*job, *panel, result, row, own, values[own]);
    for (int c = 0; c < COLUMNS && !DIAGONAL; c++)
        deliver(*job, *panel, result, row, c, values[c]);
}

FUNCTION void take_slice(const Arguments *job, Slice slice, const Value *from,
                         const Value *restarts, Value *to)
{
    Vector sum[1][PART_VECTORS];
    if (slice.length <= SHORT) {
        short_sum(*job, slice, from, sum);
    } else {
        Vector apart[1][PART_VECTORS]; /* so that `sum` can stay in registers */
        long_sum(job, slice, from, apart);
        __builtin_memcpy(sum, apart, sizeof sum);
    }
    UNROLL
    for (int j = 0; j < PART_VECTORS; j++) {
        if (RESTARTS)
            sum[0][j] += load(restarts + (Index)slice.row * COLUMNS + j * WIDTH) *
                         load(from + job->leak * COLUMNS + j * WIDTH);
        store(to + j * WIDTH, sum[0][j]);
    }
}

FUNCTION void take_row(const Arguments *job, const Panel *panel, Value *state, Index step,
                       int result, Slice slice)
{
    Value *to = copy_of(state, *panel, step % 2), spare[COLUMNS];
    Value *row = slice.row < panel->live ? to + (Index)slice.row * COLUMNS : spare;
    take_slice(job, slice, copy_of(state, *panel, 1 - step % 2), copy_of(state, *panel, 2), row);
    if (result >= 0)
        deliver_row(job, panel, result, slice.row, row);
    if (SUMS && row != spare)
        accumulate((Vector(*)[PART_VECTORS])row, (Vector[1][1]){{SPREAD(ONE)}},
                   (Vector(*)[PART_VECTORS])(copy_of(state, *panel, 2) + (row - to)));
}
