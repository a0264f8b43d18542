/* Closures: every semiring, question and route, against plain sweeps of the edges. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "support/devices.h"

enum { MOST_NODES = 200, MOST_EDGES = 1600, WIDTH = 3 };

typedef struct {
    const char *name;
    double zero, one;
    char add, multiply; /* < and > choose, l is logaddexp, and p the chance of either */
    double least, most; /* of the sample's weights */
} Rules;

static const Rules semirings[] = {
    {"min-plus", INFINITY, 0, '<', '+', 0, 64},
    {"max-plus", -INFINITY, 0, '>', '+', -64, 0},
    {"max-times", 0, 1, '>', '*', 0, 1},
    {"max-min", -INFINITY, INFINITY, '>', '<', -32, 32},
    {"bool", 0, 1, '>', '<', 1, 1},
    {"log", -INFINITY, 0, 'l', '+', -8, -4},
    {"real", 0, 1, '+', '*', 0, 0.0625},
    {"real", 0, 1, '+', '*', -0.03125, 0.03125},
    {"zero=1; one=0; add=min(a,b); mul=a+b-a*b", 1, 0, '<', 'p', 0, 1},
};

static struct {
    Rules rules;
    matpow_sparse_job job;
    matpow_error error;
    int32_t from[MOST_EDGES], to[MOST_EDGES];
    double weights[MOST_EDGES], vectors[MOST_NODES * WIDTH], input[2 * MOST_NODES * MOST_NODES];
    double output[2 * MOST_NODES * MOST_NODES], matrix[MOST_NODES][MOST_NODES],
        right[MOST_NODES][MOST_NODES];
} test;

static double apply(char op, double a, double b)
{
    if (op == 'l')
        return a == -INFINITY ? b : fmax(a, b) + log1p(exp(-fabs(a - b)));
    return op == '<'   ? fmin(a, b)
           : op == '>' ? fmax(a, b)
           : op == '+' ? a + b
           : op == '*' ? a * b
                       : a + b - a * b;
}

static double step(double sum, double a, double b)
{
    return apply(test.rules.add, sum, apply(test.rules.multiply, a, b));
}

static double get(const void *array, int64_t i)
{
    return test.job.power.type == MATPOW_F32 ? ((const float *)array)[i]
                                             : ((const double *)array)[i];
}

static void set(void *array, int64_t i, double x)
{
    if (test.job.power.type == MATPOW_F32)
        ((float *)array)[i] = (float)x;
    else
        ((double *)array)[i] = x;
}

/* x = I + x A, over and over. */
static void solve_by_sweeps(int64_t n)
{
    static double next[MOST_NODES];
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++)
            test.right[i][j] = test.rules.zero;
        for (int sweep = 0, moving = 1; sweep < 200 && moving; sweep++) {
            for (int j = 0; j < n; j++)
                next[j] = i == j ? test.rules.one : test.rules.zero;
            for (int edge = 0; edge < test.job.edges; edge++)
                next[test.to[edge]] =
                    step(next[test.to[edge]], test.right[i][test.from[edge]], test.weights[edge]);
            moving = 0;
            for (int j = 0; j < n; j++)
                moving |= test.right[i][j] != next[j], test.right[i][j] = next[j];
        }
    }
}

/* With repeats, loops, and nodes that nothing leads to. Heights make lengths negative, and leave
 * those of cycles as they are. */
static void make_graph(Rules rules, matpow_type type, int n, double heights)
{
    uint64_t seed = n;
    test.rules = rules;
    test.job =
        (matpow_sparse_job){{n, .type = type, .semiring = rules.name, .series = MATPOW_CLOSURE},
                            3 * (int64_t)n,
                            test.from,
                            test.to,
                            .width = WIDTH};
    for (int i = 0; i < n * n; i++)
        test.matrix[i / n][i % n] = rules.zero;
    for (int edge = 0; edge < test.job.edges; edge++) {
        int from = test.from[edge] = (int)(random_bits(&seed) % n),
            to = test.to[edge] = (int)(random_unit(&seed) * n * 0.9);
        test.weights[edge] = rules.least +
                             (rules.most - rules.least) * (double)(random_bits(&seed) % 17) / 16 +
                             heights * (from % 7 - to % 7);
        test.matrix[from][to] = apply(rules.add, test.matrix[from][to], test.weights[edge]);
    }
    for (int i = 0; i < n * WIDTH; i++)
        set(test.vectors, i, i % 11 == 0 ? rules.one : i % 29 == 1 ? rules.most : rules.zero);
    solve_by_sweeps(n);
}

