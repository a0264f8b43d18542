/* One step of a walk, x <- x G. Each node pulls from its in-edges, so nothing needs an atomic.
 * What does not follow an edge is the leak, which restarts; each block leaves its part of the next
 * leak and of the change for the next launch to add up, in a fixed order. */
typedef struct ALIGNED(2 * sizeof(Value)) {
    Value leak, change;
} Totals;

typedef struct {
    const Task *tasks;
    const Slice *slices;
    const int *sources;
    const Value *input; /* start, restart and gain for each node, then each edge's probability */
    Value *shares;      /* x times gain: what an edge carries */
    Value *next_shares;
    Value *scores; /* null where nobody will look at them, or at the change */
    Totals *totals, *next_totals;
    unsigned *moving; /* whether the step before this one changed x by more than `threshold` */
    Index nodes, task_count, blocks;
    Index turns, starting; /* how many steps this launch takes, and whether the first only starts */
    double damping, threshold;
} Arguments;

/* On a GPU, what a step reads once is the first to leave the caches, and the shares stay. */
#ifdef __CUDACC__
#define read_once(place) (LARGE ? __ldcs(place) : *(place))
#else
#define read_once(place) (*(place))
#endif

/* Kahan's sum. A hub's many equal terms would otherwise all round the same way. */
typedef struct {
    Value sum, excess;
} Tally;

FUNCTION void tally(Tally *total, Value x)
{
    Value term = x - total->excess, sum = total->sum + term;
    total->excess = (sum - total->sum) - term;
    total->sum = sum;
}

FUNCTION Value edge_flow(Arguments step, Index edge, Value share)
{
    return WEIGHTED ? share * read_once(step.input + 3 * step.nodes + edge) : share;
}

typedef struct {
    Value restart, gain;
} Node;

FUNCTION Node node_at(Arguments step, Index place)
{
    Node node = {read_once(step.input + step.nodes + place),
                 read_once(step.input + 2 * step.nodes + place)};
    return node;
}

FUNCTION void settle_node(Arguments step, Index place, Node node, Value inflow, Value leak,
                          Totals *totals)
{
    Value score = step.starting ? step.input[place] : fma(leak, node.restart, inflow);
    totals->leak += node.gain > 0 ? (Value)(1 - step.damping) * score : score;
    step.next_shares[place] = score * node.gain;
    if (step.scores) {
        totals->change +=
            !step.starting && step.threshold >= 0 ? fabs(score - step.scores[place]) : 1;
        step.scores[place] = score;
    }
}
