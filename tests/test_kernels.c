/* Every kernel in the table of families, entry by entry against extended precision. */
#include <math.h>
#include <string.h>

#include "base/integers.h"
#include "support/devices.h"
#include "support/kernels.h"
#include "support/oracle.h"

typedef struct {
    int size, count;
} Extent;

/* Awkward on purpose: stacks that end inside a block, sizes just past a tile. */
static const Extent awkward[] = {{3, 131}, {6, 67}, {13, 11}, {40, 3}, {131, 1}, {259, 1}};

typedef struct {
    matpow_context *context;
    matpow_type type;
    const uint64_t *exponents;
    int exponent_count;
    Sample sample;
    int extents; /* how many of the sizes that a kernel accepts to try */
    bool every_shape;
    int ran;
} Sweep;

static bool is_gpu(const matpow_context *context)
{
    return strcmp(matpow_device_of(context)->kind, "cuda") == 0;
}

/* False if the kernel declines the job. */
static bool try_kernel(Sweep *sweep, const char *name, Extent extent)
{
    matpow_power_job job = {extent.size,           extent.count, sweep->exponents,
                            sweep->exponent_count, sweep->type,  .strategy.kernel = name};
    Trial trial = make_trial(job, sweep->sample, extent.size);
    bool ran = run_trial(sweep->context, &trial);
    CHECK_THAT(ran || strstr(trial.error.message, "cannot do this job"), "%s: %s", name,
               trial.error.message);
    CHECK_THAT(!strstr(trial.error.message, "disagreed"), "%s", trial.error.message);
    int stochastic = sweep->sample == STOCHASTIC ? 1 : sweep->sample == COLUMN_STOCHASTIC ? 2 : 0;
    if (ran) {
        check_trial(&trial, stochastic);
        CHECK_THAT(has_note(trial.plan, "rescaled") == (stochastic != 0), "%s", name);
    }
    free_trial(&trial);
    return ran;
}

/* Middling sizes first, since they reach the most code for their time. */
static void visit_kernel(void *state, const char *name)
{
    static const int order[] = {3, 0, 2, 4, 1, 5};
    Sweep *sweep = state;
    int accepted = 0;
    for (int i = 0; i < LENGTH(order) && accepted < sweep->extents; i++)
        if (awkward[order[i]].size < 256 || !accepted)
            accepted += try_kernel(sweep, name, awkward[order[i]]);
    sweep->ran += accepted > 0;
}

static void run_sweep(Sweep sweep)
{
    for_each_kernel(is_gpu(sweep.context), sweep.every_shape, visit_kernel, &sweep);
    CHECK_THAT(sweep.ran >= 2, "only %d kernels took the job", sweep.ran);
}

static void run_sweeps(Sweep sweep)
{
    run_sweep(sweep);
    sweep.type = MATPOW_F32;
    run_sweep(sweep);
}

TEST_ON_BOTH(every_shape_is_right_on_signed_matrices)
{
    run_sweeps(
        (Sweep){context, .exponents = (uint64_t[]){5}, .sample = SIGNED, 5, .every_shape = true});
}

TEST_ON_BOTH(every_shape_keeps_the_digits_of_tiny_probabilities)
{
    run_sweeps(
        (Sweep){context, .exponents = (uint64_t[]){5}, .sample = WIDE, 1, .every_shape = true});
}

TEST_ON_BOTH(every_family_follows_a_factored_chain)
{
    run_sweeps((Sweep){context, .exponents = (uint64_t[]){15}, .sample = POSITIVE, 1});
}

TEST_ON_BOTH(every_family_keeps_rows_stochastic)
{
    run_sweeps((Sweep){context, .exponents = (uint64_t[]){129}, .sample = STOCHASTIC, 1});
}

TEST_ON_BOTH(every_family_keeps_columns_stochastic)
{
    run_sweeps((Sweep){context, .exponents = (uint64_t[]){129}, .sample = COLUMN_STOCHASTIC, 1});
}

TEST_ON_BOTH(every_family_leaves_other_matrices_as_typed)
{
    run_sweep((Sweep){context, .exponents = (uint64_t[]){129}, .sample = POSITIVE, 1});
}

TEST_ON_BOTH(every_family_delivers_a_list_of_powers)
{
    const uint64_t list[] = {7, 0, 2, 1, 7, 3, 12};
    run_sweep((Sweep){context, .exponents = list, LENGTH(list), POSITIVE, 2});
}

TEST(strips_are_right_at_their_widest)
{
    matpow_context *context = open_or_skip((matpow_options){"cuda"});
    Sweep sweep = {context, .exponents = (uint64_t[]){5}, .sample = SIGNED};
    CHECK(try_kernel(&sweep, "strip", (Extent){109, 2}));
    matpow_close(context);
}

static void check_faults(void *context, const char *name)
{
    for (int i = 0; i < LENGTH(awkward); i++) {
        matpow_power_job job = {awkward[i].size, awkward[i].count,       (uint64_t[]){5}, 1,
                                MATPOW_F32,      .strategy.kernel = name};
        Trial trial = make_trial(job, SIGNED, 1);
        size_t last = job.count * job.size * job.size - 1;
        bool accepted = run_trial(context, &trial);
        if (accepted) {
            set_input(&trial, last, NAN);
            CHECK_THAT(!run_trial(context, &trial) && trial.error.status == MATPOW_BAD_INPUT, "%s",
                       name);
            set_input(&trial, last, 1e9);
            CHECK_THAT(!run_trial(context, &trial) && trial.error.status == MATPOW_NO_ANSWER, "%s",
                       name);
            set_input(&trial, last, 0.5);
            CHECK_DONE(run_trial(context, &trial), trial.error);
            check_trial(&trial, 0);
        }
        free_trial(&trial);
        if (accepted)
            return;
    }
    /* A card may lack a unit, and some families take no real numbers. */
    CHECK_THAT(is_gpu(context) || strstr("bits limbs complex", name), "%s takes none of the sizes",
               name);
}

TEST_ON_BOTH(every_family_refuses_nan_and_overflow_and_recovers)
{
    for_each_kernel(is_gpu(context), false, check_faults, context);
}

/* The central property: staging, compiling and running gives what computing directly does. On the
 * GPU the operations are the very same; a C compiler may fuse more, so it is held to roundings. */
TEST_ON_BOTH(staging_then_running_equals_computing_directly)
{
    matpow_context *direct = open_or_skip((matpow_options){"cpu"});
    uint64_t seed = 7;
    for (int round = 0; round < 8; round++) {
        uint64_t k = 2 + random_bits(&seed) % 40;
        matpow_power_job job = {1 + round % 4,
                                37,
                                &k,
                                1,
                                round < 4 ? MATPOW_F64 : MATPOW_F32,
                                .strategy.kernel = "unrolled"};
        Trial staged = make_trial(job, POSITIVE, round);
        job.strategy.kernel = "interpreter";
        Trial computed = make_trial(job, POSITIVE, round);
        CHECK_DONE(run_trial(context, &staged), staged.error);
        CHECK_DONE(run_trial(direct, &computed), computed.error);
        double slack = is_gpu(context) ? 0 : (double)k * job.size * (round < 4 ? 0x1p-52 : 0x1p-23);
        for (int64_t i = 0; i < job.count * job.size * job.size; i++) {
            double expected = entry_of(&computed, computed.output, i);
            CHECK(fabs(entry_of(&staged, staged.output, i) - expected) <= slack * expected);
        }
        check_trial(&computed, 0);
        free_trial(&staged);
        free_trial(&computed);
    }
    matpow_close(direct);
}
