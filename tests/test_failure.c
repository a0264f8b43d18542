/* Failure is orderly: each driver call and each allocation fails in turn, and the outcome is a
 * clear error or a right result, with nothing left behind. LeakSanitizer watches the host's side.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "failing_allocator.h"
#include "support/devices.h"

typedef bool Scenario(matpow_context *context, matpow_error *error);

static bool run_power(matpow_context *context, matpow_power_job job, matpow_error *error)
{
    static double input[40 * 4], output[40 * 4];
    for (int i = 0; i < LENGTH(input); i++)
        input[i] = (double[]){0.9, 0.1, 0.4, 0.6}[i % 4], output[i] = 0;
    matpow_comparison comparison;
    matpow_plan *plan = matpow_plan_power(context, &job, error);
    bool done = plan && matpow_run_power(plan, input, output, error) &&
                matpow_compare_power(plan, input, output, &comparison, error);
    matpow_free(plan);
    CHECK(!done || (comparison.agrees && fabs(output[4 * job.count - 2] - 0.8) < 1e-12));
    return done;
}

/* Padding, rescaling, a graph, an early stop and cuBLAS. */
static bool long_chain(matpow_context *context, matpow_error *error)
{
    return run_power(context,
                     (matpow_power_job){2, 1, (uint64_t[]){1 << 18}, 1, .strategy.kernel = "tile"},
                     error);
}

static bool tuned_stack(matpow_context *context, matpow_error *error)
{
    return run_power(context,
                     (matpow_power_job){2, 40, (uint64_t[]){64}, 1,
                                        .strategy = {.kernel = "unrolled", .tune = true}},
                     error);
}

static bool interpreted(matpow_context *context, matpow_error *error)
{
    return run_power(
        context, (matpow_power_job){2, 1, (uint64_t[]){64}, 1, .strategy.kernel = "interpreter"},
        error);
}

static bool stepped_walk(matpow_context *context, matpow_error *error)
{
    matpow_walk_job job = {2,    4, (int32_t[]){0, 0, 1, 1}, (int32_t[]){0, 1, 0, 1},
                           true, 1, .tolerance = 1e-3};
    matpow_walk_input input = {(double[]){9, 1, 4, 6}};
    matpow_walk_result result = {(double[2]){}};
    matpow_comparison comparison;
    matpow_plan *plan = matpow_plan_walk(context, &job, error);
    bool done = plan && matpow_run_walk(plan, &input, &result, error) &&
                matpow_compare_walk(plan, &input, &result, &comparison, error);
    matpow_free(plan);
    CHECK(!done || (comparison.agrees && fabs(result.scores[0] - 0.8) < 1e-2));
    return done;
}

/* ---- The other kinds of job, on a ring whose edges all weigh the same ---- */

enum { RING = 20 };

static matpow_sparse_job ring(matpow_power_job power, matpow_question question)
{
    static int32_t from[RING], to[RING];
    for (int i = 0; i < RING; i++)
        from[i] = i, to[i] = (i + 1) % RING;
    power.size = RING;
    return (matpow_sparse_job){power, RING, from, to, question, 1};
}

/* The weight is an array of one entry of the job's type, as are the vector's. */
static bool run_ring(matpow_context *context, matpow_sparse_job job, const void *weight,
                     matpow_error *error)
{
    static double weights[2 * RING], output[2 * RING * RING];
    size_t bytes = sizeof(double) * (job.power.type == MATPOW_C128 ? 2 : 1);
    for (int i = 0; i < RING; i++)
        memcpy((char *)weights + i * bytes, weight, bytes);
    matpow_comparison comparison;
    matpow_plan *plan = matpow_plan_sparse(context, &job, error);
    bool done = plan && matpow_run_sparse(plan, weights, weights, output, error) &&
                matpow_compare_sparse(plan, weights, weights, output, &comparison, error);
    matpow_free(plan);
    CHECK(!done || comparison.agrees);
    return done;
}

static bool close_ring(matpow_context *context, const char *semiring, matpow_method method,
                       matpow_question question, double weight, matpow_error *error)
{
    matpow_power_job job = {
        .semiring = semiring, .series = MATPOW_CLOSURE, .strategy.method = method};
    return run_ring(context, ring(job, question), &weight, error);
}

static bool searched_closure(matpow_context *context, matpow_error *error)
{
    return close_ring(context, "min-plus", MATPOW_STEP, MATPOW_WHOLE, 2, error);
}

/* The series is too slow, so the nodes are eliminated. */
static bool solved_closure(matpow_context *context, matpow_error *error)
{
    return close_ring(context, nullptr, MATPOW_STEP, MATPOW_ROWS, 0.999, error);
}

