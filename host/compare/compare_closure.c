/* Checking closures and inverses, a sample of their rows or columns at a time. Best paths are found
 * afresh, by sweeping the edges until nothing changes. Other results are put back into their
 * equations, x = b + x A or x A = b. */
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "compare/baselines.h"
#include "device/machine.h"
#include "run/inverse/inverse.h"

typedef struct {
    const Order *order;
    Job job;
    Data data;
    bool inverse;
    int64_t matrix, vector;
    Scalar *given, *found, *right, *sizes; /* [n] each */
    int64_t *changed;                      /* [n]: the last sweep that changed each */
} Probe;

typedef struct {
    int64_t from, to;
} Ends;

static int64_t edge_count(const Probe *probe)
{
    return probe->order->dense ? probe->job.size * probe->job.size : probe->order->job.edges;
}

static Ends ends_of(const Probe *probe, int64_t edge)
{
    const matpow_sparse_job *job = &probe->order->job;
    if (probe->order->dense)
        return (Ends){edge / job->power.size, edge % job->power.size};
    return job->question == MATPOW_COLUMNS ? (Ends){job->to[edge], job->from[edge]}
                                           : (Ends){job->from[edge], job->to[edge]};
}

static Scalar weight_of(const Probe *probe, int64_t edge)
{
    return probe->order->dense ? get_scalar(probe->data.entries, domain_of(&probe->job),
                                            probe->matrix * edge_count(probe) + edge)
                               : weight_at(&probe->job, probe->data.entries, edge);
}

/* Of a diagonal, only the vector's own entry is known. */
static void load_vector(const Probe *probe)
{
    const matpow_sparse_job *job = &probe->order->job;
    const Semiring *semiring = probe->job.semiring;
    Domain domain = domain_of(&probe->job);
    int64_t n = probe->job.size;
    for (int64_t node = 0; node < n; node++) {
        size_t at = job->question == MATPOW_COLUMNS ? node * job->width + probe->vector
                    : job->question == MATPOW_DIAGONAL
                        ? node
                        : (probe->matrix * n + probe->vector) * n + node;
        probe->found[node] = get_scalar(probe->data.output, domain, at);
        probe->given[node] = order_vectors(probe->order)
                                 ? get_scalar(probe->data.vectors, domain, at)
                             : node == probe->vector ? semiring->one
                                                     : semiring->zero;
        probe->right[node] = probe->inverse ? 0 : probe->given[node];
        probe->sizes[node] = fabsl(probe->given[node]);
    }
}

/* Formulas are slow to interpret, so the commonest is spelled out. */
static Scalar better_of(const Semiring *semiring, Scalar old, Scalar x, Scalar weight)
{
    if (!semiring->is.tropical)
        return add_term(semiring, old, x, weight);
    double sum = (double)x + (double)weight;
    return sum < old ? sum : old;
}

static void sweep_until_settled(const Probe *probe)
{
    const Semiring *semiring = probe->job.semiring;
    memset(probe->changed, 0, probe->job.size * sizeof *probe->changed);
    bool moving = true;
    for (int64_t sweep = 1; sweep <= probe->job.size && moving; sweep++) {
        moving = false;
        for (int64_t edge = 0; edge < edge_count(probe); edge++) {
            Ends ends = ends_of(probe, edge);
            if (probe->changed[ends.from] < sweep - 1 || probe->right[ends.from] == semiring->zero)
                continue;
            Scalar old = probe->right[ends.to];
            probe->right[ends.to] =
                better_of(semiring, old, probe->right[ends.from], weight_of(probe, edge));
            if (probe->right[ends.to] != old)
                probe->changed[ends.to] = sweep, moving = true;
        }
    }
}

/* Returns the largest weight. */
static Scalar put_back(const Probe *probe)
{
    const Semiring *semiring = probe->job.semiring;
    Scalar heaviest = 0;
    for (int64_t edge = 0; edge < edge_count(probe); edge++) {
        Ends ends = ends_of(probe, edge);
        Scalar x = probe->found[ends.from], weight = weight_of(probe, edge);
        probe->right[ends.to] = add_term(semiring, probe->right[ends.to], x, weight);
        probe->sizes[ends.to] += semiring->is.arithmetic ? fabsl(x * weight) : 0;
        heaviest = fmaxl(heaviest, fabsl(weight));
    }
    return heaviest;
}

static Scalar largest_finite(const Scalar *values, int64_t count)
{
    Scalar largest = 0;
    for (int64_t i = 0; i < count; i++)
        largest = isfinite(values[i]) ? fmaxl(largest, fabsl(values[i])) : largest;
    return largest;
}

