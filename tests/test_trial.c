/* Every route to the tensor cores tries them first, and is right without them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/devices.h"

enum { N = 96 };

static double input[2 * N * N], output[2 * N * N];

static matpow_context *open_broken_gpu()
{
    uint64_t seed = 1;
    for (int i = 0; i < 2 * N * N; i++)
        input[i] = random_unit(&seed) / N + (i % (N + 1) == 0) / 4.0;
    use_empty_cache();
    setenv("MATPOW_SIM_BREAK_MMA", "1", 1);
    simulator_or_skip();
    return open_or_skip((matpow_options){"cuda"});
}

static void check_power(matpow_context *context, matpow_power_job job)
{
    matpow_error error = {};
    matpow_comparison comparison;
    matpow_plan *plan = matpow_plan_power(context, &job, &error);
    CHECK_DONE(plan && matpow_run_power(plan, input, output, &error) &&
                   matpow_compare_power(plan, input, output, &comparison, &error),
               error);
    CHECK(has_note(plan, "set aside") && comparison.agrees);
    matpow_free(plan);
}

static void check_product(matpow_context *context)
{
    matpow_error error = {};
    double sum[N] = {};
    matpow_plan *plan = matpow_plan_product(context, &(matpow_product_job){1, N, N}, &error);
    CHECK_DONE(plan && matpow_run_product(plan, input, input, sum, &error), error);
    CHECK(has_note(plan, "set aside"));
    for (int j = 0; j < N; j++) {
        for (int k = 0; k < N; k++)
            sum[j] -= input[k] * input[k * N + j];
        CHECK(fabs(sum[j]) < 1e-15);
    }
    matpow_free(plan);
}

TEST(products_of_blocks_set_wrong_tensor_cores_aside)
{
    matpow_context *context = open_broken_gpu();
    check_power(context, (matpow_power_job){N, .series = MATPOW_CLOSURE});
    check_power(context, (matpow_power_job){N, 1, &(uint64_t){1}, 1, .inverse = true});
    check_product(context);
    matpow_close(context);
}

TEST(complex_powers_do_not_rest_on_wrong_tensor_cores)
{
    matpow_context *context = open_broken_gpu();
    matpow_error error = {};
    matpow_power_job job = {32, 1, &(uint64_t){2}, 1, MATPOW_C128, .strategy.kernel = "complex"};
    CHECK(!matpow_plan_power(context, &job, &error));
    CHECK_THAT(strstr(error.message, "disagreed"), "%s", error.message);
    matpow_close(context);
}
