/* Exact integers, against schoolbook arithmetic in decimal and against known values. */
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "support/decimal.h"
#include "support/devices.h"

#define HUGE_K 1000000000000000000ULL

/* A job, with its arrays. It is dense if it has no edges. */
typedef struct {
    matpow_sparse_job job;
    const int64_t *entries, *vectors;
} Case;

static Case dense(int64_t n, const uint64_t *k, const int64_t *entries)
{
    return (Case){{{n, 1, k, 1, MATPOW_I64}}, entries};
}

/* The same matrix with an edge for every entry. */
static Case asking(Case whole, matpow_question question, const int64_t *vector)
{
    static int32_t from[64], to[64];
    int64_t n = whole.job.power.size;
    for (int32_t i = 0; i < n * n; i++)
        from[i] = i / (int32_t)n, to[i] = i % (int32_t)n;
    return (Case){{whole.job.power, n * n, from, to, question, 1}, whole.entries, vector};
}

static matpow_plan *plan_case(matpow_context *context, const Case *c)
{
    matpow_error error = {};
    matpow_plan *plan = c->job.from ? matpow_plan_sparse(context, &c->job, &error)
                                    : matpow_plan_power(context, &c->job.power, &error);
    CHECK_DONE(plan, error);
    return plan;
}

static bool run_words(matpow_plan *plan, const Case *c, int64_t *output, matpow_error *error)
{
    return c->job.from ? matpow_run_sparse(plan, c->entries, c->vectors, output, error)
                       : matpow_run_power(plan, c->entries, output, error);
}

static bool agrees(matpow_plan *plan, const Case *c, const matpow_integers *result)
{
    matpow_error error = {};
    matpow_comparison comparison;
    CHECK_DONE(matpow_compare_exact(plan, c->entries, c->vectors, result, &comparison, &error),
               error);
    return comparison.agrees;
}

/* The comparison must pass it, and notice a wrong bit. The call for int64 must match or refuse. */
static matpow_integers run_checked(matpow_plan *plan, const Case *c)
{
    static int64_t words[1 << 16];
    matpow_error error = {}, refusal = {};
    matpow_integers result;
    bool fits = run_words(plan, c, words, &refusal);
    CHECK_DONE(matpow_run_exact(plan, c->entries, c->vectors, &result, &error), error);
    CHECK(agrees(plan, c, &result));
    result.words[result.length - 1] ^= 4;
    CHECK(!agrees(plan, c, &result));
    result.words[result.length - 1] ^= 4;
    CHECK_THAT(fits == (result.length == 1), "%s", refusal.message);
    CHECK_THAT(fits ? !memcmp(words, result.words, result.count * sizeof *words)
                    : refusal.status == MATPOW_NO_ANSWER,
               "%s", refusal.message);
    return result;
}

/* `expected` is the first values, with a space after each but the last. */
static void expect_values(matpow_context *context, Case c, const char *expected)
{
    matpow_plan *plan = plan_case(context, &c);
    matpow_integers result = run_checked(plan, &c);
    for (int64_t i = 0; *expected; i++) {
        char *text = spell_or_skip(&result, i);
        size_t length = strcspn(expected, " ");
        CHECK_THAT(strlen(text) == length && !strncmp(text, expected, length), "%s is not %s", text,
                   expected);
        expected += length + (expected[length] == ' ');
        free(text);
    }
    free(result.words);
    matpow_free(plan);
}

static void expect_refusal(matpow_context *context, Case c)
{
    matpow_plan *plan = plan_case(context, &c);
    matpow_error error = {};
    matpow_integers result;
    CHECK(!matpow_run_exact(plan, c.entries, c.vectors, &result, &error) && !result.words);
    CHECK_THAT(error.status == MATPOW_NO_RESOURCE && strstr(error.message, "floats or a modulus"),
               "%s", error.message);
    CHECK(matpow_report_of(plan)->launches < 1000);
    matpow_free(plan);
}

/* ---- The oracle: x <- A x, or x A, in decimal ---- */

static int64_t place_in(const matpow_sparse_job *job, int64_t node, int64_t column)
{
    int64_t n = job->power.size;
    return job->question == MATPOW_ROWS       ? column * n + node
           : job->question == MATPOW_COLUMNS  ? node * job->width + column
           : job->question == MATPOW_DIAGONAL ? node
                                              : node * n + column;
}

