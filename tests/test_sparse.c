/* Powers of sparse matrices: every question by every route, against dense loops. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "run/plan.h"
#include "support/devices.h"

enum { MOST_NODES = 160, MOST_EDGES = 1200, MOST_RESULTS = 5, MOST_WIDTH = 19 };
typedef long double Square[MOST_NODES][MOST_NODES];

static struct {
    int32_t from[MOST_EDGES], to[MOST_EDGES];
    double weights[MOST_EDGES], vectors[MOST_NODES * MOST_WIDTH];
    double output[MOST_RESULTS * MOST_NODES * MOST_NODES];
    matpow_sparse_job job;
    matpow_error error;
    char method[16];
    bool shortest; /* min-plus */
} test;

/* Several pieces, some nodes that nothing leads to or from, repeats, and one long row. */
static void make_graph(int nodes, int edges, uint64_t seed)
{
    test.job = (matpow_sparse_job){{nodes}, edges, test.from, test.to};
    for (int edge = 0; edge < edges; edge++) {
        int piece = edge % 5 == 4 ? 1 + edge % 3 : 0, members = nodes / 4;
        test.from[edge] = piece + 4 * (edge % 7 ? (int)(random_unit(&seed) * members * 0.9) : 0);
        test.to[edge] = piece + 4 * (members - 1 - (int)(random_unit(&seed) * members * 0.8));
        test.weights[edge] = (double)(random_bits(&seed) % 15) / 64 - (seed % 3 ? 0 : 0.125);
    }
}

static long double combine(long double sum, long double a, long double b)
{
    return test.shortest ? fmin((double)sum, (double)a + (double)b) : sum + a * b;
}

/* With `sizes`, of the magnitudes, which bound the rounding. */
static void dense_power(Square x, uint64_t k, bool sizes)
{
    static Square next;
    int64_t n = test.job.power.size;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            x[i][j] = test.shortest ? (i == j ? 0 : INFINITY) : i == j;
    while (k--) {
        for (int i = 0; i < n * n; i++)
            next[i / n][i % n] = test.shortest ? INFINITY : 0;
        for (int edge = 0; edge < test.job.edges; edge++)
            for (int j = 0; j < n; j++)
                next[test.from[edge]][j] = combine(
                    next[test.from[edge]][j], sizes ? fabs(test.weights[edge]) : test.weights[edge],
                    x[test.to[edge]][j]);
        memcpy(x, next, sizeof next);
    }
}

static long double answer(Square x, int64_t at)
{
    int64_t n = test.job.power.size, width = test.job.width;
    if (test.job.question == MATPOW_WHOLE || test.job.question == MATPOW_DIAGONAL)
        return test.job.question == MATPOW_WHOLE ? x[at / n][at % n] : x[at][at];
    long double sum = test.shortest ? INFINITY : 0;
    for (int k = 0; k < n; k++)
        sum = test.job.question == MATPOW_ROWS
                  ? combine(sum, get_value(test.vectors, test.job.power.type, at / n * n + k),
                            x[k][at % n])
                  : combine(sum, x[at / width][k],
                            get_value(test.vectors, test.job.power.type, k * width + at % width));
    return sum;
}

static bool run_job(matpow_context *context)
{
    test.error = (matpow_error){};
    memset(test.output, 0xff, sizeof test.output);
    matpow_plan *plan = matpow_plan_sparse(context, &test.job, &test.error);
    bool done =
        plan && matpow_run_sparse(plan, test.weights, test.vectors, test.output, &test.error);
    matpow_comparison comparison;
    if (done) {
        CHECK_DONE(matpow_compare_sparse(plan, test.weights, test.vectors, test.output, &comparison,
                                         &test.error),
                   test.error);
        CHECK_THAT(comparison.agrees, "the baseline differs by %g", comparison.max_error);
        strncpy(test.method, matpow_report_of(plan)->method, sizeof test.method - 1);
    }
    matpow_free(plan);
    return done;
}

static void check_job(matpow_context *context)
{
    static Square exact, sizes;
    const matpow_power_job *power = &test.job.power;
    matpow_question question = test.job.question;
    int64_t values = power->size * (question == MATPOW_WHOLE      ? power->size
                                    : question == MATPOW_DIAGONAL ? 1
                                                                  : test.job.width);
    for (int i = 0; i < MOST_NODES * MOST_WIDTH; i++)
        set_value(test.vectors, power->type, i, i % 11 / 8.0);
    CHECK_DONE(run_job(context), test.error);
    for (int result = 0; result < power->exponent_count; result++) {
        dense_power(exact, power->exponents[result], false);
        dense_power(sizes, power->exponents[result], true);
        double slack = test.shortest ? 0
                                     : 16 * (power->exponents[result] + 1.0) *
                                           type_facts(power->type)->epsilon;
        for (int64_t at = 0; at < values; at++) {
            long double found = get_value(test.output, power->type, result * values + at),
                        wanted = answer(exact, at);
            CHECK_THAT(found == wanted || fabsl(found - wanted) <= slack * answer(sizes, at),
                       "question %d by %s: entry %d is %Lg, not %Lg", question, test.method,
                       (int)at, found, wanted);
        }
    }
}

