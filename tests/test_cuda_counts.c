/* What the simulator can count: each kernel's launches, bytes, sectors and bank conflicts, and the
 * whole product on cards and toolkits that are not at hand. */
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "support/devices.h"
#include "support/kernels.h"
#include "support/oracle.h"

typedef struct {
    matpow_context *context;
    const SimControl *sim;
    matpow_type type;
    int measured;
} Meter;

/* Counts a second run, which has no trial or recording in it. False if the kernel declines. */
static bool count_run(Meter *meter, const char *kernel, int size, int count, SimCounters *counters)
{
    matpow_power_job job = {size, count,       (uint64_t[]){3},
                            1,    meter->type, .strategy.kernel = kernel};
    Trial trial = make_trial(job, SIGNED, 1);
    trial.plan = matpow_plan_power(meter->context, &trial.job, &trial.error);
    bool accepted = trial.plan;
    if (accepted) {
        meter->sim->reset_counters();
        uint64_t objects = meter->sim->counters().live_objects;
        CHECK_DONE(run_trial(meter->context, &trial), trial.error);
        *counters = meter->sim->counters();
        uint64_t bytes = (uint64_t)size * size * count * (meter->type == MATPOW_F32 ? 4 : 8);
        CHECK(counters->live_objects == objects && counters->faults == 0);
        CHECK(counters->bytes_to_device == bytes &&
              counters->bytes_to_host == bytes + sizeof(unsigned));
        CHECK(counters->launches == (uint64_t)matpow_report_of(trial.plan)->launches);
        meter->measured++;
    }
    free_trial(&trial);
    return accepted;
}

#define LIMIT(count, most)                                                                         \
    CHECK_THAT((count) <= (most), "%s: " #count " is %g, over %g", kernel, (double)(count),        \
               (double)(most))

/* The schedule is the only other thing read. */
static void check_stack(const char *kernel, SimCounters counters, double bytes)
{
    LIMIT(counters.launches, 1);
    LIMIT(counters.global_stores.bytes, bytes);
    LIMIT(32 * counters.global_stores.sectors, bytes);
    LIMIT(32 * counters.global_loads.sectors, 1.1 * bytes);
}

/* Two products, each of which reads a strip of both operands for each tile. */
static void check_product(const char *kernel, SimCounters counters, int size, double value_bytes)
{
    char *rest;
    double rows = strtod(strchr(kernel, ':') + 1, &rest),
           columns = (double)strtol(rest + 1, nullptr, 10);
    double tiles = 2.0 * size * size * size * (1 / rows + 1 / columns) * value_bytes;
    double passes = 7.0 * size * size * value_bytes * (strstr(kernel, "split") ? 1 : 0.1);
    LIMIT(32 * counters.global_loads.sectors, tiles + 2 * passes);
    LIMIT(tiles, 32 * 16 * counters.global_loads.by_width[16]);
    LIMIT(counters.shared_loads.conflicts + counters.shared_stores.conflicts, 0);
    LIMIT(counters.graph_launches, 1);
}

static void check_counts(void *state, const char *kernel)
{
    Meter *meter = state;
    double bytes = meter->type == MATPOW_F32 ? 4 : 8;
    SimCounters counters;
    if (strcmp(kernel, "unrolled") == 0) {
        for (int n = 2; n <= 6; n++) {
            CHECK(count_run(meter, kernel, n, 256, &counters));
            check_stack(kernel, counters, bytes * n * n * 256);
            /* Only the copy out, which steps over the padding between matrices, may collide. */
            LIMIT(counters.shared_loads.conflicts, bytes * n * n * 256 / 128);
            LIMIT(counters.global_loads.requests, counters.global_loads.by_width[16]);
            LIMIT(counters.global_stores.requests, counters.global_stores.by_width[16]);
        }
    } else if (count_run(meter, kernel, 32, 8, &counters) && counters.launches == 1) {
        check_stack(kernel, counters, bytes * 32 * 32 * 8);
        LIMIT(counters.shared_loads.conflicts + counters.shared_stores.conflicts, 0);
    } else if (count_run(meter, kernel, 128, 1, &counters)) {
        check_product(kernel, counters, 128, strstr(kernel, "mma") ? 8 : bytes);
    } else if (count_run(meter, kernel, 256, 1, &counters)) {
        check_product(kernel, counters, 256, bytes);
    }
}

TEST(every_kernel_keeps_to_its_counts)
{
    Meter meter = {.sim = simulator_or_skip(), .context = open_or_skip((matpow_options){"cuda"})};
    for (meter.type = MATPOW_F64; meter.type <= MATPOW_F32; meter.type++)
        for_each_kernel(true, true, check_counts, &meter);
    CHECK(meter.measured > 20);
    matpow_close(meter.context);
}