/* Gauss and Jordan's residual grows with the condition, as its error does. */
static void check_vector(const Probe *probe, matpow_comparison *comparison)
{
    const Job *job = &probe->job;
    const Semiring *semiring = job->semiring;
    int64_t n = job->size;
    load_vector(probe);
    Scalar heaviest = semiring->is.selective ? (sweep_until_settled(probe), 0) : put_back(probe);
    Scalar largest = largest_finite(probe->found, n), worst = 0;
    for (int64_t node = 0; node < n; node++) {
        Scalar found = probe->inverse ? probe->given[node] : probe->found[node],
               right = probe->right[node];
        if (found != right &&
            (probe->order->job.question != MATPOW_DIAGONAL || node == probe->vector))
            worst = isnan(found - right) ? INFINITY : fmaxl(worst, fabsl(found - right));
    }
    Scalar scale = semiring->is.arithmetic
                       ? largest_finite(probe->sizes, n)
                       : fmaxl(largest_finite(probe->right, n), !semiring->is.selective);
    double epsilon = type_facts(job->type)->epsilon, growth = 1;
    if (semiring->is.arithmetic && largest > 0)
        growth += (double)(largest * heaviest / largest_finite(probe->given, n));
    comparison->max_error =
        fmax(comparison->max_error, (double)(scale > 0 ? worst / scale : worst));
    comparison->tolerance =
        fmax(comparison->tolerance, fmin(8 * (double)(n + 4) * epsilon * growth, cbrt(epsilon)));
}

static void check_sample(Probe *probe, matpow_comparison *comparison)
{
    enum { AFFORDABLE_TERMS = 10000000, LEAST_SAMPLE = 3 };
    const Order *order = probe->order;
    int64_t each = order_vectors(order) ? order->job.width : probe->job.size,
            count = each * probe->job.count;
    int64_t sample = smaller(
        count, larger(LEAST_SAMPLE, AFFORDABLE_TERMS / (edge_count(probe) + probe->job.size)));
    const char *const modes[2][2] = {{"residuals of sampled vectors", "residuals of all vectors"},
                                     {"sampled vectors", "all vectors"}};
    *comparison =
        (matpow_comparison){"loop", modes[probe->job.semiring->is.selective][sample == count]};
    for (int64_t i = 0; i < sample; i++) {
        int64_t index = (int64_t)((__int128)i * (count - 1) / larger(sample - 1, 1));
        probe->matrix = index / each, probe->vector = index % each;
        check_vector(probe, comparison);
    }
    comparison->agrees = comparison->max_error <= comparison->tolerance;
}

static bool compare_in(Arena *arena, Probe *probe, matpow_comparison *comparison, Error *error)
{
    if (setjmp(arena->escape))
        return out_of_memory(error);
    const matpow_power_job *job = &probe->order->job.power;
    int64_t n = job->size;
    probe->job = (Job){n, job->count, .type = job->type,
                       .semiring = find_semiring(arena, job->semiring, job->modulus, error)};
    if (!probe->job.semiring)
        return false;
    probe->given = NEW(arena, Scalar, n), probe->found = NEW(arena, Scalar, n);
    probe->right = NEW(arena, Scalar, n), probe->sizes = NEW(arena, Scalar, n);
    probe->changed = NEW(arena, int64_t, n);
    double start = now();
    check_sample(probe, comparison);
    comparison->seconds = now() - start;
    return true;
}

static bool compare_probe(Probe probe, matpow_comparison *comparison, Error *error)
{
    Arena arena = {};
    bool done = compare_in(&arena, &probe, comparison, error);
    arena_free(&arena);
    return done;
}

/* A diagonal has no equation of its own, so the whole that it was picked from is checked. */
bool compare_closure(matpow_plan *plan, Data data, matpow_comparison *comparison, Error *error)
{
    if (plan->order.job.question == MATPOW_DIAGONAL && plan->inner)
        return compare_order(plan->inner, plan->inner->last, comparison, error);
    return compare_probe((Probe){&plan->order, .data = data}, comparison, error);
}

/* The inverse, and then its power. The report is of the one that fails, or else of the inverse. */
bool compare_inverse(matpow_plan *plan, Data data, matpow_comparison *comparison, Error *error)
{
    Order whole = plan->order;
    whole.job.question = MATPOW_WHOLE;
    Data inverted = {data.entries, nullptr, (void *)last_inverse(plan, data.output)};
    if (!compare_probe((Probe){&whole, .data = inverted, .inverse = true}, comparison, error))
        return false;
    if (!plan->inner || !comparison->agrees)
        return true;
    Data raised = plan->inner->last;
    raised.output = plan->order.job.question == MATPOW_WHOLE ? data.output : raised.output;
    matpow_comparison power = {};
    if (!compare_order(plan->inner, raised, &power, error))
        return false;
    power.seconds = comparison->seconds += power.seconds;
    *comparison = power.agrees ? *comparison : power;
    return true;
}
