/* Products of compressed rows, after Gustavson: a row is gathered in a dense array. */
#include "run/rows.h"

#include <omp.h>
#include <stdckdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/integers.h"

enum { WORTH_THREADS = 1 << 14, AHEAD = 8 };

/* Of a column, in the row being made. */
struct Slot {
    int64_t row; /* one more than the last that touched it */
    Weight sum;
};

static Weight weight_of(const Job *job, Scalar x)
{
    return job->type == MATPOW_I64 ? (Weight){.whole = (int64_t)x} : (Weight){(double)x};
}

static bool is_zero(const RowsMonoid *rows, Weight x)
{
    return rows->job->type == MATPOW_I64 ? x.whole == 0 : x.real == rows->zero.real;
}

/* False if an exact integer passes int64_t. */
static inline bool gather(const Job *job, Weight *sum, Weight a, Weight b)
{
    int64_t term;
    if (job->type == MATPOW_I64 && job->semiring->modulus)
        sum->whole =
            (int64_t)(((unsigned __int128)a.whole * b.whole + sum->whole) % job->semiring->modulus);
    else if (job->type == MATPOW_I64)
        return !ckd_mul(&term, a.whole, b.whole) && !ckd_add(&sum->whole, sum->whole, term);
    else if (job->semiring->is.arithmetic)
        sum->real += a.real * b.real;
    else
        sum->real = (double)add_term(job->semiring, sum->real, a.real, b.real);
    return true;
}

static bool grow(Rows *rows, int64_t count)
{
    int64_t room = larger(count + 1, 2 * rows->room);
    int32_t *columns = realloc(rows->columns, room * sizeof *columns);
    rows->columns = columns ? columns : rows->columns;
    Weight *values = realloc(rows->values, room * sizeof *values);
    rows->values = values ? values : rows->values;
    if (!columns || !values)
        return false;
    prefer_huge_pages(columns, room * sizeof *columns);
    prefer_huge_pages(values, room * sizeof *values);
    rows->room = room;
    return true;
}

static inline bool make_room(Rows *rows, int64_t count)
{
    return count < rows->room || grow(rows, count);
}

static bool is_within_limit(RowsMonoid *monoid, int64_t count)
{
    return count <= monoid->most ||
           fail(monoid->error, MATPOW_NO_RESOURCE, "the power has more than %lld entries",
                (long long)monoid->most);
}

/* A thread makes a run of the product's rows in `part`. The first one's is the product itself. */
typedef struct {
    RowsMonoid *monoid;
    const Rows *a, *b;
    Rows *product, *part;
    Slot *slots;
    int64_t first, end, count; /* its rows, and the entries in them */
    bool too_long, no_room;
} Worker;

/* The rows of b are met in no order, so each is asked for some entries early. GCC drops a call
 * that only prefetches, unless it is inlined first. */
[[gnu::always_inline]] static inline void fetch_ahead(const Worker *worker, int64_t i)
{
    const Rows *a = worker->a, *b = worker->b;
    int64_t last = a->offsets[worker->monoid->job->size] - 1;
    __builtin_prefetch(&b->offsets[a->columns[smaller(i + 2 * AHEAD, last)]]);
    int64_t soon = b->offsets[a->columns[smaller(i + AHEAD, last)]];
    __builtin_prefetch(&b->columns[soon]);
    __builtin_prefetch(&b->values[soon]);
    const int64_t *next = &b->offsets[a->columns[smaller(i + AHEAD / 2, last)]];
    for (int64_t j = next[0], final = next[1] - 1, k = 0; k < 4 && j <= final; k++)
        __builtin_prefetch(&worker->slots[b->columns[smaller(j + k, final)]], 1);
}

