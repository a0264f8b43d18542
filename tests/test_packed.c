/* The families that pack their values (bits, narrow and limbs), to the bit against plain loops. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "run/plan.h"
#include "support/devices.h"

/* One matrix of any of these jobs: f32 is held exactly in f64. */
typedef union {
    double real;
    uint64_t residue;
} Entry;

typedef Entry Sampler(const matpow_power_job *job, int64_t i, int64_t j, uint64_t *seed);

static Arena arena;

static bool is_boolean(const matpow_power_job *job)
{
    return job->semiring && strcmp(job->semiring, "bool") == 0;
}

static Entry zero_of(const matpow_power_job *job)
{
    return (Entry){job->modulus || is_boolean(job) ? 0 : INFINITY};
}

static Entry one_of(const matpow_power_job *job)
{
    return job->modulus ? (Entry){.residue = job->modulus > 1} : (Entry){is_boolean(job)};
}

/* sum += a row. */
static void add_row(const matpow_power_job *job, Entry *sum, Entry a, const Entry *row)
{
    int64_t n = job->size;
    if (job->modulus) {
        for (int64_t j = 0; j < n; j++)
            sum[j].residue =
                ((unsigned __int128)a.residue * row[j].residue + sum[j].residue) % job->modulus;
    } else if (is_boolean(job)) {
        for (int64_t j = 0; j < n; j++)
            sum[j].residue |= row[j].residue;
    } else {
        for (int64_t j = 0; j < n; j++) {
            double length = a.real + row[j].real;
            length = job->type == MATPOW_F32 ? (float)length : length;
            sum[j].real = length < sum[j].real ? length : sum[j].real;
        }
    }
}

/* A^k or the sum up to it, by k steps from the identity. */
static Entry *plain_power(const matpow_power_job *job, const Entry *a, uint64_t k)
{
    int64_t n = job->size;
    Entry *x = NEW(&arena, Entry, n * n), *next = NEW(&arena, Entry, n * n), zero = zero_of(job);
    for (int64_t e = 0; e < n * n; e++)
        x[e] = e % (n + 1) ? zero : one_of(job);
    for (; k; k--) {
        for (int64_t e = 0; e < n * n; e++)
            next[e] = job->series == MATPOW_SUM && e % (n + 1) == 0 ? one_of(job) : zero;
        for (int64_t e = 0; e < n * n; e++)
            if (a[e].residue != zero.residue)
                add_row(job, next + e / n * n, a[e], x + e % n * n);
        memcpy(x, next, n * n * sizeof *x);
    }
    return x;
}

static Entry *sample_stack(const matpow_power_job *job, Sampler *sampler, void *input)
{
    int64_t n = job->size;
    Entry *stack = NEW(&arena, Entry, job->count * n * n);
    uint64_t seed = n;
    for (int64_t e = 0; e < job->count * n * n; e++) {
        stack[e] = sampler(job, e / n % n, e % n, &seed);
        if (job->type == MATPOW_F32)
            stack[e].real = ((float *)input)[e] = (float)stack[e].real;
        else
            ((Entry *)input)[e] = stack[e];
    }
    return stack;
}

/* Returns how many products it took. An exponent past 100 is checked as 100 or 101. */
static int64_t check_job(matpow_context *context, const char *kernel, matpow_power_job job,
                         Sampler *sampler)
{
    job.strategy.kernel = kernel;
    int64_t entries = job.size * job.size, results = job.exponent_count * job.count;
    void *input = NEW(&arena, Entry, job.count * entries);
    void *output = NEW(&arena, Entry, results * entries);
    const Entry *stack = sample_stack(&job, sampler, input);
    matpow_error error = {};
    matpow_plan *plan = matpow_plan_power(context, &job, &error);
    CHECK_THAT(plan && matpow_run_power(plan, input, output, &error), "%s: %s", kernel,
               error.message);
    for (int64_t result = 0, at = 0; result < results; result++) {
        uint64_t k = job.exponents[result / job.count];
        const Entry *wanted =
            plain_power(&job, stack + result % job.count * entries, k > 100 ? 100 + k % 2 : k);
        for (int64_t e = 0; e < entries; e++, at++) {
            Entry found =
                job.type == MATPOW_F32 ? (Entry){((float *)output)[at]} : ((Entry *)output)[at];
            CHECK_THAT(found.residue == wanted[e].residue,
                       "%s, n = %d, modulus %llu: entry %d is %#llx, not %#llx", kernel,
                       (int)job.size, (unsigned long long)job.modulus, (int)at,
                       (unsigned long long)found.residue, (unsigned long long)wanted[e].residue);
        }
    }
    int64_t products = matpow_report_of(plan)->products;
    matpow_free(plan);
    arena_free(&arena);
    return products;
}

