/* What A^K promises, by whichever kernel the planner picks. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "support/devices.h"
#include "support/oracle.h"

static const uint64_t huge = 1000000000000000000;

static Trial typed(int size, const double *entries, const uint64_t *k, matpow_type type)
{
    Trial trial = make_trial((matpow_power_job){size, 1, k, 1, type}, SIGNED, 0);
    for (int i = 0; i < size * size; i++)
        set_input(&trial, i, entries[i]);
    return trial;
}

static void check_power(matpow_context *context, Trial trial, const double *expected,
                        double tolerance)
{
    int64_t entries = trial.job.size * trial.job.size;
    CHECK_DONE(run_trial(context, &trial), trial.error);
    for (int64_t i = 0; i < entries; i++) {
        double found = entry_of(&trial, trial.output, i), wanted;
        memcpy(&wanted, expected + i, sizeof wanted);
        CHECK_THAT(found == wanted || fabs(found - wanted) <= tolerance * fabs(wanted),
                   "entry %d is %.17g, not %.17g", (int)i, found, wanted);
    }
    free_trial(&trial);
}

TEST_ON_BOTH(a_chain_does_not_drift_at_huge_k)
{
    const double chain[] = {.7, .2, .1, .3, .4, .3, .1, .3, .6},
                 columns[] = {.7, .3, .1, .2, .4, .3, .1, .3, .6};
    const double a = 15.0 / 38, b = 11.0 / 38, c = 6.0 / 19;
    check_power(context, typed(3, chain, &huge, MATPOW_F64), (double[]){a, b, c, a, b, c, a, b, c},
                1e-15);
    check_power(context, typed(3, chain, &huge, MATPOW_F32), (double[]){a, b, c, a, b, c, a, b, c},
                5e-7);
    check_power(context, typed(3, columns, &huge, MATPOW_F64),
                (double[]){a, a, a, b, b, b, c, c, c}, 1e-15);
}

TEST_ON_BOTH(a_rare_event_keeps_its_digits)
{
    check_power(
        context,
        typed(2, (double[]){0.999999999997, 3e-12, 0, 1}, (uint64_t[]){5000000000}, MATPOW_F64),
        (double[]){1 - 0.0148880603969595, 0.0148880603969595, 0, 1}, 1e-13);
}

TEST_ON_BOTH(an_exact_one_beside_other_entries_is_taken_as_typed)
{
    check_power(context, typed(2, (double[]){1, 1e-20, 0, 1}, &huge, MATPOW_F64),
                (double[]){1, 0.01, 0, 1}, 1e-13);
}

TEST_ON_BOTH(small_cases_are_exact)
{
    check_power(context, typed(2, (double[]){1, 2049, 0, 1}, (uint64_t[]){3}, MATPOW_F32),
                (double[]){1, 6147, 0, 1}, 0);
    check_power(context, typed(2, (double[]){0, 1, 1, 0}, (uint64_t[]){huge + 1}, MATPOW_F64),
                (double[]){0, 1, 1, 0}, 0);
    check_power(context, typed(2, (double[]){0, 5, 0, 0}, (uint64_t[]){0}, MATPOW_F64),
                (double[]){1, 0, 0, 1}, 0);
    check_power(context, typed(1, (double[]){-1}, (uint64_t[]){UINT64_MAX}, MATPOW_F64),
                (double[]){-1}, 0);
    Trial paths =
        typed(2, (double[]){INFINITY, 5, INFINITY, INFINITY}, (uint64_t[]){0}, MATPOW_F64);
    paths.job.semiring = "min-plus";
    check_power(context, paths, (double[]){0, INFINITY, INFINITY, 0}, 0);
}

static Trial chained(int size, const uint64_t *k, Sample sample)
{
    return make_trial((matpow_power_job){size, 1, k, .strategy.kernel = "tile"}, sample, 3);
}

TEST_ON_BOTH(a_settled_chain_stops_early)
{
    const int sizes[] = {32, 37};
    for (int i = 0; i < LENGTH(sizes); i++) {
        Trial trial = chained(sizes[i], &huge, STOCHASTIC);
        CHECK_DONE(run_trial(context, &trial), trial.error);
        check_trial(&trial, 1);
        CHECK(matpow_report_of(trial.plan)->products < 20 &&
              has_note(trial.plan, "stopped changing"));
        free_trial(&trial);
    }
}

/* In the first, X X = X after every squaring. In the second, X X is within a rounding of X. */
TEST_ON_BOTH(chains_that_only_look_settled_run_to_the_end)
{
    enum { SIZE = 34 };
    static double swaps[SIZE * SIZE], fading[SIZE * SIZE], faded[SIZE * SIZE];
    for (int i = 0; i < SIZE; i++) {
        swaps[i * SIZE + (i ^ 1)] = 1;
        fading[i * SIZE + i] = 1 - 0x1p-24;
        faded[i * SIZE + i] = exp(-16);
    }
    Trial periodic = typed(SIZE, swaps, (uint64_t[]){(1 << 30) + 1}, MATPOW_F64);
    Trial slow = typed(SIZE, fading, (uint64_t[]){1 << 28}, MATPOW_F32);
    set_input(&slow, 0, -1), faded[0] = 1; /* so that it is not stochastic */
    periodic.job.strategy.kernel = slow.job.strategy.kernel = "tile";
    check_power(context, periodic, swaps, 0);
    check_power(context, slow, faded, 0.01);
}

