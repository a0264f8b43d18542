/* Running A^K of a sparse matrix, and answering the job's question. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/flags.h"
#include "run/sparse.h"

static void *result_at(const SparseJob *job, void *output, int result)
{
    return (char *)output + result * (size_t)result_values(job) * type_facts(job->job.type)->bytes;
}

/* The power 0, which is also what a sum of steps leaves out. */
static void add_power_zero(const SparseJob *sparse, const void *vectors, void *result)
{
    const Job *job = &sparse->job;
    const Semiring *semiring = job->semiring;
    int64_t count = has_vectors(sparse) ? (int64_t)result_values(sparse) : job->size;
    for (int64_t i = 0; i < count; i++)
        add_to_entry(semiring, result, job->type,
                     sparse->question == MATPOW_WHOLE ? i * job->size + i : i, semiring->one,
                     has_vectors(sparse) ? get_scalar(vectors, domain_of(job), i) : semiring->one);
}

static bool run_steps(matpow_plan *plan, const void *weights, const void *vectors, void *output,
                      Outcome *outcome, Error *error)
{
    const SparseJob *sparse = &plan->sparse->job;
    const Job *job = &sparse->job;
    if (!run_panels(&plan->sparse->stepping, weights, vectors, output, outcome, error))
        return false;
    unsigned flags = survey_edges(sparse, weights, plan->sparse->sums).flags;
    bool rescale = sparse->question == MATPOW_WHOLE && flags != NOT_STOCHASTIC && !job->sums;
    for (int i = 0; i < job->exponent_count; i++) {
        int first = first_place(job, i);
        if (first < i)
            memcpy(result_at(sparse, output, i), result_at(sparse, output, first),
                   (size_t)result_values(sparse) * type_facts(job->type)->bytes);
        else if (job->exponents[i] == 0 || job->sums)
            add_power_zero(sparse, vectors, result_at(sparse, output, i));
        else if (rescale)
            rescale_lines(result_at(sparse, output, i), job->type, job->size, job->size, flags);
    }
    if (rescale)
        add_note(plan, "The matrix is stochastic, and the result was rescaled to keep it so.");
    return true;
}

/* Entry `at` of the answer, from a power that lies in the corner of a square of this side. */
static Scalar answer_at(const SparseJob *sparse, const void *power, int64_t side,
                        const void *vectors, int64_t at)
{
    const Job *job = &sparse->job;
    int64_t n = job->size, width = sparse->width;
    Domain domain = domain_of(job);
    if (!has_vectors(sparse))
        return get_scalar(power, domain,
                          sparse->question == MATPOW_WHOLE ? at / n * side + at % n
                                                           : at * side + at);
    bool rows = sparse->question == MATPOW_ROWS;
    Scalar sum = job->semiring->zero;
    for (int64_t k = 0; k < n; k++)
        sum = add_term(job->semiring, sum,
                       get_scalar(vectors, domain, rows ? at / n * n + k : k * width + at % width),
                       get_scalar(power, domain, rows ? k * side + at % n : at / width * side + k));
    return sum;
}

static unsigned answer_from_whole(const SparseJob *sparse, const void *power, int64_t side,
                                  const void *vectors, void *result)
{
    const Job *job = &sparse->job;
    int64_t values = (int64_t)result_values(sparse);
    bool faulty = false;
#pragma omp parallel for reduction(| : faulty) if (values * side > 1 << 18)
    for (int64_t at = 0; at < values; at++) {
        set_scalar(result, job->type, at, answer_at(sparse, power, side, vectors, at));
        faulty |= is_fault(job->semiring, get_scalar(result, domain_of(job), at));
    }
    return faulty * STATUS_NOT_FINITE;
}

/* What drains into an empty row goes on to a sink, in the spare row and column. That changes no
 * entry of the power, and makes the matrix stochastic, so that it is rescaled. */
static void write_matrix(const Sparse *sparse, const void *weights, int64_t side)
{
    const SparseJob *job = &sparse->job;
    int64_t n = job->job.size;
    densify(job, weights, side, sparse->dense);
    if (side == n || !survey_edges(job, weights, sparse->sums).drains)
        return;
    for (int64_t row = 0; row <= n; row++) {
        int64_t column = 0;
        while (column < n && get_value(sparse->dense, job->job.type, row * side + column) == 0)
            column++;
        set_value(sparse->dense, job->job.type, row * side + n, column == n);
    }
}

static bool compute(matpow_plan *plan, const void *weights, const void *vectors, void *output,
                    Outcome *outcome, Error *error)
{
    const Sparse *sparse = plan->sparse;
    if (!plan->power)
        return run_steps(plan, weights, vectors, output, outcome, error);
    const Job *dense = &plan->power->job;
    if (!sparse->stepping.executor)
        write_matrix(sparse, weights, dense->size);
    else if (!run_panels(&sparse->stepping, weights, nullptr, sparse->dense, outcome, error))
        return false;
    if (!compute_power(plan, sparse->dense, sparse->powers ? sparse->powers : output, outcome,
                       error))
        return false;
    for (int i = 0; i < dense->exponent_count && sparse->powers; i++)
        outcome->status |=
            answer_from_whole(&sparse->job, (char *)sparse->powers + i * (size_t)stack_bytes(dense),
                              dense->size, vectors, result_at(&sparse->job, output, i));
    return true;
}

bool check_weights(const SparseJob *sparse, const void *weights, Error *error)
{
    const Job *job = &sparse->job;
    Pattern pattern = sparse->pattern;
    for (int64_t edge = 0; job->type != MATPOW_I64 && edge < (weights ? pattern.edges : 0);
         edge++) {
        double x = ((const double *)weights)[edge];
        x = job->type == MATPOW_F32 ? (float)x : x;
        if (!is_member(job->semiring, x))
            return refuse_entry(job->semiring, x, pattern.rows[edge], pattern.columns[edge], 0,
                                error);
    }
    return weights || job->type == MATPOW_I64 || is_member(job->semiring, 1) ||
           fail(error, MATPOW_BAD_INPUT, "edges with no weight weigh 1, which this semiring lacks");
}

bool check_vectors(const SparseJob *sparse, const void *vectors, Error *error)
{
    const Job *job = &sparse->job;
    if (has_vectors(sparse) && !vectors)
        return fail(error, MATPOW_USAGE, "this question needs vectors");
    size_t count = (size_t)vector_values(sparse);
    size_t i = first_stranger(job->semiring, vectors, job->type, count);
    return i == count ||
           fail(error, MATPOW_BAD_INPUT, "value %zu of the vectors, %g, cannot be used", i + 1,
                get_value(vectors, job->type, i));
}

static bool run_sparse(matpow_plan *plan, Data data, Outcome *outcome, Error *error)
{
    const SparseJob *job = &plan->sparse->job;
    bool *loaded = &plan->sparse->stepping.weights_loaded;
    if ((!*loaded && !check_weights(job, data.entries, error)) ||
        !check_vectors(job, data.vectors, error) ||
        !compute(plan, data.entries, data.vectors, data.output, outcome, error))
        return false;
    *loaded = plan->order.job.same_weights;
    bool risky = could_overflow(&job->job, data.entries, MATPOW_F64,
                                data.entries ? job->pattern.edges : 0) ||
                 could_overflow(&job->job, data.vectors, job->job.type, (size_t)vector_values(job));
    return conclude(plan, job->job.type, outcome, error) &&
           (!risky ||
            refuse_if_any_is_zero(&job->job, data.output, order_results(&plan->order), error));
}

const Kind sparse_kind = {build_sparse, run_sparse};
