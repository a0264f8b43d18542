/* A walk's step on a GPU. A block takes one task, and a thread one slot of each of its slices.
 * Scattered reads of L2 set the pace, so the shares of the first HOT nodes, which are the busiest,
 * are copied to shared memory. */
constexpr int BATCH = WEIGHTED ? 4 : 8; /* edges that a thread has in flight */

/* Every thread of each aligned group gets the group's sum. */
FUNCTION Value sum_over_threads(Value x, int group)
{
    __shared__ Value sums[WARPS];
    x = sum_over_lanes(x, min(group, LANES));
    if (group <= LANES)
        return x;
    __syncthreads();
    if (LANE == 0)
        sums[WARP] = x;
    __syncthreads();
    return sum_over_lanes(sums[WARP ^ (LANE & (group / LANES - 1))], group / LANES);
}

/* For one warp. */
FUNCTION Totals last_totals(Arguments step)
{
    Totals sum = {};
    UNROLL
    for (int first = 0; first < MOST_BLOCKS; first += LANES) {
        bool wanted = !step.starting && first + LANE < step.blocks;
        Totals part = wanted ? step.totals[first + LANE] : Totals{};
        sum.leak += part.leak, sum.change += part.change;
    }
    return {sum_over_lanes(sum.leak, LANES), sum_over_lanes(sum.change, LANES)};
}

struct Batch {
    Index first; /* this thread's entry */
    int sources[BATCH];
};

FUNCTION Batch read_batch(Arguments step, Slice slice)
{
    Batch batch = {slice.first + threadIdx.x};
    UNROLL
    for (int e = 0; e < BATCH; e++)
        batch.sources[e] =
            e < slice.length ? read_once(step.sources + batch.first + e * THREADS) : step.nodes;
    return batch;
}

/* The two kinds of read have registers of their own, so that neither waits for the other. */
FUNCTION Value batch_inflow(Arguments step, Batch batch)
{
    Value far[BATCH], sum = 0;
    UNROLL
    for (int e = 0; e < BATCH; e++) {
        int source = batch.sources[e];
        far[e] = (unsigned)(source - HOT) < (unsigned)step.nodes - HOT ? step.shares[source] : 0;
    }
    UNROLL
    for (int e = 0; e < BATCH; e++) {
        int source = batch.sources[e];
        Value share = HOT ? far[e] + (source < HOT ? shared_memory()[source] : 0) : far[e];
        sum += source < (int)step.nodes ? edge_flow(step, batch.first + e * THREADS, share) : 0;
    }
    return sum;
}

/* A share cannot be asked for until its source has come, so sources are read a batch ahead: `batch`
 * comes as the slice's first, and leaves as that of the slice that is coming. */
FUNCTION Value slot_inflow(Arguments step, Slice slice, Slice coming, Batch &batch)
{
    Tally inflow = {};
    for (bool more = !step.starting; more;) {
        Batch now = batch;
        slice.first += BATCH * THREADS, slice.length -= BATCH;
        more = slice.length > 0;
        batch = read_batch(step, more ? slice : coming);
        tally(&inflow, batch_inflow(step, now));
    }
    return inflow.sum;
}

FUNCTION void leave_totals(Arguments step, Index block, Totals totals)
{
    __shared__ Totals of_warps[WARPS];
    totals = {sum_over_lanes(totals.leak, LANES), sum_over_lanes(totals.change, LANES)};
    if (LANE == 0)
        of_warps[WARP] = totals;
    __syncthreads();
    totals = of_warps[LANE % WARPS];
    totals = {sum_over_lanes(totals.leak, WARPS), sum_over_lanes(totals.change, WARPS)};
    if (threadIdx.x == 0)
        step.next_totals[block] = totals;
}

FUNCTION void take_step(Arguments step, Index block)
{
    for (int i = threadIdx.x * VECTOR; !step.starting && i < HOT; i += THREADS * VECTOR)
        copy_async(shared_memory() + i, step.shares + i);
    Task task = step.tasks[block];
    Slice slice = step.slices[task.first];
    Batch batch = read_batch(step, slice);
    __shared__ Totals last;
    if (WARP == 0)
        last = last_totals(step);
    commit_copies();
    await_copies<0>();
    Totals totals = {};
    for (int next = 1; next <= task.count; next++) {
        Slice coming = next < task.count ? step.slices[task.first + next] : Slice{};
        int within = threadIdx.x >> (__ffs(slice.group) - 1);
        bool settles = within < slice.rows && !(threadIdx.x & (slice.group - 1));
        Node node = settles ? node_at(step, slice.row + within) : Node{};
        Value inflow = sum_over_threads(slot_inflow(step, slice, coming, batch), slice.group);
        if (settles)
            settle_node(step, slice.row + within, node, inflow, last.leak, &totals);
        slice = coming;
    }
    leave_totals(step, block, totals);
    if (threadIdx.x == 0 && block == 0)
        *step.moving = last.change > step.threshold;
}
