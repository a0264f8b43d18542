/* The library behind flat arguments, so that bench/cpu_library.py need not copy its structs. Any
 * failure ends the benchmark. */
#include <stdio.h>
#include <stdlib.h>

#include "matpow.h"

static void insist(bool done, const matpow_error *error)
{
    if (done)
        return;
    fprintf(stderr, "%s\n", error->message);
    exit(EXIT_FAILURE);
}

matpow_context *open_context(size_t memory)
{
    matpow_error error = {};
    matpow_context *context = matpow_open(&(matpow_options){"cpu", .memory = memory}, &error);
    insist(context, &error);
    return context;
}

/* Or null, if a kernel is forced and it declines. */
matpow_plan *plan_power(matpow_context *context, int64_t size, int64_t count, matpow_type type,
                        uint64_t k, const char *kernel)
{
    matpow_error error = {};
    matpow_power_job job = {size, count, &k, 1, type, .strategy.kernel = kernel};
    matpow_plan *plan = matpow_plan_power(context, &job, &error);
    insist(plan || (kernel && error.status == MATPOW_USAGE), &error);
    return plan;
}

void run_plan(matpow_plan *plan, const void *input, void *output)
{
    matpow_error error = {};
    insist(matpow_run_power(plan, input, output, &error), &error);
}

matpow_plan *plan_walk(matpow_context *context, int64_t nodes, int64_t edges, const int32_t *from,
                       const int32_t *to, double damping, uint64_t steps)
{
    matpow_error error = {};
    matpow_walk_job job = {nodes, edges, from, to, .damping = damping, .steps = steps};
    matpow_plan *plan = matpow_plan_walk(context, &job, &error);
    insist(plan, &error);
    return plan;
}

void take_walk(matpow_plan *plan, double *scores) // NOLINT(readability-non-const-parameter)
{
    matpow_error error = {};
    insist(matpow_run_walk(plan, nullptr, &(matpow_walk_result){scores}, &error), &error);
}

const char *choice_of(const matpow_plan *plan)
{
    return matpow_report_of(plan)->choice;
}

int64_t products_of(const matpow_plan *plan)
{
    return matpow_report_of(plan)->products;
}

double compute_seconds(const matpow_plan *plan)
{
    return matpow_report_of(plan)->seconds.compute;
}

double compile_seconds(const matpow_plan *plan)
{
    return matpow_report_of(plan)->seconds.compile;
}

double predicted_seconds(const matpow_plan *plan)
{
    return matpow_report_of(plan)->seconds.predicted;
}