static void ask_everything(matpow_context *context, matpow_method method, int nodes)
{
    const uint64_t list[MOST_RESULTS] = {4, 0, 1, 7, 4};
    for (int round = 0; round < 12; round++) {
        make_graph(nodes + round % 4, 6 * nodes, round);
        test.shortest = round >= 8;
        test.job.power = (matpow_power_job){test.job.power.size,
                                            1,
                                            list,
                                            round / 4 == 1 ? 1 : MOST_RESULTS,
                                            round / 4 == 1 ? MATPOW_F32 : MATPOW_F64,
                                            test.shortest ? "min-plus" : nullptr,
                                            .strategy.method = method};
        test.job.question = (matpow_question)(round % 4);
        test.job.width = (int[]){1, 3, MOST_WIDTH}[round % 3];
        check_job(context);
        CHECK(strcmp(test.method, method == MATPOW_STEP ? "step" : "square") == 0);
    }
}

TEST_ON_BOTH(every_question_is_answered_by_steps)
{
    ask_everything(context, MATPOW_STEP, 80);
}

TEST_ON_BOTH(every_question_is_answered_by_squaring)
{
    ask_everything(context, MATPOW_SQUARE, 12);
}

TEST(panels_too_long_for_shared_memory_take_a_launch_a_step)
{
    matpow_context *context = open_or_skip((matpow_options){"cuda"});
    context->device->target.shared_per_block = 64;
    ask_everything(context, MATPOW_STEP, 120);
    make_graph(24, 60, 1); /* and long runs of steps are loops */
    test.job.power = (matpow_power_job){24,
                                        1,
                                        (uint64_t[]){333, 3, 140},
                                        3,
                                        .semiring = "min-plus",
                                        .strategy.method = MATPOW_STEP};
    test.job.question = MATPOW_COLUMNS, test.job.width = 2;
    check_job(context);
    matpow_close(context);
}

/* A ring, so that the answer is known at a size where threads share a panel. */
TEST(a_long_vector_is_shared_between_threads)
{
    enum { NODES = 200000, STEPS = 9 };
    static int32_t from[NODES], to[NODES];
    static double x[NODES], y[NODES];
    for (int node = 0; node < NODES; node++)
        from[node] = node, to[node] = (node + 7) % NODES, x[node] = node;
    matpow_context *context = open_or_skip((matpow_options){"cpu", .threads = 3});
    matpow_error error = {};
    matpow_sparse_job job = {
        {NODES, 1, (uint64_t[]){STEPS}, 1}, NODES, from, to, MATPOW_COLUMNS, 1};
    matpow_plan *plan = matpow_plan_sparse(context, &job, &error);
    CHECK_DONE(plan && matpow_run_sparse(plan, nullptr, x, y, &error), error);
    CHECK(matpow_report_of(plan)->launches > STEPS);
    for (int node = 0; node < NODES; node++)
        CHECK(y[node] == (node + 7 * STEPS) % NODES);
    matpow_free(plan);
    matpow_close(context);
}

TEST(a_middling_exponent_is_begun_by_steps_and_ended_by_squaring)
{
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    test.job =
        (matpow_sparse_job){{MOST_NODES, 1, (uint64_t[]){256}, 1}, MOST_NODES, test.from, test.to};
    for (int node = 0; node < MOST_NODES; node++)
        test.from[node] = node, test.to[node] = (node + 1) % MOST_NODES,
        test.weights[node] = 1 + node % 3 / 64.0;
    context->device->target.processors = 1;
    check_job(context);
    CHECK_THAT(strcmp(test.method, "mixed") == 0, "%s", test.method);
    matpow_close(context);
}

TEST_ON_BOTH(steps_refuse_what_has_no_answer)
{
    memcpy(test.from, (int32_t[]){0, 0, 1}, 12), memcpy(test.to, (int32_t[]){0, 1, 0}, 12);
    const struct {
        double weight;
        uint64_t k;
        matpow_status status;
    } cases[] = {{1, 77, MATPOW_OK},
                 {NAN, 0, MATPOW_BAD_INPUT},
                 {1e200, 5, MATPOW_NO_ANSWER},
                 {1, 1 << 21, MATPOW_USAGE}};
    for (int i = 0; i < LENGTH(cases); i++) {
        test.weights[0] = test.weights[1] = 1, test.weights[2] = cases[i].weight;
        test.job = (matpow_sparse_job){
            {2, 1, &cases[i].k, 1, .strategy.method = MATPOW_STEP}, 3, test.from, test.to};
        CHECK(!run_job(context) || test.output[1] == 5527939700884757);
        CHECK_THAT(test.error.status == cases[i].status, "case %d: %s", i, test.error.message);
    }
}