/* Lists the row's columns after those that the part has, and returns how many there are. */
static int64_t gather_row(Worker *worker, int64_t row)
{
    const Rows *a = worker->a, *b = worker->b;
    const Job *job = worker->monoid->job;
    const Weight zero = worker->monoid->zero;
    int64_t count = worker->count;
    for (int64_t i = a->offsets[row]; i < a->offsets[row + 1]; i++) {
        fetch_ahead(worker, i);
        int64_t first = b->offsets[a->columns[i]], end = b->offsets[a->columns[i] + 1];
        if (!make_room(worker->part, count + end - first))
            return worker->no_room = true, 0;
        int32_t *columns = worker->part->columns;
        for (int64_t j = first; j < end; j++) {
            Slot *slot = &worker->slots[b->columns[j]];
            if (slot->row != row + 1)
                *slot = (Slot){row + 1, zero}, columns[count++] = b->columns[j];
            if (!gather(job, &slot->sum, a->values[i], b->values[j]))
                worker->too_long = true;
        }
    }
    return count - worker->count;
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

static void make_row(Worker *worker, int64_t row)
{
    int64_t count = gather_row(worker, row);
    Rows *part = worker->part;
    if (count > 1 && worker->product->exponent == worker->monoid->job->exponents[0])
        sort_columns(part->columns + worker->count, count);
    for (int64_t i = worker->count, end = i + count; i < end; i++) {
        Weight sum = worker->slots[part->columns[i]].sum;
        if (!is_zero(worker->monoid, sum))
            part->values[worker->count] = sum, part->columns[worker->count++] = part->columns[i];
    }
    worker->product->offsets[row + 1] = worker->count;
}

/* The first row at which so many parts of a's entries are done. */
static int64_t row_at(const Worker *worker, int part)
{
    int64_t low = 0, high = worker->monoid->job->size, *offsets = worker->a->offsets;
    int64_t entries = offsets[high] / worker->monoid->threads * part;
    while (low < high && part < worker->monoid->threads)
        if (offsets[(low + high) / 2] < entries)
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    return high;
}

/* It stops early if it alone passes the limit. */
static Worker make_part(Worker worker, int part)
{
    RowsMonoid *monoid = worker.monoid;
    int64_t n = monoid->job->size;
    worker.part = part ? &monoid->parts[part] : worker.product;
    worker.slots = memset(monoid->slots + part * n, 0, n * sizeof(Slot));
    worker.first = row_at(&worker, part), worker.end = row_at(&worker, part + 1);
    for (int64_t row = worker.first; row < worker.end && worker.count <= monoid->most; row++)
        make_row(&worker, row);
    return worker;
}

static bool join_parts(RowsMonoid *monoid, const Worker *workers)
{
    Rows *product = workers->product;
    int64_t total = 0;
    for (const Worker *each = workers; each < workers + monoid->threads; each++) {
        if (each->too_long)
            return fail(monoid->error, MATPOW_NO_RESOURCE, "the integers pass int64_t");
        if (!is_within_limit(monoid, total + each->count))
            return false;
        if (each->no_room || !make_room(product, total + each->count))
            return out_of_memory(monoid->error);
        for (int64_t row = each->first; row < each->end; row++)
            product->offsets[row + 1] += total;
        if (each > workers && each->count) {
            memcpy(product->columns + total, each->part->columns, each->count * sizeof(int32_t));
            memcpy(product->values + total, each->part->values, each->count * sizeof(Weight));
        }
        total += each->count;
    }
    return true;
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
            rows->values[i].real /= sums[by_rows ? row : rows->columns[i]];
}

static void *multiply(Monoid *opaque, void *a, void *b)
{
    RowsMonoid *monoid = (RowsMonoid *)opaque;
    Worker worker = {monoid, a, b, &monoid->turns[a == monoid->turns]};
    if (!a || !b)
        return nullptr;
    worker.product->exponent = worker.a->exponent + worker.b->exponent;
    Worker workers[MOST_PARTS] = {worker};
#pragma omp parallel for num_threads(monoid->threads)
    for (int part = 0; part < monoid->threads; part++)
        workers[part] = make_part(worker, part);
    if (!join_parts(monoid, workers))
        return nullptr;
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
    if (job->exponents[0] == 0 && !is_within_limit(monoid, job->size))
        return nullptr;
    if (!make_room(rows, job->size))
        return (void)out_of_memory(monoid->error), nullptr;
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
    if (!make_room(base, pattern.edges))
        return out_of_memory(monoid->error);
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
    monoid->threads = (int)smaller(smaller(omp_get_max_threads(), MOST_PARTS), worth);
    if (!check_host_memory(arena, (40.0 + 16 * monoid->threads) * (double)n, monoid->error))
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
    free(monoid->base.columns), free(monoid->base.values);
    for (int i = 0; i < LENGTH(monoid->turns); i++)
        free(monoid->turns[i].columns), free(monoid->turns[i].values);
    for (int i = 0; i < MOST_PARTS; i++)
        free(monoid->parts[i].columns), free(monoid->parts[i].values);
}
