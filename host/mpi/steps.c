/* A walk in which each rank scores its own nodes. A step is one sparse product with the rank's own
 * edges, and one collective that gives every rank the vector for the next. */
#include "mpi/steps.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "base/rules.h"
#include "io/allocate.h"

/* Follows each rank's part of the vector, so that these sums need no collective of their own. */
typedef struct {
    double mass, leak, change, failures;
} Totals;

enum { TAIL = sizeof(Totals) / sizeof(double) };

typedef struct {
    Team *team;
    const matpow_walk_job *job;
    Share nodes;               /* this rank's */
    int *counts, *starts;      /* [ranks]: their parts of the vector, tails included */
    double *vector, *product;  /* each node's score times its gain, and that times the edges */
    double *gains;             /* [own]: d, over the out-degree if unweighted; 0 with no way out */
    double *scores, *restarts; /* [own] */
    long double *sums;         /* [own] */
} Stepper;

static double *own_part(const Stepper *stepper, double *vector)
{
    return vector + stepper->starts[stepper->team->ranks.own];
}

static Totals exchange(const Stepper *stepper, double change, bool failed)
{
    double *own = own_part(stepper, stepper->vector);
    long double mass = 0, leak = 0;
    for (int64_t i = 0; i < stepper->nodes.count; i++) {
        double score = stepper->scores[i];
        own[i] = score * stepper->gains[i];
        mass += score;
        leak += score * (stepper->gains[i] > 0 ? 1 - stepper->job->damping : 1);
    }
    memcpy(own + stepper->nodes.count, &(Totals){mass, leak, change, failed}, sizeof(Totals));
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_DOUBLE, stepper->vector, stepper->counts, stepper->starts,
                   MPI_DOUBLE, MPI_COMM_WORLD);
    long double all[TAIL] = {};
    for (int rank = 0; rank < stepper->team->ranks.count; rank++)
        for (int i = 0; i < TAIL; i++)
            all[i] += stepper->vector[stepper->starts[rank] + stepper->counts[rank] - TAIL + i];
    return (Totals){all[0], all[1], all[2], all[3]};
}

/* Dividing by the mass keeps a long walk's sum at 1. */
static Totals step(const Stepper *stepper, Totals last, Error *error)
{
    Run *run = &stepper->team->run;
    if (!matpow_run_sparse(run->plan, run->matrix.values, stepper->vector, stepper->product, error))
        return exchange(stepper, 0, true);
    run_tally(run, &(matpow_comparison){});
    const double *arrived = own_part(stepper, stepper->product);
    double change = 0;
    for (int64_t i = 0; i < stepper->nodes.count; i++) {
        double score = (arrived[i] + last.leak * stepper->restarts[i]) / last.mass;
        change += fabs(score - stepper->scores[i]);
        stepper->scores[i] = score;
    }
    return exchange(stepper, change, false);
}

/* |x G - x|, by a step on the host in extended precision, so that it holds whatever the kernels
 * did. */
static double residual_of(const Stepper *stepper, Totals last)
{
    const Matrix *edges = &stepper->team->run.matrix;
    int first = stepper->starts[stepper->team->ranks.own];
    long double distance = 0;
    for (int64_t i = 0; i < stepper->nodes.count; i++)
        stepper->sums[i] = (long double)last.leak * stepper->restarts[i];
    for (int64_t i = 0; i < edges->entries; i++)
        stepper->sums[edges->to[i] - first] +=
            stepper->vector[edges->from[i]] * matrix_value(edges, i);
    for (int64_t i = 0; i < stepper->nodes.count; i++)
        distance += fabsl(stepper->sums[i] - stepper->scores[i]);
    ranks_combine(&distance, 1, MPI_LONG_DOUBLE, MPI_SUM);
    return (double)distance;
}

/* This rank's part of a query's distribution. */
static void take_own(const Stepper *stepper, const Vectors *given, int64_t query, double *own)
{
    int64_t n = stepper->team->run.matrix.rows;
    const double *all = given->values ? given->values + (given->count > 1) * query * n : nullptr;
    long double sum = 0;
    for (int64_t node = 0; all && node < n; node++)
        sum += all[node];
    for (int64_t i = 0; i < stepper->nodes.count; i++)
        own[i] = all ? (double)(all[stepper->nodes.first + i] / sum) : 1.0 / n;
}

static bool walk_query(const Stepper *stepper, const Walker *walker, int64_t query, Error *error)
{
    Run *run = &stepper->team->run;
    take_own(stepper, &walker->starts, query, stepper->scores);
    take_own(stepper, &walker->restarts, query, stepper->restarts);
    double start = seconds_now(), before = run->work.seconds.compute;
    int64_t longest = run->work.steps;
    run->work.steps = 0;
    Totals totals = exchange(stepper, 0, false);
    for (uint64_t left = most_steps(stepper->job); left > 0; left--) {
        totals = step(stepper, totals, error);
        if (totals.failures > 0 || totals.change <= settled_change(stepper->job))
            break;
    }
    run->work.steps = larger(run->work.steps, longest);
    run->work.seconds.compute = before + seconds_now() - start;
    if (!ranks_agree(&stepper->team->ranks, error))
        return false;
    run->walk.residual = fmax(run->walk.residual, residual_of(stepper, totals));
    ranks_gather(&stepper->team->ranks, stepper->scores, stepper->nodes.count * sizeof(double),
                 run->scores.values ? run->scores.values + query * run->matrix.rows : nullptr);
    return true;
}

