/* Negative powers, multiplied back by plain loops. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "support/devices.h"

enum { MOST_VALUES = 300 * 300 };

static struct {
    matpow_error error;
    double input[MOST_VALUES], output[MOST_VALUES];
    int64_t residues[MOST_VALUES], inverses[MOST_VALUES];
} test;

static bool invert(matpow_context *context, matpow_power_job job, uint64_t k, const void *input,
                   void *output)
{
    matpow_comparison comparison;
    job.exponents = &k, job.exponent_count = 1, job.inverse = job.series != MATPOW_CLOSURE;
    test.error = (matpow_error){};
    matpow_plan *plan = matpow_plan_power(context, &job, &test.error);
    bool done = plan && matpow_run_power(plan, input, output, &test.error);
    if (done) {
        CHECK_DONE(matpow_compare_power(plan, input, output, &comparison, &test.error), test.error);
        CHECK_THAT(comparison.agrees, "%g > %g", comparison.max_error, comparison.tolerance);
    }
    matpow_free(plan);
    return done;
}

TEST_ON_BOTH(whole_inverses_come_out_whole)
{
    const double right[] = {14, -5, -25, 9}, larger_right[] = {-24, 18, 5, 20, -15, -4, -5, 4, 1};
    float narrow[4];
    CHECK_DONE(invert(context, (matpow_power_job){2}, 2, (double[]){2, 1, 5, 3}, test.output),
               test.error);
    CHECK_DONE(invert(context, (matpow_power_job){2, .type = MATPOW_F32}, 2, (float[]){2, 1, 5, 3},
                      narrow),
               test.error);
    for (int i = 0; i < 4; i++)
        CHECK(test.output[i] == right[i] && narrow[i] == right[i]);
    CHECK_DONE(invert(context, (matpow_power_job){3}, 1, (double[]){1, 2, 3, 0, 1, 4, 5, 6, 0},
                      test.output),
               test.error);
    for (int i = 0; i < 9; i++)
        CHECK(test.output[i] == larger_right[i]);
}

/* The diagonal is 0, so nothing can be done without pivoting. */
static void fill_randomly(int64_t n, int64_t count, uint64_t seed)
{
    for (int64_t i = 0; i < count * n * n; i++)
        test.input[i] = n > 1 && i % (n * n) % (n + 1) == 0 ? 0 : random_unit(&seed) - 0.5;
}

static void check_inverses(matpow_context *context, int64_t n, int64_t count)
{
    fill_randomly(n, count, n);
    CHECK_DONE(invert(context, (matpow_power_job){n, count}, 1, test.input, test.output),
               test.error);
    for (int64_t row = 0; row < count * n; row++) {
        for (int64_t j = 0; j < n; j++) {
            double sum = -(row % n == j), size = 1;
            for (int64_t k = 0; k < n; k++)
                sum += test.output[row * n + k] * test.input[(row / n * n + k) * n + j],
                    size += fabs(test.output[row * n + k]);
            CHECK_THAT(fabs(sum) < 1e-12 * size, "n = %lld: %g", (long long)n, sum);
        }
    }
}

TEST_ON_BOTH(inverses_of_awkward_sizes)
{
    static const int shapes[][2] = {{1, 3},  {3, 1000}, {4, 500}, {7, 9},
                                    {17, 3}, {32, 1},   {75, 2},  {261, 1}};
    for (int i = 0; i < LENGTH(shapes); i++)
        check_inverses(context, shapes[i][0], shapes[i][1]);
}

TEST(inverses_need_no_compiler)
{
    setenv("PATH", check_folder(), 1);
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    check_inverses(context, 41, 2);
    matpow_close(context);
}

static void expect_singular(matpow_context *context, matpow_power_job job, const void *input,
                            const char *words)
{
    CHECK(!invert(context, job, 2, input, test.output));
    CHECK_THAT(test.error.status == MATPOW_NO_ANSWER && strstr(test.error.message, words), "%s",
               test.error.message);
}

TEST_ON_BOTH(singular_matrices_are_refused_and_scaled_ones_are_not)
{
    expect_singular(context, (matpow_power_job){2}, (double[]){2, 6, 1, 3}, "singular");
    expect_singular(context, (matpow_power_job){3}, (double[]){.1, .2, .3, .4, .5, .6, .7, .8, .9},
                    "singular");
    expect_singular(context, (matpow_power_job){3, .type = MATPOW_F32},
                    (float[]){.1f, .2f, .3f, .4f, .5f, .6f, .7f, .8f, .9f}, "singular");
    expect_singular(context, (matpow_power_job){1, 2}, (double[]){1, 0}, "in matrix 2");
    expect_singular(context, (matpow_power_job){1}, (double[]){1e-310}, "overflows");
    for (int cancels = 0; cancels < 2; cancels++) {
        fill_randomly(50, 1, 1);
        for (double *row = test.input; row < test.input + 2500; row += 50)
            row[37] = cancels * (row[4] / 3 - row[45]);
        expect_singular(context, (matpow_power_job){50}, test.input, "singular");
        CHECK(test.error.node == 38 ||
              (cancels && (test.error.node == 5 || test.error.node == 46)));
    }
    CHECK_DONE(invert(context, (matpow_power_job){2}, 1, (double[]){0x1p-300, 0x1p-300, 0, 0x1p200},
                      test.output),
               test.error);
    CHECK(test.output[0] == 0x1p300 && test.output[1] == -0x1p-200 && test.output[3] == 0x1p-200);
    CHECK(!invert(context, (matpow_power_job){1}, 1, (double[]){NAN}, test.output) &&
          test.error.status == MATPOW_BAD_INPUT);
}