/* A^2, where every float of A is `entry`, and every residue 0. */
static SimCounters count_square(Meter *meter, matpow_power_job job, const char *kernel,
                                double entry)
{
    job.exponents = (uint64_t[]){2}, job.exponent_count = 1, job.strategy.kernel = kernel;
    size_t entries = job.size * job.size;
    void *input = calloc(entries, sizeof(int64_t)), *output = calloc(entries, sizeof(int64_t));
    CHECK(input && output);
    for (size_t i = 0; i < entries && job.type == MATPOW_F32; i++)
        ((float *)input)[i] = (float)entry;
    matpow_error error = {};
    matpow_plan *plan = matpow_plan_power(meter->context, &job, &error);
    meter->sim->reset_counters();
    CHECK_DONE(plan && matpow_run_power(plan, input, output, &error), error);
    matpow_free(plan);
    free(input);
    free(output);
    return meter->sim->counters();
}

/* The tiles read `strips` bytes of chunks, once from global memory, sixteen at a time and with no
 * conflict; the passes around them read `passes` more. */
static void check_chunks(const char *kernel, SimCounters counters, double strips, double passes)
{
    LIMIT(strips, 32 * counters.global_loads.sectors);
    LIMIT(32 * counters.global_loads.sectors, 1.05 * (strips + passes));
    LIMIT(strips, 32 * 16 * counters.global_loads.by_width[16]);
    LIMIT(counters.shared_loads.requests, counters.shared_loads.by_width[16]);
    LIMIT(counters.shared_loads.conflicts + counters.shared_stores.conflicts, 0);
}

/* These also show that lengths take the narrowest form that they can. */
TEST(packed_kernels_keep_to_their_counts)
{
    Meter meter = {.sim = simulator_or_skip(), .context = open_or_skip((matpow_options){"cuda"})};
    double n = 512, strips = n * n * n * 2 / 128;
    matpow_power_job job = {(int64_t)n, .type = MATPOW_F32, "bool"};
    check_chunks("bits", count_square(&meter, job, "bits:128x128", 1), strips / 8, 4.5 * n * n);

    n = 128, strips = n * n * n * 2 / 64;
    job = (matpow_power_job){(int64_t)n, .type = MATPOW_F32, "min-plus"};
    check_chunks("shorts", count_square(&meter, job, "narrow:64x64", 9), 2 * strips, 20 * n * n);
    check_chunks("floats", count_square(&meter, job, "narrow:64x64", 0.5), 4 * strips, 20 * n * n);
    job = (matpow_power_job){(int64_t)n, .type = MATPOW_I64, .modulus = 998244353};
    check_chunks("limbs", count_square(&meter, job, "limbs:64x64", 0), 4 * strips, 24 * n * n);
    matpow_close(meter.context);
}

TEST(a_step_reads_each_edge_once_and_brings_nothing_back)
{
    enum { NODES = 512, EDGES = 16 * NODES, STEPS = 10 };
    static int32_t from[EDGES], to[EDGES];
    static double scores[NODES];
    uint64_t seed = 1;
    for (int edge = 0; edge < EDGES; edge++)
        from[edge] = (int32_t)(random_bits(&seed) % NODES), to[edge] = edge % NODES;
    const SimControl *sim = simulator_or_skip();
    matpow_context *context = open_or_skip((matpow_options){"cuda"});
    matpow_error error = {};
    matpow_walk_job job = {
        NODES, EDGES, from, to, .damping = 0.85, .steps = STEPS, .strategy.kernel = "step"};
    matpow_plan *plan = matpow_plan_walk(context, &job, &error);
    sim->reset_counters();
    CHECK_DONE(plan && matpow_run_walk(plan, nullptr, &(matpow_walk_result){scores}, &error),
               error);
    SimCounters counters = sim->counters();
    const char *kernel = "step";
    LIMIT(counters.launches, 1);
    LIMIT(counters.bytes_to_host, sizeof scores + sizeof(unsigned));
    LIMIT(counters.global_loads.bytes, (STEPS + 1) * (12 * EDGES + 100 * NODES));
    matpow_free(plan);
    matpow_close(context);
}

TEST(a_panel_stays_in_shared_memory_for_all_its_steps)
{
    enum { NODES = 96, EDGES = 4 * NODES, STEPS = 12 };
    static int32_t from[EDGES], to[EDGES];
    static double whole[NODES * NODES];
    for (int edge = 0; edge < EDGES; edge++)
        from[edge] = edge % NODES, to[edge] = (5 * edge + edge / NODES) % NODES;
    const SimControl *sim = simulator_or_skip();
    matpow_context *context = open_or_skip((matpow_options){"cuda"});
    matpow_error error = {};
    matpow_sparse_job job = {
        {NODES, 1, (uint64_t[]){STEPS}, 1, .strategy.kernel = "panel"}, EDGES, from, to};
    matpow_plan *plan = matpow_plan_sparse(context, &job, &error);
    sim->reset_counters();
    CHECK_DONE(plan && matpow_run_sparse(plan, nullptr, nullptr, whole, &error), error);
    SimCounters counters = sim->counters();
    const char *kernel = "panel";
    LIMIT(counters.launches, 2); /* the first clears the output */
    LIMIT(counters.global_stores.bytes, 2 * sizeof whole);
    LIMIT(counters.bytes_to_host, sizeof whole + sizeof(unsigned));
    matpow_free(plan);
    matpow_close(context);
}