static double answer(int64_t at)
{
    int64_t n = test.job.power.size;
    matpow_question question = test.job.question;
    if (question == MATPOW_WHOLE || question == MATPOW_DIAGONAL)
        return question == MATPOW_WHOLE ? test.right[at / n % n][at % n] : test.right[at][at];
    double sum = test.rules.zero;
    for (int64_t k = 0; k < n; k++)
        sum = question == MATPOW_ROWS
                  ? step(sum, get(test.vectors, at / n * n + k), test.right[k][at % n])
                  : step(sum, get(test.vectors, k * WIDTH + at % WIDTH), test.right[at / WIDTH][k]);
    return sum;
}

/* Each entry to its own last digits, unless there are signs or logarithms. */
static void check_output(int64_t count)
{
    double tolerance = test.job.power.type == MATPOW_F32 ? 1e-5 : 1e-13,
           floor = test.rules.least < 0 ? 1 : 1e-30;
    for (int64_t at = 0; at < count; at++) {
        double found = get(test.output, at), right = answer(at);
        CHECK_THAT(found == right || fabs(found - right) < tolerance * fmax(fabs(right), floor),
                   "%s, n = %lld, question %d, method %d: entry %lld is %.17g, not %.17g",
                   test.rules.name, (long long)test.job.power.size, test.job.question,
                   test.job.power.strategy.method, (long long)at, found, right);
    }
}

static void check_dense(matpow_context *context, int count, const char *kernel)
{
    matpow_power_job job = test.job.power;
    int64_t n = job.size;
    job.count = count, job.strategy.kernel = kernel;
    for (int64_t i = 0; i < count * n * n; i++)
        set(test.input, i, test.matrix[i / n % n][i % n]);
    matpow_plan *plan = matpow_plan_power(context, &job, &test.error);
    CHECK_DONE(plan && matpow_run_power(plan, test.input, test.output, &test.error), test.error);
    check_output(count * n * n);
    matpow_free(plan);
}

static void check_sparse(matpow_context *context, matpow_question question, matpow_method method)
{
    int64_t n = test.job.power.size;
    test.job.question = question, test.job.power.strategy.method = method;
    matpow_plan *plan = matpow_plan_sparse(context, &test.job, &test.error);
    CHECK_DONE(plan &&
                   matpow_run_sparse(plan, test.weights, test.vectors, test.output, &test.error),
               test.error);
    check_output(question == MATPOW_WHOLE ? n * n : question == MATPOW_DIAGONAL ? n : n * WIDTH);
    matpow_comparison comparison;
    CHECK_DONE(matpow_compare_sparse(plan, test.weights, test.vectors, test.output, &comparison,
                                     &test.error),
               test.error);
    CHECK_THAT(comparison.agrees, "%s: %g > %g", test.rules.name, comparison.max_error,
               comparison.tolerance);
    set(test.output, 0, get(test.output, 0) == 0.5 ? 0.25 : 0.5);
    CHECK(question == MATPOW_DIAGONAL ||
          (matpow_compare_sparse(plan, test.weights, test.vectors, test.output, &comparison,
                                 &test.error) &&
           !comparison.agrees));
    matpow_free(plan);
}

TEST_ON_BOTH(every_semiring_closes_dense_stacks)
{
    for (int i = 0; i < LENGTH(semirings); i++) {
        make_graph(semirings[i], i % 2 ? MATPOW_F32 : MATPOW_F64, 67, 0);
        check_dense(context, 1 + i % 2, nullptr);
    }
}

TEST_ON_BOTH(closures_of_awkward_sizes)
{
    static const int sizes[] = {1, 2, 13, 17, 64, 131, 192};
    for (int i = 0; i < LENGTH(sizes); i++) {
        make_graph(semirings[0], MATPOW_F64, sizes[i], 9);
        check_dense(context, 1, "tile");
        make_graph(semirings[6], MATPOW_F64, sizes[i], 0);
        check_dense(context, 1, nullptr);
    }
}

