/* Bounds on the size of |A|^K |X| at any K, from a few steps. If a vector v >= 0 has
 * l v <= |A| v <= m v, each further step multiplies it by between l and m (Collatz and Wielandt).
 * Some steps of |A| + I, which has no period, give a v for which l and m are close. */
#include <math.h>
#include <string.h>

#include "run/exact/exact.h"

/* A Scalar has the range for this many steps by any weights, with no scaling. */
enum { SMOOTHING_STEPS = 32, MOST_PRUNINGS = 16 };

static const Scalar margin = 1 + 1e-9L;

typedef struct {
    const Query *query;
    int64_t matrix, n;
    Scalar *start; /* the sum of the columns of |X| */
    Scalar *v, *image;
} Probe;

/* image = |A| v. */
static void take_step(const Probe *probe)
{
    Pattern pattern = probe->query->pattern;
    memset(probe->image, 0, probe->n * sizeof(Scalar));
    for (int64_t edge = 0; edge < pattern.edges; edge++)
        probe->image[pattern.rows[edge]] +=
            fabsl((Scalar)edge_weight(probe->query, probe->matrix, edge)) *
            probe->v[pattern.columns[edge]];
}

static Scalar peak(const Scalar *x, int64_t n)
{
    Scalar largest = 0;
    for (int64_t i = 0; i < n; i++)
        largest = x[i] > largest ? x[i] : largest;
    return largest;
}

/* The least r with x <= r v. */
static Scalar ratio(const Scalar *x, const Scalar *v, int64_t n)
{
    Scalar largest = 0;
    for (int64_t i = 0; i < n; i++)
        largest = x[i] > 0 ? fmaxl(largest, v[i] > 0 ? x[i] / v[i] : INFINITY) : largest;
    return largest * margin;
}

static double most_bits(const Probe *probe)
{
    int64_t n = probe->n;
    double k = (double)probe->query->last;
    Scalar first = fmaxl(1, ratio(probe->start, probe->v, n) * peak(probe->v, n));
    Scalar rate = fmaxl(1, ratio(probe->image, probe->v, n));
    return (double)(log2l(first) + k * log2l(rate)) + probe->query->sums * log2(k + 1);
}

/* Zeroes the parts of v that grow more slowly than this. False if there are none. */
static bool prune(const Probe *probe, Scalar rate)
{
    bool pruned = false;
    for (int64_t i = 0; i < probe->n; i++)
        if (probe->image[i] < rate * margin * probe->v[i])
            probe->v[i] = 0, pruned = true;
    return pruned;
}

/* The smoothing commutes with |A|^K, and multiplied no value by more than `norm` + 1 a step. */
static double least_bits(const Probe *probe, Scalar norm)
{
    int64_t n = probe->n;
    Scalar rate = powl(peak(probe->image, n) / fmaxl(1, peak(probe->v, n)), 0.95L);
    for (int prunings = 0; prune(probe, rate); take_step(probe))
        if (++prunings == MOST_PRUNINGS)
            return 0;
    if (rate <= 1 || peak(probe->v, n) == 0)
        return 0;
    return (double)(log2l(rate) * probe->query->last + log2l(peak(probe->v, n)) -
                    SMOOTHING_STEPS * log2l(norm + 1) - log2l(probe->query->width) - 1);
}

/* One that much flows both into and out of, and so is likely to lie on cycles. */
static int64_t busiest_node(const Probe *probe)
{
    Pattern pattern = probe->query->pattern;
    Scalar *flow = memset(probe->image, 0, probe->n * sizeof(Scalar));
    for (int64_t edge = 0; edge < pattern.edges; edge++)
        if (edge_weight(probe->query, probe->matrix, edge))
            flow[pattern.columns[edge]] +=
                probe->v[pattern.rows[edge]] * probe->v[pattern.columns[edge]];
    int64_t busiest = 0;
    for (int64_t node = 0; node < probe->n; node++)
        busiest = flow[node] > flow[busiest] ? node : busiest;
    return busiest;
}

/* A diagonal may be 0 beside any growth. But short ways from a node back to it can be strung
 * together, if their lengths add up to K. */
static double least_diagonal_bits(const Probe *probe)
{
    int64_t node = busiest_node(probe);
    Scalar returns[SMOOTHING_STEPS + 1] = {1};
    memset(probe->v, 0, probe->n * sizeof(Scalar));
    probe->v[node] = 1;
    for (int length = 1; length <= SMOOTHING_STEPS; length++) {
        take_step(probe);
        memcpy(probe->v, probe->image, probe->n * sizeof(Scalar));
        returns[length] = probe->v[node];
    }
    uint64_t k = probe->query->last;
    double bits = 0;
    for (uint64_t length = 1; length <= SMOOTHING_STEPS; length++)
        for (uint64_t rest = k % length; rest <= SMOOTHING_STEPS && rest < k; rest += length)
            if (returns[rest] > 0 && returns[length] > 1)
                bits = fmax(bits, (double)(log2l(returns[length] / margin) * (k - rest) / length));
    return bits;
}

static Bits bound_matrix(const Probe *probe, bool thorough)
{
    for (int64_t i = 0; i < probe->n; i++)
        probe->v[i] = 1;
    take_step(probe);
    Scalar norm = peak(probe->image, probe->n);
    double by_norm = most_bits(probe);
    if (!thorough)
        return (Bits){0, by_norm};
    memcpy(probe->v, probe->start, probe->n * sizeof(Scalar));
    for (int step = 0; take_step(probe), step < SMOOTHING_STEPS; step++)
        for (int64_t i = 0; i < probe->n; i++)
            probe->v[i] += probe->image[i];
    double most = fmin(by_norm, most_bits(probe));
    bool diagonal = probe->query->order->job.question == MATPOW_DIAGONAL;
    return (Bits){diagonal ? least_diagonal_bits(probe) : least_bits(probe, norm), most};
}

double growth_seconds(const Work *work)
{
    Pattern pattern = work->query.pattern;
    return 5e-9 * (SMOOTHING_STEPS + MOST_PRUNINGS) * (double)(pattern.edges + pattern.nodes) *
           (double)work->query.order->job.power.count;
}

void bound_growth(Work *work, bool thorough)
{
    Query *query = &work->query;
    int64_t n = query->pattern.nodes;
    list_edges(&work->arena, query);
    Scalar *room = NEW(&work->arena, Scalar, 3 * n);
    Probe probe = {query, 0, n, room, room + n, room + 2 * n};
    for (int64_t node = 0; node < n; node++) {
        probe.start[node] = !query->data.vectors;
        for (int64_t column = 0; query->data.vectors && column < query->width; column++)
            probe.start[node] += fabsl((Scalar)start_value(query, node, column));
    }
    double most = 0;
    for (; probe.matrix < query->order->job.power.count; probe.matrix++) {
        Bits bits = bound_matrix(&probe, thorough);
        work->bits.least = fmax(work->bits.least, bits.least);
        most = fmax(most, bits.most);
    }
    work->bits.most = fmin(work->bits.most, most);
}
