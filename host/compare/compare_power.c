/* Checking A^K against a baseline, and deciding what rounding explains. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "compare/baselines.h"
#include "device/blas.h"
#include "device/machine.h"
#include "kernels/flags.h"
#include "run/power.h"

/* One matrix of one result. `expected` and `found` hold the sampled rows. */
typedef struct {
    const Job *job;
    uint64_t k;
    int64_t rows, spacing;
    Cell *x, *expected, *found;
    matpow_comparison *comparison;
} Check;

static size_t matrix_entries(const Job *job)
{
    return (size_t)job->size * job->size;
}

static void take_rows(const Check *check, Cell *to, const void *stack, size_t matrix, bool sampled)
{
    const Job *job = check->job;
    for (int64_t i = 0; i < (sampled ? check->rows : job->size); i++)
        for (int64_t j = 0; j < job->size; j++)
            to[i * job->size + j] =
                cell_of(job, get_scalar(stack, domain_of(job),
                                        (matrix * job->size + i * (sampled ? check->spacing : 1)) *
                                                job->size +
                                            j));
}

/* Over the largest entry, or over the size below which the type loses digits. */
static double difference(const Check *check)
{
    if (check->job->type == MATPOW_I64)
        return memcmp(check->expected, check->found,
                      check->rows * check->job->size * sizeof(Cell)) != 0;
    double largest =
               (check->job->type == MATPOW_F32 ? FLT_MIN / FLT_EPSILON : DBL_MIN / DBL_EPSILON),
           worst = 0;
    for (int64_t i = 0; i < check->rows * check->job->size; i++) {
        double expected = check->expected[i].real, found = check->found[i].real;
        double gap = expected == found ? 0 : fabs(expected - found);
        largest = isfinite(expected) && fabs(expected) > largest ? fabs(expected) : largest;
        worst = isnan(gap) ? INFINITY : gap > worst ? gap : worst;
    }
    return worst / largest;
}

/* Sums of equal terms, as in a damped walk, round the same way each time, hence the wide margin.
 * Whatever the cause, results that share no digits do not agree. */
double rounding_allowance(Type type, int64_t size, double k)
{
    return fmin(0.01, 16 * (k + 1) * sqrt((double)size) * type_facts(type)->epsilon);
}

/* Each product's rounding is multiplied by the exponent still to come, unless rescaling removes it.
 */
static double usual_tolerance(const Check *check)
{
    const Job *job = check->job;
    bool rescaled =
        job->rescale && survey_matrix(&check->x->real, job->size, job->type) != NOT_STOCHASTIC;
    double growth = rescaled ? fmin((double)check->k, 1024) : (double)check->k;
    return rounding_allowance(job->type, job->size, growth);
}

/* Where terms cancel, rounding explains more: as much as nudging the input by a rounding does. */
static bool sensitivity(Check *check, double *change, Error *error)
{
    const Job *job = check->job;
    if (!loop_power(job, check->x, check->k, check->rows, check->spacing, check->expected, error))
        return false;
    for (size_t i = 0; i < matrix_entries(job); i++)
        check->x[i].real *=
            1 + 2 * type_facts(job->type)->epsilon * sin((double)(i * i % 1009) + 1);
    if (!loop_power(job, check->x, check->k, check->rows, check->spacing, check->found, error))
        return false;
    *change = difference(check);
    return true;
}

static bool judge(Check *check, Error *error)
{
    matpow_comparison *comparison = check->comparison;
    double gap = difference(check), tolerance = usual_tolerance(check), change = 0;
    bool cancels = false;
    for (size_t i = 0; i < matrix_entries(check->job) && gap > tolerance; i++)
        cancels |= check->x[i].real < 0 && check->job->semiring->is.arithmetic;
    if (cancels && comparison->agrees && !sensitivity(check, &change, error))
        return false;
    tolerance += fmin(0.1, 1000 * change);
    comparison->agrees &= gap <= tolerance;
    comparison->max_error = fmax(comparison->max_error, gap);
    comparison->tolerance = fmax(comparison->tolerance, tolerance);
    return true;
}

static bool check_by_loop(Check *check, const void *input, const void *output, Error *error)
{
    enum { AFFORDABLE_TERMS = 1000000000 };
    const Job *job = check->job;
    check->rows = affordable_rows(job, check->k);
    check->spacing = check->rows > 1 ? (job->size - 1) / (check->rows - 1) : 1;
    int64_t skip = (int64_t)(chain_terms(job, (double)job->size) / AFFORDABLE_TERMS) + 1;
    if (check->rows < job->size || (skip > 1 && job->count > 1))
        check->comparison->mode = "sampled rows";
    for (int64_t matrix = 0; matrix < job->count; matrix += skip) {
        take_rows(check, check->x, input, matrix, false);
        take_rows(check, check->found, output, matrix, true);
        double start = now();
        if (!loop_power(job, check->x, check->k, check->rows, check->spacing, check->expected,
                        error))
            return false;
        check->comparison->seconds += now() - start;
        if (!judge(check, error))
            return false;
    }
    return true;
}

static bool check_by_cublas(matpow_plan *plan, Check *check, const void *input, const void *output,
                            Error *error)
{
    const Job *job = check->job;
    check->rows = job->size, check->spacing = 1;
    void *theirs = malloc((size_t)stack_bytes(job));
    bool done = (theirs || out_of_memory(error)) &&
                cublas_power(plan->context->device, job, input, check->k, plan->strategy.repeat,
                             theirs, check->comparison, error);
    for (int64_t matrix = 0; matrix < job->count && done; matrix++) {
        take_rows(check, check->x, input, matrix, false);
        take_rows(check, check->found, output, matrix, true);
        take_rows(check, check->expected, theirs, matrix, true);
        done = judge(check, error);
    }
    free(theirs);
    return done;
}

/* It has only ordinary products, and needs room for three stacks beside the plan's. */
static bool can_use_cublas(matpow_plan *plan, const Job *job, bool *can, Error *error)
{
    Device *device = plan->context->device;
    size_t room = 0;
    if (!device->free_memory(device, &room, error))
        return false;
    *can = job->semiring->is.arithmetic && !job->sums && job->schedule.count > 1 &&
           job->count <= INT32_MAX && 3 * stack_bytes(job) + (32 << 20) < (double)room &&
           blas_is_installed(device);
    return true;
}

bool compare_power(matpow_plan *plan, const Job *job, const void *input, const void *output,
                   matpow_comparison *comparison, Error *error)
{
    bool cublas;
    if (!can_use_cublas(plan, job, &cublas, error))
        return false;
    *comparison = (matpow_comparison){cublas ? "cublas" : "loop", "all rows", .agrees = true};
    size_t entries = matrix_entries(job);
    Cell *room = calloc(3 * entries, sizeof *room);
    bool done = room || out_of_memory(error);
    for (int i = 0; i < job->exponent_count && done; i++) {
        Check check = {job,       job->exponents[i], .x = room, room + entries, room + 2 * entries,
                       comparison};
        const void *result = (const char *)output + i * (size_t)stack_bytes(job);
        done = cublas && check.k > 1 ? check_by_cublas(plan, &check, input, result, error)
                                     : check_by_loop(&check, input, result, error);
    }
    free(room);
    return done;
}
