/* Random walks, by both methods, against a dense power iteration in extended precision. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "run/plan.h"
#include "support/devices.h"

enum { MOST_NODES = 700, MOST_EDGES = 6000 };

typedef struct {
    int32_t from[MOST_EDGES], to[MOST_EDGES];
    double weights[MOST_EDGES], restart[MOST_NODES], start[MOST_NODES], scores[MOST_NODES];
    matpow_walk_job job;
    matpow_walk_input input;
    matpow_walk_result result;
    matpow_report report;
    bool one_triangle;
    int windows;
    matpow_error error;
} Case;

static Case walk;

/* Skewed, so that rows are of every length; with repeats, loops and nodes that have no way out. */
static void make_graph(int nodes, int edges, bool weighted, uint64_t seed)
{
    walk.job = (matpow_walk_job){nodes, edges, walk.from, walk.to, weighted, .damping = 0.85};
    for (int edge = 0; edge < edges; edge++) {
        walk.from[edge] = (int32_t)(random_unit(&seed) * nodes * 0.8);
        walk.to[edge] = nodes - 1 - (int32_t)(pow(random_unit(&seed), 4) * nodes);
        walk.weights[edge] = edge % 7 ? exp(20 * random_unit(&seed)) : 0;
    }
    for (int node = 0; node < nodes; node++) {
        walk.restart[node] = node % 3 ? 0 : 1 + node;
        walk.start[node] = node == nodes / 2;
    }
    walk.input = (matpow_walk_input){weighted ? walk.weights : nullptr};
}

static void typed_graph(int nodes, int edges, const int32_t (*pairs)[2])
{
    make_graph(nodes, edges, false, 0);
    for (int edge = 0; edge < edges; edge++)
        walk.from[edge] = pairs[edge][0], walk.to[edge] = pairs[edge][1];
}

static bool run_case(matpow_context *context)
{
    walk.error = (matpow_error){};
    walk.result.scores = walk.scores;
    matpow_plan *plan = matpow_plan_walk(context, &walk.job, &walk.error);
    bool done = plan && matpow_run_walk(plan, &walk.input, &walk.result, &walk.error);
    matpow_comparison comparison;
    if (done) {
        CHECK_DONE(matpow_compare_walk(plan, &walk.input, &walk.result, &comparison, &walk.error),
                   walk.error);
        CHECK_THAT(comparison.agrees, "the baseline differs by %g", comparison.max_error);
        walk.one_triangle = has_note(plan, "one triangle");
        walk.report = *matpow_report_of(plan);
    }
    matpow_free(plan);
    return done;
}

static long double share(const double *values, int node)
{
    long double sum = 0;
    for (int i = 0; i < walk.job.nodes; i++)
        sum += values ? values[i] : 1;
    return (values ? values[node] : 1) / sum;
}

static long double google[MOST_NODES][MOST_NODES];

static void fill_google()
{
    static long double sums[MOST_NODES], restart[MOST_NODES];
    memset(google, 0, sizeof google), memset(sums, 0, sizeof sums);
    for (int edge = 0; edge < walk.job.edges; edge++) {
        double weight = walk.job.weighted ? walk.weights[edge] : 1;
        google[walk.from[edge]][walk.to[edge]] += weight, sums[walk.from[edge]] += weight;
    }
    for (int j = 0; j < walk.job.nodes; j++)
        restart[j] = share(walk.input.restart, j);
    for (int i = 0; i < walk.job.nodes; i++)
        for (int j = 0; j < walk.job.nodes; j++)
            google[i][j] = sums[i] > 0 ? walk.job.damping * google[i][j] / sums[i] +
                                             (1 - walk.job.damping) * restart[j]
                                       : restart[j];
}

static const long double *iterate(const double *start, int steps)
{
    static long double x[MOST_NODES], next[MOST_NODES];
    for (int node = 0; node < walk.job.nodes; node++)
        x[node] = share(start, node);
    while (steps--) {
        memset(next, 0, sizeof next);
        for (int i = 0; i < walk.job.nodes; i++)
            for (int j = 0; j < walk.job.nodes; j++)
                next[j] += x[i] * google[i][j];
        memcpy(x, next, sizeof x);
    }
    return x;
}

