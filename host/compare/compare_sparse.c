/* Checking a power of a sparse matrix: against cuBLAS on a dense copy, or a loop over the edges. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "compare/baselines.h"
#include "device/blas.h"
#include "device/machine.h"
#include "run/sparse.h"

/* One column of X, or one row, on its way through the steps. `sizes` follows the magnitudes, which
 * say how much rounding an entry may show. */
typedef struct {
    const SparseJob *job;
    const void *weights;
    Scalar *first, *x, *sizes, *next;
} Probe;

static Scalar size_of(const Probe *probe, Scalar x, bool magnitudes_only)
{
    return magnitudes_only && probe->job->job.semiring->is.arithmetic ? fabsl(x) : x;
}

/* A sum is made by Horner's rule. */
static void take_step(const Probe *probe, Scalar *x, bool magnitudes_only)
{
    const Job *job = &probe->job->job;
    Pattern pattern =
        probe->job->question == MATPOW_ROWS ? transposed(probe->job->pattern) : probe->job->pattern;
    for (int64_t node = 0; node < pattern.nodes; node++)
        probe->next[node] =
            job->sums ? size_of(probe, probe->first[node], magnitudes_only) : job->semiring->zero;
    for (int64_t edge = 0; edge < pattern.edges; edge++) {
        Scalar weight = size_of(probe, weight_at(job, probe->weights, edge), magnitudes_only);
        Scalar *sum = &probe->next[pattern.rows[edge]];
        *sum = add_term(job->semiring, *sum, weight, x[pattern.columns[edge]]);
    }
    memcpy(x, probe->next, pattern.nodes * sizeof *x);
}

static int64_t place_of(const SparseJob *job, int64_t node, int64_t column)
{
    int64_t n = job->pattern.nodes;
    return job->question == MATPOW_ROWS       ? column * n + node
           : job->question == MATPOW_DIAGONAL ? node
                                              : node * (has_vectors(job) ? job->width : n) + column;
}

static double column_error(const Probe *probe, const void *vectors, const void *result,
                           int64_t column, uint64_t k)
{
    const SparseJob *job = probe->job;
    const Semiring *semiring = job->job.semiring;
    Domain domain = domain_of(&job->job);
    for (int64_t node = 0; node < job->pattern.nodes; node++) {
        Scalar unit = node == column ? semiring->one : semiring->zero;
        probe->x[node] = probe->first[node] =
            has_vectors(job) ? get_scalar(vectors, domain, place_of(job, node, column)) : unit;
        probe->sizes[node] = size_of(probe, probe->x[node], true);
    }
    for (uint64_t step = 0; step < k; step++)
        take_step(probe, probe->x, false), take_step(probe, probe->sizes, true);
    Scalar worst = 0, largest = job->job.type == MATPOW_F32 ? 1e-30 : 1e-290;
    for (int64_t node = 0; node < job->pattern.nodes; node++) {
        Scalar expected = probe->x[node], size = fabsl(probe->sizes[node]);
        largest = isfinite(size) ? fmaxl(largest, size) : largest;
        Scalar found = job->question == MATPOW_DIAGONAL && node != column
                           ? expected
                           : get_scalar(result, domain, place_of(job, node, column));
        if (found != expected)
            worst = isnan(found - expected) ? INFINITY : fmaxl(worst, fabsl(found - expected));
    }
    return (double)(worst / largest);
}

static bool compare_with_loop(const SparseJob *sparse, const void *weights, const void *vectors,
                              const void *output, matpow_comparison *comparison, Error *error)
{
    enum { AFFORDABLE_TERMS = 100000000, LEAST_SAMPLE = 4 };
    const Job *job = &sparse->job;
    int64_t n = job->size, width = has_vectors(sparse) ? sparse->width : n;
    Scalar *room = calloc(4 * n, sizeof *room);
    double terms = 0, start = now();
    if (!room)
        return out_of_memory(error);
    for (int i = 0; i < job->exponent_count; i++)
        terms += (double)job->exponents[i] * (double)(sparse->pattern.edges + n) * (double)width;
    int64_t skip = 1 + (int64_t)fmin(terms / AFFORDABLE_TERMS, (width - 1.0) / LEAST_SAMPLE);
    *comparison = (matpow_comparison){"loop", skip > 1 ? "sampled columns" : "all columns"};
    for (int i = 0; i < job->exponent_count; i++) {
        const char *result =
            (const char *)output + i * (size_t)result_values(sparse) * type_facts(job->type)->bytes;
        for (int64_t column = 0; column < width; column += skip)
            comparison->max_error = fmax(
                comparison->max_error,
                column_error(&(Probe){sparse, weights, room, room + n, room + 2 * n, room + 3 * n},
                             vectors, result, column, job->exponents[i]));
        comparison->tolerance = fmax(comparison->tolerance,
                                     rounding_allowance(job->type, n, (double)job->exponents[i]));
    }
    free(room);
    comparison->seconds = now() - start;
    comparison->agrees = comparison->max_error <= comparison->tolerance;
    return true;
}

bool compare_sparse(matpow_plan *plan, Data data, matpow_comparison *comparison, Error *error)
{
    const void *weights = data.entries, *vectors = data.vectors, *output = data.output;
    const Sparse *sparse = plan->sparse;
    const Job *job = &sparse->job.job;
    bool whole = sparse->job.question == MATPOW_WHOLE;
    double longest = (double)job->schedule.steps[job->schedule.count - 1].exponent;
    bool squared = plan->power && !sparse->stepping.executor;
    if (squared && (whole || longest > MOST_UNSCALED))
        return compare_power(plan, &plan->power->job, sparse->dense,
                             sparse->powers ? sparse->powers : output, comparison, error);
    if (!whole || !job->semiring->is.arithmetic || job->sums ||
        !blas_is_installed(plan->context->device))
        return compare_with_loop(&sparse->job, weights, vectors, output, comparison, error);
    void *dense = malloc((size_t)stack_bytes(job));
    if (!dense)
        return out_of_memory(error);
    densify(&sparse->job, weights, job->size, dense);
    bool done = compare_power(plan, job, dense, output, comparison, error);
    free(dense);
    return done;
}