TEST_ON_BOTH(a_plan_runs_again_on_new_values_and_repeats_its_bits)
{
    matpow_power_job job = {45, 2, (uint64_t[]){6}, .strategy.repeat = 2};
    Trial first = make_trial(job, SIGNED, 1), second = make_trial(job, SIGNED, 2),
          again = make_trial(job, SIGNED, 1);
    CHECK_DONE(run_trial(context, &first), first.error);
    second.plan = again.plan = first.plan;
    CHECK(run_trial(context, &second) && run_trial(context, &again));
    check_trial(&second, 0);
    CHECK(memcmp((char *)first.output, (char *)again.output, sizeof(double) * 2 * 45 * 45) == 0);
    CHECK(matpow_report_of(first.plan)->products == 3);
    second.plan = again.plan = nullptr;
    free_trial(&first), free_trial(&second), free_trial(&again);
}

TEST_ON_BOTH(no_size_falls_between_two_kernels)
{
    const int sizes[] = {1, 2, 5, 7, 8, 9, 16, 17, 33, 64, 65, 96, 97, 129};
    for (int i = 0; i < LENGTH(sizes); i++) {
        Trial trial =
            make_trial((matpow_power_job){sizes[i], sizes[i] < 40 ? 9 : 2, (uint64_t[]){3}, 1,
                                          i % 2 ? MATPOW_F32 : MATPOW_F64},
                       SIGNED, i);
        CHECK_DONE(run_trial(context, &trial), trial.error);
        check_trial(&trial, 0);
        free_trial(&trial);
    }
}

static bool comparison_agrees(matpow_context *context, Trial *trial, double spoil)
{
    matpow_comparison comparison;
    CHECK_DONE(run_trial(context, trial), trial->error);
    ((double *)trial->output)[3] += spoil;
    CHECK_DONE(
        matpow_compare_power(trial->plan, trial->input, trial->output, &comparison, &trial->error),
        trial->error);
    bool cublas = matpow_has_cublas(context) && !trial->job.semiring;
    CHECK(strcmp(comparison.baseline, cublas ? "cublas" : "loop") == 0);
    return comparison.agrees;
}

TEST_ON_BOTH(a_comparison_passes_what_is_right_and_catches_what_is_not)
{
    Trial trials[] = {
        make_trial((matpow_power_job){12, 3, (uint64_t[]){5, 0, 1}, 3}, SIGNED, 1),
        make_trial((matpow_power_job){12, 1, &huge}, STOCHASTIC, 1),
        make_trial((matpow_power_job){12, 1, (uint64_t[]){5}, .semiring = "min-plus"}, LENGTHS, 1),
        typed(2, (double[]){1000.1, 1000, -1000.2, -1000.1}, (uint64_t[]){3}, MATPOW_F64),
    };
    for (int i = 0; i < LENGTH(trials); i++) {
        CHECK_THAT(comparison_agrees(context, &trials[i], 0), "case %d", i);
        CHECK_THAT(!comparison_agrees(context, &trials[i], i < 3 ? 1e-8 : 1), "case %d", i);
        free_trial(&trials[i]);
    }
}

TEST_ON_BOTH(senseless_jobs_are_refused)
{
    const uint64_t k = 5;
    const struct {
        matpow_power_job job;
        matpow_status status;
    } cases[] = {
        {{0, 1, &k, 1}, MATPOW_USAGE},
        {{2, 1, &k, 0}, MATPOW_USAGE},
        {{2, 1, &k, 1, .semiring = "*/ exit"}, MATPOW_USAGE},
        {{2, 1, &k, 1, .strategy.kernel = "none"}, MATPOW_USAGE},
        {{200, 1, &k, 1, .strategy.kernel = "unrolled"}, MATPOW_USAGE},
        {{1000000, 1, &k, 1}, MATPOW_NO_RESOURCE},
        {{INT64_MAX, INT64_MAX, &k, 1}, MATPOW_NO_RESOURCE},
    };
    for (int i = 0; i < LENGTH(cases); i++) {
        matpow_error error = {};
        CHECK(!matpow_plan_power(context, &cases[i].job, &error));
        CHECK_THAT(error.status == cases[i].status, "case %d: %s", i, error.message);
    }
}

static size_t planned_bytes(const char *device, size_t memory, int size, uint64_t k)
{
    matpow_context *context = open_or_skip((matpow_options){device, .memory = memory});
    matpow_error error = {};
    matpow_plan *plan = matpow_plan_power(
        context, &(matpow_power_job){size, 1, &k, 1, .strategy.explain_only = true}, &error);
    CHECK_DONE(plan, error);
    size_t bytes = matpow_report_of(plan)->bytes;
    matpow_free(plan);
    matpow_close(context);
    return bytes;
}

TEST_ON_BOTH(a_dense_chain_holds_five_buffers_and_three_when_memory_is_short)
{
    const char *device = matpow_device_of(context)->kind;
    const size_t buffer = sizeof(double) * 2048 * 2048, slack = buffer / 4;
    const uint64_t exponents[] = {50, 1000, huge};
    for (int i = 0; i < LENGTH(exponents); i++) {
        CHECK(planned_bytes(device, 0, 2047, exponents[i]) <= 5 * buffer + slack);
        CHECK(planned_bytes(device, 3 * buffer + slack, 2048, exponents[i]) <= 3 * buffer + slack);
    }
}