/* Its inverse is planned during the run. */
static bool signed_closure(matpow_context *context, matpow_error *error)
{
    return close_ring(context, nullptr, MATPOW_SQUARE, MATPOW_COLUMNS, -2, error);
}

static bool complex_inverse(matpow_context *context, matpow_error *error)
{
    matpow_power_job job = {
        0, 1, &(uint64_t){2}, 1, MATPOW_C128, .inverse = true, .strategy.kernel = "tile"};
    return run_ring(context, ring(job, MATPOW_DIAGONAL), (double[]){0.6, 0.8}, error);
}

static bool modular_closure(matpow_context *context, matpow_error *error)
{
    matpow_power_job job = {.type = MATPOW_I64, .modulus = 97, .series = MATPOW_CLOSURE};
    return run_ring(context, ring(job, MATPOW_WHOLE), &(int64_t){5}, error);
}

static bool sum_of_powers(matpow_context *context, matpow_error *error)
{
    matpow_power_job job = {0, 1, &(uint64_t){5}, 1, .series = MATPOW_SUM};
    return run_ring(context, ring(job, MATPOW_WHOLE), &(double){0.5}, error);
}

static bool traced_path(matpow_context *, matpow_error *error)
{
    matpow_sparse_job job = ring(
        (matpow_power_job){0, 1, &(uint64_t){RING + 3}, 1, .semiring = "min-plus"}, MATPOW_WHOLE);
    matpow_path path;
    bool done = matpow_find_path(&job, nullptr, 0, 3, &path, error);
    CHECK(!done || path.count == RING + 4);
    free(path.nodes);
    return done;
}

static bool is_fibonacci_100(const matpow_integers *integers, int64_t index, matpow_error *error)
{
    char *digits = matpow_spell_integer(integers, index, error);
    bool spelled = digits;
    CHECK(!spelled || strcmp(digits, "354224848179261915075") == 0);
    free(digits), free(integers->words);
    return spelled;
}

static bool exact_power(matpow_context *context, matpow_error *error)
{
    matpow_integers result = {};
    matpow_plan *plan = matpow_plan_power(
        context, &(matpow_power_job){2, 1, &(uint64_t){100}, 1, MATPOW_I64}, error);
    bool done = plan && matpow_run_exact(plan, (int64_t[]){1, 1, 1, 0}, nullptr, &result, error);
    matpow_free(plan);
    return done && is_fibonacci_100(&result, 1, error);
}

static bool exact_term(matpow_context *, matpow_error *error)
{
    matpow_recurrence recurrence = {2, (int64_t[]){1, 1}, (int64_t[]){0, 1}, MATPOW_I64};
    matpow_term term;
    return matpow_find_term(&recurrence, 100, &term, error) &&
           is_fibonacci_100(&term.integer, 0, error);
}

static bool expression(matpow_context *, matpow_error *error)
{
    const int32_t nodes[] = {0, 1, 0};
    matpow_automaton automaton = {2,     2,     nodes, nodes + 1, (const char *[]){"a", "b"},
                                  nodes, nodes, 1,     1};
    char *text = matpow_regex(&automaton, error);
    bool done = text;
    CHECK(!done || strcmp(text, "(ab)*") == 0);
    free(text);
    return done;
}

static matpow_error attempt(matpow_options options, Scenario *scenario)
{
    matpow_error error = {};
    matpow_context *context = matpow_open(&options, &error);
    bool done = context && scenario(context, &error);
    matpow_close(context);
    CHECK_THAT(done == (error.status == MATPOW_OK), "%s", error.message);
    CHECK_THAT(done || ((error.status == MATPOW_FAILED || error.status == MATPOW_NO_RESOURCE) &&
                        error.message[0] && !strchr(error.message, '\n')),
               "%d: %s", error.status, error.message);
    return error;
}

static void check_nothing_left(const SimControl *sim)
{
    CHECK_THAT(sim->counters().live_objects == 0 && sim->counters().faults == 0, "%s",
               sim->last_fault());
}

static void fail_each_driver_call(matpow_options options, Scenario *scenario)
{
    const SimControl *sim = simulator_or_skip();
    CHECK(attempt(options, scenario).status == MATPOW_OK); /* and fills the cache */
    int errors = 0;
    for (uint64_t n = 1; n == 1 || sim->counters().injected_failures; n++) {
        sim->reset_counters();
        sim->fail_call(n);
        errors += attempt(options, scenario).status != MATPOW_OK;
        check_nothing_left(sim);
    }
    CHECK(errors > 40);
}

