/* Running a random walk, and judging how near its limit it has come. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/integers.h"
#include "device/machine.h"
#include "run/batch.h"
#include "run/classes.h"
#include "run/hub.h"
#include "run/transitions.h"
#include "run/undirected.h"

static void scale_to_one(double *scores, int64_t nodes)
{
    long double sum = 0;
    for (int64_t node = 0; node < nodes; node++)
        sum += scores[node];
    for (int64_t node = 0; node < nodes; node++)
        scores[node] = scores[node] / (double)sum;
}

/* Measures the saturation of the rows in the walk's output, and hands them over. */
static bool deliver_rows(const Walk *walk, int64_t rows, matpow_walk_result *result, Error *error)
{
    int64_t nodes = walk->job.nodes;
    double farthest = 0;
#pragma omp parallel for reduction(max : farthest) if (nodes > 512)
    for (int64_t i = 0; i < rows; i++) {
        double distance = 0;
        for (int64_t j = 0; j < nodes; j++)
            distance +=
                fabs(get_value(walk->output, walk->job.type, i * nodes + j) - result->scores[j]);
        farthest = fmax(farthest, distance / 2);
    }
    result->saturation = fmax(result->saturation, farthest);
    return !result->take_rows || result->take_rows(result->state, walk->output, rows, error) ||
           fail(error, MATPOW_FAILED, "the rows of G^K were not taken");
}

static bool square_whole(matpow_plan *plan, const double *weights, Outcome *outcome, Error *error)
{
    const Walk *walk = plan->walk;
    bool symmetric = write_symmetric(walk, weights);
    if (!symmetric)
        write_dense(walk, walk->input);
    if (!compute_power(plan, walk->input, walk->output, outcome, error))
        return false;
    if (symmetric) {
        finish_symmetric(walk);
        add_note(plan, "The graph is undirected, so each product took one triangle.");
    }
    return conclude(plan, walk->job.type, outcome, error);
}

static bool run_whole(matpow_plan *plan, const double *weights, matpow_walk_result *result,
                      Outcome *outcome, Error *error)
{
    const Walk *walk = plan->walk;
    int64_t nodes = walk->job.nodes;
    if (!(walk->route == BY_PANELS ? run_through_hub(walk, 0, nodes, outcome, error)
                                   : square_whole(plan, weights, outcome, error)))
        return false;
    memset(result->scores, 0, nodes * sizeof *result->scores);
    for (int64_t i = 0; i < nodes; i++)
        for (int64_t j = 0; j < nodes; j++)
            result->scores[j] +=
                walk->start[i] * get_value(walk->output, walk->job.type, i * nodes + j);
    scale_to_one(result->scores, nodes);
    return deliver_rows(walk, nodes, result, error);
}

static bool run_steps(matpow_plan *plan, double *scores, Outcome *outcome, Error *error)
{
    const Walk *walk = plan->walk;
    write_sparse(walk, walk->input);
    if (!execute(&plan->executors[0], whole_arrays(plan->program, walk->input, walk->output),
                 outcome, error))
        return false;
    for (int64_t place = 0; place < walk->job.nodes; place++)
        scores[walk->graph.node_at[place]] = get_value(walk->output, walk->job.type, place);
    scale_to_one(scores, walk->job.nodes);
    return true;
}

static void run_on_host(const Walk *walk, double *scores, Outcome *outcome)
{
    double start = now(), change = INFINITY;
    memcpy(scores, walk->start, walk->job.nodes * sizeof *scores);
    for (; (uint64_t)outcome->steps < most_steps(&walk->job) && change > settled_change(&walk->job);
         outcome->steps++) {
        change = step_on_host(walk, scores, walk->next);
        memcpy(scores, walk->next, walk->job.nodes * sizeof *scores);
    }
    outcome->compute_seconds = now() - start;
}

/* The saturation needs x_K first, which costs what one row does. */
static bool run_windows(const Walk *walk, matpow_walk_result *result, Outcome *outcome,
                        Error *error)
{
    int64_t height = walk->stepping.job.width;
    run_on_host(walk, result->scores, outcome);
    int64_t steps = outcome->steps;
    int64_t first = walk->job.row_count ? walk->job.first_row : 0;
    for (int64_t end = first + (walk->job.row_count ? walk->job.row_count : walk->job.nodes);
         first < end; first += height) {
        int64_t rows = smaller(height, end - first);
        if (!run_through_hub(walk, first, rows, outcome, error) ||
            !deliver_rows(walk, rows, result, error))
            return false;
    }
    outcome->steps = steps;
    return true;
}

