/* Closures at their edges: cycles, singular systems, rare events, huge graphs and public data. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "support/command.h"
#include "support/devices.h"

enum { MOST_EDGES = 700000, MOST_VALUES = 200001 };

static struct {
    matpow_sparse_job job;
    matpow_error error;
    int32_t from[MOST_EDGES], to[MOST_EDGES];
    double weights[MOST_EDGES], vector[MOST_VALUES], output[MOST_VALUES];
    char method[16];
} test;

static void begin(const char *semiring, int64_t nodes)
{
    test.job = (matpow_sparse_job){
        {nodes, .semiring = semiring, .series = MATPOW_CLOSURE}, 0, test.from, test.to, .width = 1};
}

static void add_edge(int from, int to, double weight)
{
    int64_t edge = test.job.edges++;
    test.from[edge] = from, test.to[edge] = to, test.weights[edge] = weight;
}

static void ask(matpow_question question, int node, double zero, double one)
{
    test.job.question = question;
    for (int i = 0; i < test.job.power.size; i++)
        test.vector[i] = i == node ? one : zero;
}

static bool close_into(matpow_context *context, matpow_method method, double *output)
{
    test.error = (matpow_error){}, test.job.power.strategy.method = method;
    matpow_plan *plan = matpow_plan_sparse(context, &test.job, &test.error);
    bool done = plan && matpow_run_sparse(plan, test.weights, test.vector, output, &test.error);
    snprintf(test.method, sizeof test.method, "%s", plan ? matpow_report_of(plan)->method : "");
    matpow_free(plan);
    return done;
}

static void expect_answer(matpow_context *context, matpow_method method)
{
    CHECK_DONE(close_into(context, method, test.output), test.error);
}

/* The nodes count from 0. */
static void expect_refusal(matpow_context *context, matpow_method method, const char *words,
                           int first, int last)
{
    CHECK(!close_into(context, method, test.output));
    CHECK_THAT(test.error.status == MATPOW_NO_ANSWER && strstr(test.error.message, words) &&
                   test.error.node > first && test.error.node <= last + 1,
               "%s", test.error.message);
}

static bool is_near(double found, double right, double tolerance)
{
    return found == right || fabs(found - right) <= tolerance * fabs(right);
}

#define BOTH_METHODS(method)                                                                       \
    for (matpow_method method = MATPOW_SQUARE; (method) <= MATPOW_STEP; (method)++)

TEST_ON_BOTH(an_edge_of_no_length_is_an_edge)
{
    const double right[] = {0, 0, 4, INFINITY, 0, 4, INFINITY, INFINITY, 0};
    begin("min-plus", 3), add_edge(0, 1, 0), add_edge(1, 2, 4), add_edge(0, 2, 9);
    BOTH_METHODS(method)
    {
        expect_answer(context, method);
        for (int i = 0; i < LENGTH(right); i++)
            CHECK(test.output[i] == right[i] && !signbit(test.output[i]));
    }
}

TEST_ON_BOTH(a_negative_cycle_is_named_and_matters_only_where_it_is_reached)
{
    begin("min-plus", 70);
    for (int node = 0; node < 69; node++)
        add_edge(node, node + 1, 2);
    add_edge(31, 30, -3);
    BOTH_METHODS(method)
    {
        for (matpow_question question = MATPOW_WHOLE; question <= MATPOW_DIAGONAL; question++) {
            ask(question, question == MATPOW_ROWS ? 5 : 50, INFINITY, 0);
            expect_refusal(context, method, "negative cycle", 30, 31);
        }
        ask(MATPOW_ROWS, 32, INFINITY, 0), expect_answer(context, method);
        CHECK(test.output[69] == 74 && test.output[31] == INFINITY);
        ask(MATPOW_COLUMNS, 29, INFINITY, 0), expect_answer(context, method);
        CHECK(test.output[0] == 58 && test.output[30] == INFINITY);
    }
    begin("max-times", 3), add_edge(0, 1, 2), add_edge(1, 2, 0.9), add_edge(2, 1, 1.2);
    BOTH_METHODS(method)
    expect_refusal(context, method, "improves", 1, 2);
}

