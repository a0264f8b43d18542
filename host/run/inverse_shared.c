/* What inverses and closures share. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/integers.h"
#include "device/machine.h"
#include "run/inverse.h"

bool make_stack_job(matpow_plan *plan, Type type, Job *job, Error *error)
{
    const matpow_power_job *order = &plan->order.job.power;
    matpow_power_job request = {order->size, order->count,    &(uint64_t){1}, 1,
                                type,        order->semiring, order->modulus};
    return make_job(&plan->arena, &request, job, error) &&
           check_host_memory(&plan->arena, 3 * stack_bytes(job), error);
}

bool adopt_elimination(matpow_plan *plan, const Elimination *elimination, void **records,
                       Error *error)
{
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

enum { BAND = 8 }; /* rows at once, so that each line of the cache down a's columns is read once */

static Doubt doubt_in_band(const double *a, const double *x, int64_t n, int64_t top)
{
    int64_t rows = smaller(BAND, n - top);
    double sums[BAND] = {0};
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < rows; i++)
            sums[i] += fabs(x[(top + i) * n + j] * a[j * n + top + i]);
    Doubt doubt = {0, 0, top};
    for (int64_t i = 0; i < rows; i++) {
        doubt.total += sums[i];
        if (sums[i] > doubt.most)
            doubt.most = sums[i], doubt.row = top + i;
    }
    return doubt;
}

static Doubt joined(Doubt a, Doubt b)
{
    Doubt worse = a.most > b.most || (a.most == b.most && a.row < b.row) ? a : b;
    return (Doubt){a.total + b.total, worse.most, worse.row};
}

Doubt doubt_of(const double *a, const double *x, int64_t n)
{
    enum { SHARES = 16, WORTH_THREADS = 256 };
    Doubt doubt = {0};
    if (n < WORTH_THREADS) {
        for (int64_t top = 0; top < n; top += BAND)
            doubt = joined(doubt, doubt_in_band(a, x, n, top));
    } else {
        Doubt shares[SHARES] = {0};
#pragma omp parallel for
        for (int share = 0; share < SHARES; share++)
            for (int64_t top = BAND * (int64_t)share; top < n; top += BAND * (int64_t)SHARES)
                shares[share] = joined(shares[share], doubt_in_band(a, x, n, top));
        for (int share = 0; share < SHARES; share++)
            doubt = joined(doubt, shares[share]);
    }
    return doubt;
}

/* Vectors are most often a single node each, so their zeros are passed over. */
static void apply_vector(const SparseJob *sparse, const void *whole, const void *vectors,
                         int64_t vector, void *output)
{
    const Job *job = &sparse->job;
    bool rows = sparse->question == MATPOW_ROWS;
    int64_t n = job->size, start = rows ? vector * n : vector, step = rows ? 1 : sparse->width;
    for (int64_t k = 0; k < n; k++) {
        Scalar factor = get_scalar(vectors, domain_of(job), start + k * step);
        for (int64_t i = 0; i < n && factor != job->semiring->zero; i++)
            add_to_entry(job->semiring, output, job->type, start + i * step, factor,
                         get_scalar(whole, domain_of(job), rows ? k * n + i : i * n + k));
    }
}

bool answer_question(const SparseJob *sparse, const void *whole, const void *vectors, void *output,
                     Error *error)
{
    const Job *job = &sparse->job;
    size_t count = (size_t)result_values(sparse);
    for (int64_t i = 0; i < job->size && sparse->question == MATPOW_DIAGONAL; i++)
        set_scalar(output, job->type, i, get_scalar(whole, domain_of(job), i * job->size + i));
    if (!has_vectors(sparse))
        return true;
    fill_scalars(output, job->type, count, job->semiring->zero);
#pragma omp parallel for if (count > 1 << 14)
    for (int64_t vector = 0; vector < sparse->width; vector++)
        apply_vector(sparse, whole, vectors, vector, output);
    return first_stranger(job->semiring, output, job->type, count) == count ||
           refuse_overflow(job->type, error);
}
