/* Eliminates a warp's width of columns, with a block for each matrix and a warp for each row. */
static_assert(LEAF == LANES && WARPS <= LANES, "a lane has a column, and one warp's candidate");

struct Candidate {
    double size;
    int row;
};

/* Ties go to the first row, so that the choice does not depend on who found it. */
FUNCTION Candidate best_of_lanes(Candidate mine)
{
    for (int distance = LANES / 2; distance > 0; distance /= 2) {
        Candidate other = {__shfl_xor_sync(~0u, mine.size, distance),
                           __shfl_xor_sync(~0u, mine.row, distance)};
        if (other.size > mine.size || (other.size == mine.size && other.row < mine.row))
            mine = other;
    }
    return mine;
}

/* NaN, from an overflow, counts as 0. */
FUNCTION int find_pivot(const double *column, Arguments step, Records records)
{
    Candidate *found = (Candidate *)shared_memory(), mine = {-1, 0};
    for (int i = threadIdx.x; i < step.n; i += THREADS) {
        double size = fmax(fabs(column[i * step.side]), 0.0);
        if (size > mine.size && !records.column_of[i])
            mine = {size, i};
    }
    mine = best_of_lanes(mine);
    if (LANE == 0)
        found[WARP] = mine;
    block_barrier();
    return best_of_lanes(found[LANE % WARPS]).row;
}

FUNCTION void run_block(Arguments step, Index matrix)
{
    constexpr int AT_ONCE = 8; /* rows, whose loads overlap */
    double *corner = step.matrix + matrix * step.side * step.side + step.first;
    Records records = records_of(step.records, matrix, step.side);
    for (int k = 0; k < LEAF && step.first + k < step.n; k++) {
        int best = find_pivot(corner + k, step, records);
        double own = corner[best * step.side + LANE], pivot = __shfl_sync(~0u, own, k);
        double scaled = (LANE == k ? 1 : own) / (pivot == 0 ? 1 : pivot);
        block_barrier();
        if (threadIdx.x == 0)
            record_pivot(records, best, step.first + k, pivot);
        for (int top = WARP * AT_ONCE; top < step.n; top += WARPS * AT_ONCE) {
            double x[AT_ONCE];
            UNROLL
            for (int i = 0; i < AT_ONCE; i++)
                x[i] = corner[(top + i) * step.side + LANE];
            UNROLL
            for (int i = 0; i < AT_ONCE; i++) {
                double factor = __shfl_sync(~0u, x[i], k);
                corner[(top + i) * step.side + LANE] =
                    top + i == best ? scaled : fma(-factor, scaled, LANE == k ? 0 : x[i]);
            }
        }
        block_barrier();
    }
}
