/* The inverses of a stack of real matrices: small ones on the host, and large ones by a program. */
#include <omp.h>
#include <string.h>

#include "base/integers.h"
#include "run/inverse/inverse.h"

#define FUNCTION [[gnu::always_inline]] static inline
#define SIDE_BY_SIDE _Pragma("omp simd")
#include "kernels/records.h"

#include "kernels/columns.h"

enum { LARGEST_ON_HOST = 16, ALWAYS_REFINED = 4, LARGEST_REFINED = 32, REFINED_TERMS = 1 << 16 };

struct Inverter {
    Job job;
    Elimination elimination; /* with no program if the host does it all */
    void *records;
    double *room; /* for each thread: a matrix, two rows, the records and a gap */
    double *balanced;
    int *shifts;
    int64_t room_values;
    int threads;
    bool refines;
};

Inverter *new_inverter(matpow_plan *plan, Error *error)
{
    Inverter *inverter = NEW(&plan->arena, Inverter, 1);
    Job *job = &inverter->job;
    if (!make_stack_job(plan, MATPOW_F64, job, error))
        return nullptr;
    int64_t n = job->size;
    bool on_host = n <= LARGEST_ON_HOST || !plan->target.compiles;
    inverter->refines =
        n <= LARGEST_REFINED && (n <= ALWAYS_REFINED || job->count * n * n * n <= REFINED_TERMS);
    inverter->threads =
        job->count * n * n < 1 << 12 ? 1 : (int)smaller(job->count, host_threads(plan));
    bool needs_room = (on_host || inverter->refines) && !plan->strategy.explain_only;
    inverter->room_values = needs_room * (n * (n + 3) + 32);
    int64_t values = inverter->threads * inverter->room_values;
    inverter->room = NEW(&plan->arena, double, values);
    int64_t rows = plan->strategy.explain_only ? 0 : job->count * n;
    inverter->balanced = NEW(&plan->arena, double, (size_t)(rows * n));
    inverter->shifts = NEW(&plan->arena, int, rows);
    plan->report.choice = "host";
    bool planned = on_host || adopt_elimination(plan, plan_inversion, job, nullptr,
                                                &inverter->elimination, &inverter->records, error);
    return planned ? inverter : nullptr;
}

/* Returns what the records have as `stuck`. */
FUNCTION unsigned invert_on_host(const double *a, double *x, int64_t n, double *room)
{
    double *rows = room + n * n;
    Records records = records_of(memset(rows + 2 * n, 0, RECORD_WORDS(n) * sizeof(unsigned)), 0, n);
    eliminate_columns(memcpy(room, a, n * n * sizeof *a), n, n, 0, n, records, rows, rows + n);
    for (int64_t i = 0; i < n; i++)
        for (int64_t j = 0; j < n; j++)
            x[i * n + j] = room[records.row_of[i] * n + records.column_of[j] - 1];
    return *records.stuck;
}

/* One of Newton's steps, x += x (I - a x), with the residual in extended precision. That rounds a
 * well-conditioned inverse correctly, so that one of whole numbers comes out whole. An entry that
 * the step all but cancels was nothing but rounding. */
FUNCTION void refine(const double *a, double *x, int64_t n, double *residual)
{
    double *row = residual + n * n;
    for (int64_t i = 0; i < n; i++) {
        for (int64_t j = 0; j < n; j++) {
            long double sum = i == j;
            for (int64_t k = 0; k < n; k++)
                sum -= (long double)a[i * n + k] * x[k * n + j];
            residual[i * n + j] = (double)sum;
        }
    }
    for (int64_t i = 0; i < n; i++) {
        for (int64_t j = 0; j < n; j++) {
            double change = 0;
            for (int64_t k = 0; k < n; k++)
                change += x[i * n + k] * residual[k * n + j];
            row[j] = x[i * n + j] + change;
            row[j] = fabs(row[j]) <= 0x1p-30 * fabs(change) ? 0 : row[j];
        }
        memcpy(x + i * n, row, n * sizeof *x);
    }
}