TEST_ON_BOTH(a_sparse_inverse_answers_questions)
{
    const int32_t from[] = {0, 0, 1, 1, 1}, to[] = {0, 1, 0, 1, 1};
    const double weights[] = {2, 1, 5, 1, 2}, vector[] = {1, 2};
    const double right[][4] = {[MATPOW_ROWS] = {-7, 3, -36, 13}, {1, -1, 4, -7}, {3, 2, 14, 9}};
    for (matpow_question question = MATPOW_ROWS; question <= MATPOW_DIAGONAL; question++) {
        matpow_sparse_job job = {
            {2, 1, (uint64_t[]){1, 2}, 2, .inverse = true}, 5, from, to, question, 1};
        matpow_plan *plan = matpow_plan_sparse(context, &job, &test.error);
        CHECK_DONE(plan && matpow_run_sparse(plan, weights, vector, test.output, &test.error),
                   test.error);
        for (int i = 0; i < 4; i++)
            CHECK(test.output[i] == right[question][i]);
        matpow_free(plan);
    }
}

/* Adding rows to each other keeps the identity invertible under any modulus. */
static void shuffle_identity(int64_t n, uint64_t modulus, uint64_t *seed)
{
    for (int64_t i = 0; i < n * n; i++)
        test.residues[i] = i % (n + 1) == 0;
    for (int64_t turn = 0; turn < 9 * n; turn++) {
        uint64_t to = random_bits(seed) % n, from = (to + 1 + random_bits(seed) % (n - 1)) % n;
        unsigned __int128 factor = random_bits(seed) % modulus;
        for (int64_t j = 0; j < n; j++)
            test.residues[to * n + j] =
                (int64_t)((factor * test.residues[from * n + j] + test.residues[to * n + j]) %
                          modulus);
    }
}

TEST(residues_are_inverted_under_any_modulus)
{
    static const uint64_t moduli[] = {1, 2, 6, 30030, 998244353, 1ULL << 62, INT64_MAX};
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    for (uint64_t trial = 0, seed = 1; trial < 70; trial++) {
        int64_t n = 2 + (int64_t)trial / 7;
        uint64_t modulus = moduli[trial % 7];
        matpow_power_job job = {n, .type = MATPOW_I64, .modulus = modulus};
        shuffle_identity(n, modulus, &seed);
        CHECK_DONE(invert(context, job, 1, test.residues, test.inverses), test.error);
        for (int64_t at = 0; at < n * n; at++) {
            unsigned __int128 sum = 0;
            for (int64_t k = 0; k < n; k++)
                sum = (sum + (unsigned __int128)test.residues[at / n * n + k] *
                                 test.inverses[k * n + at % n]) %
                      modulus;
            CHECK(sum == (at % (n + 1) == 0) % modulus);
            test.residues[n * n + at] = (at % (n + 1) == 0) - test.residues[at];
        }
        job.series = MATPOW_CLOSURE;
        CHECK_DONE(invert(context, job, 1, test.residues + n * n, test.inverses + n * n),
                   test.error);
        CHECK(memcmp(test.inverses, test.inverses + n * n, n * n * sizeof(int64_t)) == 0);
    }
    expect_singular(context, (matpow_power_job){2, .type = MATPOW_I64, .modulus = 6},
                    (int64_t[]){1, 1, 1, 4}, "singular");
    matpow_close(context);
}

/* Taken as the pivot for its size, the first row would swamp the second. */
TEST_ON_BOTH(a_row_that_dwarfs_the_others_does_not_mislead_the_pivots)
{
    enum { SIZE = 20 };
    static double a[SIZE][SIZE], x[SIZE][SIZE];
    for (int i = 0; i < SIZE; i++)
        a[i][i] = 1;
    a[0][0] = 2, a[0][1] = 1e20, a[1][0] = 1;
    matpow_power_job job = {SIZE, 1, (uint64_t[]){1}, 1, .inverse = true};
    matpow_error error = {};
    matpow_plan *plan = matpow_plan_power(context, &job, &error);
    CHECK_DONE(plan && matpow_run_power(plan, a, x, &error), error);
    const double wanted[] = {-1e-20, 1, 1e-20, -2e-20};
    for (int i = 0; i < 4; i++)
        CHECK_THAT(fabs(x[i / 2][i % 2] / wanted[i] - 1) < 1e-15, "%g", x[i / 2][i % 2]);
    matpow_free(plan);
}
