/* A power that stays sparse: `power` over matrices kept as compressed rows, on the host. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"
#include "run/sparse.h"

typedef struct {
    int64_t *offsets; /* [n + 1] */
    int32_t *columns;
    Scalar *values;
    int64_t room;
} Rows;

/* `power` keeps only its base and its latest product, so two matrices take turns as that. */
typedef struct {
    Monoid monoid;
    const Semiring *semiring;
    unsigned flags; /* of its survey */
    int64_t n, most, products;
    Rows base, turns[2];
    bool whole, too_long; /* its values are integers, and one has passed int64_t */
    Scalar *sums;         /* [n], of the row being made */
    int32_t *marks;       /* [n]: one more than the last row that touched each column */
    int32_t *touched;     /* [n] */
    Error *error;
} Multiplier;

static bool make_room(Multiplier *multiplier, Rows *rows, int64_t count)
{
    if (count > multiplier->most)
        return fail(multiplier->error, MATPOW_NO_RESOURCE, "the power has more than %lld entries",
                    (long long)multiplier->most);
    if (count < rows->room)
        return true;
    rows->room = smaller(2 * count, multiplier->most) + 1;
    int32_t *columns = realloc(rows->columns, rows->room * sizeof *columns);
    rows->columns = columns ? columns : rows->columns;
    Scalar *values = realloc(rows->values, rows->room * sizeof *values);
    rows->values = values ? values : rows->values;
    return (columns && values) || out_of_memory(multiplier->error);
}

static int ascending(const void *a, const void *b)
{
    return *(const int32_t *)a - *(const int32_t *)b;
}

static int64_t gather_row(Multiplier *multiplier, const Rows *a, const Rows *b, int32_t row)
{
    int64_t count = 0;
    for (int64_t i = a->offsets[row]; i < a->offsets[row + 1]; i++) {
        for (int64_t j = b->offsets[a->columns[i]]; j < b->offsets[a->columns[i] + 1]; j++) {
            int32_t column = b->columns[j];
            if (multiplier->marks[column] != row + 1) {
                multiplier->marks[column] = row + 1;
                multiplier->sums[multiplier->touched[count++] = column] =
                    multiplier->semiring->zero;
            }
            multiplier->sums[column] = add_term(multiplier->semiring, multiplier->sums[column],
                                                a->values[i], b->values[j]);
            if (multiplier->whole)
                multiplier->too_long |= fabsl(multiplier->sums[column]) >= 0x1p63 ||
                                        fabsl(a->values[i] * b->values[j]) >= 0x1p63;
        }
    }
    qsort(multiplier->touched, count, sizeof *multiplier->touched, ascending);
    return count;
}

static void rescale(const Multiplier *multiplier, const Rows *rows)
{
    bool by_rows = !(multiplier->flags & NOT_ROWS);
    Scalar *sums = memset(multiplier->sums, 0, multiplier->n * sizeof *sums);
    for (int64_t row = 0; row < multiplier->n; row++)
        for (int64_t i = rows->offsets[row]; i < rows->offsets[row + 1]; i++)
            sums[by_rows ? row : rows->columns[i]] += rows->values[i];
    for (int64_t row = 0; row < multiplier->n; row++)
        for (int64_t i = rows->offsets[row]; i < rows->offsets[row + 1]; i++)
            rows->values[i] /= sums[by_rows ? row : rows->columns[i]];
}

/* A failure is NULL, which every later product passes on. */
static void *multiply(Monoid *monoid, void *a, void *b)
{
    Multiplier *multiplier = (Multiplier *)monoid;
    Rows *product = &multiplier->turns[a == multiplier->turns];
    if (!a || !b)
        return NULL;
    for (int64_t column = 0; column < multiplier->n; column++)
        multiplier->marks[column] = 0;
    for (int32_t row = 0; row < multiplier->n; row++) {
        int64_t count = gather_row(multiplier, a, b, row), end = product->offsets[row];
        if (!make_room(multiplier, product, end + count))
            return NULL;
        for (int64_t i = 0; i < count; i++) {
            product->columns[end] = multiplier->touched[i];
            product->values[end] = multiplier->sums[multiplier->touched[i]];
            end += product->values[end] != multiplier->semiring->zero;
        }
        product->offsets[row + 1] = end;
    }
    if (multiplier->too_long)
        return error_set(multiplier->error, MATPOW_NO_RESOURCE, "the integers pass int64_t"), NULL;
    multiplier->products++;
    if (multiplier->flags != NOT_STOCHASTIC)
        rescale(multiplier, product);
    return product;
}

static void *identity(Monoid *monoid)
{
    Multiplier *multiplier = (Multiplier *)monoid;
    Rows *rows = multiplier->turns;
    if (!make_room(multiplier, rows, multiplier->n))
        return NULL;
    for (int32_t row = 0; row < multiplier->n; row++)
        rows->offsets[row + 1] = row + 1, rows->columns[row] = row,
                            rows->values[row] = multiplier->semiring->one;
    return rows;
}

