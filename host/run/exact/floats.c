/* Exact integers by the f64 kernels. With no negative entry, whatever adds to a result is no larger
 * than it, so a result under 2^53 was never rounded. With some, the same must hold of the job on
 * magnitudes. Larger results still say how long the true ones are. */
#include <math.h>
#include <string.h>

#include "base/integers.h"
#include "run/exact/exact.h"

enum { WORTH_THREADS = 1 << 16, EXACT_BITS = 53 };

/* Returns the largest magnitude, and at least 1. */
static double widen(const int64_t *from, double *to, int64_t count, bool *negative)
{
    int64_t least = 0, most = 1;
#pragma omp parallel for reduction(min : least) reduction(max : most) if (count > WORTH_THREADS)
    for (int64_t i = 0; i < count; i++) {
        least = smaller(least, from[i]), most = larger(most, from[i]);
        to[i] = (double)from[i];
    }
    *negative |= least < 0;
    return fmax(-(double)least, (double)most);
}

void survey_input(Work *work)
{
    const Query *query = &work->query;
    Exact *exact = work->exact;
    double weight = widen(query->data.entries, exact->entries,
                          query->data.entries ? order_entries(query->order) : 0, &work->negative);
    double start =
        widen(query->data.vectors, exact->vectors, order_vectors(query->order), &work->negative);
    double k = (double)query->last;
    work->bits.most = log2(start) + k * log2(weight * exact->degree) + query->sums * log2(k + 1);
    work->crude_bits = work->bits.most;
}

static double magnitude(double x)
{
    return fabs(x);
}

static double logarithm(double x)
{
    return log(fabs(x));
}

static void map_input(const Work *work, double (*map)(double x))
{
    const Query *query = &work->query;
    int64_t entries = order_entries(query->order), vectors = order_vectors(query->order);
#pragma omp parallel for if (entries > WORTH_THREADS)
    for (int64_t i = 0; i < entries; i++)
        work->exact->entries[i] = map((double)edge_weight(query, 0, i));
    for (int64_t i = 0; i < vectors; i++)
        work->exact->vectors[i] = map(work->exact->vectors[i]);
}

/* Turns the floats into int64_t where they lie, if they are exact. Returns the largest, and at
 * least 1. */
static double narrow(char *values, int64_t count)
{
    double peak = 1;
#pragma omp parallel for reduction(max : peak) if (count > WORTH_THREADS)
    for (int64_t i = 0; i < count; i++) {
        double x;
        memcpy(&x, values + i * sizeof x, sizeof x);
        peak = x > peak ? x : peak;
        int64_t whole = x < 0x1p53 ? (int64_t)(x > -0x1p53 ? x : 0) : 0;
        memcpy(values + i * sizeof x, &whole, sizeof whole);
    }
    return peak;
}

/* `peak` is infinite if something overflowed, which may be no part of the answer. */
static bool run_floats(Work *work, matpow_plan *inner, double *peak)
{
    if (!wants_words(work) && !reserve_digits(work, 0))
        return false;
    bool weighted = work->query.data.entries || inner != work->exact->floats;
    Data data = {weighted ? work->exact->entries : nullptr, work->exact->vectors,
                 wants_words(work) ? work->query.data.output : work->digits.words};
    Error error = {};
    bool done = run_inner(work->plan, inner, data, work->outcome, &error);
    *peak = done ? narrow(data.output, order_results(work->query.order)) : INFINITY;
    return done || error.status == MATPOW_NO_ANSWER ||
           fail(work->error, error.status, "%s", error.message);
}

/* The margin is far more than the roundings of any chain of sums that have no negative term. */
static void learn_bits(Work *work, double bits)
{
    constexpr double margin = 1e-4;
    work->bits.least = fmax(work->bits.least, bits * (1 - margin));
    work->bits.most = fmin(work->bits.most, bits * (1 + margin));
}

Attempt try_floats(Work *work)
{
    bool magnitudes_first = work->negative && work->bits.most > EXACT_BITS - 0.01;
    double peak;
    if (magnitudes_first)
        map_input(work, magnitude);
    set_stint(work, 0, magnitudes_first ? 0.5 : 1);
    if (!run_floats(work, work->exact->floats, &peak))
        return FAILED;
    if (isfinite(peak))
        learn_bits(work, log2(peak));
    if (peak >= 0x1p53)
        return DECLINED;
    if (!magnitudes_first)
        return DONE;
    survey_input(work);
    set_stint(work, 0.5, 1);
    return !run_floats(work, work->exact->floats, &peak) ? FAILED : isinf(peak) ? DECLINED : DONE;
}

/* Logarithms cannot overflow, so they measure just what the question reaches. */
bool measure_by_logarithms(Work *work)
{
    matpow_plan *inner =
        plan_variant(work->plan, work->plan->order, MATPOW_F64, "log", 0, work->error);
    if (!inner)
        return false;
    double peak;
    map_input(work, logarithm);
    set_stint(work, 0, 0);
    bool done = run_floats(work, inner, &peak);
    drop_variant(work->plan, &inner);
    if (done && isfinite(peak))
        learn_bits(work, peak / M_LN2);
    return done;
}
