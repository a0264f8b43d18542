/* Panels on a CPU, where each step takes only the rows that the columns have reached. The scratch
 * is cleared as they go, so that a panel which reaches little costs little. */
FUNCTION void clear_once(Panel panel, Value *state, unsigned *cleared, int row)
{
    if (row >= panel.live || !set_bit(cleared, row))
        return;
    for (int copy = 0; copy < 2 + SUMS; copy++)
        for (int j = 0; j < PART_VECTORS; j++)
            store(copy_of(state, panel, copy) + (Index)row * COLUMNS + j * WIDTH, SPREAD(ZERO));
}

/* The row, and all that it reads. */
FUNCTION void clear_around(Arguments job, Panel panel, Value *state, unsigned *cleared, int row)
{
    Slice slice = job.slices[panel.first_slice + row];
    clear_once(panel, state, cleared, row);
    for (Index entry = slice.first; entry < slice.first + slice.length; entry++)
        clear_once(panel, state, cleared, job.sources[entry]);
}

/* In the rows' own order they stream, and their lengths can be foreseen. That takes a scan of the
 * bits, which pays unless the rows are few. */
FUNCTION void take_step(Arguments job, Panel panel, Value *state, Index step, Reach reach)
{
    int result = job.results[step], end = last_slice(panel, result) - panel.first_slice;
    const Slice *slices = job.slices + panel.first_slice;
    bool few = reach.count < end / 32;
    for (int i = 0; few && i < reach.count; i++)
        if (reach.rows[i] < end)
            take_row(&job, &panel, state, step, result, slices[reach.rows[i]]);
    for (int first = 0; !few && first < end; first += 32)
        for (unsigned bits = reach.reached[first / 32]; bits && first + __builtin_ctz(bits) < end;
             bits &= bits - 1)
            take_row(&job, &panel, state, step, result, slices[first + __builtin_ctz(bits)]);
}

FUNCTION void run_block(Arguments job, Index block, void *scratch)
{
    Panel panel = job.panels[block];
    Index words = (panel.end_slice - panel.first_slice) / 32 + 1;
    Value *state = scratch;
    unsigned *cleared = (unsigned *)copy_of(state, panel, 2 + SUMS);
    Reach reach = {job.first_reader + panel.first_row, job.readers, cleared + words,
                   (int *)cleared + 2 * words};
    for (Index i = 0; i < 2 * words; i++)
        cleared[i] = 0;
    for (int c = 0; c < COLUMNS && has_column(job, panel, c); c++)
        reach_row(&reach, unit_row(job, panel, c));
    for (int i = 0; i < reach.count; i++)
        clear_around(job, panel, state, cleared, reach.rows[i]);
    for (int c = 0; c < reach.count; c++)
        start_entry(job, panel, state, reach.rows[c], c);
    for (Index step = 1; step <= job.last_step; step++) {
        reach = spread(reach);
        for (int i = reach.spread; i < reach.count; i++)
            clear_around(job, panel, state, cleared, reach.rows[i]);
        take_step(job, panel, state, step, reach);
    }
}