static void check_scores(int steps, double tolerance)
{
    fill_google();
    const long double *expected = iterate(walk.input.start, steps);
    for (int node = 0; node < walk.job.nodes; node++)
        CHECK_THAT(fabsl(walk.scores[node] - expected[node]) <=
                       tolerance * (expected[node] + (walk.job.type == MATPOW_F32) * 1e-36),
                   "node %d has %.17g, not %.17Lg", node, walk.scores[node], expected[node]);
}

TEST_ON_BOTH(every_route_matches_a_power_iteration)
{
    const int steps[] = {0, 1, 2, 7, 50, 67};
    for (int round = 0; round < 36; round++) {
        bool square = round % 3 == 1, whole = round % 3 > 0;
        make_graph(whole         ? 41
                   : round == 12 ? MOST_NODES
                                 : 150,
                   whole       ? 200
                   : round % 2 ? 500
                               : MOST_EDGES,
                   round / 6 % 2, round);
        walk.job.strategy = square ? (matpow_strategy){MATPOW_SQUARE}
                                   : (matpow_strategy){.kernel = whole ? "panel" : "step"};
        walk.job.steps = steps[round / 3 % LENGTH(steps)];
        walk.job.type = round < 27 ? MATPOW_F64 : MATPOW_F32;
        walk.job.damping = round % 5 == 4 ? 1 : round == 6 ? 0 : 0.85;
        walk.input.restart = round % 4 == 1 ? walk.restart : nullptr;
        walk.input.start = (walk.job.has_start = round % 7 < 2) ? walk.start : nullptr;
        CHECK_DONE(run_case(context), walk.error);
        check_scores((int)walk.job.steps, round < 27 ? 1e-13 : 5e-5);
        CHECK(square ? walk.report.steps == 0 : walk.report.products == 0);
        CHECK(isnan(walk.result.saturation) != whole);
    }
}

static bool keep_rows(void *state, const void *rows, int64_t count, matpow_error *)
{
    double **next = state;
    *next = mempcpy(*next, rows, count * walk.job.nodes * sizeof **next);
    walk.windows++;
    return true;
}

static void check_whole(matpow_context *context, matpow_method method)
{
    enum { NODES = 61 };
    static double matrix[NODES][NODES];
    make_graph(NODES, 70, false, 1);
    walk.job.strategy.method = method, walk.input.restart = walk.restart;
    walk.job.steps = 6, walk.job.whole = true, walk.windows = 0;
    walk.result = (matpow_walk_result){.take_rows = keep_rows, &(double *){matrix[0]}};
    CHECK_DONE(run_case(context), walk.error);
    fill_google();
    double farthest = 0;
    for (int i = 0; i < NODES; i++) {
        double start[NODES] = {}, distance = 0;
        start[i] = 1;
        const long double *row = iterate(start, 6);
        for (int j = 0; j < NODES; j++) {
            CHECK(fabsl(matrix[i][j] - row[j]) <= 1e-14 * row[j]);
            distance += fabs((double)row[j] - walk.scores[j]) / 2;
        }
        farthest = fmax(farthest, distance);
    }
    CHECK(farthest > 1e-3 && fabs(walk.result.saturation - farthest) < 1e-14);
}

TEST_ON_BOTH(saturation_is_the_farthest_start_and_the_matrix_is_g_to_the_k)
{
    check_whole(context, MATPOW_SQUARE);
    check_whole(context, MATPOW_STEP);
    CHECK(walk.windows == 1);
    context->memory = 25000; /* less than G^K */
    check_whole(context, MATPOW_AUTO);
    CHECK(walk.windows > 2);
}

TEST_ON_BOTH(an_undirected_walk_takes_one_triangle)
{
    if (context->device->target.gpu)
        context->device->target.processors = 1; /* so that a size this small is worth the search */
    for (int weighted = 0; weighted < 2; weighted++) {
        make_graph(250, 600, weighted, 5);
        for (int edge = 0; edge < 600; edge += 2) {
            walk.from[edge + 1] = walk.to[edge], walk.to[edge + 1] = walk.from[edge];
            walk.weights[edge + 1] = walk.weights[edge] = 1 + edge % 5;
        }
        walk.job.steps = 14, walk.job.whole = true, walk.job.strategy.kernel = "tile";
        walk.input.restart = weighted ? walk.restart : nullptr;
        CHECK_DONE(run_case(context), walk.error);
        CHECK(walk.one_triangle);
        check_scores(14, 1e-13);
    }
}

