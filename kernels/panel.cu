/* Panels on a GPU. A warp takes a slice; each of its SLOTS has the lanes to cover a panel's row. */
constexpr int SLOTS = LANES * PART_COLUMNS / COLUMNS;
#define SLOT (LANE / (LANES / SLOTS))
#define FIRST_COLUMN (LANE % (LANES / SLOTS) * PART_COLUMNS)

FUNCTION void add_entries(Arguments job, Index first, int count, const Value *from,
                          Value sum[1][PART_COLUMNS])
{
    Value weight[1][1], row[1][PART_COLUMNS];
    const int *sources = job.sources + first + SLOT;
    const Value *weights = job.weights + first + SLOT;
    UNROLL
    for (Value &x : sum[0])
        x = ZERO;
#pragma unroll 4
    for (int i = 0; i < count; i++) {
        weight[0][0] = weights[i * SLOTS];
        unpack<PART_COLUMNS>(row[0], from + (Index)sources[i * SLOTS] * COLUMNS + FIRST_COLUMN);
        accumulate(sum, weight, row);
    }
}

/* A hub's many equal terms would all round the same way, so they are summed SHORT at a time. Adding
 * ONE times a sum is the semiring's own addition. */
FUNCTION void slice_sum(Arguments job, Slice slice, const Value *from, Value sum[1][PART_COLUMNS])
{
    constexpr int SHORT = 64;
    Value one[1][1] = {{ONE}}, row[1][PART_COLUMNS];
    add_entries(job, slice.first, min(slice.length, SHORT), from, sum);
    for (int done = SHORT; done < slice.length; done += SHORT) {
        add_entries(job, slice.first + (Index)done * SLOTS, min(slice.length - done, SHORT), from,
                    row);
        accumulate(sum, one, row);
    }
    for (int distance = slice.group / 2; distance > 0; distance /= 2) {
        UNROLL
        for (int c = 0; c < PART_COLUMNS; c++)
            row[0][c] = __shfl_xor_sync(~0u, sum[0][c], distance * (LANES / SLOTS));
        accumulate(sum, one, row);
    }
}

FUNCTION void keep(Value *state, Panel panel, Index step, Index at, Value sum[1][PART_COLUMNS])
{
    if (SUMS) {
        Value one[1][1] = {{ONE}}, first[1][PART_COLUMNS];
        unpack<PART_COLUMNS>(first[0], copy_of(state, panel, 2) + at);
        accumulate(sum, one, first);
    }
    repack<PART_COLUMNS>(copy_of(state, panel, step % 2) + at, sum[0]);
}

FUNCTION void finish_row(Arguments job, Panel panel, Value *state, Index step, int result, int row,
                         Value sum[1][PART_COLUMNS])
{
    const Value *leak = copy_of(state, panel, 1 - step % 2) + job.leak * COLUMNS;
    UNROLL
    for (int c = FIRST_COLUMN, i = 0; RESTARTS && i < PART_COLUMNS; c++, i++)
        sum[0][i] = fma(copy_of(state, panel, 2)[(Index)row * COLUMNS + c], leak[c], sum[0][i]);
    UNROLL
    for (int c = 0; c < PART_COLUMNS; c++)
        if (result >= 0)
            deliver(job, panel, result, row, FIRST_COLUMN + c, sum[0][c]);
    if (row < panel.live)
        keep(state, panel, step, (Index)row * COLUMNS + FIRST_COLUMN, sum);
}

/* Slices come longest first, and a warp that is free takes the next. */
FUNCTION int next_turn(int *taken)
{
    return WARPS + __shfl_sync(~0u, LANE == 0 ? atomicAdd(taken, 1) : 0, 0);
}

FUNCTION void take_step(Arguments job, Panel panel, int share, Value *state, Index step, int *taken)
{
    const Value *from = copy_of(state, panel, 1 - step % 2);
    int result = job.results[step], end = last_slice(panel, result);
    for (int turn = WARP, index; (index = panel.first_slice + turn * (int)job.shares + share) < end;
         turn = next_turn(taken)) {
        Slice slice = job.slices[index];
        Value sum[1][PART_COLUMNS];
        slice_sum(job, slice, from, sum);
        int within = SLOT >> (__ffs(slice.group) - 1);
        if (!(SLOT & (slice.group - 1)) && within < slice.rows)
            finish_row(job, panel, state, step, result, slice.row + within, sum);
    }
}

FUNCTION void run_block(Arguments job, Index block)
{
    Panel panel = job.panels[(unsigned)block / (unsigned)job.shares];
    int share = (unsigned)block % (unsigned)job.shares;
    Value *state = IN_SCRATCH ? shared_memory() : job.state + panel.state;
    for (Index i = share * THREADS + threadIdx.x;
         i < (Index)panel.live * COLUMNS && job.first_step == 0; i += job.shares * THREADS)
        start_entry(job, panel, state, i / COLUMNS, i % COLUMNS);
    __shared__ int taken[2]; /* one is reset while slower warps may still count in the other */
    for (Index step = max(job.first_step, 1LL); step <= job.last_step; step++) {
        if (threadIdx.x == 0)
            taken[step % 2] = 0;
        __syncthreads();
        take_step(job, panel, share, state, step, &taken[step % 2]);
    }
}
