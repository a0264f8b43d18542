/* Rectangular products, against plain loops. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "support/devices.h"

static double get(const void *array, matpow_type type, int64_t i)
{
    return type == MATPOW_F32   ? ((const float *)array)[i]
           : type == MATPOW_F64 ? ((const double *)array)[i]
                                : (double)((const int64_t *)array)[i];
}

/* Small whole numbers, on which every sum is exact. */
static void *sample(matpow_type type, int64_t count, uint64_t *seed)
{
    void *array = calloc(count, sizeof(double));
    for (int64_t i = 0; i < count; i++) {
        int value = (int)(random_bits(seed) % 50);
        if (type == MATPOW_F32)
            ((float *)array)[i] = (float)value;
        else if (type == MATPOW_F64)
            ((double *)array)[i] = value;
        else
            ((int64_t *)array)[i] = value;
    }
    return array;
}

static void check_product(matpow_context *context, matpow_product_job job)
{
    uint64_t seed = job.rows;
    int64_t count = job.rows * job.columns;
    void *a = sample(job.type, job.rows * job.terms, &seed),
         *b = sample(job.type, job.terms * job.columns, &seed);
    void *sum = sample(job.type, count, &seed), *before = malloc(count * sizeof(double));
    matpow_error error = {};
    matpow_plan *plan = matpow_plan_product(context, &job, &error);
    CHECK_DONE(plan, error);
    memcpy(before, sum, count * sizeof(double));
    CHECK_DONE(matpow_run_product(plan, a, b, sum, &error), error);
    for (int64_t at = 0; at < count; at++) {
        double right = get(before, job.type, at);
        for (int64_t k = 0; k < job.terms; k++) {
            double x = get(a, job.type, at / job.columns * job.terms + k),
                   y = get(b, job.type, k * job.columns + at % job.columns);
            right = job.semiring ? fmin(right, x + y) : right + x * y;
        }
        right = job.modulus ? fmod(right, (double)job.modulus) : right;
        CHECK_THAT(get(sum, job.type, at) == right, "entry %lld of %lld rows", (long long)at,
                   (long long)job.rows);
    }
    matpow_free(plan), free(a), free(b), free(sum), free(before);
}

TEST_ON_BOTH(products_of_awkward_shapes_are_added)
{
    static const int shapes[][3] = {{1, 1, 1}, {7, 530, 3}, {37, 5, 101}, {64, 96, 32}};
    for (int i = 0; i < LENGTH(shapes); i++) {
        const int *size = shapes[i];
        check_product(context,
                      (matpow_product_job){size[0], size[1], size[2], .strategy.repeat = 2});
        check_product(context,
                      (matpow_product_job){size[0], size[1], size[2], MATPOW_F32, "min-plus"});
        check_product(context,
                      (matpow_product_job){size[0], size[1], size[2], MATPOW_I64, .modulus = 97});
        check_product(context, (matpow_product_job){size[0], size[1], size[2], MATPOW_I64,
                                                    .modulus = INT64_MAX});
    }
}

TEST(a_product_needs_no_compiler)
{
    setenv("PATH", check_folder(), 1);
    use_empty_cache();
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    check_product(context, (matpow_product_job){5, 9, 3, MATPOW_F64, "min-plus"});
    matpow_close(context);
}

TEST_ON_BOTH(a_product_refuses_nan_and_overflow)
{
    matpow_error error = {};
    CHECK(!matpow_plan_product(context, &(matpow_product_job){1, 0, 1}, &error) &&
          error.status == MATPOW_USAGE);
    matpow_plan *plan =
        matpow_plan_product(context, &(matpow_product_job){1, 1, 1}, &(matpow_error){});
    error = (matpow_error){};
    CHECK(!matpow_run_product(plan, &(double){NAN}, &(double){1}, &(double){}, &error) &&
          error.status == MATPOW_BAD_INPUT);
    error = (matpow_error){};
    CHECK(!matpow_run_product(plan, &(double){1e200}, &(double){1e200}, &(double){}, &error) &&
          error.status == MATPOW_NO_ANSWER);
    double sum = 1;
    CHECK(matpow_run_product(plan, &(double){2}, &(double){3}, &sum, &(matpow_error){}) &&
          sum == 7);
    matpow_free(plan);
}

TEST_ON_BOTH(a_length_that_overflows_is_not_taken_for_no_path)
{
    matpow_error error = {};
    matpow_plan *plan = matpow_plan_product(
        context, &(matpow_product_job){1, 1, 1, .semiring = "min-plus"}, &error);
    double heavy = 1e308, sum = 7;
    CHECK_DONE(plan && matpow_run_product(plan, &heavy, &heavy, &sum, &error), error);
    CHECK(sum == 7);
    sum = INFINITY;
    CHECK(!matpow_run_product(plan, &heavy, &heavy, &sum, &error) &&
          error.status == MATPOW_NO_ANSWER);
    matpow_free(plan);
}
