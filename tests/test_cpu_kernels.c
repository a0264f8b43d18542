/* The CPU's kernels at their edges, and as they are planned for other processors. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/integers.h"
#include "run/plan.h"
#include "support/devices.h"
#include "support/oracle.h"

/* Memory that ends at a page which may not be touched, so its start is aligned only by chance. */
typedef struct {
    char *pages;
    size_t length;
    void *bytes;
} Fenced;

static Fenced fence(const void *contents, size_t bytes)
{
    size_t page = sysconf(_SC_PAGESIZE), length = round_up((int64_t)bytes, (int64_t)page);
    char *pages =
        mmap(nullptr, length + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED && mprotect(pages + length, page, PROT_NONE) == 0);
    return (Fenced){pages, length + page, memcpy(pages + length - bytes, contents, bytes)};
}

static void run_fenced(matpow_context *context, Trial *trial)
{
    const matpow_power_job *job = &trial->job;
    size_t bytes = job->count * job->size * job->size * type_facts(job->type)->bytes;
    Fenced input = fence(trial->input, bytes), output = fence(trial->output, bytes);
    trial->plan = matpow_plan_power(context, job, &trial->error);
    CHECK_DONE(trial->plan &&
                   matpow_run_power(trial->plan, input.bytes, output.bytes, &trial->error),
               trial->error);
    memcpy(trial->output, output.bytes, bytes);
    munmap(input.pages, input.length);
    munmap(output.pages, output.length);
}

static double *times_vector(const Trial *trial, const void *matrix, double *vector)
{
    size_t n = trial->job.size;
    double *product = calloc(n, sizeof *product);
    CHECK(product);
    for (size_t i = 0; i < n * n; i++)
        product[i / n] += entry_of(trial, matrix, i) * vector[i % n];
    free(vector);
    return product;
}

static double *random_vector(int64_t n, uint64_t seed)
{
    double *vector = calloc(n, sizeof *vector);
    CHECK(vector);
    for (int64_t i = 0; i < n; i++)
        vector[i] = 1 + floor(1e6 * random_unit(&seed));
    return vector;
}

/* Small integers make every sum exact, so one vector shows any wrong entry, at the cost of n^2.
 * Returns the rows of a panel. */
static int64_t check_cube(matpow_context *context, int64_t n, matpow_type type, Sample sample)
{
    static const uint64_t k = 3;
    Trial trial =
        make_trial((matpow_power_job){n, 1, &k, 1, type, .strategy.kernel = "tile"}, sample, n);
    for (int64_t i = 0; i < n * n; i++)
        set_input(&trial, i, round(entry_of(&trial, trial.input, i) * (double)n));
    run_fenced(context, &trial);
    CHECK(n < 200 || trial.plan->program->seeks_symmetry);
    double *found = times_vector(&trial, trial.output, random_vector(n, 1));
    double *expected = random_vector(n, 1);
    for (uint64_t i = 0; i < k; i++)
        expected = times_vector(&trial, trial.input, expected);
    for (int64_t i = 0; i < n; i++)
        CHECK_THAT(found[i] == expected[i],
                   "%s, n = %lld, sample %d, %d threads: row %lld is wrong", type_facts(type)->name,
                   (long long)n, sample, context->device->target.processors, (long long)i);
    free(found);
    free(expected);
    enum { ROWS_ARGUMENT = 8 };
    const Stretch *stretch = last_stretch(trial.plan->program);
    int64_t rows = stretch->launches[stretch->launch_count - 1].arguments[ROWS_ARGUMENT].bits;
    free_trial(&trial);
    return rows;
}

static void check_cubes(matpow_context *context, const int *sizes, int count)
{
    for (matpow_type type = MATPOW_F64; type <= MATPOW_F32; type++) {
        for (int i = 0; i < count; i++) {
            check_cube(context, sizes[i], type, SIGNED);
            check_cube(context, sizes[i], type, SYMMETRIC);
        }
    }
}

TEST(a_product_is_right_at_every_edge_of_a_part)
{
    matpow_context *context = open_or_skip((matpow_options){"cpu", 1});
    for (int n = 1; n <= 70; n++)
        check_cubes(context, &n, 1);
    matpow_close(context);
}

/* Around one slab and two in f64, and past the widest panel. */
TEST(a_product_is_right_at_the_edges_of_slabs_and_panels)
{
    static const int sizes[] = {511, 512, 513, 1025};
    static const int threads[] = {1, 5};
    for (int i = 0; i < LENGTH(threads); i++) {
        matpow_context *context = open_or_skip((matpow_options){"cpu", threads[i]});
        check_cubes(context, sizes, LENGTH(sizes));
        matpow_close(context);
    }
}

