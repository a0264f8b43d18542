/* Products of compressed rows, after Gustavson: each row is counted, and then gathered. */
#include "run/rows.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"

enum { WORTH_THREADS = 1 << 14, RUN = 256, AHEAD = 8 };

/* Of a column, in the row being made. */
struct Slot {
    int32_t row;   /* one more than the last that touched it */
    int32_t place; /* of its sum, within that row */
};

static Weight weight_of(const Job *job, Scalar x)
{
    return job->type == MATPOW_I64 ? (Weight){.whole = (int64_t)x} : (Weight){(double)x};
}

/* False if an exact integer passes int64_t. */
static inline bool gather(const Job *job, Weight *sum, Weight a, Weight b)
{
    int64_t term;
    if (job->type == MATPOW_I64 && job->semiring->modulus)
        sum->whole =
            (int64_t)(((unsigned __int128)a.whole * b.whole + sum->whole) % job->semiring->modulus);
    else if (job->type == MATPOW_I64)
        return !__builtin_mul_overflow(a.whole, b.whole, &term) &&
               !__builtin_add_overflow(sum->whole, term, &sum->whole);
    else if (job->semiring->is.arithmetic)
        sum->real += a.real * b.real;
    else
        sum->real = (double)add_term(job->semiring, sum->real, a.real, b.real);
    return true;
}

static bool make_room(RowsMonoid *monoid, Rows *rows, int64_t count)
{
    free(rows->columns);
    free(rows->values);
    rows->columns = malloc((count + 1) * sizeof *rows->columns);
    rows->values = malloc((count + 1) * sizeof *rows->values);
    return (rows->columns && rows->values) || out_of_memory(monoid->error);
}

static bool is_within_limit(RowsMonoid *monoid, int64_t count)
{
    return count <= monoid->most ||
           fail(monoid->error, MATPOW_NO_RESOURCE, "the power has more than %lld entries",
                (long long)monoid->most);
}

typedef struct {
    RowsMonoid *monoid;
    const Rows *a, *b;
    Rows *product;
    Slot *slots; /* the thread's own */
} Worker;

/* The rows of b are met in no order, so each is asked for some entries early. */
static inline void fetch_ahead(const Worker *worker, int64_t i)
{
    const Rows *a = worker->a, *b = worker->b;
    int64_t last = a->offsets[worker->monoid->job->size] - 1;
    __builtin_prefetch(&b->offsets[a->columns[smaller(i + 2 * AHEAD, last)]]);
    int64_t soon = b->offsets[a->columns[smaller(i + AHEAD, last)]];
    __builtin_prefetch(&b->columns[soon]);
    __builtin_prefetch(&b->values[soon]);
}

/* Lists the row's columns, if there is somewhere to, and counts them. */
static int64_t find_columns(const Worker *worker, int32_t row, int32_t *columns)
{
    const Rows *a = worker->a, *b = worker->b;
    int64_t count = 0;
    for (int64_t i = a->offsets[row]; i < a->offsets[row + 1]; i++) {
        fetch_ahead(worker, i);
        if (is_zero(worker->monoid, a->values[i]))
            continue;
        for (int64_t j = b->offsets[a->columns[i]]; j < b->offsets[a->columns[i] + 1]; j++) {
            Slot *slot = &worker->slots[b->columns[j]];
            if (slot->row != row + 1 && columns)
                columns[count] = b->columns[j];
            count += slot->row != row + 1;
            slot->row = row + 1;
        }
    }
    return count;
}

static int ascending(const void *a, const void *b)
{
    return *(const int32_t *)a - *(const int32_t *)b;
}

static void sort_columns(int32_t *columns, int64_t count)
{
    enum { SHORT = 48 };
    if (count > SHORT)
        qsort(columns, count, sizeof *columns, ascending);
    for (int64_t i = 1, j; i < count; i++) {
        int32_t column = columns[i];
        for (j = i; j > 0 && columns[j - 1] > column; j--)
            columns[j] = columns[j - 1];
        columns[j] = column;
    }
}

static bool gather_row(const Worker *worker, int32_t row)
{
    const RowsMonoid *monoid = worker->monoid;
    const Rows *a = worker->a, *b = worker->b, *product = worker->product;
    int32_t *columns = product->columns + product->offsets[row];
    Weight *sums = product->values + product->offsets[row];
    int64_t count = find_columns(worker, row, columns);
    if (product->exponent == monoid->job->exponents[0])
        sort_columns(columns, count);
    for (int32_t place = 0; place < count; place++)
        worker->slots[columns[place]].place = place, sums[place] = monoid->zero;
    bool fits = true;
    for (int64_t i = a->offsets[row]; i < a->offsets[row + 1]; i++) {
        int64_t first = b->offsets[a->columns[i]];
        int64_t end = is_zero(monoid, a->values[i]) ? first : b->offsets[a->columns[i] + 1];
        for (int64_t j = first; j < end; j++)
            fits &= gather(monoid->job, &sums[worker->slots[b->columns[j]].place], a->values[i],
                           b->values[j]);
    }
    return fits;
}

static Worker for_this_thread(Worker worker)
{
    int64_t n = worker.monoid->job->size;
    worker.slots = memset(worker.monoid->slots + omp_get_thread_num() * n, 0, n * sizeof(Slot));
    return worker;
}