/* Every cycle has length 0, but for the rounding of each difference. */
TEST_ON_BOTH(cycles_of_no_length_are_not_negative)
{
    enum { N = 80 };
    uint64_t seed = 1;
    double heights[N];
    begin("min-plus", N);
    for (int i = 0; i < N; i++)
        heights[i] = 10 * random_unit(&seed);
    for (int i = 0; i < N * N; i++)
        add_edge(i / N, i % N, heights[i / N] / 3 - heights[i % N] / 3);
    BOTH_METHODS(method)
    {
        expect_answer(context, method);
        for (int i = 0; i < N * N; i++)
            CHECK(fabs(test.output[i] - test.weights[i]) < 1e-13);
    }
}

/* In f32, 0.1 + 0.2 is less than 0.3, and past 2^24 whole numbers are rounded too. */
TEST_ON_BOTH(cycles_of_no_length_survive_rounding_to_f32)
{
    static const float cycles[][3] = {{0.1f, 0.2f, -0.3f}, {16777217.f, 16777221.f, -33554438.f}};
    for (int i = 0; i < LENGTH(cycles); i++) {
        begin("min-plus", 3), test.job.power.type = MATPOW_F32;
        for (int node = 0; node < 3; node++)
            add_edge(node, (node + 1) % 3, cycles[i][node]);
        BOTH_METHODS(method)
        {
            expect_answer(context, method);
            CHECK(((const float *)test.output)[1] == cycles[i][0]);
        }
    }
}

static void expect_overflow(matpow_context *context, matpow_method method)
{
    CHECK(!close_into(context, method, test.output));
    CHECK_THAT(test.error.status == MATPOW_NO_ANSWER && strstr(test.error.message, "overflows"),
               "%s", test.error.message);
}

TEST_ON_BOTH(a_path_that_overflows_is_not_taken_for_none)
{
    const char *const semirings[] = {"min-plus", "max-plus", "log"};
    for (int i = 0; i < 2 * LENGTH(semirings); i++) {
        double sign = i / 2 ? -1 : 1, heavy = sign * (i % 2 ? 3e38 : 1e308);
        begin(semirings[i / 2], 3), add_edge(0, 1, heavy), add_edge(1, 2, heavy);
        test.job.power.type = i % 2 ? MATPOW_F32 : MATPOW_F64;
        expect_overflow(context, MATPOW_SQUARE), expect_overflow(context, MATPOW_AUTO);
        for (matpow_method method = MATPOW_SQUARE; method <= MATPOW_STEP && i % 2 == 0; method++) {
            ask(MATPOW_ROWS, 0, sign * INFINITY, 0), expect_overflow(context, method);
            ask(MATPOW_COLUMNS, 1, sign * INFINITY, heavy), expect_overflow(context, method);
            ask(MATPOW_ROWS, 1, sign * INFINITY, 0), expect_answer(context, method);
        }
    }
    begin("min-plus", 4), add_edge(0, 1, 1e308), add_edge(1, 2, 1e308);
    matpow_path path;
    test.error = (matpow_error){};
    CHECK(!matpow_find_path(&test.job, test.weights, 0, 2, &path, &test.error) &&
          test.error.status == MATPOW_NO_ANSWER);
    matpow_sparse_job square = test.job;
    square.power = (matpow_power_job){4, 1, &(uint64_t){2}, 1, .semiring = "min-plus"};
    CHECK(!matpow_find_path(&square, test.weights, 0, 2, &path, &(matpow_error){}));
    add_edge(0, 2, 7);
    BOTH_METHODS(method)
    {
        expect_answer(context, method);
        CHECK(test.output[2] == 7 && test.output[3] == INFINITY);
    }
}

TEST(each_search_is_reported_as_a_step)
{
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    begin("min-plus", 5), add_edge(0, 1, 1), test.job.power.strategy.method = MATPOW_STEP;
    matpow_plan *plan = matpow_plan_sparse(context, &test.job, &test.error);
    CHECK_DONE(plan && matpow_run_sparse(plan, test.weights, nullptr, test.output, &test.error),
               test.error);
    CHECK(matpow_report_of(plan)->steps == 5);
    matpow_free(plan), matpow_close(context);
}