/* Weights become probabilities, and nodes become places in the vector. */
static void prepare_edges(const Stepper *stepper, const Graph *graph)
{
    const Ranks *ranks = &stepper->team->ranks;
    Matrix *edges = &stepper->team->run.matrix;
    for (int64_t i = 0; i < stepper->nodes.count; i++) {
        long double leaving = graph->leaving[stepper->nodes.first + i];
        if (leaving > 0)
            stepper->gains[i] = stepper->job->damping / (edges->values ? 1 : (double)leaving);
    }
#pragma omp parallel for
    for (int64_t i = 0; i < edges->entries; i++) {
        if (edges->values && edges->values[i] > 0)
            edges->values[i] = (double)(edges->values[i] / graph->leaving[edges->from[i]]);
        edges->from[i] += TAIL * graph_owner(graph, ranks, edges->from[i]);
        edges->to[i] += TAIL * ranks->own;
    }
}

static bool plan_step(const Stepper *stepper, int64_t length, Error *error)
{
    static const uint64_t once = 1;
    Run *run = &stepper->team->run;
    matpow_sparse_job job = {
        .power = {length, .exponents = &once, 1, .strategy.method = MATPOW_STEP},
        .edges = run->matrix.entries,
        .from = run->matrix.from,
        .to = run->matrix.to,
        .question = MATPOW_ROWS,
        .width = 1,
        .same_weights = true,
    };
    return run_adopt(run, matpow_plan_sparse(run->context, &job, error));
}

static bool open_stepper(Stepper *stepper, Graph *graph, Error *error)
{
    const Ranks *ranks = &stepper->team->ranks;
    int64_t length = stepper->team->run.matrix.rows + (int64_t)TAIL * ranks->count;
    int64_t first = graph->firsts[ranks->own], own = graph->firsts[ranks->own + 1] - first;
    stepper->nodes = (Share){first, own};
    if (length > INT_MAX)
        return fail(error, MATPOW_USAGE, "a walk on %d ranks takes at most %d nodes", ranks->count,
                    INT_MAX - TAIL * ranks->count);
    if (!(stepper->counts = io_allocate(2L * ranks->count, sizeof(int), error)) ||
        !(stepper->vector = io_allocate(2 * length + 3 * own, sizeof(double), error)) ||
        !(stepper->sums = io_allocate(own, sizeof *stepper->sums, error)))
        return false;
    stepper->starts = stepper->counts + ranks->count;
    stepper->product = stepper->vector + length;
    stepper->gains = stepper->product + length;
    stepper->scores = stepper->gains + own;
    stepper->restarts = stepper->scores + own;
    for (int rank = 0; rank < ranks->count; rank++) {
        stepper->starts[rank] = graph->firsts[rank] + (int64_t)TAIL * rank;
        stepper->counts[rank] = graph->firsts[rank + 1] - graph->firsts[rank] + TAIL;
    }
    prepare_edges(stepper, graph);
    free(graph->leaving);
    graph->leaving = nullptr;
    return plan_step(stepper, length, error);
}

/* The floor covers the rounding of the residual's own step. */
static void judge(matpow_walk_result *walk, Walker *walker)
{
    double damping = walker->job.damping, tolerance = walker->job.tolerance;
    walk->error_bound = damping < 1 ? (walk->residual + 4 * DBL_EPSILON) / (1 - damping) : NAN;
    if (tolerance > 0 && damping < 1 && walk->error_bound > tolerance)
        error_set(&walker->unsettled, MATPOW_UNSETTLED,
                  "the error bound is %.2g, and more steps allow no better", walk->error_bound);
    if (tolerance > 0 && damping == 1 && walk->residual > tolerance)
        error_set(&walker->unsettled, MATPOW_UNSETTLED,
                  "the walk has not settled: a step still moves it by %.2g; the chain is periodic "
                  "or mixes too slowly",
                  walk->residual);
}

bool walk_by_steps(Team *team, Graph *graph, Walker *walker, Error *error)
{
    Stepper stepper = {team, &walker->job};
    team->run.walk = (matpow_walk_result){.saturation = NAN};
    bool done = team_agrees(team, open_stepper(&stepper, graph, error), error);
    for (int64_t query = 0; done && query < walker->job.queries; query++)
        done = walk_query(&stepper, walker, query, error);
    judge(&team->run.walk, walker);
    free(stepper.counts);
    free(stepper.vector);
    free(stepper.sums);
    return done;
}