static bool take_route(matpow_plan *plan, const double *weights, matpow_walk_result *result,
                       Outcome *outcome, Error *error)
{
    switch (plan->walk->route) {
    case BY_HOST:
        run_on_host(plan->walk, result->scores, outcome);
        return true;
    case BY_BATCH: /* its scores are there already */
        scale_to_one(result->scores, plan->walk->job.nodes);
        return true;
    case BY_STEPS:
        return run_steps(plan, result->scores, outcome, error);
    case BY_WINDOWS:
        return run_windows(plan->walk, result, outcome, error);
    default:
        return run_whole(plan, weights, result, outcome, error);
    }
}

/* The bound rests on one more step, taken by the host, so it holds whatever the kernels did. The
 * floor covers that step's own rounding. */
static bool judge(const Walk *walk, matpow_walk_result *result, Error *error)
{
    const matpow_walk_job *job = &walk->job;
    if (!isfinite(result->residual))
        return fail(error, MATPOW_FAILED, "the walk's scores are not finite");
    result->error_bound =
        job->damping < 1 ? (result->residual + 4 * DBL_EPSILON) / (1 - job->damping) : NAN;
    double reached = job->damping < 1 ? result->error_bound : result->residual;
    if (job->tolerance == 0 || reached <= job->tolerance)
        return true;
    if (job->damping == 1)
        return fail(error, MATPOW_UNSETTLED,
                    "the walk has not settled: a step still moves it by %.2g; the chain %s",
                    reached, result->period > 1 ? "is periodic" : "mixes too slowly");
    return fail(error, MATPOW_UNSETTLED, "the error bound is %.2g, and %s allow no better", reached,
                most_steps(job) < MATPOW_MOST_STEPS ? "the roundings of this type"
                                                    : "a million steps");
}

/* The figures of several queries are the worst of each. */
static void measure(const Walk *walk, const double *scores, matpow_walk_result *result)
{
    double residual = step_on_host(walk, scores, walk->next);
    result->residual = residual <= result->residual ? result->residual : residual;
    if (walk->classes)
        find_classes(walk, result);
}

static bool run_query(matpow_plan *plan, const matpow_walk_input *input, int64_t query,
                      matpow_walk_result *result, Outcome *outcome, Error *error)
{
    Walk *walk = plan->walk;
    matpow_walk_result own = *result;
    own.scores += query * walk->job.nodes;
    if (!set_query(walk, input, query, error))
        return false;
    outcome->steps *= walk->route == BY_BATCH;
    if (!take_route(plan, input->weights, &own, outcome, error))
        return false;
    result->saturation = own.saturation; /* which started from the worst so far */
    measure(walk, own.scores, result);
    return true;
}

static bool run_walk(matpow_plan *plan, const matpow_walk_input *input, matpow_walk_result *result,
                     Outcome *outcome, Error *error)
{
    Walk *walk = plan->walk;
    *result = (matpow_walk_result){result->scores, result->take_rows, result->state,
                                   .error_bound = NAN, .saturation = NAN};
    if (result->take_rows && !walk->job.whole)
        return fail(error, MATPOW_USAGE, "this walk was not planned to be whole");
    if (!set_transitions(walk, input, error) ||
        (walk->route == BY_BATCH && !run_batch(walk, input, result->scores, outcome, error)))
        return false;
    int64_t steps = 0;
    for (int64_t query = 0; query < walk->job.queries; query++) {
        if (!run_query(plan, input, query, result, outcome, error))
            return false;
        steps = larger(steps, outcome->steps);
    }
    outcome->steps = steps;
    if (result->period > 1)
        add_note(plan, "The chain is periodic, so a walk may go round for ever and have no limit.");
    if (result->traps > 1)
        add_note(plan, "The chain is reducible: it has several sets of nodes that cannot be left, "
                       "so its limit depends on the start.");
    return judge(walk, result, error);
}

bool matpow_run_walk(matpow_plan *plan, const matpow_walk_input *input, matpow_walk_result *result,
                     matpow_error *error)
{
    if (!begin_run(plan, plan->walk, error))
        return false;
    Outcome outcome = {};
    double start = now();
    bool done = run_walk(plan, input ? input : &(matpow_walk_input){}, result, &outcome, error);
    end_run(plan, &outcome);
    int repeat = plan->executors[0].repeat;
    plan->report.seconds.prepare =
        plan->planning_seconds +
        fmax(0, now() - start - outcome.transfer_seconds - repeat * outcome.compute_seconds);
    return done;
}