/* Past the tiniest sizes, that step takes longer than the inverse did. It is kept for matrices of
 * round numbers, whose inverses people know and expect to the last digit. */
static bool is_round(const double *a, int64_t count)
{
    int64_t i = 0;
    while (i < count && 1024 * a[i] == rint(1024 * a[i]))
        i++;
    return i == count;
}

typedef struct {
    const Inverter *inverter;
    const double *input;
    double *output;
    double epsilon;
} Stack;

/* The row at which the matrix is singular, or NONE. The roundings of f32 input are held to matter
 * only a row at a time: among a large matrix's signs, they never all pull one way. */
FUNCTION int64_t finish_sized(Stack stack, int64_t matrix, int64_t n, int thread)
{
    const Inverter *inverter = stack.inverter;
    const double *a = stack.input + matrix * n * n;
    double *x = stack.output + matrix * n * n;
    double *room = inverter->room + thread * inverter->room_values;
    unsigned stuck = inverter->elimination.program
                         ? *records_of(inverter->records, matrix, inverter->elimination.side).stuck
                         : invert_on_host(a, x, n, room);
    if (stuck)
        return stuck - 1;
    Doubt doubt = doubt_of(a, x, n);
    if (is_lost(doubt) || stack.epsilon * doubt.most >= 1)
        return doubt.row;
    if (inverter->refines && (n <= ALWAYS_REFINED || is_round(a, n * n)))
        refine(a, x, n, room);
    return NONE;
}

/* The commonest sizes get loops of their own. */
static int64_t finish(Stack stack, int64_t matrix, int thread)
{
    int64_t n = stack.inverter->job.size;
    return n == 2   ? finish_sized(stack, matrix, 2, thread)
           : n == 3 ? finish_sized(stack, matrix, 3, thread)
           : n == 4 ? finish_sized(stack, matrix, 4, thread)
                    : finish_sized(stack, matrix, n, thread);
}

static int64_t first_singular(Stack stack)
{
    int64_t count = stack.inverter->job.count, first = count;
    if (stack.inverter->threads == 1) {
        for (first = 0; first < count && finish(stack, first, 0) == NONE;)
            first++;
        return first;
    }
#pragma omp parallel for reduction(min : first) num_threads(stack.inverter->threads)
    for (int64_t matrix = 0; matrix < count; matrix++)
        if (finish(stack, matrix, omp_get_thread_num()) != NONE)
            first = smaller(first, matrix);
    return first;
}

static bool finish_all(void *work, Error *error)
{
    Stack stack = *(const Stack *)work;
    const Job *job = &stack.inverter->job;
    int64_t matrix = first_singular(stack), entries = job->size * job->size;
    if (matrix == job->count)
        return true;
    int64_t row = finish(stack, matrix, 0);
    if (first_stranger(job->semiring, stack.output + matrix * entries, MATPOW_F64, entries) <
        (size_t)entries)
        return refuse_overflow(MATPOW_F64, error);
    return refuse_at(job, matrix, row, "the system is singular, or within rounding of it, at",
                     error);
}

bool run_inverter(matpow_plan *plan, const Inverter *inverter, const double *input, double *output,
                  Outcome *outcome, Error *error)
{
    int64_t n = inverter->job.size, count = inverter->job.count;
    bool lopsided = is_lopsided(input, n, count);
    if (lopsided) {
        balance_rows(input, n, count, inverter->balanced, inverter->shifts);
        input = inverter->balanced;
    }
    Stack stack = {inverter, input, output, type_facts(plan->order.job.power.type)->epsilon};
    return (!inverter->elimination.program ||
            run_elimination(plan, &inverter->elimination, input, output, inverter->records, outcome,
                            error)) &&
           repeat_on_host(plan, finish_all, &stack, outcome, error) &&
           (!lopsided || restore_columns(output, n, count, inverter->shifts, error));
}
