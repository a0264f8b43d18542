/* Sample matrices and their powers. */
#include "support/oracle.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"

typedef long double Wide;

typedef struct {
    const char *name;
    double zero, one;
} Rules;

static Rules rules_of(const matpow_power_job *job)
{
    const char *name = job->semiring ? job->semiring : "real";
    if (strcmp(name, "real") == 0)
        return (Rules){"real", 0, 1};
    if (strcmp(name, "min-plus") == 0)
        return (Rules){"shortest", INFINITY, 0};
    if (strcmp(name, "max-plus") == 0)
        return (Rules){"longest", -INFINITY, 0};
    CHECK_THAT(strcmp(name, "max-min") == 0, "the oracle does not know %s", name);
    return (Rules){"widest", -INFINITY, INFINITY};
}

static Wide dot(Rules rules, const Wide *row, const Wide *column, size_t n)
{
    Wide sum = rules.zero;
    for (size_t k = 0; k < n; k++) {
        if (rules.name[0] == 'r') {
            sum += row[k] * column[k * n];
        } else {
            double a = (double)row[k], b = (double)column[k * n];
            sum = rules.name[0] == 's'   ? fmin((double)sum, a + b)
                  : rules.name[0] == 'l' ? fmax((double)sum, a + b)
                                         : fmax((double)sum, fmin(a, b));
        }
    }
    return sum;
}

static void scale_lines(Wide *x, size_t n, int stochastic, Wide total)
{
    size_t down = stochastic == 1 ? n : 1, across = stochastic == 1 ? 1 : n;
    for (size_t i = 0; i < n && stochastic; i++) {
        Wide sum = 0;
        for (size_t j = 0; j < n; j++)
            sum += x[i * down + j * across];
        for (size_t j = 0; j < n && sum > 0; j++)
            x[i * down + j * across] *= total / sum;
    }
}

static Wide *new_matrix(size_t n)
{
    Wide *x = calloc(n * n, sizeof *x);
    CHECK(x);
    return x;
}

static void multiply_into(Rules rules, Wide *a, const Wide *b, size_t n, int stochastic)
{
    Wide *product = new_matrix(n);
    for (size_t i = 0; i < n * n; i++)
        product[i] = dot(rules, a + i / n * n, b + i % n, n);
    scale_lines(product, n, stochastic, 1);
    memcpy(a, product, n * n * sizeof *a);
    free(product);
}

static Wide *raise(const Trial *trial, size_t matrix, uint64_t k, bool magnitudes, int stochastic)
{
    size_t n = trial->job.size;
    Rules rules = rules_of(&trial->job);
    Wide *x = new_matrix(n), *result = new_matrix(n);
    for (size_t i = 0; i < n * n; i++) {
        double value = entry_of(trial, trial->input, matrix * n * n + i);
        x[i] = magnitudes ? fabs(value) : value;
        result[i] = i / n == i % n ? rules.one : rules.zero;
    }
    for (bool first = true; k; k /= 2) {
        if (k % 2 && first)
            memcpy(result, x, n * n * sizeof *x), first = false;
        else if (k % 2)
            multiply_into(rules, result, x, n, stochastic);
        if (k > 1)
            multiply_into(rules, x, x, n, stochastic);
    }
    free(x);
    return result;
}

static void fill_sample(Wide *x, size_t n, Sample sample, double zero, uint64_t *seed)
{
    for (size_t i = 0; i < n * n; i++) {
        double u = random_unit(seed);
        x[i] = sample == SIGNED || sample == SYMMETRIC ? (4 * u - 2) / (double)n
               : sample == WIDE                        ? pow(10, -30 * u)
               : sample == LENGTHS                     ? (u < 0.4 ? zero : floor(40 * u))
                                                       : u + 0.01;
        if (sample == SYMMETRIC && i % n < i / n)
            x[i] = x[i % n * n + i / n];
    }
    for (size_t j = 0; j < n && n > 2 && sample == COLUMN_STOCHASTIC; j++)
        x[n + j] = x[j * n + 1] = 0;
    if (sample == POSITIVE || sample == WIDE)
        scale_lines(x, n, 1, 0.99L);
    if (sample == STOCHASTIC || sample == COLUMN_STOCHASTIC)
        scale_lines(x, n, sample == STOCHASTIC ? 1 : 2, 1);
}