TEST_ON_BOTH(a_series_that_diverges_is_refused)
{
    begin(nullptr, 40), add_edge(0, 7, 1), add_edge(7, 8, 2), add_edge(8, 7, 0.6),
        add_edge(8, 9, 1);
    expect_refusal(context, MATPOW_AUTO, "diverges", 7, 8);
    BOTH_METHODS(method)
    {
        ask(MATPOW_ROWS, 0, 0, 1), expect_refusal(context, method, "diverges", 7, 8);
        ask(MATPOW_ROWS, 9, 0, 1), expect_answer(context, method);
    }
    begin("log", 2), add_edge(0, 1, -1), add_edge(1, 1, 0);
    expect_refusal(context, MATPOW_AUTO, "diverges", 1, 1);
    begin(nullptr, 3), add_edge(0, 1, -1), add_edge(1, 2, -1), add_edge(2, 1, -1);
    expect_refusal(context, MATPOW_AUTO, "singular", 1, 2);
}

/* Rounding leaves the last pivot a little to one side of 1 or the other. */
TEST(a_stochastic_matrix_has_no_closure)
{
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    for (uint64_t trial = 0, seed = 1; trial < 60; trial++) {
        int n = 2 + (int)trial;
        begin(nullptr, n);
        test.job.power.type = trial % 3 ? MATPOW_F64 : MATPOW_F32;
        for (int i = 0; i < n; i++) {
            double row[64], sum = 0;
            for (int j = 0; j < n; j++)
                sum += row[j] = trial % 2 ? random_unit(&seed) : 1;
            for (int j = 0; j < n; j++)
                add_edge(i, j, row[j] / sum);
        }
        expect_refusal(context, MATPOW_SQUARE, "diverges", 0, n - 1);
        if (trial % 3 && n < 20)
            ask(MATPOW_ROWS, 0, 0, 1), expect_refusal(context, MATPOW_STEP, "diverges", 0, n - 1);
    }
    matpow_close(context);
}

/* I - A has no pivot on its diagonal, and the series diverges. */
TEST_ON_BOTH(signs_bring_pivoting_even_within_a_stack)
{
    const double input[] = {1, -2, 4, 1, 0.5, 0.25, 0, 0.5},
                 right[] = {0, -0.25, 0.5, 0, 2, 1, 0, 2};
    matpow_plan *plan = matpow_plan_power(
        context, &(matpow_power_job){2, 2, .series = MATPOW_CLOSURE}, &test.error);
    CHECK_DONE(plan && matpow_run_power(plan, input, test.output, &test.error), test.error);
    for (int i = 0; i < LENGTH(right); i++)
        CHECK(test.output[i] == right[i]);
    matpow_free(plan);
}

/* A gambler at each node wins with this chance. The last node is the goal, and absorbs. */
static void make_ruin(int n, double chance)
{
    begin(nullptr, n);
    for (int node = 1; node < n - 1; node++)
        add_edge(node, node + 1, chance), add_edge(node, node - 1, 1 - chance);
    add_edge(0, 0, 1);
    ask(MATPOW_COLUMNS, n - 1, 0, 1);
}

TEST_ON_BOTH(rare_events_keep_their_digits)
{
    make_ruin(100, 0.125);
    BOTH_METHODS(method)
    {
        expect_answer(context, method);
        for (int node = 0; node < 100; node++)
            CHECK(is_near(test.output[node], (pow(7, node) - 1) / (pow(7, 99) - 1), 1e-13));
    }
}

/* Neither would fit as a dense matrix. One has paths too long to sum, the other too much fill. */
TEST(huge_systems_are_solved_sparse)
{
    enum { LONG = 200001, WIDE = 50000 };
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    make_ruin(LONG, 0.5), expect_answer(context, MATPOW_AUTO);
    for (int node = 0; node < LONG; node++)
        CHECK(is_near(test.output[node], node / (LONG - 1.0), 1e-6));

    uint64_t seed = 1;
    begin(nullptr, WIDE), ask(MATPOW_COLUMNS, 0, 1, 1);
    for (int edge = 0; edge < 4 * WIDE; edge++)
        add_edge(edge / 4, (int)(random_bits(&seed) % WIDE), 0.1875);
    expect_answer(context, MATPOW_AUTO);
    for (int node = 0; node < WIDE; node++)
        CHECK(is_near(test.output[node], 4, 1e-14));
    matpow_close(context);
}

