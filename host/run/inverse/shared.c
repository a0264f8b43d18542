/* What inverses and closures share. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/integers.h"
#include "device/machine.h"
#include "run/inverse/inverse.h"
#include "run/trial.h"

bool make_stack_job(matpow_plan *plan, Type type, Job *job, Error *error)
{
    const matpow_power_job *order = &plan->order.job.power;
    matpow_power_job request = {order->size, order->count,    &(uint64_t){1}, 1,
                                type,        order->semiring, order->modulus};
    return make_job(&plan->arena, &request, job, error) &&
           check_host_memory(&plan->arena, 3 * stack_bytes(job), error);
}

bool adopt_elimination(matpow_plan *plan, Eliminator *eliminator, const Job *job,
                       const char *forced, Elimination *elimination, void **records, Error *error)
{
    bool trusted;
    if (!eliminator(&plan->arena, &plan->target, job, forced, elimination, error) ||
        !try_multiplier(plan, elimination->program, job, &trusted, error) ||
        (!trusted && !eliminator(&plan->arena, &plan->target, job, "tile", elimination, error)))
        return false;
    const Program *program = elimination->program;
    const char *obstacle = target_obstacle(program);
    if (obstacle)
        return fail(error, MATPOW_NO_RESOURCE, "not enough %smemory for this job: %s",
                    plan->target.gpu ? "GPU " : "", obstacle);
    plan->report.choice = elimination->family;
    *records =
        arena_array(&plan->arena, (size_t)program->buffers[elimination->records.buffer].bytes, 1);
    return adopt_program(plan, program, error);
}

bool run_elimination(matpow_plan *plan, const Elimination *elimination, const void *input,
                     void *output, void *records, Outcome *outcome, Error *error)
{
    const Program *program = elimination->program;
    Executor *executor = plan->executors;
    int index = elimination->records.buffer;
    return execute(executor, whole_arrays(program, input, output), outcome, error) &&
           executor->device->download(executor->device, &executor->queue, records,
                                      executor->addresses[index],
                                      (size_t)program->buffers[index].bytes, error);
}

int host_threads(const matpow_plan *plan)
{
    return plan->target.gpu ? omp_get_max_threads() : plan->target.processors;
}

bool repeat_on_host(const matpow_plan *plan, Enqueue *compute, void *work, Outcome *outcome,
                    Error *error)
{
    int repeat = (int)larger(plan->strategy.repeat, 1), count = 0;
    double *times = malloc(repeat * sizeof *times);
    if (!times)
        return out_of_memory(error);
    bool done = true;
    for (; count < repeat && done; count++) {
        double start = now();
        done = compute(work, error);
        times[count] = now() - start;
    }
    outcome->compute_seconds += median(times, count);
    free(times);
    return done;
}

bool refuse_at(const Job *job, int64_t matrix, int64_t row, const char *what, Error *error)
{
    char placed[256];
    snprintf(placed, sizeof placed, "in matrix %lld, %s", (long long)matrix + 1, what);
    return fail_at_row(error, MATPOW_NO_ANSWER, job->count > 1 ? placed : what, row);
}

bool check_result(const Job *job, const void *values, size_t count, Error *error)
{
    return first_stranger(job->semiring, values, job->type, count) == count ||
           refuse_overflow(job->type, error);
}