static void step_decimals(const Case *c, int64_t matrix, Decimal *x, Decimal *next)
{
    int64_t n = c->job.power.size, edges = c->job.from ? c->job.edges : n * n;
    bool rows = c->job.question == MATPOW_ROWS;
    memset(next, 0, n * sizeof *next);
    for (int64_t e = 0; e < edges; e++) {
        int64_t from = c->job.from ? c->job.from[e] : e / n,
                to = c->job.from ? c->job.to[e] : e % n;
        add_decimal(&next[rows ? to : from], c->entries ? c->entries[matrix * edges + e] : 1,
                    &x[rows ? from : to]);
    }
    memcpy(x, next, n * sizeof *x);
}

static void check_column(const Case *c, const matpow_integers *result, int which, int64_t matrix,
                         int64_t column)
{
    const matpow_power_job *job = &c->job.power;
    int64_t n = job->size, each = result->count / job->exponent_count / job->count;
    Decimal *x = calloc(3 * n, sizeof *x), *sum = x + 2 * n;
    for (int64_t node = 0; node < n; node++)
        x[node] = sum[node] =
            decimal_of(c->vectors ? c->vectors[place_in(&c->job, node, column)] : node == column);
    for (uint64_t step = 0; step < job->exponents[which]; step++) {
        step_decimals(c, matrix, x, x + n);
        for (int64_t node = 0; node < n; node++)
            add_decimal(&sum[node], 1, &x[node]);
    }
    for (int64_t node = 0; node < n; node++)
        if (c->job.question != MATPOW_DIAGONAL || node == column)
            check_decimal(job->series == MATPOW_SUM ? &sum[node] : &x[node], result,
                          (which * job->count + matrix) * each + place_in(&c->job, node, column));
    free(x);
}

/* `skip` thins out the columns and the matrices. */
static void check_case(matpow_plan *plan, const Case *c, int64_t skip)
{
    const matpow_power_job *job = &c->job.power;
    matpow_integers result = run_checked(plan, c);
    for (int which = 0; which < job->exponent_count; which++)
        for (int64_t matrix = 0; matrix < job->count; matrix += skip)
            for (int64_t column = 0; column < (c->vectors ? c->job.width : job->size);
                 column += skip)
                check_column(c, &result, which, matrix, column);
    free(result.words);
}

static int64_t *random_integers(int64_t *values, int64_t count, int bits, bool negative,
                                uint64_t *seed)
{
    for (int64_t i = 0; i < count; i++)
        values[i] = negative ? (int64_t)random_bits(seed) >> (63 - bits)
                             : (int64_t)(random_bits(seed) >> (64 - bits));
    return values;
}

/* ---- Tests ---- */

TEST_ON_BOTH(known_values)
{
    const uint64_t fifty = 50, five = 5, zero = 0, two = 2;
    expect_values(context, dense(3, &five, (int64_t[]){1, 1, 1, 1, 1, 1, 1, 1, 1}), "81 81 81 81");
    expect_values(context, dense(2, &zero, (int64_t[]){0, 5, 0, 0}), "1 0 0 1");
    expect_values(context, dense(2, &two, (int64_t[]){3, 4, 4, 0}), "25 12 12 16");
    expect_values(context, dense(2, &fifty, (int64_t[]){3, 1, 1, 2}),
                  "6069246254563331604003906250");
}

TEST(the_edges_of_a_float_and_of_a_word)
{
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    const uint64_t one = 1, two = 2, k = 63;
    expect_values(context, dense(1, &one, (int64_t[]){(1LL << 53) + 1}), "9007199254740993");
    expect_values(context, dense(1, &one, (int64_t[]){INT64_MAX}), "9223372036854775807");
    expect_values(context, dense(1, &k, (int64_t[]){-2}), "-9223372036854775808");
    expect_values(context, dense(1, &k, (int64_t[]){2}), "9223372036854775808");
    expect_values(context, dense(2, &two, (int64_t[]){INT64_MIN, INT64_MIN, INT64_MIN, INT64_MIN}),
                  "170141183460469231731687303715884105728");
    expect_values(context,
                  dense(2, &two, (int64_t[]){INT64_MAX, INT64_MAX, -INT64_MAX, -INT64_MAX}),
                  "0 0 0 0");
    matpow_close(context);
}

