/* The rows for booleans, lengths and residues. cuBLAS has none of these, so a baseline is charged
 * for its products alone, and nothing for the converting between them:
 *
 *     booleans   one product of bytes by cuBLAS
 *     lengths    no run: 10 T terms a second, a published kernel's rate scaled to an H100
 *     residues   three DGEMMs, on words of 15 bits and their sums */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/integers.h"
#include "gpu.h"

enum { K = 50, PRIME = 998244353 };

typedef enum { BOOLEANS, QUARTERS, WHOLE_LENGTHS, RESIDUES } Entries;

static bool is_length(Entries entries)
{
    return entries == QUARTERS || entries == WHOLE_LENGTHS;
}

typedef struct {
    const char *name, *family; /* which is forced at small sizes */
    Entries entries;
    matpow_series series;
    int products; /* that the baseline is charged for */
    double target;
    int sizes[4];
} Group;

static const Group groups[] = {
    {"boolean, beside int8", "bits", BOOLEANS, MATPOW_POWER, 7, 3, {4096, 8192}},
    {"min-plus, beside 10 T terms/s", "narrow", QUARTERS, MATPOW_POWER, 7, 1.5, {2048, 4096}},
    {"min-plus on small integers, beside 10 T terms/s",
     "narrow",
     WHOLE_LENGTHS,
     MATPOW_POWER,
     7,
     2.5,
     {2048, 4096}},
    {"min-plus closure, beside 10 T terms/s", nullptr, QUARTERS, MATPOW_CLOSURE, 1, 1, {4096}},
    {"modulo a 30-bit prime, beside 3 DGEMMs", "limbs", RESIDUES, MATPOW_POWER, 7, 3, {1000, 4096}},
    {"sum modulo that prime, beside 3 DGEMMs", "limbs", RESIDUES, MATPOW_SUM, 13, 3, {2048}},
};

/* No power settles: booleans have little more than one edge a node, and lengths are positive. A
 * closure's lengths have loops of 0, so that K steps reach it. */
static double sample(const Group *group, int64_t n, int64_t i, int64_t j, unsigned short *seed)
{
    double x = erand48(seed);
    if (group->entries == BOOLEANS)
        return j == (i + 7) % n || x * (double)n < 0.15;
    if (group->entries == RESIDUES)
        return floor(x * PRIME);
    if (group->series == MATPOW_CLOSURE && i == j)
        return 0;
    return (1 + floor(x * 255)) / (group->entries == QUARTERS ? 4 : 1);
}

/* An entry of x A, for any of these kinds of entry. Every sum is exact. */
static double step(Entries entries, const double *x, const double *column, int64_t n)
{
    if (is_length(entries)) {
        double least = INFINITY;
        for (int64_t k = 0; k < n; k++)
            least = x[k] + column[k] < least ? x[k] + column[k] : least;
        return least;
    }
    int64_t sum = 0;
    for (int64_t k = 0; k < n; k++)
        sum += (int64_t)x[k] * (int64_t)column[k] % PRIME;
    return (double)(entries == BOOLEANS ? sum > 0 : sum % PRIME);
}

/* One row, by K plain steps. It depends on the whole of every power but the last. */
static bool check_row(const Group *group, const matpow_power_job *job, const double *columns,
                      const void *output, Error *error)
{
    int64_t n = job->size, row = n / 3;
    double *x = malloc(2 * n * sizeof *x);
    if (!x)
        return out_of_memory(error);
    for (int64_t j = 0; j < n; j++)
        x[j] = !is_length(group->entries) ? j == row : j == row ? 0 : INFINITY;
    for (int k = 0; k < K; k++) {
        double *next = x + (k + 1) % 2 * n;
#pragma omp parallel for if (n > 256)
        for (int64_t j = 0; j < n; j++)
            next[j] = step(group->entries, x + k % 2 * n, columns + j * n, n);
        if (group->series == MATPOW_SUM)
            next[row] = fmod(next[row] + 1, PRIME);
    }
    int64_t wrong = 0;
    for (int64_t j = 0; j < n; j++)
        wrong +=
            get_scalar(output, (Domain){job->type, job->modulus}, row * n + j) != x[K % 2 * n + j];
    free(x);
    return !wrong ||
           fail(error, MATPOW_FAILED, "%lld entries of a row are wrong", (long long)wrong);
}

static bool time_ours(const Bench *bench, const Group *group, const matpow_power_job *job, Row *row,
                      Error *error)
{
    int64_t n = job->size;
    double *columns = malloc(3 * n * n * sizeof *columns);
    if (!columns)
        return out_of_memory(error);
    void *input = columns + n * n, *output = columns + 2 * n * n;
    unsigned short seed[3] = {1};
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = 0; j < n; j++)
            set_scalar(input, job->type, i * n + j,
                       columns[j * n + i] = sample(group, n, i, j, seed));
    matpow_plan *plan = matpow_plan_power(bench->context, job, error);
    bool done = plan && matpow_run_power(plan, input, output, error) &&
                check_row(group, job, columns, output, error);
    if (done)
        take_figures(row, plan);
    matpow_free(plan);
    free(columns);
    return done;
}

static bool time_baseline(const Bench *bench, const Group *group, const matpow_power_job *job,
                          Row *row, Error *error)
{
    double n = (double)job->size, seconds = n * n * n / 1e13;
    if (!is_length(group->entries) &&
        !time_gemm(bench->context->device, group->entries == BOOLEANS, (int)job->size,
                   job->strategy.repeat, &seconds, error))
        return false;
    row->baseline = group->products * (group->entries == RESIDUES ? 3 : 1) * seconds;
    return true;
}

static void bench_group(Bench *bench, const Group *group, int size)
{
    static const char *const semirings[] = {"bool", "min-plus", "min-plus", nullptr};
    Row row = {.target = group->target};
    snprintf(row.name, sizeof row.name, "%s, n = %d", group->name, size);
    if (!is_wanted(bench, row.name))
        return;
    bool residues = group->entries == RESIDUES;
    matpow_power_job job = {bench->small ? 44 : size,
                            1,
                            (uint64_t[]){K},
                            1,
                            residues ? MATPOW_I64 : MATPOW_F32,
                            semirings[group->entries],
                            residues ? PRIME : 0,
                            group->series,
                            .strategy = {.kernel = bench->small ? group->family : nullptr,
                                         .repeat = bench->small ? 1 : 5}};
    if (bench->small && is_length(group->entries))
        job.type = MATPOW_F64; /* which narrows on every card */
    Error error = {};
    bool done = time_ours(bench, group, &job, &row, &error) &&
                time_baseline(bench, group, &job, &row, &error);
    if (done && bench->tune && !bench->small && size <= 4096 && group->series == MATPOW_POWER)
        done = find_winner(bench, job, &row, &error);
    print_row(bench, &row, done, false, &error);
}

/* A rehearsal takes the first row of each group. */
void bench_semirings(Bench *bench)
{
    for (const Group *group = groups; group < groups + LENGTH(groups); group++)
        for (int i = 0; group->sizes[i] && !(bench->small && i); i++)
            bench_group(bench, group, group->sizes[i]);
}