/* The series diverges, and every pivot on the diagonal is 1. */
TEST(what_cannot_be_solved_sparse_is_made_dense_or_refused)
{
    enum { N = 1100 };
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    begin(nullptr, N), ask(MATPOW_COLUMNS, 0, 1, 1);
    for (int node = 0; node < N; node++)
        add_edge(node, node, 1), add_edge(node, (node + 1) % N, -4);
    expect_answer(context, MATPOW_AUTO);
    CHECK(strcmp(test.method, "square") == 0);
    for (int node = 0; node < N; node++)
        CHECK(test.output[node] == 0.25);
    CHECK(!close_into(context, MATPOW_STEP, test.output) &&
          test.error.status == MATPOW_NO_RESOURCE);
    matpow_close(context);
}

TEST(a_semiring_with_no_star_is_refused)
{
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    begin("zero=0; one=1; add=a+b; mul=a*b", 2);
    CHECK(!close_into(context, MATPOW_AUTO, test.output) && test.error.status == MATPOW_USAGE);
    matpow_close(context);
}

static FILE *open_data(const char *name, const char *suffix)
{
    char path[128];
    snprintf(path, sizeof path, "%s%s", name, suffix);
    FILE *file = fopen(need_data(path), "r");
    CHECK(file);
    return file;
}

/* Reads up to three numbers from the next line that starts with the prefix. */
static bool read_line(FILE *file, const char *prefix, double numbers[3])
{
    char line[256], *next = line + strlen(prefix);
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, prefix, strlen(prefix)) != 0)
            continue;
        for (int i = 0; i < 3; i++)
            numbers[i] = strtod(next, &next);
        return true;
    }
    return fclose(file), false;
}

static void check_ldbc(matpow_context *context, const char *name, bool undirected, int source)
{
    double read[3];
    begin("min-plus", 11), ask(MATPOW_ROWS, source, INFINITY, 0);
    for (FILE *edges = open_data(name, ".e"); read_line(edges, "", read);)
        for (int way = 0; way <= undirected; way++)
            add_edge((int)read[way], (int)read[!way], read[2]);
    BOTH_METHODS(method)
    {
        int count = 0;
        expect_answer(context, method);
        for (FILE *answers = open_data(name, "-SSSP"); read_line(answers, "", read); count++)
            CHECK(is_near(test.output[(int)read[0]], read[1], 1e-14));
        CHECK(count >= 9);
    }
}

TEST_ON_BOTH(the_ldbc_distances_are_reproduced)
{
    check_ldbc(context, "reference/ldbc/example-directed", false, 1);
    check_ldbc(context, "reference/ldbc/example-undirected", true, 2);
}

/* With no heap: each turn looks at every node and edge. */
static void plain_dijkstra(int source, double *distances)
{
    int64_t n = test.job.power.size;
    bool *done = calloc(n, sizeof *done);
    for (int node = 0; node < n; node++)
        distances[node] = node == source ? 0 : INFINITY;
    for (int nearest = source; nearest >= 0;) {
        done[nearest] = true;
        for (int edge = 0; edge < test.job.edges; edge++)
            if (test.from[edge] == nearest)
                distances[test.to[edge]] =
                    fmin(distances[test.to[edge]], distances[nearest] + test.weights[edge]);
        nearest = -1;
        for (int node = 0; node < n; node++)
            nearest = !done[node] && (nearest < 0 || distances[node] < distances[nearest])
                          ? node
                          : nearest;
    }
    free(done);
}

TEST(the_distances_of_rome_are_dijkstras)
{
    enum { N = 3353 };
    double read[3];
    begin("min-plus", N);
    for (FILE *file = open_data("graphs/rome99", ".gr"); read_line(file, "a ", read);)
        add_edge((int)read[0] - 1, (int)read[1] - 1, read[2]);
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    double *whole = malloc(sizeof(double[N][N]));
    CHECK_DONE(test.job.edges == 8870 && close_into(context, MATPOW_AUTO, whole), test.error);
    for (int64_t source = 0; source < N; source += 419) {
        plain_dijkstra((int)source, test.output);
        for (int node = 0; node < N; node++)
            CHECK(whole[source * N + node] == test.output[node]);
    }
    free(whole), matpow_close(context);
}
