/* Every semiring in every family on both devices, against plain loops that know no formulas. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "support/devices.h"
#include "support/kernels.h"

typedef long double Wide;
typedef struct Rules Rules;

struct Rules {
    const char *name;
    matpow_type type;
    Wide zero, one;
    Wide (*step)(const Rules *rules, Wide sum, Wide a, Wide b);
    double least, most; /* samples are quarters in this range, or the zero */
    uint64_t modulus;
    double roundings; /* that an entry may be off by */
};

#define STEP(name, formula)                                                                        \
    static Wide name(const Rules *rules, Wide sum, Wide a, Wide b)                                 \
    {                                                                                              \
        (void)rules;                                                                               \
        return formula;                                                                            \
    }

/* clang-format off */
STEP(real, sum + a * b)
STEP(shortest, a + b < sum ? a + b : sum)
STEP(longest, a + b > sum ? a + b : sum)
STEP(likeliest, a * b > sum ? a * b : sum)
STEP(widest, a > sum && b > sum ? (a < b ? a : b) : sum)
STEP(reachable, sum || (a && b))
STEP(logarithmic, log(exp((double)sum) + exp((double)(a + b))))
STEP(clipped, a + b - 1 > sum ? a + b - 1 : sum)
STEP(modular, (uint64_t)(((unsigned __int128)(uint64_t)a * (uint64_t)b + (uint64_t)sum) % rules->modulus))
/* clang-format on */

static const Rules table[] = {
    {"real", MATPOW_F64, 0, 1, real, -1, 1},
    {"min-plus", MATPOW_F32, INFINITY, 0, shortest, -3, 40},
    {"max-plus", MATPOW_F64, -INFINITY, 0, longest, -40, 3},
    {"max-times", MATPOW_F32, 0, 1, likeliest, 0, 1.5},
    {"max-min", MATPOW_F64, -INFINITY, INFINITY, widest, -50, 50},
    {"bool", MATPOW_F32, 0, 1, reachable, 1, 1},
    {"log", MATPOW_F64, -INFINITY, 0, logarithmic, -20, 3, .roundings = 200},
    {"zero=0; one=1; add=max(a,b); mul=max(a + b - 1, 0)", MATPOW_F64, 0, 1, clipped, 0.5, 1},
    {nullptr, MATPOW_I64, 0, 1, modular, .modulus = 998244353},
    {nullptr, MATPOW_I64, 0, 1, modular, .modulus = 9223372036854775806},
};

enum { LARGEST = 70, MOST_ENTRIES = 3 * LARGEST * LARGEST };

static struct {
    const Rules *rules;
    matpow_context *context;
    matpow_sparse_job job;
    Wide matrix[MOST_ENTRIES], power[MOST_ENTRIES], vectors[MOST_ENTRIES];
    int64_t input[MOST_ENTRIES], output[4 * MOST_ENTRIES], x[MOST_ENTRIES];
    int32_t from[MOST_ENTRIES], to[MOST_ENTRIES];
    int ran;
} test;

static void put(void *array, matpow_type type, int64_t i, Wide value)
{
    if (type == MATPOW_F32)
        memcpy((float *)array + i, &(float){(float)value}, sizeof(float));
    else if (type == MATPOW_F64)
        memcpy((double *)array + i, &(double){(double)value}, sizeof(double));
    else
        ((int64_t *)array)[i] = (int64_t)value;
}

static Wide found_at(int64_t i)
{
    float single;
    double twice;
    memcpy(&single, (float *)test.output + i, sizeof single);
    memcpy(&twice, test.output + i, sizeof twice);
    matpow_type type = test.rules->type;
    return type == MATPOW_F32 ? single : type == MATPOW_F64 ? twice : (Wide)test.output[i];
}

/* Half the residues are the largest, which is the worst case for a lazy sum. */
static Wide sample(uint64_t *seed, double density)
{
    const Rules *rules = test.rules;
    if (rules->modulus)
        return random_bits(seed) % 2 ? rules->modulus - 1 : random_bits(seed) % rules->modulus;
    double value = rules->least + random_unit(seed) * (rules->most - rules->least);
    return random_unit(seed) < density ? round(4 * value) / 4 : rules->zero;
}