TEST(closures_suit_a_card_with_no_fast_tensor_cores)
{
    setenv("MATPOW_SIM_CARD", "t4", 1);
    simulator_or_skip();
    matpow_context *context = open_or_skip((matpow_options){"cuda"});
    make_graph(semirings[6], MATPOW_F64, 131, 0);
    check_dense(context, 1, nullptr);
    matpow_close(context);
}

TEST(closures_need_no_compiler)
{
    setenv("PATH", check_folder(), 1);
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    for (int i = 0; i < LENGTH(semirings); i++) {
        make_graph(semirings[i], MATPOW_F64, 21, 0);
        check_dense(context, 2, nullptr);
    }
    matpow_close(context);
}

TEST(every_question_by_every_route)
{
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    for (int i = 0; i <= LENGTH(semirings); i++) {
        Rules rules = semirings[i % LENGTH(semirings)];
        bool chooses = rules.add == '<' || rules.add == '>';
        make_graph(rules, i % 2 ? MATPOW_F32 : MATPOW_F64, 45, i == LENGTH(semirings) ? 9 : 0);
        for (matpow_question question = MATPOW_WHOLE; question <= MATPOW_DIAGONAL; question++) {
            check_sparse(context, question, MATPOW_SQUARE);
            if (chooses || question == MATPOW_ROWS || question == MATPOW_COLUMNS)
                check_sparse(context, question, MATPOW_STEP);
        }
    }
    matpow_close(context);
}

static double weigh_path(matpow_path path)
{
    double weight = test.rules.one;
    for (int64_t i = 1; i < path.count; i++)
        weight = apply(test.rules.multiply, weight, test.matrix[path.nodes[i - 1]][path.nodes[i]]);
    return path.count ? weight : test.rules.zero;
}

/* `test.right` has the weights of the best paths. */
static void check_paths(int64_t fewest, int64_t most)
{
    int64_t n = test.job.power.size;
    for (int32_t to = 0; to < n; to++) {
        matpow_path path;
        CHECK_DONE(matpow_find_path(&test.job, test.weights, 1, to, &path, &test.error),
                   test.error);
        double weight = weigh_path(path), right = test.right[1][to];
        CHECK_THAT(weight == right || fabs(weight - right) < 1e-14, "%s: %g, not %g",
                   test.rules.name, weight, right);
        CHECK(!path.count || (path.nodes[0] == 1 && path.nodes[path.count - 1] == to &&
                              path.count > fewest && path.count <= most + 1));
        free(path.nodes);
    }
}

static void take_steps(int k, bool at_most)
{
    int64_t n = test.job.power.size;
    double *x = test.right[1], *next = test.right[0];
    for (int j = 0; j < n; j++)
        x[j] = j == 1 ? test.rules.one : test.rules.zero;
    while (k--) {
        for (int j = 0; j < n; j++)
            next[j] = at_most ? x[j] : test.rules.zero;
        for (int edge = 0; edge < test.job.edges; edge++)
            next[test.to[edge]] = step(next[test.to[edge]], x[test.from[edge]], test.weights[edge]);
        memcpy(x, next, n * sizeof *x);
    }
}

TEST(paths_have_the_weight_of_their_entry)
{
    static const int chosen[] = {0, 1, 2, 3, 4, 8, 0};
    for (int i = 0; i < LENGTH(chosen); i++) {
        make_graph(semirings[chosen[i]], MATPOW_F64, 40, i == 6 ? 9 : 0);
        check_paths(0, 39);
        for (uint64_t k = 0; k < 8; k += 1 + k) {
            test.job.power.exponents = &k, test.job.power.exponent_count = 1;
            test.job.power.series = MATPOW_POWER;
            take_steps((int)k, false), check_paths((int64_t)k, (int64_t)k);
            test.job.power.series = MATPOW_SUM;
            take_steps((int)k, true), check_paths(0, (int64_t)k);
        }
    }
    test.job.power.exponents = &(uint64_t){1000000000000}, test.job.power.series = MATPOW_POWER;
    CHECK(!matpow_find_path(&test.job, test.weights, 0, 1, &(matpow_path){}, &test.error) &&
          test.error.status == MATPOW_NO_RESOURCE);
}
