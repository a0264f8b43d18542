/* Complex matrices, against C's own complex arithmetic. */
#include <complex.h>
#include <math.h>
#include <string.h>

#include "base/integers.h"
#include "support/devices.h"

enum { N = 5, WIDTH = 2, EDGES = 14 };
typedef double complex Square[N][N];

static double complex sample(uint64_t *seed)
{
    double real = random_unit(seed) - 0.5;
    return real + (random_unit(seed) - 0.5) * I;
}

static void multiply_into(Square a, Square b)
{
    Square product = {{}};
    for (int i = 0; i < N * N * N; i++)
        product[i / N / N][i % N] += a[i / N / N][i / N % N] * b[i / N % N][i % N];
    memcpy(a, product, sizeof product);
}

static void raise(Square result, Square x, int k, bool sum)
{
    for (int i = 0; i < N * N; i++)
        result[i / N][i % N] = i / N == i % N;
    while (k--) {
        multiply_into(result, x);
        for (int i = 0; i < N; i++)
            result[i][i] += sum;
    }
}

TEST_ON_BOTH(a_complex_stack_is_raised_and_summed)
{
    for (int round = 0; round < 4; round++) {
        bool sum = round % 2;
        uint64_t seed = 1, exponents[] = {7, 0};
        Square stack[2], wanted;
        float complex input[2][N][N], output[2][2][N][N];
        for (int i = 0; i < 2 * N * N; i++)
            stack[i / N / N][i / N % N][i % N] = input[i / N / N][i / N % N][i % N] =
                (float complex)sample(&seed);
        matpow_power_job job = {N,
                                2,
                                exponents,
                                2,
                                MATPOW_C64,
                                .series = sum ? MATPOW_SUM : MATPOW_POWER,
                                .strategy.kernel = round < 2 ? nullptr : "complex"};
        matpow_error error = {};
        matpow_plan *plan = matpow_plan_power(context, &job, &error);
        CHECK_DONE(plan && matpow_run_power(plan, input, output, &error), error);
        for (int result = 0; result < 4; result++) {
            raise(wanted, stack[result % 2], (int)exponents[result / 2], sum);
            for (int i = 0; i < N * N; i++)
                CHECK(cabs(output[result / 2][result % 2][i / N][i % N] - wanted[i / N][i % N]) <
                      1e-5);
        }
        ((float *)&input[1][2][3])[1] = NAN;
        CHECK(!matpow_run_power(plan, input, output, &error) && error.status == MATPOW_BAD_INPUT);
        matpow_free(plan);
    }
}

/* Entry `at` of the answer to the question. */
static double complex answer(matpow_question question, Square power, const double complex *x,
                             int at)
{
    double complex sum = question == MATPOW_WHOLE      ? power[at / N][at % N]
                         : question == MATPOW_DIAGONAL ? power[at][at]
                                                       : 0;
    for (int k = 0; k < N && question == MATPOW_ROWS; k++)
        sum += x[at / N * N + k] * power[k][at % N];
    for (int k = 0; k < N && question == MATPOW_COLUMNS; k++)
        sum += power[at / WIDTH][k] * x[k * WIDTH + at % WIDTH];
    return sum;
}

TEST_ON_BOTH(a_sparse_complex_matrix_answers_every_question)
{
    const int lengths[] = {N * N, N * WIDTH, N * WIDTH, N};
    uint64_t seed = 2;
    int32_t from[EDGES], to[EDGES];
    double complex weights[EDGES], x[N * WIDTH], output[N * N];
    Square matrix = {{}}, power;
    for (int i = 0; i < EDGES; i++) {
        from[i] = (int32_t)(random_bits(&seed) % N), to[i] = (int32_t)(random_bits(&seed) % N);
        matrix[from[i]][to[i]] += weights[i] = sample(&seed);
        x[i % LENGTH(x)] = sample(&seed);
    }
    raise(power, matrix, 3, false);
    for (int question = 0; question < LENGTH(lengths); question++) {
        matpow_sparse_job job = {
            {N, 1, (uint64_t[]){3}, 1, MATPOW_C128}, EDGES, from, to, question, WIDTH};
        matpow_error error = {};
        matpow_plan *plan = matpow_plan_sparse(context, &job, &error);
        CHECK_DONE(plan && matpow_run_sparse(plan, weights, x, output, &error), error);
        for (int at = 0; at < lengths[question]; at++)
            CHECK_THAT(cabs(output[at] - answer(question, power, x, at)) < 1e-14, "question %d",
                       question);
        matpow_free(plan);
    }
}

/* (u v^T)^k is (v^T u)^(k - 1) u v^T, which checks every entry at the cost of n^2. */
TEST_ON_BOTH(a_large_complex_matrix_takes_half_the_products)
{
    enum { LARGE = 75 };
    static double complex u[LARGE], v[LARGE], input[LARGE][LARGE], output[LARGE][LARGE];
    uint64_t seed = 3;
    double complex trace = 0;
    for (int i = 0; i < LARGE; i++)
        u[i] = sample(&seed), v[i] = sample(&seed), trace += u[i] * v[i];
    for (int i = 0; i < LARGE * LARGE; i++)
        input[i / LARGE][i % LARGE] = u[i / LARGE] * v[i % LARGE];
    matpow_power_job job = {LARGE, 1,           (uint64_t[]){5},
                            1,     MATPOW_C128, .strategy.kernel = "complex"};
    matpow_error error = {};
    matpow_plan *plan = matpow_plan_power(context, &job, &error);
    CHECK_DONE(plan && matpow_run_power(plan, input, output, &error), error);
    for (int i = 0; i < LARGE * LARGE; i++)
        CHECK(cabs(output[i / LARGE][i % LARGE] - cpow(trace, 4) * input[i / LARGE][i % LARGE]) <
              1e-12);
    matpow_free(plan);
}