/* x A^k or x (I + ... + A^k), by k steps from the rows x that `power` holds. */
static void take_steps(const Wide *matrix, int rows, uint64_t k)
{
    static Wide first[MOST_ENTRIES], next[MOST_ENTRIES];
    const Rules *rules = test.rules;
    int n = (int)test.job.power.size;
    memcpy(first, test.power, rows * n * sizeof *first);
    while (k--) {
        for (int i = 0; i < rows * n; i++) {
            next[i] = test.job.power.series == MATPOW_SUM ? first[i] : rules->zero;
            for (int j = 0; j < n; j++)
                next[i] =
                    rules->step(rules, next[i], test.power[i / n * n + j], matrix[j * n + i % n]);
        }
        memcpy(test.power, next, rows * n * sizeof *next);
    }
}

static void raise_whole(const Wide *matrix, uint64_t k)
{
    int n = (int)test.job.power.size;
    for (int i = 0; i < n * n; i++)
        test.power[i] = i / n == i % n ? test.rules->one : test.rules->zero;
    take_steps(matrix, n, k);
}

static void check_entry(const matpow_plan *plan, int64_t at, Wide wanted)
{
    const Rules *rules = test.rules;
    Wide found = found_at(at), epsilon = rules->type == MATPOW_F32 ? 0x1p-23 : 0x1p-52;
    CHECK_THAT(found == wanted || fabsl(found - wanted) <= rules->roundings * epsilon,
               "%s modulo %llu by %s, n = %d: entry %d is %.20Lg, not %.20Lg", rules->name,
               (unsigned long long)rules->modulus, matpow_report_of(plan)->choice,
               (int)test.job.power.size, (int)at, found, wanted);
}

/* False if the kernel declines the job. */
static bool check_dense(const char *kernel, int n, int count)
{
    matpow_power_job *job = &test.job.power;
    job->size = n, job->count = count, job->strategy.kernel = kernel;
    uint64_t seed = n;
    for (int i = 0; i < count * n * n; i++)
        put(test.input, job->type, i, test.matrix[i] = sample(&seed, n < 8 ? 0.6 : 0.08));
    matpow_error error = {};
    matpow_plan *plan = matpow_plan_power(test.context, job, &error);
    if (!plan && strstr(error.message, "cannot do this job"))
        return false;
    CHECK_DONE(plan && matpow_run_power(plan, test.input, test.output, &error), error);
    for (int result = 0; result < job->exponent_count * count; result++) {
        raise_whole(test.matrix + result % count * n * n, job->exponents[result / count]);
        for (int i = 0; i < n * n; i++)
            check_entry(plan, result * n * n + i, test.power[i]);
    }
    matpow_comparison comparison;
    CHECK_DONE(matpow_compare_power(plan, test.input, test.output, &comparison, &error), error);
    CHECK_THAT(comparison.agrees, "%s: the comparison disagrees", kernel);
    matpow_free(plan);
    return true;
}

static void check_family(void *, const char *kernel)
{
    test.ran += check_dense(kernel, 37, 2) || check_dense(kernel, 13, 11) ||
                check_dense(kernel, 2, 67) || check_dense(kernel, LARGEST, 1);
}

static void begin(matpow_context *context, const Rules *rules, matpow_series series,
                  const uint64_t *exponents, int count)
{
    test.context = context, test.rules = rules, test.ran = 0;
    test.job = (matpow_sparse_job){
        {.exponents = exponents, count, rules->type, rules->name, rules->modulus, series}};
}

static bool on_gpu(const matpow_context *context)
{
    return strcmp(matpow_device_of(context)->kind, "cuda") == 0;
}

TEST_ON_BOTH(every_family_serves_every_semiring)
{
    for (const Rules *rules = table + 1; rules < table + LENGTH(table); rules++) {
        begin(context, rules, MATPOW_POWER, (uint64_t[]){5}, 1);
        for_each_kernel(on_gpu(context), false, check_family, nullptr);
        CHECK_THAT(test.ran >= 3, "only %d families take %s", test.ran, rules->name);
    }
}

TEST_ON_BOTH(sums_are_powers_of_pairs)
{
    const int rows[] = {0, 1, 6, 8};
    for (int i = 0; i < LENGTH(rows); i++) {
        begin(context, &table[rows[i]], MATPOW_SUM, (uint64_t[]){6, 0, 1, 3}, 4);
        CHECK(check_dense("tile", 13, 2) && check_dense(nullptr, 2, 3));
        begin(context, &table[rows[i]], MATPOW_SUM, (uint64_t[]){7}, 1);
        CHECK(on_gpu(context) || check_dense("interpreter", 3, 2));
    }
}