static void check_on_card(void *context, const char *kernel)
{
    const int sizes[] = {5, 21, 70, 257};
    for (int i = 0, accepted = 0; i < LENGTH(sizes) && !accepted; i++) {
        for (matpow_type type = MATPOW_F64; type <= MATPOW_F32; type++) {
            Trial trial =
                make_trial((matpow_power_job){sizes[i], sizes[i] < 50 ? 9 : 1, (uint64_t[]){3}, 1,
                                              type, .strategy.kernel = kernel},
                           SIGNED, 1);
            bool ran = run_trial(context, &trial);
            CHECK_THAT(ran || (strstr(trial.error.message, "cannot do") &&
                               !strstr(trial.error.message, "disagreed")),
                       "%s: %s", kernel, trial.error.message);
            if (ran)
                check_trial(&trial, 0);
            accepted |= ran;
            free_trial(&trial);
        }
    }
}

/* Cards and toolkits differ in the instructions that these use. The comparison is by plain loops.
 */
static void check_packed_on_card(matpow_context *context)
{
    enum { SIZE = 67 };
    const uint64_t *cube = (uint64_t[]){3};
    const matpow_power_job jobs[] = {
        {SIZE, 1, cube, 1, MATPOW_F64, "bool", .strategy.kernel = "bits:64x64"},
        {SIZE, 1, cube, 1, MATPOW_F64, "min-plus", .strategy.kernel = "narrow:64x64"},
        {SIZE, 1, cube, 1, MATPOW_I64, .modulus = 998244353, .strategy.kernel = "limbs:64x32"}};
    static union {
        double real;
        uint64_t residue;
    } input[SIZE * SIZE], output[SIZE * SIZE];
    uint64_t seed = 1;
    for (int i = 0; i < LENGTH(jobs); i++) {
        for (int e = 0; e < SIZE * SIZE; e++)
            if (jobs[i].modulus)
                input[e].residue = random_bits(&seed) % jobs[i].modulus;
            else /* the square of these lengths is too long for shorts */
                input[e].real =
                    i ? 8000 + (int)(random_bits(&seed) % 8000) : random_bits(&seed) % 16 == 0;
        matpow_error error = {};
        matpow_comparison comparison;
        matpow_plan *plan = matpow_plan_power(context, &jobs[i], &error);
        CHECK_DONE(plan && matpow_run_power(plan, input, output, &error) &&
                       matpow_compare_power(plan, input, output, &comparison, &error),
                   error);
        CHECK_THAT(comparison.max_error == 0, "%s", jobs[i].strategy.kernel);
        matpow_free(plan);
    }
}

static void check_card(const char *card)
{
    setenv("MATPOW_SIM_CARD", card, 1);
    const SimControl *sim = simulator_or_skip();
    matpow_context *context = open_or_skip((matpow_options){"cuda"});
    for_each_kernel(true, false, check_on_card, context);
    const char *const largest[] = {"tile:128x128", "tile:128x64", "mma:128x128"};
    for (int i = 0; i < LENGTH(largest); i++)
        check_on_card(context, largest[i]);
    check_packed_on_card(context);
    matpow_close(context);
    CHECK(sim->counters().launches > 0 && sim->counters().faults == 0);
}

TEST(every_family_runs_on_a_t4)
{
    check_card("t4");
}

TEST(every_family_runs_on_an_a100)
{
    check_card("a100");
}

TEST(every_family_runs_on_an_rtx_5090)
{
    check_card("rtx5090");
}

/* An older driver makes the product pass over NVRTC 13 and find 12, here in a pip environment. */
TEST(every_family_runs_with_cuda_12_from_pip)
{
    const char *environment = getenv("MATPOW_CUDA12_ENV");
    if (!environment)
        check_skip("MATPOW_CUDA12_ENV names no environment with NVRTC 12");
    setenv("VIRTUAL_ENV", environment, 1);
    setenv("MATPOW_SIM_DRIVER", "12020", 1);
    check_card("h100");
    char *machine = matpow_describe_machine(&(matpow_error){});
    CHECK(machine && strstr(machine, "NVRTC 12."));
    free(machine);
}