/* Counting stops soon after the limit is passed. */
static bool count_rows(Worker shared)
{
    int64_t n = shared.monoid->job->size, *offsets = shared.product->offsets, total = 0;
#pragma omp parallel num_threads(shared.monoid->threads)
    {
        Worker worker = for_this_thread(shared);
#pragma omp for schedule(dynamic)
        for (int64_t first = 0; first < n; first += RUN) {
            int64_t count = 0,
                    room = shared.monoid->most - __atomic_load_n(&total, __ATOMIC_RELAXED);
            for (int64_t row = first; row < smaller(first + RUN, n) && count <= room; row++)
                count += offsets[row + 1] = find_columns(&worker, (int32_t)row, NULL);
            __atomic_fetch_add(&total, count, __ATOMIC_RELAXED);
        }
    }
    if (!is_within_limit(shared.monoid, total))
        return false;
    for (int64_t row = 0; row < n; row++)
        offsets[row + 1] += offsets[row];
    return make_room(shared.monoid, shared.product, total);
}

static bool gather_rows(Worker shared)
{
    bool fits = true;
#pragma omp parallel num_threads(shared.monoid->threads) reduction(& : fits)
    {
        Worker worker = for_this_thread(shared);
#pragma omp for schedule(dynamic, RUN)
        for (int64_t row = 0; row < shared.monoid->job->size; row++)
            fits &= gather_row(&worker, (int32_t)row);
    }
    return fits || fail(shared.monoid->error, MATPOW_NO_RESOURCE, "the integers pass int64_t");
}

static void rescale(const RowsMonoid *monoid, const Rows *rows)
{
    bool by_rows = !(monoid->flags & NOT_ROWS);
    int64_t n = monoid->job->size;
    double *sums = memset(monoid->sums, 0, n * sizeof *sums);
    for (int64_t row = 0; row < n; row++)
        for (int64_t i = rows->offsets[row]; i < rows->offsets[row + 1]; i++)
            sums[by_rows ? row : rows->columns[i]] += rows->values[i].real;
    for (int64_t row = 0; row < n; row++)
        for (int64_t i = rows->offsets[row]; i < rows->offsets[row + 1]; i++)
            rows->values[i].real /=
                rows->values[i].real ? sums[by_rows ? row : rows->columns[i]] : 1;
}

static void *multiply(Monoid *opaque, void *a, void *b)
{
    RowsMonoid *monoid = (RowsMonoid *)opaque;
    Worker worker = {monoid, a, b, &monoid->turns[a == monoid->turns]};
    if (!a || !b)
        return NULL;
    worker.product->exponent = worker.a->exponent + worker.b->exponent;
    if (!count_rows(worker) || !gather_rows(worker))
        return NULL;
    monoid->products += worker.a->exponent > 0;
    if (monoid->flags != NOT_STOCHASTIC)
        rescale(monoid, worker.product);
    return worker.product;
}

static void *identity(Monoid *opaque)
{
    RowsMonoid *monoid = (RowsMonoid *)opaque;
    const Job *job = monoid->job;
    Rows *rows = monoid->turns;
    if ((job->exponents[0] == 0 && !is_within_limit(monoid, job->size)) ||
        !make_room(monoid, rows, job->size))
        return NULL;
    for (int32_t row = 0; row < job->size; row++) {
        rows->offsets[row + 1] = row + 1;
        rows->columns[row] = row;
        rows->values[row] = weight_of(job, job->semiring->one);
    }
    return rows;
}

/* In any order within a row, and with repeats: a product puts both right. */
static bool load_base(RowsMonoid *monoid, Pattern pattern, const void *weights)
{
    Rows *base = &monoid->base;
    if (!make_room(monoid, base, pattern.edges))
        return false;
    int64_t *ends = base->offsets;
    for (int64_t edge = 0; edge < pattern.edges; edge++)
        ends[pattern.rows[edge]]++;
    for (int64_t row = 0; row < pattern.nodes; row++)
        ends[row + 1] += ends[row];
    for (int64_t edge = pattern.edges - 1; edge >= 0; edge--) {
        int64_t at = --ends[pattern.rows[edge]];
        base->columns[at] = pattern.columns[edge];
        base->values[at] = weight_of(monoid->job, weight_at(monoid->job, weights, edge));
    }
    base->exponent = 1;
    return true;
}

bool open_rows(RowsMonoid *monoid, Arena *arena, const SparseJob *sparse, const void *weights)
{
    const Job *job = monoid->job = &sparse->job;
    int64_t n = job->size;
    monoid->monoid = (Monoid){identity, multiply, .keep_base = true};
    monoid->zero = weight_of(job, job->semiring->zero);
    /* Each thread clears a slot for every node, so a thin graph has few. */
    int64_t worth = sparse->pattern.edges < WORTH_THREADS ? 1 : 1 + 8 * sparse->pattern.edges / n;
    monoid->threads = (int)smaller(omp_get_max_threads(), worth);
    if (!check_host_memory(arena, (40.0 + 8 * monoid->threads) * (double)n, monoid->error))
        return false;
    monoid->slots = NEW(arena, Slot, monoid->threads * n);
    monoid->sums = NEW(arena, double, 2 * n * job->rescale);
    Survey survey = survey_edges(sparse, weights, monoid->sums);
    if (survey.drains && job->exponents[0] > MOST_UNSCALED)
        return fail(monoid->error, MATPOW_NO_RESOURCE,
                    "only a dense power can be rescaled as it drains");
    monoid->flags = survey.flags;
    monoid->base.offsets = NEW(arena, int64_t, n + 1);
    for (int i = 0; i < LENGTH(monoid->turns); i++)
        monoid->turns[i].offsets = NEW(arena, int64_t, n + 1);
    return load_base(monoid, sparse->pattern, weights);
}

void free_rows(RowsMonoid *monoid)
{
    Rows *all[] = {&monoid->base, &monoid->turns[0], &monoid->turns[1]};
    for (int i = 0; i < LENGTH(all); i++)
        free(all[i]->columns), free(all[i]->values);
}