TEST_ON_BOTH(moduli_at_the_edges_of_each_method_are_exact)
{
    const uint64_t moduli[] = {1, 2, (1u << 31) - 1, 1u << 31, (1ull << 31) + 1, INT64_MAX};
    for (int i = 0; i < LENGTH(moduli); i++) {
        Rules rules = {nullptr, MATPOW_I64, 0, moduli[i] > 1, modular, .modulus = moduli[i]};
        begin(context, &rules, MATPOW_POWER, (uint64_t[]){3}, 1);
        CHECK(check_dense(i % 2 ? "fused" : "tile", 37, 1));
    }
}

TEST_ON_BOTH(a_product_is_reduced_before_it_can_overflow)
{
    const int64_t matrix[] = {-2, 3, 5, -7}, wanted[] = {2118648185660248097, 838149725241969645,
                                                         1396916208736616075, 721731976923632022};
    int64_t found[4];
    matpow_power_job job = {2, 1,          (uint64_t[]){1000000000000000000},
                            1, MATPOW_I64, .modulus = 2305843009213693951};
    matpow_error error = {};
    matpow_plan *plan = matpow_plan_power(context, &job, &error);
    CHECK_DONE(plan && matpow_run_power(plan, matrix, found, &error), error);
    CHECK(memcmp(found, wanted, sizeof found) == 0);
    matpow_free(plan);
}

/* Some edges come twice, and the last node has none. */
static void make_graph(int n, int width)
{
    const Rules *rules = test.rules;
    matpow_sparse_job *job = &test.job;
    job->power.size = n, job->edges = 3 * n, job->from = test.from, job->to = test.to;
    job->width = width;
    uint64_t seed = 3;
    for (int i = 0; i < n * n; i++)
        test.matrix[i] = rules->zero;
    for (int edge = 0; edge < job->edges; edge++) {
        test.from[edge] = (int32_t)(random_bits(&seed) % (n - 1));
        test.to[edge] = (int32_t)(random_bits(&seed) % (n - 3));
        Wide weight = sample(&seed, 0.95),
             *cell = &test.matrix[test.from[edge] * n + test.to[edge]];
        put(test.input, rules->modulus ? MATPOW_I64 : MATPOW_F64, edge, weight);
        *cell = rules->step(rules, *cell, weight, rules->one);
    }
    for (int i = 0; i < width * n; i++)
        put(test.x, rules->type, i, test.vectors[i] = sample(&seed, 0.5));
}

static void check_sparse(matpow_question question, matpow_method method)
{
    enum { N = 21, WIDTH = 3 };
    make_graph(N, WIDTH);
    test.job.question = question, test.job.power.strategy.method = method;
    matpow_error error = {};
    matpow_comparison comparison;
    matpow_plan *plan = matpow_plan_sparse(test.context, &test.job, &error);
    CHECK_DONE(
        plan && matpow_run_sparse(plan, test.input, test.x, test.output, &error) &&
            matpow_compare_sparse(plan, test.input, test.x, test.output, &comparison, &error),
        error);
    int values = question == MATPOW_ROWS ? WIDTH * N : question == MATPOW_WHOLE ? N * N : N;
    for (int result = 0; result < test.job.power.exponent_count; result++) {
        uint64_t k = test.job.power.exponents[result];
        memcpy(test.power, test.vectors, sizeof test.power);
        question == MATPOW_ROWS ? take_steps(test.matrix, WIDTH, k) : raise_whole(test.matrix, k);
        for (int i = 0; i < values; i++)
            check_entry(plan, result * values + i, test.power[values == N ? i * (N + 1) : i]);
    }
    CHECK(comparison.agrees);
    matpow_free(plan);
}

TEST_ON_BOTH(sparse_steps_serve_every_semiring_and_its_sums)
{
    const matpow_question questions[] = {MATPOW_WHOLE, MATPOW_ROWS, MATPOW_DIAGONAL};
    for (int i = 0; i < LENGTH(table); i++) {
        begin(context, &table[i], i % 2 ? MATPOW_POWER : MATPOW_SUM, (uint64_t[]){4, 0, 1}, 3);
        check_sparse(questions[i % 3], MATPOW_STEP);
    }
    begin(context, &table[8], MATPOW_SUM, (uint64_t[]){5}, 1);
    check_sparse(MATPOW_ROWS, MATPOW_SQUARE);
}

