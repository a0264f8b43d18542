/* A walk's step on a CPU. A task is a run of slices, whose BUNDLE slots are summed side by side. */
enum { STREAM_AHEAD = 2048 };
enum { SHORT = sizeof(Value) == 4 ? 8 : 32 }; /* entries that a slot may add plainly */

/* What is read once in a step is fetched past the outer caches, and leaves them to the shares. */
FUNCTION void stream(const void *reached)
{
    if (LARGE)
        __builtin_prefetch((const char *)reached + STREAM_AHEAD, 0, 0);
}

/* Vectors would have to be gathered a lane at a time, which is slower than scalars. */
#ifndef __clang__
__attribute__((optimize("no-tree-vectorize")))
#endif
static __attribute__((noinline)) void sum_slots(const Arguments *step, Index entry, int length,
                                                Value sums[BUNDLE])
{
    Value own[BUNDLE] = {0};
    for (Index end = entry + (Index)length * BUNDLE; entry < end; entry += BUNDLE) {
        stream(step->sources + entry);
        if (WEIGHTED)
            stream(step->input + 3 * step->nodes + entry);
        UNROLL
        for (int slot = 0; slot < BUNDLE; slot++)
            own[slot] += edge_flow(*step, entry + slot, step->shares[step->sources[entry + slot]]);
    }
    UNROLL
    for (int slot = 0; slot < BUNDLE; slot++)
        sums[slot] = own[slot];
}

FUNCTION void sum_long_slots(const Arguments *step, Slice slice, Value sums[BUNDLE])
{
    Tally tallies[BUNDLE] = {0};
    for (Index done = 0; done < slice.length; done += SHORT) {
        sum_slots(step, slice.first + done * BUNDLE, smaller(SHORT, slice.length - done), sums);
        for (int slot = 0; slot < BUNDLE; slot++)
            tally(&tallies[slot], sums[slot]);
    }
    for (int slot = 0; slot < BUNDLE; slot++)
        sums[slot] = tallies[slot].sum;
}

FUNCTION Totals run_slice(const Arguments *step, Slice slice, Value leak)
{
    Value sums[BUNDLE];
    if (slice.length > SHORT && !step->starting)
        sum_long_slots(step, slice, sums);
    else
        sum_slots(step, slice.first, step->starting ? 0 : slice.length, sums);
    for (int slot = 1; slot < slice.group; slot++)
        sums[0] += sums[slot];
    stream(step->input + step->nodes + slice.row);
    stream(step->input + 2 * step->nodes + slice.row);
    if (step->scores)
        stream(step->scores + slice.row);
    const Arguments copy = *step;
    Totals own = {0};
    for (int within = 0, place = slice.row; within < slice.rows; within++, place++)
        settle_node(copy, place, node_at(copy, place), sums[within], leak, &own);
    return own;
}

FUNCTION void take_step(Arguments step, Index block)
{
    Totals last = {0};
    for (Index other = 0; !step.starting && other < step.blocks; other++)
        last.leak += step.totals[other].leak, last.change += step.totals[other].change;
    Tally leak = {0};
    Value change = 0;
    for (Index index = block; index < step.task_count; index += step.blocks) {
        Task task = step.tasks[index];
        for (int slice = task.first; slice < task.first + task.count; slice++) {
            Totals part = run_slice(&step, step.slices[slice], last.leak);
            tally(&leak, part.leak), change += part.change;
        }
    }
    step.next_totals[block] = (Totals){leak.sum, change};
    if (block == 0) {
        *step.moving = last.change > step.threshold;
        step.next_shares[step.nodes] = 0;
    }
}
