/* One step of a walk, x <- x G. Each node pulls from its in-edges, so nothing needs an atomic.
 * What does not follow an edge is the leak, which restarts; each block leaves its part of the next
 * leak and of the change for the next launch to add up, in a fixed order. */
typedef struct {
    Value leak, change;
} Totals;

typedef struct {
    const Task *tasks;
#ifdef __CUDACC__
    const Index *offsets; /* node j's in-edges are offsets[j] to offsets[j + 1] */
#else
    const Slice *slices;
#endif
    const int *sources;
    const Value *input; /* start, restart and gain for each node, then each edge's probability */
    Value *shares;      /* x times gain: what an edge carries; null before the first step */
    Value *next_shares;
    Value *scores; /* null where nobody will look at them, or at the change */
    Totals *totals, *next_totals;
    unsigned *moving; /* whether the step before this one changed x by more than `threshold` */
    Index nodes, task_count, blocks;
    Index turns, starting; /* how many steps this launch takes, and whether the first only starts */
    double damping, threshold;
} Arguments;

FUNCTION Value edge_flow(Arguments step, Index edge)
{
    Value share = step.shares[step.sources[edge]];
    return WEIGHTED ? share * step.input[3 * step.nodes + edge] : share;
}

FUNCTION void settle_node(Arguments step, Index node, Value inflow, Value leak, Totals *totals)
{
    Value score = step.shares ? fma(leak, step.input[step.nodes + node], inflow) : step.input[node];
    Value gain = step.input[2 * step.nodes + node];
    totals->leak += gain > 0 ? (Value)(1 - step.damping) * score : score;
    step.next_shares[node] = score * gain;
    if (step.scores) {
        totals->change += step.shares && step.threshold >= 0 ? fabs(score - step.scores[node]) : 1;
        step.scores[node] = score;
    }
}