TEST_ON_BOTH(a_long_sum_of_a_stochastic_matrix_does_not_drift)
{
    const double chain[] = {.7, .2, .1, .3, .4, .3, .1, .3, .6};
    double sums[9];
    matpow_power_job job = {3, 1, (uint64_t[]){1000000000000000000}, 1, .series = MATPOW_SUM};
    matpow_error error = {};
    matpow_plan *plan = matpow_plan_power(context, &job, &error);
    CHECK_DONE(plan && matpow_run_power(plan, chain, sums, &error), error);
    CHECK_THAT(fabs(sums[3] / 1e18 - 15.0 / 38) < 1e-14, "%.17g", sums[3]);
    matpow_free(plan);
}

static bool is_refused(const char *semiring, const char *words)
{
    matpow_error error = {};
    bool refused = !matpow_describe_semiring(semiring, &(matpow_semiring){}, &error);
    return refused && error.status == MATPOW_USAGE && strstr(error.message, words);
}

TEST(a_users_semiring_must_obey_the_laws)
{
    CHECK(is_refused("zero=0; one=1; add=a+b-a*b; mul=a*b", "mul(a, add(b, c))"));
    CHECK(is_refused("zero=1; one=1; add=a+b; mul=a*b", "add(a, zero) = a fails for a = 1"));
    CHECK(is_refused("zero=0; one=1; add=a-b; mul=a*b", "fails for a = "));
    CHECK(is_refused("zero=0; one=0; add=max(a,b); mul=a+b", "mul(a, zero) = zero fails"));
    CHECK(is_refused("zero=0; one=1; add=a+b", "needs") && is_refused("zero=0; zero=0", "once"));
    CHECK(is_refused("zero=a; one=1; add=a+b; mul=a*b", "numbers"));
    CHECK(is_refused("zero=0; one=1; add=a+c; mul=a*b", "of a and b"));
    CHECK(is_refused("zero=0; one=1; add=a+b; mul=system(a)", "expected"));
    CHECK(is_refused("zero=0; one=1; add=a+b; mul=a*b */ #include <x>", "expected"));
    CHECK(is_refused("minplus", "min-plus"));
    matpow_semiring about;
    matpow_error error = {};
    CHECK_DONE(matpow_describe_semiring(" mul = min(a,b);\nzero=0; one=inf; add=max(a,b);", &about,
                                        &error),
               error);
    CHECK(about.zero == 0 && about.one == INFINITY && about.paths && !about.real);
}

TEST_ON_BOTH(values_outside_a_semiring_are_refused)
{
    const struct {
        const char *semiring;
        double value;
    } cases[] = {{"max-times", -1},
                 {"bool", 0.5},
                 {"min-plus", -INFINITY},
                 {"log", NAN},
                 {"zero=0; one=inf; add=max(a,b); mul=min(a,b)", -2}};
    for (int i = 0; i < LENGTH(cases); i++) {
        matpow_power_job job = {2, 1, (uint64_t[]){1}, 1, .semiring = cases[i].semiring};
        matpow_error error = {};
        matpow_plan *plan = matpow_plan_power(context, &job, &error);
        CHECK_DONE(plan, error);
        CHECK(!matpow_run_power(plan, (double[]){1, 0, cases[i].value, 1}, (double[4]){}, &error));
        CHECK(error.status == MATPOW_BAD_INPUT && strstr(error.message, "row 2, column 1"));
        matpow_free(plan);
    }
}

TEST_ON_BOTH(a_length_that_overflows_does_not_pass_for_no_path)
{
    matpow_sparse_job job = {{2, 1, (uint64_t[]){4}, 1, MATPOW_F32, "min-plus"},
                             2,
                             (int32_t[]){0, 1},
                             (int32_t[]){1, 0}};
    matpow_error error = {}, sparse_error = {};
    matpow_plan *dense = matpow_plan_power(context, &job.power, &error);
    matpow_plan *sparse = matpow_plan_sparse(context, &job, &error);
    float found[4];
    CHECK_DONE(dense && sparse && matpow_run_power(dense, (float[]){0, 3e38F, 1, 0}, found, &error),
               error);
    CHECK(found[1] == 3e38F && found[2] == 1);
    CHECK(!matpow_run_power(dense, (float[]){1e38F, 1e38F, 1e38F, 1e38F}, found, &error));
    CHECK(!matpow_run_sparse(sparse, (double[]){1e38, 1e38}, nullptr, found, &sparse_error));
    CHECK(error.status == MATPOW_NO_ANSWER && sparse_error.status == MATPOW_NO_ANSWER);
    matpow_free(dense);
    matpow_free(sparse);
}