TEST_ON_BOTH(small_results_of_huge_exponents)
{
    const uint64_t k = HUGE_K, odd = HUGE_K + 1;
    expect_values(context, dense(2, &odd, (int64_t[]){0, 1, 1, 0}), "0 1 1 0");
    expect_values(context, dense(2, &k, (int64_t[]){0, -1, 1, -1}), "0 -1 1 -1");
    expect_values(context, dense(2, &k, (int64_t[]){6, -9, 4, -6}), "0 0 0 0");
    expect_values(context, dense(2, &k, (int64_t[]){1, 1, 0, 1}), "1 1000000000000000000 0 1");
    expect_values(context, dense(2, &k, (int64_t[]){2, -1, 1, 0}),
                  "1000000000000000001 -1000000000000000000");
    Case sum = dense(2, &k, (int64_t[]){0, -1, 1, -1});
    sum.job.power.series = MATPOW_SUM;
    expect_values(context, sum, "1 -1 1 0");
}

TEST(what_the_question_does_not_reach_may_be_of_any_size)
{
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    const uint64_t k = HUGE_K, odd = HUGE_K + 1;
    Case feeds = dense(3, &k, (int64_t[]){9, 1, 1, 0, 1, 1, 0, 0, 1});
    expect_values(context, asking(feeds, MATPOW_ROWS, (int64_t[]){0, 1, 0}),
                  "0 1 1000000000000000000");
    expect_refusal(context, asking(feeds, MATPOW_COLUMNS, (int64_t[]){0, 1, 0}));
    Case cancels = dense(3, &k, (int64_t[]){9, 1, 1, 0, 2, -1, 0, 1, 0});
    expect_values(context, asking(cancels, MATPOW_ROWS, (int64_t[]){0, 0, 1}),
                  "0 1000000000000000000 -999999999999999999");
    Case two_sided = dense(2, &odd, (int64_t[]){0, 7, 7, 0});
    expect_values(context, asking(two_sided, MATPOW_DIAGONAL, nullptr), "0 0");
    Case flips = dense(2, &odd, (int64_t[]){1, 2, 2, 1});
    expect_values(context, asking(flips, MATPOW_COLUMNS, (int64_t[]){5, -5}), "-5 5");

    enum { N = 40 };
    static int64_t chain[N * N];
    for (int i = 0; i + 1 < N; i++)
        chain[i * N + i + 1] = INT64_MAX;
    expect_values(context, dense(N, &k, chain), "0 0 0");
    matpow_close(context);
}

TEST(what_memory_cannot_hold_is_refused_before_the_work)
{
    enum { N = 300 };
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    const uint64_t k = HUGE_K;
    static int64_t entries[N * N], output[N * N];
    expect_refusal(context, dense(2, &k, (int64_t[]){1, 1, 1, 0}));
    expect_refusal(context, dense(2, &k, (int64_t[]){1, -2, 3, 1}));
    Case large = dense(N, &k, random_integers(entries, N * N, 1, false, &(uint64_t){1}));
    expect_refusal(context, large);
    matpow_plan *plan = plan_case(context, &large);
    matpow_error error = {};
    CHECK(!run_words(plan, &large, output, &error) && error.status == MATPOW_NO_ANSWER);
    matpow_free(plan);
    matpow_close(context);
}

/* Each plan meets short and long values in turn, and so takes several routes. */
static void check_random_job(matpow_context *context, int question, bool sums, uint64_t seed)
{
    enum { N = 5, EDGES = 12, WIDTH = 2, COUNT = 3 };
    static const uint64_t exponents[] = {13, 0, 1, 6, 13, 2};
    int32_t from[EDGES], to[EDGES];
    int64_t entries[COUNT * N * N], vectors[N * WIDTH];
    for (int i = 0; i < EDGES; i++)
        from[i] = (int32_t)(random_bits(&seed) % N), to[i] = (int32_t)(random_bits(&seed) % N);
    Case c = {{{N, COUNT, exponents, LENGTH(exponents), MATPOW_I64, .series = sums}}};
    if (question >= 0)
        c.job = (matpow_sparse_job){c.job.power, EDGES, from, to, question, WIDTH},
        c.job.power.count = 1, c.job.power.strategy.method = sums ? MATPOW_STEP : MATPOW_SQUARE;
    matpow_plan *plan = plan_case(context, &c);
    for (int trial = 0; trial < 12; trial++) {
        int bits = (int[]){1, 63, 2, 4, 20, 5}[trial / 2];
        c.entries = random_integers(entries, LENGTH(entries), bits, trial % 2, &seed);
        c.entries = trial == 0 && question >= 0 ? nullptr : entries;
        if (question == MATPOW_ROWS || question == MATPOW_COLUMNS)
            c.vectors = random_integers(vectors, LENGTH(vectors), bits, trial % 3, &seed);
        check_case(plan, &c, 1);
    }
    matpow_free(plan);
}