#define POWERS(...) (uint64_t[]){__VA_ARGS__}, LENGTH(((uint64_t[]){__VA_ARGS__}))

/* ---- Booleans ---- */

/* About half of the third power is set. */
static Entry thin_graph(const matpow_power_job *job, int64_t, int64_t, uint64_t *seed)
{
    return (Entry){random_unit(seed) < pow((double)job->size, -2.0 / 3)};
}

/* The first term fills every row but for one column, which only the last term brings. */
static Entry late_bits(const matpow_power_job *job, int64_t i, int64_t j, uint64_t *seed)
{
    int64_t last = job->size - 1;
    return (Entry){j == 7 ? i == last : i == 0 || j == 0 || (j == last && random_bits(seed) % 2)};
}

static Entry with_loops(const matpow_power_job *job, int64_t i, int64_t j, uint64_t *seed)
{
    return (Entry){i == j || random_unit(seed) * (double)job->size < 1.2};
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is a Sampler
static Entry swaps(const matpow_power_job *, int64_t i, int64_t j, uint64_t *)
{
    return (Entry){i == (j ^ 1)};
}

static void check_bits(matpow_context *context, const char *kernel, int size, int count)
{
    check_job(context, kernel, (matpow_power_job){size, count, POWERS(3), MATPOW_F32, "bool"},
              thin_graph);
}

TEST_ON_BOTH(bits_are_right_at_awkward_sizes)
{
    const int sizes[] = {1, 33, 256, 515};
    for (int i = 0; i < LENGTH(sizes); i++)
        check_bits(context, "bits", sizes[i], sizes[i] < 500 ? 2 : 1);
    int arch = context->device->target.arch;
    for (const Shape *shape = cuda_bits.shapes; shape->name && arch; shape++)
        if (shape->rows <= 128 || (arch >= 80 && arch <= 90))
            check_bits(context, format_text(&arena, "bits:%s", shape->name), 300, 1);
    check_job(context, "bits", (matpow_power_job){270, 1, POWERS(2), MATPOW_F64, "bool"},
              late_bits);
}

TEST_ON_BOTH(bits_deliver_lists_and_sums)
{
    matpow_power_job job = {70, 2, POWERS(5, 0, 2, 1, 5), MATPOW_F64, "bool"};
    check_job(context, "bits", job, thin_graph);
    job.series = MATPOW_SUM;
    check_job(context, "bits", job, thin_graph);
}

TEST_ON_BOTH(bits_stop_early_only_when_nothing_moves)
{
    matpow_power_job job = {70, 1, POWERS((1 << 30) + 1), MATPOW_F32, "bool"};
    CHECK(check_job(context, "bits", job, with_loops) < 20);
    CHECK(check_job(context, "bits", job, swaps) > 30);
}

/* ---- Min-plus ---- */

static double longest, odd_one;

/* Whole numbers, many of them the longest, so that some least sums are of two such. Rows 0 and 1
 * hold one length each, so that the odd one reaches the result. */
static Entry lengths(const matpow_power_job *job, int64_t i, int64_t j, uint64_t *seed)
{
    if (i < 2)
        return (Entry){j != (i ? job->size - 1 : 1) ? INFINITY : i ? odd_one : longest};
    double length = random_bits(seed) % 2 ? longest : floor(random_unit(seed) * longest);
    return (Entry){random_unit(seed) < 0.12 ? length : INFINITY};
}

static void check_lengths(matpow_context *context, const char *kernel, matpow_power_job job,
                          double most, double odd)
{
    longest = most, odd_one = odd;
    job.semiring = "min-plus";
    check_job(context, kernel, job, lengths);
}

TEST(lengths_narrow_only_where_no_bit_changes)
{
    const double pairs[][2] = {
        {16383, 16383}, {16383, 16384},   {100, 0.1},           {100, -1},          {0, -0.0},
        {0, 0x1p-149},  {0x1p23, 0x1p23}, {0x1p23, 0x1p23 + 1}, {0x1p125, 0x1p125}, {7, 0x1p-200},
    };
    matpow_context *context = open_or_skip((matpow_options){"cuda"});
    for (int i = 0; i < LENGTH(pairs); i++)
        for (matpow_type type = MATPOW_F64; type <= MATPOW_F32; type++)
            if (type == MATPOW_F64 || context->device->target.arch >= 90)
                check_lengths(context, "narrow:64x64", (matpow_power_job){45, 1, POWERS(2), type},
                              pairs[i][0], pairs[i][1]);
    matpow_close(context);
}

/* A^2 is made of shorts, A^4 of floats, and with the longer lengths A^5 of f64. */
TEST(lengths_widen_along_a_chain)
{
    matpow_context *context = open_or_skip((matpow_options){"cuda"});
    matpow_power_job job = {131, 1, POWERS(5)};
    check_lengths(context, "narrow:128x128", job, 16000, 1);
    job.size = 70, job.count = 2;
    check_lengths(context, "narrow:64x64", job, 3e6, 1);
    job.series = MATPOW_SUM, job.size = 33;
    check_lengths(context, "narrow:64x64", job, 50, 1);
    matpow_close(context);
}

/* ---- Residues ---- */

/* The greatest, and those whose limbs differ most, are the worst cases. */
static Entry residues(const matpow_power_job *job, int64_t, int64_t, uint64_t *seed)
{
    uint64_t any = random_bits(seed) % job->modulus, low = any & 0x1fffff;
    const uint64_t choices[] = {any, job->modulus - 1, low, any - low};
    return (Entry){.residue = choices[random_bits(seed) % LENGTH(choices)]};
}

static Entry symmetric(const matpow_power_job *job, int64_t i, int64_t j, uint64_t *seed)
{
    *seed = (i + j) * 7919 + i * j;
    return residues(job, i, j, seed);
}

static void check_residues(matpow_context *context, const char *kernel, int size, int count,
                           uint64_t modulus)
{
    check_job(context, kernel,
              (matpow_power_job){size, count, POWERS(3), MATPOW_I64, nullptr, modulus}, residues);
}

TEST(bytes_are_right_for_short_and_long_moduli)
{
    matpow_context *context = open_or_skip((matpow_options){"cuda"});
    check_residues(context, "limbs:128x64", 131, 1, 256);
    check_residues(context, "limbs:64x64", 64, 3, 998244353);
    check_residues(context, "limbs:64x64", 67, 1, (1ull << 32) + 1);
    check_residues(context, "limbs:64x32", 67, 1, INT64_MAX);
    matpow_close(context);
}

/* A whole product this long would take the simulator hours, so one block makes one tile from
 * operands that are all terms and no breadth. Every byte is the greatest. */
static void check_long_sum(matpow_context *context, uint64_t modulus, int limbs)
{
    enum { SIDE = 64, COLUMNS = 32 };
    const int64_t terms = round_up((1ll << 32) / (limbs * 255 * 255) + 1, SIDE);
    const Target *target = &context->device->target;
    Error error = {};
    Job job;
    CHECK(make_job(&arena, &(matpow_power_job){SIDE, 1, POWERS(2), MATPOW_I64, nullptr, modulus},
                   &job, &error));
    const Program *whole = list_candidates(&arena, &job, target, "limbs:64x32").items[0].program;
    size_t bytes = terms * limbs * SIDE;
    uint64_t *c = NEW(&arena, uint64_t, SIDE *SIDE);
    Program *program = new_program(&arena, target, (double)bytes, SIDE * SIDE * sizeof *c);
    program->kernels = whole->kernels, program->kernel_count = 1;
    const Argument none = integer(0), operand = buffer(BUFFER_INPUT);
    LAUNCH(program, 0, SIDE / COLUMNS, 0, operand, operand, buffer(BUFFER_OUTPUT), none,
           integer(terms), integer(SIDE), none, buffer(BUFFER_STATUS), none, none);
    Executor executor = {};
    Device *device = context->device;
    CHECK_DONE(device->enter(device, &error) &&
                   executor_load(&executor, &arena, device, program, 1, &error) &&
                   executor_open(&executor, &error) &&
                   execute(&executor,
                           whole_arrays(program, memset(NEW(&arena, char, bytes), 0xff, bytes), c),
                           &(Outcome){}, &error),
               error);
    executor_close(&executor);
    device->leave(device);
    unsigned __int128 entry = UINT64_MAX >> (64 - 8 * limbs);
    for (int e = 0; e < SIDE * SIDE; e++)
        CHECK(c[e] == entry * entry % modulus * terms % modulus);
    arena_free(&arena);
}

TEST(sums_of_bytes_never_overflow)
{
    matpow_context *context = open_or_skip((matpow_options){"cuda"});
    check_long_sum(context, 998244353, 4);
    check_long_sum(context, INT64_MAX, 8);
    matpow_close(context);
}

TEST(limbs_in_f64_are_right_for_every_length_of_modulus)
{
    const uint64_t moduli[] = {(1ull << 31) + 1, 1ull << 44, (1ull << 44) + 1, INT64_MAX,
                               (1ull << 61) - 1};
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    for (int i = 0; i < LENGTH(moduli); i++) {
        check_residues(context, "limbs", 1 + 3 * i, 3, moduli[i]);
        check_residues(context, "limbs", 15 + i, 1, moduli[i]);
        check_residues(context, "limbs", 61 + i, 1, moduli[i]);
    }
    check_job(context, "limbs",
              (matpow_power_job){259, 1, POWERS(2), MATPOW_I64, nullptr, INT64_MAX}, residues);
    check_job(context, "limbs",
              (matpow_power_job){200, 1, POWERS(3), MATPOW_I64, nullptr, INT64_MAX}, symmetric);
    check_job(context, "limbs",
              (matpow_power_job){33, 1, POWERS(4, 3), MATPOW_I64, nullptr, INT64_MAX, MATPOW_SUM},
              residues);
    matpow_close(context);
}

/* With limbs of 22 bits, all full, a sum passes 2^53 after 512 terms. Each entry of the square of
 * a matrix of -1 is n. */
TEST(sums_of_limbs_are_joined_before_they_round)
{
    enum { SIZE = 777 };
    const uint64_t modulus = 1ull << 44;
    static int64_t input[SIZE * SIZE], output[SIZE * SIZE];
    for (int e = 0; e < SIZE * SIZE; e++)
        input[e] = (int64_t)modulus - 1;
    matpow_context *context = open_or_skip((matpow_options){"cpu"});
    matpow_error error = {};
    matpow_power_job job = {
        SIZE, 1, POWERS(2), MATPOW_I64, nullptr, modulus, .strategy.kernel = "limbs"};
    matpow_plan *plan = matpow_plan_power(context, &job, &error);
    CHECK_DONE(plan && matpow_run_power(plan, input, output, &error), error);
    for (int e = 0; e < SIZE * SIZE; e++)
        CHECK(output[e] == SIZE);
    matpow_free(plan);
    matpow_close(context);
}