TEST(a_product_in_many_bands_is_right)
{
    matpow_context *context = open_or_skip((matpow_options){"cpu", 48});
    CHECK(check_cube(context, 601, MATPOW_F64, SIGNED) < 601 / 2);
    CHECK(check_cube(context, 601, MATPOW_F64, SYMMETRIC) < 601 / 2);
    matpow_close(context);
}

/* Lanes of one vector hold matrices that are stochastic by rows, by columns, and not at all. */
TEST(each_lane_is_rescaled_by_its_own_matrix)
{
    static const char *const kernels[] = {"unrolled", "fused:lanes"};
    static const Sample samples[] = {STOCHASTIC, COLUMN_STOCHASTIC, POSITIVE};
    enum { N = 3, COUNT = 23 };
    const uint64_t k = 1 << 11;
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    for (int i = 0; i < LENGTH(kernels); i++) {
        matpow_power_job job = {N, COUNT, &k, 1, MATPOW_F32, .strategy.kernel = kernels[i]};
        Trial mixed = make_trial(job, SIGNED, 0), alike[LENGTH(samples)];
        for (int kind = 0; kind < LENGTH(samples); kind++) {
            alike[kind] = make_trial(job, samples[kind], kind);
            run_fenced(context, &alike[kind]);
            check_trial(&alike[kind], (kind + 1) % 3);
        }
        for (int e = 0; e < COUNT * N * N; e++)
            set_input(&mixed, e, entry_of(&mixed, alike[e / N / N % 3].input, e));
        run_fenced(context, &mixed);
        for (int e = 0; e < COUNT * N * N; e++)
            CHECK(entry_of(&mixed, mixed.output, e) ==
                  entry_of(&mixed, alike[e / N / N % 3].output, e));
        for (int kind = 0; kind < LENGTH(samples); kind++)
            free_trial(&alike[kind]);
        free_trial(&mixed);
    }
    matpow_close(context);
}

/* `compiler` builds for the processor itself, though nothing here can run the result. */
typedef struct {
    int vector_bytes, vector_registers;
    const char *compiler;
} Processor;

static bool compiles(const char *compiler, const char *source)
{
    char command[256];
    snprintf(command, sizeof command, "%s -O1 -Wall -Werror -S -xc - -o /dev/null", compiler);
    FILE *pipe = popen(command, "w"); // NOLINT(bugprone-command-processor): the test's own
    CHECK(pipe);
    fputs(source, pipe);
    return pclose(pipe) == 0;
}

static void check_plans_for(Processor processor)
{
    static const struct {
        const char *kernel, *semiring;
        int size, k;
        matpow_type type;
        Sample sample;
    } cases[] = {
        {"unrolled", "real", 3, 2, MATPOW_F64, SIGNED},
        {"fused:lanes", "max-plus", 4, 5, MATPOW_F32, LENGTHS},
        {"fused:rows", "real", 18, 5, MATPOW_F32, SIGNED},
        {"tile", "real", 45, 3, MATPOW_F64, SYMMETRIC},
    };
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    context->device->target.vector_bytes = processor.vector_bytes;
    context->device->target.vector_registers = processor.vector_registers;
    bool installed = compiles(processor.compiler, "");
    for (int i = 0; i < LENGTH(cases); i++) {
        matpow_power_job job = {cases[i].size,
                                19,
                                &(uint64_t){cases[i].k},
                                1,
                                cases[i].type,
                                cases[i].semiring,
                                .strategy.kernel = cases[i].kernel};
        Trial trial = make_trial(job, cases[i].sample, i);
        run_fenced(context, &trial);
        check_trial(&trial, 0);
        CHECK_THAT(!installed ||
                       compiles(processor.compiler, trial.plan->program->kernels[0].source),
                   "%s", cases[i].kernel);
        free_trial(&trial);
    }
    check_cube(context, 523, MATPOW_F64, SYMMETRIC);
    matpow_close(context);
    if (!installed)
        check_skip("the kernels are right, but there is no compiler for the processor itself");
}

TEST(kernels_planned_for_avx_512_are_right)
{
    check_plans_for((Processor){64, 32, "cc -march=skylake-avx512"});
}

TEST(kernels_planned_for_neon_are_right)
{
    check_plans_for((Processor){16, 32, "clang --target=aarch64-linux-gnu"});
}