/* Nodes 0 to 2 are a chain, node 3 is empty, and node 4 is empty too or else drains half into it.
 */
static void check_long_chain(matpow_context *context, bool by_columns, bool drains, uint64_t k)
{
    const double weights[] = {.7, .2, .1, .3, .4, .3, .1, .3, .6, .5, .5};
    for (int edge = 0; edge < LENGTH(weights); edge++)
        test.from[edge] = edge < 9 ? edge / 3 : 4,
        test.to[edge] = edge < 9 ? edge % 3 : 3 * (edge - 9);
    memcpy(test.weights, weights, sizeof weights);
    test.job = (matpow_sparse_job){
        {5, 1, &k, 1, .strategy.method = k < 1 << 20 ? MATPOW_STEP : MATPOW_AUTO},
        drains ? 11 : 9,
        by_columns ? test.to : test.from,
        by_columns ? test.from : test.to};
    CHECK_DONE(run_job(context), test.error);
    CHECK_THAT(fabs(test.output[0] - 15.0 / 38) < 1e-15, "%.17g", test.output[0]);
    CHECK(fabs(test.output[20] - drains * 7.5 / 38) < 1e-15 && test.output[18] == 0);
    matpow_entries entries = {};
    CHECK(matpow_sparse_entries(&test.job, weights, 25, &entries, &(matpow_error){}) != drains);
    CHECK(drains || fabs(*(double *)entries.values - 15.0 / 38) < 1e-15);
    free(entries.from), free(entries.to), free(entries.values);
}

TEST_ON_BOTH(long_chains_with_empty_rows_do_not_drift)
{
    const uint64_t huge = 1000000000000000000;
    check_long_chain(context, false, true, huge);
    for (int by_columns = 0; by_columns < 2; by_columns++) {
        check_long_chain(context, by_columns, false, huge);
        check_long_chain(context, by_columns, false, 3000);
    }
}

TEST(a_power_kept_sparse_has_exactly_the_entries_that_are_not_zero)
{
    static Square exact;
    static uint64_t exponent;
    for (uint64_t k = 0; k < 12; k++) {
        make_graph(120, 90, k);
        test.shortest = k % 3 == 2;
        exponent = k % 6;
        test.job.power = (matpow_power_job){120, 1, &exponent, 1,
                                            .semiring = test.shortest ? "min-plus" : nullptr};
        matpow_entries entries;
        CHECK_DONE(matpow_sparse_entries(&test.job, test.weights, 10000, &entries, &test.error),
                   test.error);
        dense_power(exact, k % 6, false);
        int64_t next = 0;
        for (int at = 0; at < 120 * 120; at++) {
            if (exact[at / 120][at % 120] == (test.shortest ? INFINITY : 0))
                continue;
            CHECK(next < entries.count && entries.from[next] * 120 + entries.to[next] == at);
            CHECK(((double *)entries.values)[next++] == exact[at / 120][at % 120]);
        }
        CHECK(next == entries.count);
        free(entries.from), free(entries.to), free(entries.values);
    }
    CHECK(!matpow_sparse_entries(&test.job, test.weights, 3, &(matpow_entries){}, &test.error));
    CHECK(test.error.status == MATPOW_NO_RESOURCE);
}

static bool record_progress(void *state, double share)
{
    double *latest = state;
    CHECK(share >= *latest && share <= 1);
    *latest = share;
    return true;
}

/* A^2 overflows in a corner that no cycle reads, and rows of unequal length share a slice. */
TEST_ON_BOTH(an_overflow_stays_in_the_rows_that_read_it)
{
    const int32_t from[] = {0, 0, 1, 3, 4, 2, 2}, to[] = {1, 3, 2, 2, 0, 2, 5};
    const double weights[] = {1e200, 1, 1e200, 1, 1, 0.5, 1};
    matpow_sparse_job job = {{6, 1, (uint64_t[]){4}, 1, .strategy.method = MATPOW_STEP},
                             LENGTH(from),
                             from,
                             to,
                             MATPOW_DIAGONAL};
    matpow_error error = {};
    matpow_plan *plan = matpow_plan_sparse(context, &job, &error);
    double diagonal[6];
    CHECK_DONE(plan && matpow_run_sparse(plan, weights, nullptr, diagonal, &error), error);
    for (int node = 0; node < 6; node++)
        CHECK(diagonal[node] == (node == 2 ? 0.0625 : 0));
    matpow_free(plan);
}

TEST_ON_BOTH(a_long_run_tells_its_progress)
{
    double latest = 0;
    matpow_context *watched = open_or_skip(
        (matpow_options){matpow_device_of(context)->kind, .progress = record_progress, &latest});
    watched->device->target.clock = 1e3; /* so that a small job is predicted to be long */
    make_graph(40, 200, 1);
    test.job.power = (matpow_power_job){40, 1, (uint64_t[]){7}, 1, .strategy.kernel = "tile"};
    check_job(watched);
    CHECK(latest > 0.9);
    matpow_close(watched);
}
