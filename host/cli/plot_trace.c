/* A walk taken again in stages. Each is a walk of its own that starts where the last one ended, so
 * the kernels of a plain walk need record nothing. */
#include "cli/plot_trace.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "io/allocate.h"

enum { SINGLE_STEPS = 128, SAMPLES = SINGLE_STEPS + 24 }; /* of a walk too long to show whole */

typedef struct {
    Run *run;
    const Walker *walker;
    matpow_walk_job job;
    matpow_plan *plan;
    matpow_walk_result result;
    double *scores, *spare, *limit;
} Tracer;

/* Walks on from `start`, to the tracer's scores. */
static bool advance(Tracer *tracer, uint64_t steps, const double *start, Error *error)
{
    if (!tracer->plan || steps != tracer->job.steps) {
        matpow_free(tracer->plan);
        tracer->job.steps = steps;
        if (!(tracer->plan = matpow_plan_walk(tracer->run->context, &tracer->job, error)))
            return false;
    }
    double *next = tracer->spare;
    tracer->spare = tracer->scores;
    tracer->scores = next;
    tracer->result = (matpow_walk_result){next};
    matpow_walk_input input = {tracer->run->matrix.values, tracer->walker->restarts.values, start};
    return matpow_run_walk(tracer->plan, &input, &tracer->result, error);
}

/* After this many, what is left of the start is below rounding. */
static uint64_t steps_to_forget(double damping)
{
    double steps = damping < 1 ? 1 + log(DBL_EPSILON / 4) / log(damping) : INFINITY;
    return steps < 0x1p64 ? (uint64_t)steps : UINT64_MAX;
}

/* It is looked for only where that is cheap: by a few thousand steps, or by small squarings. */
static bool find_limit(Tracer *tracer, Trace *trace, Error *error)
{
    enum { MOST_STEPS = 4096, MOST_SQUARED_NODES = 512 };
    uint64_t steps = steps_to_forget(tracer->job.damping);
    trace->has_limit = tracer->run->walk.period <= 1 &&
                       (steps <= MOST_STEPS || tracer->job.nodes <= MOST_SQUARED_NODES);
    if (!trace->has_limit)
        return true;
    progress_begin(&tracer->run->progress, 1);
    if (!advance(tracer, steps, tracer->walker->starts.values, error))
        return false;
    memcpy(tracer->limit, tracer->scores, tracer->job.nodes * sizeof *tracer->limit);
    return true;
}

static void record(const Tracer *tracer, uint64_t step, Trace *trace)
{
    int at = trace->count++;
    trace->steps[at] = step;
    for (int i = 0; i < trace->watched_count; i++)
        trace->scores[i][at] = tracer->scores[trace->watched[i].node];
    trace->distances[at] = 0;
    for (int64_t node = 0; trace->has_limit && node < tracer->job.nodes; node++)
        trace->distances[at] += fabs(tracer->scores[node] - tracer->limit[node]);
    trace->bounds[at] =
        tracer->job.damping < 1 ? tracer->result.error_bound : tracer->result.residual;
}

/* The first steps one by one, and then the rest of the way in equal ratios. */
static uint64_t next_sample(const Trace *trace, uint64_t step, uint64_t last)
{
    if (last < MOST_SAMPLES || step < SINGLE_STEPS)
        return step + 1;
    Real ratio = powl((Real)last / step, 1.0L / (SAMPLES - trace->count));
    return trace->count + 1 < SAMPLES ? (uint64_t)fminl(ceill(step * ratio), last) : last;
}

static uint64_t steps_taken(const Run *run, const matpow_walk_job *job)
{
    if (job->tolerance == 0)
        return job->steps;
    return run->work.steps ? run->work.steps : MATPOW_MOST_STEPS;
}

/* The distance to the limit never grows, so once it is down to rounding there is no more to see. */
static bool has_arrived(const Tracer *tracer, const Trace *trace)
{
    enum { LEAST_SAMPLES = 10 };
    return trace->count > LEAST_SAMPLES &&
           ((trace->has_limit && trace->distances[trace->count - 1] < 16 * DBL_EPSILON) ||
            (tracer->job.damping < 1 && tracer->result.residual < DBL_EPSILON));
}

static bool retrace(Tracer *tracer, Trace *trace, Error *error)
{
    const matpow_walk_job *job = &tracer->walker->job;
    uint64_t taken = steps_taken(tracer->run, job), step = 0, last = steps_to_forget(job->damping);
    last = taken < last ? taken : last;
    if (!advance(tracer, 0, tracer->walker->starts.values, error))
        return false;
    record(tracer, step, trace);
    progress_begin(&tracer->run->progress, last < MOST_SAMPLES ? (int64_t)last : SAMPLES);
    while (step < last && !has_arrived(tracer, trace)) {
        uint64_t next = next_sample(trace, step, last);
        if (!advance(tracer, next - step, tracer->scores, error))
            return false;
        record(tracer, step = next, trace);
        progress_next_part(&tracer->run->progress);
    }
    trace->sampled = step >= (uint64_t)trace->count;
    trace->cut_short = step < taken;
    return true;
}

bool trace_walk(Run *run, const Walker *walker, Trace *trace, Error *error)
{
    int64_t n = run->matrix.rows;
    double *vectors = io_allocate(3 * n, sizeof *vectors, error);
    if (!vectors)
        return false;
    Tracer tracer = {run, walker, walker->job, .scores = vectors, vectors + n, vectors + 2 * n};
    tracer.job.tolerance = 0;
    tracer.job.has_start = true;
    tracer.job.whole = false;
    tracer.job.strategy = (matpow_strategy){};
    bool done = find_limit(&tracer, trace, error) && retrace(&tracer, trace, error);
    progress_erase(&run->progress);
    matpow_free(tracer.plan);
    free(vectors);
    return done;
}