TEST(every_question_and_series_at_every_length)
{
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    for (int question = -1; question <= MATPOW_DIAGONAL; question++)
        for (int sums = 0; sums < 2; sums++)
            check_random_job(context, question, sums, 10 * question + sums + 20);
    matpow_close(context);
}

/* With an empty cache, a run now and then compiles a kernel, and the others stay on the host. */
static void check_by_primes(matpow_context *context, const Case *c, int64_t skip)
{
    matpow_plan *plan = plan_case(context, c);
    for (int runs = 0; runs < 1000 && !has_note(plan, "primes"); runs++) {
        matpow_integers result;
        matpow_error error = {};
        CHECK_DONE(matpow_run_exact(plan, c->entries, c->vectors, &result, &error), error);
        free(result.words);
    }
    CHECK(has_note(plan, "primes"));
    matpow_report before = *matpow_report_of(plan);
    check_case(plan, c, skip);
    CHECK(matpow_report_of(plan)->bytes == before.bytes);
    matpow_free(plan);
}

/* Zeros and extremes of both signs make slots borrow from their neighbours. */
TEST(packed_rows_keep_their_signs_at_every_length)
{
    enum { N = 11 };
    need_gmp();
    matpow_context *context = matpow_open(&(matpow_options){"cpu"}, &(matpow_error){});
    const int64_t values[] = {0, 0, 0, -1, 1, 1LL << 31, INT64_MAX, INT64_MIN};
    int64_t entries[N * N];
    for (uint64_t k = 2, seed = 9; k <= 15; k++) {
        for (int i = 0; i < N * N; i++)
            entries[i] = values[k == 4 ? 7 : random_bits(&seed) % LENGTH(values)];
        Case c = dense(N, &k, entries);
        c.job.power.strategy.method = MATPOW_SQUARE;
        matpow_plan *plan = plan_case(context, &c);
        free(run_checked(plan, &c).words);
        matpow_free(plan);
    }
    matpow_close(context);
}

TEST_ON_BOTH(a_forced_kernel_means_primes)
{
    enum { N = 9, COUNT = 2 };
    int64_t entries[COUNT * N * N];
    Case c = {{{N, COUNT, (uint64_t[]){5, 2}, 2, MATPOW_I64, .strategy.kernel = "tile"}},
              random_integers(entries, LENGTH(entries), 14, true, &(uint64_t){4})};
    check_by_primes(context, &c, 1);
}

TEST(a_large_matrix_goes_by_primes)
{
    enum { N = 160 };
    static int64_t entries[N * N];
    const uint64_t k = 4;
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    Case c = dense(N, &k, random_integers(entries, N * N, 14, true, &(uint64_t){2}));
    check_by_primes(context, &c, 53);
    matpow_close(context);
}

TEST(sparse_steps_go_by_primes_in_little_memory)
{
    enum { N = 3000, EDGES = 5 * N, WIDTH = 16 };
    static int32_t from[EDGES], to[EDGES];
    static int64_t weights[EDGES], vectors[N * WIDTH];
    uint64_t seed = 3;
    for (int i = 0; i < EDGES; i++)
        from[i] = (int32_t)(random_bits(&seed) % N), to[i] = (int32_t)(random_bits(&seed) % N);
    Case c = {{{N, 1, (uint64_t[]){12}, 1, MATPOW_I64, .series = MATPOW_SUM},
               EDGES,
               from,
               to,
               MATPOW_ROWS,
               WIDTH},
              random_integers(weights, EDGES, 4, true, &seed),
              random_integers(vectors, N * WIDTH, 4, true, &seed)};
    matpow_context *context = open_or_skip((matpow_options){"cpu", .memory = 6 << 20});
    check_by_primes(context, &c, WIDTH - 1);
    matpow_close(context);
}