TEST(each_driver_call_of_a_long_chain_can_fail)
{
    fail_each_driver_call((matpow_options){"cuda"}, long_chain);
}

TEST(each_driver_call_of_a_tuned_and_streamed_stack_can_fail)
{
    fail_each_driver_call((matpow_options){"cuda", .memory = 2000}, tuned_stack);
}

TEST(each_driver_call_of_a_walk_can_fail)
{
    fail_each_driver_call((matpow_options){"cuda"}, stepped_walk);
}

TEST(each_driver_call_of_a_closure_that_turns_into_an_inverse_can_fail)
{
    fail_each_driver_call((matpow_options){"cuda"}, signed_closure);
}

/* Planning makes thousands of small allocations in its arena, all through one line of code, so
 * past the first of them the search takes longer strides, and then returns for the last. */
static void fail_each_allocation(const char *device, Scenario *scenario)
{
    enum { EVERY = 150, STRIDES = 150, ENDLESS = 1 << 30 };
    const matpow_options options = {device};
    CHECK(attempt(options, scenario).status == MATPOW_OK);
    fail_allocation(ENDLESS);
    attempt(options, scenario);
    long total = ENDLESS - fail_allocation(0), errors = 0;
    for (long n = 1; n <= total;
         n += n < EVERY || n > total - 2 * EVERY ? 1 : smaller(EVERY, 1 + total / STRIDES)) {
        fail_allocation(n);
        errors += attempt(options, scenario).status == MATPOW_NO_RESOURCE;
    }
    CHECK(errors > 10);
}

TEST(each_allocation_can_fail_on_the_cpu)
{
    Scenario *const scenarios[] = {long_chain, interpreted, stepped_walk};
    for (int i = 0; i < LENGTH(scenarios); i++)
        fail_each_allocation("cpu", scenarios[i]);
}

TEST(each_allocation_of_a_closure_or_an_inverse_can_fail)
{
    Scenario *const scenarios[] = {searched_closure, solved_closure,  signed_closure,
                                   complex_inverse,  modular_closure, traced_path};
    for (int i = 0; i < LENGTH(scenarios); i++)
        fail_each_allocation("cpu", scenarios[i]);
}

TEST(each_allocation_of_a_sum_an_exact_job_or_an_expression_can_fail)
{
    Scenario *const scenarios[] = {sum_of_powers, exact_power, exact_term, expression};
    for (int i = 0; i < LENGTH(scenarios); i++)
        fail_each_allocation("cpu", scenarios[i]);
}

TEST(each_allocation_can_fail_on_the_gpu)
{
    const SimControl *sim = simulator_or_skip();
    Scenario *const scenarios[] = {long_chain, tuned_stack, stepped_walk};
    for (int i = 0; i < LENGTH(scenarios); i++)
        fail_each_allocation("cuda", scenarios[i]);
    check_nothing_left(sim);
}

/* `cuda` fails with the cause; `auto` takes the CPU and gives the same cause. */
static void check_unusable(const char *variable, const char *value, const char *words)
{
    setenv(variable, value, 1);
    simulator_or_skip();
    matpow_error error = attempt((matpow_options){"cuda"}, stepped_walk);
    CHECK_THAT(error.status == MATPOW_NO_RESOURCE && strstr(error.message, words), "%s",
               error.message);
    matpow_context *context = open_or_skip((matpow_options){});
    const matpow_device *device = matpow_device_of(context);
    CHECK(strcmp(device->kind, "cpu") == 0 && strstr(device->reason, words));
    matpow_close(context);
}

TEST(a_stub_library_says_so)
{
    check_unusable("MATPOW_SIM_FAIL", "cuInit:34", "stub");
}

TEST(a_mismatched_driver_says_so)
{
    check_unusable("MATPOW_SIM_FAIL", "cuInit:803", "kernel module");
}

TEST(an_old_driver_says_so)
{
    check_unusable("MATPOW_SIM_DRIVER", "11080", "too old");
}

TEST(no_device_says_so)
{
    check_unusable("MATPOW_SIM_DEVICES", "0", "no GPU");
}

TEST(a_gpu_too_full_for_a_context_says_so)
{
    check_unusable("MATPOW_SIM_FAIL", "cuDevicePrimaryCtxRetain:2", "memory is full");
}

TEST(a_gpu_too_full_for_the_job_says_so)
{
    setenv("MATPOW_SIM_MEMORY", "10000", 1);
    simulator_or_skip();
    matpow_error error = attempt((matpow_options){"cuda"}, long_chain);
    CHECK_THAT(error.status == MATPOW_NO_RESOURCE && strstr(error.message, "GPU memory"), "%s",
               error.message);
}