/* In any order within a row, and with repeats: a product puts both right. */
static bool load_base(Multiplier *multiplier, const SparseJob *job, const void *weights)
{
    Pattern pattern = job->pattern;
    Rows *base = &multiplier->base;
    int64_t most = multiplier->most;
    multiplier->most = pattern.edges;
    bool fits = make_room(multiplier, base, pattern.edges);
    multiplier->most = most;
    if (!fits)
        return false;
    int64_t *ends = base->offsets;
    for (int64_t row = 0; row <= pattern.nodes; row++)
        ends[row] = 0;
    for (int64_t edge = 0; edge < pattern.edges; edge++)
        ends[pattern.rows[edge]]++;
    for (int64_t row = 0; row < pattern.nodes; row++)
        ends[row + 1] += ends[row];
    for (int64_t edge = pattern.edges - 1; edge >= 0; edge--) {
        int64_t at = --ends[pattern.rows[edge]];
        base->columns[at] = pattern.columns[edge],
        base->values[at] = weight_at(&job->job, weights, edge);
    }
    return true;
}

static Rows *raise_rows(Multiplier *multiplier, const SparseJob *job, const void *weights)
{
    uint64_t k = job->job.exponents[0];
    if (!load_base(multiplier, job, weights))
        return NULL;
    multiplier->products = -(k == 1);
    if (k != 1)
        return power(&multiplier->monoid, &multiplier->base, k);
    int64_t most = multiplier->most;
    multiplier->most = multiplier->n;
    Rows *one = identity(&multiplier->monoid);
    multiplier->most = most;
    return multiply(&multiplier->monoid, one, &multiplier->base);
}

static bool hand_over(Rows *rows, const Job *job, matpow_entries *entries, Error *error)
{
    int64_t count = rows->offsets[job->size];
    for (int64_t i = 0; i < count; i++) {
        rows->values[i] = job->type == MATPOW_F32 ? (float)rows->values[i] : rows->values[i];
        if (is_fault(job->semiring, (double)rows->values[i]))
            return refuse_overflow(job->type, error);
    }
    int32_t *from = malloc((count + 1) * sizeof *from);
    void *values = malloc((count + 1) * sizeof(double));
    if (!from || !values)
        return free(from), free(values), out_of_memory(error);
    for (int64_t row = 0, i = 0; row < job->size; row++) {
        for (; i < rows->offsets[row + 1]; i++) {
            from[i] = (int32_t)row;
            set_scalar(values, job->type == MATPOW_F32 ? MATPOW_F64 : job->type, i,
                       rows->values[i]);
        }
    }
    *entries = (matpow_entries){count, from, rows->columns, values};
    rows->columns = NULL;
    return true;
}

/* Exact integers follow the real numbers' formulas, which a Scalar computes without rounding. */
static bool take_job(Arena *arena, matpow_sparse_job request, SparseJob *job, bool *whole,
                     Error *error)
{
    matpow_power_job *power = &request.power;
    if (power->series != MATPOW_POWER || power->inverse || power->type > MATPOW_I64)
        return fail(error, MATPOW_NO_RESOURCE, "only a plain power can be kept sparse");
    if (power->exponent_count > 1 || request.question != MATPOW_WHOLE)
        return fail(error, MATPOW_USAGE, "only the whole of one power can be kept sparse");
    *whole = power->type == MATPOW_I64 && !power->modulus;
    power->type = *whole ? MATPOW_F64 : power->type;
    if (!make_sparse_job(arena, &request, job, error))
        return false;
    if (*whole)
        job->job.type = MATPOW_I64, job->job.rescale = false;
    return !*whole || job->job.semiring->is.arithmetic ||
           fail(error, MATPOW_USAGE, "exact integers need the real semiring");
}

static bool find_entries(Arena *arena, Multiplier *multiplier, const matpow_sparse_job *request,
                         const void *weights, matpow_entries *entries)
{
    Error *error = multiplier->error;
    if (setjmp(arena->escape))
        return out_of_memory(error);
    SparseJob job;
    if (!take_job(arena, *request, &job, &multiplier->whole, error) ||
        !check_weights(&job, weights, error))
        return false;
    int64_t n = multiplier->n = job.job.size;
    if (!check_host_memory(arena, 64.0 * n, error))
        return false;
    multiplier->semiring = job.job.semiring;
    multiplier->sums = NEW(arena, Scalar, n);
    Survey survey = survey_edges(&job, weights, NEW(arena, double, 2 * n * job.job.rescale));
    if (survey.drains && job.job.exponents[0] > MOST_UNSCALED)
        return fail(error, MATPOW_NO_RESOURCE, "only a dense power can be rescaled as it drains");
    multiplier->flags = survey.flags;
    multiplier->marks = NEW(arena, int32_t, n), multiplier->touched = NEW(arena, int32_t, n);
    multiplier->base.offsets = NEW(arena, int64_t, n + 1);
    for (int i = 0; i < LENGTH(multiplier->turns); i++)
        multiplier->turns[i].offsets = NEW(arena, int64_t, n + 1);
    Rows *rows = raise_rows(multiplier, &job, weights);
    if (!rows || !hand_over(rows, &job.job, entries, error))
        return false;
    entries->products = multiplier->products;
    return true;
}

static void free_rows(Rows *rows)
{
    free(rows->columns);
    free(rows->values);
}

bool matpow_sparse_entries(const matpow_sparse_job *job, const void *weights, int64_t most,
                           matpow_entries *entries, matpow_error *error)
{
    Arena arena = {0};
    Multiplier multiplier = {{identity, multiply, .keep_base = true}, .most = most, .error = error};
    *entries = (matpow_entries){0};
    bool done = find_entries(&arena, &multiplier, job, weights, entries);
    free_rows(&multiplier.base);
    for (int i = 0; i < LENGTH(multiplier.turns); i++)
        free_rows(&multiplier.turns[i]);
    arena_free(&arena);
    return done;
}