Trial make_trial(matpow_power_job job, Sample sample, uint64_t seed)
{
    job.count += !job.count;
    job.exponent_count += !job.exponent_count;
    size_t entries = job.size * job.size,
           bytes = job.count * entries * (job.type == MATPOW_F32 ? 4 : 8);
    Trial trial = {job, malloc(bytes), malloc(bytes * job.exponent_count)};
    CHECK(trial.input && trial.output);
    memset(trial.output, 0xff, bytes * job.exponent_count);
    Wide *x = new_matrix(job.size);
    for (int64_t matrix = 0; matrix < job.count; matrix++) {
        fill_sample(x, job.size, sample, rules_of(&job).zero, &seed);
        for (size_t i = 0; i < entries; i++)
            set_input(&trial, matrix * entries + i, (double)x[i]);
    }
    free(x);
    return trial;
}

void free_trial(Trial *trial)
{
    matpow_free(trial->plan);
    free(trial->input);
    free(trial->output);
}

double entry_of(const Trial *trial, const void *array, size_t index)
{
    return trial->job.type == MATPOW_F32 ? ((const float *)array)[index]
                                         : ((const double *)array)[index];
}

void set_input(Trial *trial, size_t index, double value)
{
    if (trial->job.type == MATPOW_F32)
        ((float *)trial->input)[index] = (float)value;
    else
        ((double *)trial->input)[index] = value;
}

bool run_trial(matpow_context *context, Trial *trial)
{
    trial->error = (matpow_error){};
    if (!trial->plan)
        trial->plan = matpow_plan_power(context, &trial->job, &trial->error);
    return trial->plan && matpow_run_power(trial->plan, trial->input, trial->output, &trial->error);
}

static bool has_negative(const Trial *trial, size_t first, size_t count)
{
    for (size_t i = first; i < first + count; i++)
        if (entry_of(trial, trial->input, i) < 0)
            return true;
    return false;
}

static double roundings_in(const Trial *trial, size_t matrix, int result, int stochastic)
{
    const matpow_power_job *job = &trial->job;
    size_t entries = job->size * job->size;
    bool real = rules_of(job).name[0] == 'r', single = job->type == MATPOW_F32;
    Wide *exact = raise(trial, matrix, job->exponents[result], false, stochastic);
    Wide *sizes = real && has_negative(trial, matrix * entries, entries)
                      ? raise(trial, matrix, job->exponents[result], true, 0)
                      : nullptr;
    double worst = 0;
    for (size_t i = 0; i < entries; i++) {
        Wide found = entry_of(trial, trial->output, (result * job->count + matrix) * entries + i);
        Wide rounding = ((sizes ? sizes : exact)[i] + (single ? FLT_MIN : DBL_MIN)) *
                        (single ? FLT_EPSILON : DBL_EPSILON);
        if (found != exact[i])
            worst = real && !isnan(found)
                        ? fmax(worst, (double)(fabsl(found - exact[i]) / rounding))
                        : INFINITY;
    }
    free(exact);
    free(sizes);
    return worst;
}

double worst_roundings(const Trial *trial, int stochastic)
{
    double worst = 0;
    for (int result = 0; result < trial->job.exponent_count; result++)
        for (int64_t matrix = 0; matrix < trial->job.count; matrix++)
            worst = fmax(worst, roundings_in(trial, matrix, result, stochastic));
    return worst;
}

void check_trial(const Trial *trial, int stochastic)
{
    const matpow_power_job *job = &trial->job;
    double k = 0;
    for (int i = 0; i < job->exponent_count; i++)
        k = fmax(k, (double)job->exponents[i]);
    double bound = (stochastic ? fmin(k, 64) : k) * (sqrt((double)job->size) + 2);
    double worst = worst_roundings(trial, stochastic);
    CHECK_THAT(worst <= bound, "%s, %s, %s, %lld of n = %lld, K = %g: off by %g roundings, over %g",
               matpow_report_of(trial->plan)->choice, rules_of(job).name,
               job->type == MATPOW_F32 ? "f32" : "f64", (long long)job->count, (long long)job->size,
               k, worst, bound);
}