TEST_ON_BOTH(a_batch_gives_each_query_its_own_walk)
{
    enum { NODES = 45, QUERIES = 21 };
    static double restarts[QUERIES][NODES], scores[QUERIES][NODES];
    for (int query = 0; query < QUERIES; query++)
        restarts[query][2 * query] = 1, restarts[query][NODES - 1] = query % 2;
    for (int round = 0; round < 4; round++) {
        make_graph(NODES, 120, round % 2, round);
        walk.job.queries = QUERIES, walk.job.steps = 9, walk.job.tolerance = round == 1 ? 1e-9 : 0;
        walk.job.strategy.kernel = round < 3 ? "panel" : "step";
        matpow_walk_input input = {walk.input.weights, restarts[0],
                                   round == 2 ? restarts[0] : nullptr, true, true};
        matpow_walk_result result = {scores[0]};
        matpow_comparison comparison;
        matpow_plan *plan = matpow_plan_walk(context, &walk.job, &walk.error);
        CHECK_DONE(plan && matpow_run_walk(plan, &input, &result, &walk.error) &&
                       matpow_compare_walk(plan, &input, &result, &comparison, &walk.error),
                   walk.error);
        CHECK(comparison.agrees && (round == 3 || matpow_report_of(plan)->launches == 2));
        for (int query = 0; query < QUERIES; query++) {
            walk.input.restart = restarts[query],
            walk.input.start = input.start ? restarts[query] : nullptr;
            memcpy(walk.scores, scores[query], sizeof scores[query]);
            check_scores((int)matpow_report_of(plan)->steps, 1e-12);
        }
        matpow_free(plan);
    }
}

TEST_ON_BOTH(thousands_of_repeats_do_not_spoil_a_long_chain)
{
    make_graph(2, 4000, true, 1);
    for (int edge = 0; edge < 4000; edge++)
        walk.from[edge] = edge % 2, walk.to[edge] = edge % 8 < 2, walk.weights[edge] = 0.1;
    walk.job.steps = 1000000000000000000, walk.job.strategy.method = MATPOW_SQUARE;
    CHECK_DONE(run_case(context), walk.error);
    CHECK(fabs(walk.scores[1] - (0.85 / 4 + 0.075)) < 1e-13);
}

static double distance_to_limit()
{
    fill_google();
    const long double *limit = iterate(nullptr, 400);
    long double distance = 0;
    for (int node = 0; node < walk.job.nodes; node++)
        distance += fabsl(walk.scores[node] - limit[node]);
    return (double)distance;
}

TEST_ON_BOTH(the_error_bound_holds_and_a_tolerance_is_reached)
{
    for (int round = 0; round < 8; round++) {
        make_graph(60, 90, round % 2, round);
        walk.job.steps = 1 << 2 * round;
        walk.job.tolerance = round < 5 ? 0 : pow(10, -6 - 3 * (round - 5));
        walk.job.strategy.method = round == 6 ? MATPOW_SQUARE : MATPOW_AUTO;
        CHECK_DONE(run_case(context), walk.error);
        CHECK(distance_to_limit() <= walk.result.error_bound);
        CHECK(round < 5 || walk.result.error_bound <= walk.job.tolerance);
    }
}

TEST_ON_BOTH(a_huge_k_is_quick_by_either_method)
{
    for (matpow_method method = MATPOW_SQUARE; method <= MATPOW_STEP; method++) {
        typed_graph(4, 4, (const int32_t[][2]){{0, 1}, {0, 2}, {1, 2}, {1, 3}});
        walk.job.steps = 1000000000000000000, walk.job.strategy.method = method;
        CHECK_DONE(run_case(context), walk.error);
        const double limit[] = {800.0 / 4849, 1140.0 / 4849, 3249.0 / 9698, 2569.0 / 9698};
        for (int node = 0; node < 4; node++)
            CHECK(fabs(walk.scores[node] - limit[node]) < 1e-15);
    }
}

