/* Checking a walk: its whole power against cuBLAS, or its scores against a loop over the edges. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "device/blas.h"
#include "device/machine.h"
#include "run/transitions.h"

static double weight_of(const matpow_walk_input *input, int64_t edge)
{
    return input->weights ? input->weights[edge] : 1;
}

/* Pushes along the caller's own edges, where the kernels pull along sorted ones. */
static void push_step(const Walk *walk, const matpow_walk_input *input, const long double *leaving,
                      const long double *x, long double *next)
{
    const matpow_walk_job *job = &walk->job;
    long double leak = 0;
    for (int64_t node = 0; node < job->nodes; node++)
        leak += leaving[node] > 0 ? (1 - job->damping) * x[node] : x[node];
    for (int64_t node = 0; node < job->nodes; node++)
        next[node] = leak * walk->restart[node];
    for (int64_t edge = 0; edge < job->edges; edge++)
        if (weight_of(input, edge) > 0)
            next[job->to[edge]] += job->damping * x[job->from[edge]] * weight_of(input, edge) /
                                   leaving[job->from[edge]];
}

static bool compare_with_loop(const Walk *walk, const matpow_walk_input *input, uint64_t steps,
                              const double *scores, matpow_comparison *comparison, Error *error)
{
    const matpow_walk_job *job = &walk->job;
    long double *leaving = calloc(3 * job->nodes, sizeof *leaving);
    if (!leaving)
        return out_of_memory(error);
    long double *x = leaving + job->nodes, *next = x + job->nodes;
    double start = now(), largest = 0, worst = 0;
    for (int64_t edge = 0; edge < job->edges; edge++)
        leaving[job->from[edge]] += weight_of(input, edge);
    for (int64_t node = 0; node < job->nodes; node++)
        x[node] = walk->start[node];
    for (uint64_t step = 0; step < steps; step++) {
        push_step(walk, input, leaving, x, next);
        memcpy(x, next, job->nodes * sizeof *x);
    }
    for (int64_t node = 0; node < job->nodes; node++) {
        largest = fmax(largest, (double)x[node]);
        worst = isnan(scores[node]) ? INFINITY : fmax(worst, fabs((double)x[node] - scores[node]));
    }
    free(leaving);
    /* Queries walked to a tolerance one at a time may have stopped sooner than the loop. */
    comparison->tolerance = rounding_allowance(job->type, job->nodes, (double)steps) +
                            (job->queries > 1 ? 2 * job->tolerance / largest : 0);
    comparison->max_error = fmax(comparison->max_error, worst / largest);
    comparison->agrees &= worst / largest <= comparison->tolerance;
    comparison->seconds += now() - start;
    return true;
}

/* G is written afresh, since the run may have used some other matrix in its place. */
static bool compare_as_matrix(matpow_plan *plan, matpow_comparison *comparison, Error *error)
{
    const Walk *walk = plan->walk;
    void *dense = malloc((size_t)stack_bytes(&walk->whole));
    if (!dense)
        return out_of_memory(error);
    write_dense(walk, dense);
    bool done = compare_power(plan, &walk->whole, dense, walk->output, comparison, error);
    free(dense);
    return done;
}

static bool compare_queries(Walk *walk, const matpow_walk_input *input, uint64_t steps,
                            const double *scores, matpow_comparison *comparison, Error *error)
{
    *comparison = (matpow_comparison){"loop", "all scores", .agrees = true};
    for (int64_t query = 0; query < walk->job.queries; query++)
        if (!set_query(walk, input, query, error) ||
            !compare_with_loop(walk, input, steps, scores + query * walk->job.nodes, comparison,
                               error))
            return false;
    return true;
}

/* Where cuBLAS checks G^K, the loop still checks the scores that the host took from it. */
static bool compare_walk(matpow_plan *plan, const matpow_walk_input *input, const double *scores,
                         matpow_comparison *comparison, Error *error)
{
    enum { AFFORDABLE_STEPS = 10000 };
    Walk *walk = plan->walk;
    uint64_t steps = is_whole(walk) ? most_steps(&walk->job) : (uint64_t)plan->report.steps;
    if (is_whole(walk) && steps > AFFORDABLE_STEPS)
        return compare_as_matrix(plan, comparison, error);
    if (!compare_queries(walk, input, steps, scores, comparison, error))
        return false;
    if (!is_whole(walk) || !blas_is_installed(plan->context->device))
        return true;
    bool scores_agree = comparison->agrees;
    if (!compare_as_matrix(plan, comparison, error))
        return false;
    comparison->agrees &= scores_agree;
    return true;
}

bool matpow_compare_walk(matpow_plan *plan, const matpow_walk_input *input,
                         const matpow_walk_result *result, matpow_comparison *comparison,
                         matpow_error *error)
{
    return begin_comparison(plan, plan->walk, error) &&
           end_comparison(plan, compare_walk(plan, input ? input : &(matpow_walk_input){},
                                             result->scores, comparison, error));
}