TEST(small_matrices_with_long_numbers_go_by_their_polynomial)
{
    enum { N = 8 };
    omp_set_num_threads(1); /* many would make plain squaring the cheaper */
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    int64_t entries[N * N], vector[N];
    uint64_t seed = 5;
    for (int trial = 0; trial < 8; trial++) {
        Case c = dense(N, (uint64_t[]){201}, random_integers(entries, N * N, 3, true, &seed));
        random_integers(vector, N, 30, true, &seed);
        c.job.power.series = trial % 2, c.job.power.strategy.method = MATPOW_SQUARE;
        if (trial >= 2)
            c = asking(c, trial / 2, trial / 2 == MATPOW_DIAGONAL ? nullptr : vector);
        matpow_plan *plan = plan_case(context, &c);
        check_case(plan, &c, 1);
        CHECK(has_note(plan, "polynomial"));
        matpow_free(plan);
    }
    matpow_close(context);
}

/* The head of the chain is A^4, then A^2, then nothing, and the plans for the rest change with it.
 */
TEST(one_plan_meets_heads_of_several_lengths)
{
    enum { N = 7 };
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    int64_t entries[N * N];
    Case c = dense(N, (uint64_t[]){8}, entries);
    c.job.power.strategy.kernel = "tile";
    matpow_plan *plan = plan_case(context, &c);
    for (int trial = 0; trial < 6; trial++) {
        random_integers(entries, N * N, (int[]){8, 15, 27}[trial % 3], trial % 2, &(uint64_t){6});
        check_case(plan, &c, 1);
        CHECK(has_note(plan, "primes"));
    }
    matpow_free(plan);
    matpow_close(context);
}

/* Squaring these, even as floats, would take minutes. */
TEST(huge_exponents_of_large_graphs_are_refused_at_once)
{
    enum { N = 6000, EDGES = 5 * N };
    static int32_t from[EDGES], to[EDGES];
    static int64_t weights[EDGES];
    uint64_t seed = 7;
    for (int i = 0; i < EDGES; i++)
        from[i] = (int32_t)(random_bits(&seed) % N), to[i] = (int32_t)(random_bits(&seed) % N);
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    Case c = {{{N, 1, (uint64_t[]){HUGE_K + 1}, 1, MATPOW_I64}, EDGES, from, to, MATPOW_DIAGONAL}};
    expect_refusal(context, c);
    c.entries = random_integers(weights, EDGES, 2, false, &seed);
    c.vectors = weights, c.job.question = MATPOW_COLUMNS, c.job.width = 2;
    expect_refusal(context, c);
    matpow_close(context);
}

static bool stop_once(void *state, double share)
{
    CHECK(share >= 0 && share <= 1);
    return ++*(int *)state != 3;
}

TEST(a_long_run_can_be_stopped_and_run_again)
{
    need_gmp();
    int calls = 0;
    matpow_context *context =
        open_or_skip((matpow_options){"cpu", .progress = stop_once, .progress_state = &calls});
    Case c = dense(2, (uint64_t[]){100000}, (int64_t[]){1, 1, 1, 0});
    matpow_plan *plan = plan_case(context, &c);
    matpow_error error = {};
    matpow_integers result;
    CHECK(!matpow_run_exact(plan, c.entries, nullptr, &result, &error));
    CHECK_THAT(strstr(error.message, "stopped"), "%s", error.message);
    result = run_checked(plan, &c);
    char *fibonacci = spell_or_skip(&result, 1);
    CHECK(strlen(fibonacci) == 20899 && !strncmp(fibonacci, "2597406934722172", 16));
    free(fibonacci), free(result.words);
    matpow_free(plan);
    matpow_close(context);
}

TEST(calls_that_make_no_sense_are_refused)
{
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    Case c = asking(dense(1, (uint64_t[]){2}, (int64_t[]){3}), MATPOW_ROWS, nullptr);
    matpow_integers result;
    for (uint64_t modulus = 0; modulus <= 7; modulus += 7) {
        matpow_error error = {};
        c.job.power.modulus = modulus;
        matpow_plan *plan = plan_case(context, &c);
        CHECK(!matpow_run_exact(plan, c.entries, nullptr, &result, &error));
        CHECK(error.status == MATPOW_USAGE && !matpow_spell_integer(&result, 0, &error));
        matpow_free(plan);
    }
    matpow_close(context);
}