TEST(a_periodic_chain_does_not_settle_and_still_gives_its_scores)
{
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    typed_graph(2, 2, (const int32_t[][2]){{0, 1}, {1, 0}});
    walk.job.damping = 1, walk.job.tolerance = 1e-10, walk.job.has_start = true,
    walk.input.start = walk.start;
    CHECK(!run_case(context) && walk.error.status == MATPOW_UNSETTLED);
    CHECK(walk.scores[1] == 1 && walk.result.residual == 2 && isnan(walk.result.error_bound));
    matpow_close(context);
}

static int greatest_divisor(int a, int b)
{
    return b ? greatest_divisor(b, a % b) : a;
}

/* From the definitions, on bit sets: a node is trapped if all that it reaches reach it back. */
static void check_classes()
{
    enum { LONGEST = 100 };
    int n = (int)walk.job.nodes, traps = 0, longest = 0, periods[32] = {};
    unsigned reach[32] = {};
    fill_google();
    for (int start = 0; start < n; start++) {
        for (unsigned step = 1, now = 1u << start, next = 0; step <= LONGEST;
             step++, now = next, next = 0) {
            for (int at = 0; at < n * n; at++)
                next |= (unsigned)(now >> at / n & 1 && google[at / n][at % n] > 0) << at % n;
            reach[start] |= next;
            periods[start] =
                next >> start & 1 ? greatest_divisor(periods[start], (int)step) : periods[start];
        }
    }
    for (int start = 0; start < n; start++) {
        bool trapped = true;
        for (int other = 0; other < n; other++)
            trapped &= !(reach[start] >> other & 1) || reach[other] >> start & 1;
        traps += trapped && __builtin_ctz(reach[start]) == start;
        longest = trapped && periods[start] > longest ? periods[start] : longest;
    }
    CHECK_THAT(walk.result.traps == traps && walk.result.period == longest,
               "%d traps and period %d, not %d and %d", (int)walk.result.traps,
               (int)walk.result.period, traps, longest);
}

TEST(an_undamped_walk_finds_its_traps_and_their_period)
{
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    uint64_t seed = 1, periodic = 0, reducible = 0;
    for (int round = 0; round < 300; round++) {
        make_graph(10, 8 + round % 6, true, round);
        for (int edge = 0; edge < walk.job.edges; edge++)
            walk.from[edge] = edge % 10, walk.to[edge] = (int32_t)(random_bits(&seed) % 10);
        walk.job.damping = 1, walk.job.steps = 1, walk.job.strategy.kernel = "step";
        memset(walk.restart + 1, 0, 9 * sizeof *walk.restart);
        walk.input.restart = round % 2 ? walk.restart : nullptr;
        CHECK_DONE(run_case(context), walk.error);
        check_classes();
        periodic += walk.result.period > 1, reducible += walk.result.traps > 1;
    }
    CHECK(periodic > 20 && reducible > 20);
    matpow_close(context);
}

TEST_ON_BOTH(graphs_with_no_edges_and_extreme_weights_walk)
{
    for (int round = 0; round < 4; round++) {
        make_graph(5, round < 2 ? 0 : 12, true, 1);
        for (int edge = 0; edge < 12; edge++)
            walk.weights[edge] = walk.from[edge] % 2 ? 1.7e308 : 5e-324;
        walk.job.steps = 9, walk.job.strategy.method = round % 2 ? MATPOW_STEP : MATPOW_SQUARE;
        CHECK_DONE(run_case(context), walk.error);
        check_scores(9, 1e-14);
    }
}

TEST_ON_BOTH(bad_walks_are_refused)
{
    for (int round = 0; round < 6; round++) {
        make_graph(9, 20, true, 1);
        walk.job.steps = 3, walk.input.restart = walk.restart;
        walk.weights[3] = round == 0 ? -1 : round == 1 ? NAN : 1;
        walk.to[5] = round == 2 ? 9 : round == 3 ? -1 : 0;
        if (round == 4)
            memset(walk.restart, 0, sizeof walk.restart);
        walk.job.damping = round == 5 ? 1.5 : 0.5;
        CHECK(!run_case(context));
        CHECK_THAT(walk.error.status == (round == 5 ? MATPOW_USAGE : MATPOW_BAD_INPUT), "%d",
                   round);
    }
}
