/* The one `power` and `matmul`, over long integers. Each product is only as long as its values are,
 * so this also serves where terms cancel and no bound is any use. */
#include <math.h>
#include <omp.h>

#include "algebra/pairs.h"
#include "base/integers.h"
#include "run/exact/exact.h"
#include "run/long/packing.h"

enum { NARROWEST_PACKED = 10, LONGEST_SLOT = 12 }; /* entries, and words */

typedef struct {
    Matrix matrix;
    double bits;
    uint64_t exponent; /* or 0 for a sum of powers */
} Square;

/* `power` keeps only its base and its latest value, which for a sum is a pair, so a few matrices
 * take turns as the product. */
typedef struct {
    Monoid monoid;
    Work *work;
    int n, turn, turn_count;
    uint64_t k;
    double share_before, share; /* of the run, for this power */
    Square base, turns[4];
    Matrix vector, image; /* a column of X, and of the result */
    Matrix packed;        /* the rows of a right factor, as a column */
    Element *row_sums;    /* a packed row of the product for each thread */
    uint64_t *slots;      /* and the room to unpack it in */
    Element trace;
    bool *reached;
} Squarer;

double product_seconds(double bits)
{
    return bits < 64 ? 6e-9 : 25e-9 + 3e-9 * pow(bits / 128, 1.45);
}

/* The words that hold an entry of a product of so many bits, or 0 if packing does not pay. */
static int64_t slot_length(const Work *work, double bits)
{
    double n = (double)work->query.pattern.nodes, length = ceil((bits + log2(n) + 2) / 64);
    return work->longs.gmp && n >= NARROWEST_PACKED && length <= LONGEST_SLOT ? (int64_t)length : 0;
}

static double term_seconds(const Work *work, double bits)
{
    double length = (double)slot_length(work, bits);
    return length ? 0.4e-9 * length * (length + 1) + 80e-9 / (double)work->query.pattern.nodes
                  : product_seconds(bits);
}

/* The bound may be far too high, but what passes the memory is never computed. */
double squares_seconds(const Work *work)
{
    const matpow_power_job *job = &work->query.order->job.power;
    double n = (double)job->size, seconds = 0;
    bool negligible = n * n * (5 * LONG_BYTES + work->host_bits) < 1 << 20;
    double memory = negligible ? INFINITY : (double)matpow_host_memory();
    if (n * n * LONG_BYTES * 5 > memory / 2)
        return INFINITY;
    double rate = work->host_bits / fmax(1, (double)work->query.last);
    for (int i = 0; i < job->exponent_count; i++)
        for (uint64_t k = job->exponents[i]; k > 1; k /= 2)
            seconds +=
                (k % 2 ? 1.5 : 1) * term_seconds(work, fmin(rate * (double)k, memory / n / n));
    double rows = n + (work->query.data.vectors ? (double)work->query.width : 0);
    return seconds * (1 + work->query.sums) * rows * n * n * (double)job->count /
           fmin(n, omp_get_max_threads());
}

static Matrix new_zeros(Work *work, int rows, int columns)
{
    return (Matrix){rows, columns, new_longs(&work->longs, (int64_t)rows * columns)};
}

static void clear(Matrix matrix)
{
    for (int64_t i = 0; i < (int64_t)matrix.rows * matrix.columns; i++)
        set_long(matrix.entries[i], 0);
}

static Square *measure(const Squarer *squarer, Square *square, uint64_t exponent)
{
    square->exponent = exponent;
    square->bits = longest_bits(&squarer->work->longs, square->matrix.entries,
                                (int64_t)squarer->n * squarer->n);
    return square;
}

static Square *next_turn(Squarer *squarer)
{
    squarer->turn = (squarer->turn + 1) % squarer->turn_count;
    clear(squarer->turns[squarer->turn].matrix);
    return &squarer->turns[squarer->turn];
}

/* Some eigenvalue of a b is at least its trace over n, and that says how long the last power must
 * be while the numbers are still short. */
static double least_final_bits(const Squarer *squarer, const Square *a, const Square *b)
{
    Longs *longs = &squarer->work->longs;
    set_long(squarer->trace, 0);
    for (int i = 0; i < squarer->n; i++)
        for (int j = 0; j < squarer->n; j++)
            add_product(longs, *entry(a->matrix, i, j), *entry(b->matrix, j, i), squarer->trace);
    double rate = (longest_bits(longs, &squarer->trace, 1) - log2(squarer->n) - 1e-6) /
                  (double)(a->exponent + b->exponent);
    return isfinite(rate) ? fmax(0, rate * (double)squarer->k - log2(squarer->n) - 2) : 0;
}

static bool check_product(const Squarer *squarer, const Square *a, const Square *b)
{
    Work *work = squarer->work;
    double entries = (double)squarer->n * squarer->n;
    if (!check_room(entries * squarer->turn_count, a->bits + b->bits, work->error))
        return false;
    bool is_early = b->exponent && a->exponent + b->exponent < squarer->k / 4;
    double least = is_early ? least_final_bits(squarer, a, b) : 0;
    if (work->query.order->job.question == MATPOW_WHOLE && !check_length(work, least))
        return false;
    return least < 64 || check_room(entries * squarer->turn_count, least, work->error);
}

static Matrix row_of(Matrix matrix, int row)
{
    return (Matrix){1, matrix.columns, entry(matrix, row, 0)};
}

static Packing packing_for(const Squarer *squarer, int64_t length)
{
    size_t first = (size_t)omp_get_thread_num() * squarer->n * LONGEST_SLOT;
    return (Packing){&squarer->work->longs, squarer->n, length, squarer->slots + first};
}

static void multiply_packed(const Squarer *squarer, int64_t length, Matrix row, Matrix product)
{
    Element *sum = &squarer->row_sums[omp_get_thread_num()];
    set_long(*sum, 0);
    matmul(&squarer->work->longs.algebra, row, squarer->packed, (Matrix){1, 1, sum});
    unpack_longs(packing_for(squarer, length), *sum, product.entries);
}

/* The threads take some rows at a time, and the watcher is told between times. */
static bool multiply_rows(const Squarer *squarer, const Square *a, const Square *b, Matrix product)
{
    Work *work = squarer->work;
    int n = squarer->n, threads = omp_get_max_threads();
    double row_seconds = (double)n * n * term_seconds(work, a->bits + b->bits);
    int64_t length = slot_length(work, a->bits + b->bits);
#pragma omp parallel for if (n * row_seconds > 1e-4)
    for (int k = 0; k < (length ? n : 0); k++)
        pack_longs(packing_for(squarer, length), entry(b->matrix, k, 0),
                   squarer->packed.entries[k]);
    int batch = threads * (int)fmin(n, 1 + 0.1 / row_seconds);
    for (int first = 0; first < n; first += batch) {
        int end = (int)smaller(n, first + batch);
#pragma omp parallel for schedule(dynamic) if (n * row_seconds > 1e-4)
        for (int i = first; i < end; i++)
            if (length)
                multiply_packed(squarer, length, row_of(a->matrix, i), row_of(product, i));
            else
                matmul(&work->longs.algebra, row_of(a->matrix, i), b->matrix, row_of(product, i));
        double reached = (double)a->exponent + (double)b->exponent * end / n;
        double share = squarer->share_before + squarer->share * reached / (double)squarer->k;
        if (b->exponent && !tell_progress(work->plan->context->watcher, share, work->error))
            return false;
    }
    return true;
}

/* A failure is null, which every later product passes on. */
static void *multiply(Monoid *monoid, void *left, void *right)
{
    Squarer *squarer = (Squarer *)monoid;
    const Square *a = left, *b = right;
    if (!a || !b || !check_product(squarer, a, b))
        return nullptr;
    Square *product = next_turn(squarer);
    if (!multiply_rows(squarer, a, b, product->matrix))
        return nullptr;
    squarer->work->outcome->products++;
    return measure(squarer, product, b->exponent ? a->exponent + b->exponent : 0);
}

static void *add(Monoid *monoid, void *left, void *right)
{
    const Squarer *squarer = (const Squarer *)monoid;
    Longs *longs = &squarer->work->longs;
    Square *sum = left, *term = right;
    if (!sum || !term)
        return nullptr;
    for (int64_t i = 0; i < (int64_t)squarer->n * squarer->n; i++)
        add_product(longs, longs->one, term->matrix.entries[i], sum->matrix.entries[i]);
    return measure(squarer, sum, 0);
}

static void *identity(Monoid *monoid)
{
    Squarer *squarer = (Squarer *)monoid;
    Square *one = next_turn(squarer);
    for (int i = 0; i < squarer->n; i++)
        set_long(*entry(one->matrix, i, i), 1);
    return measure(squarer, one, 0);
}

/* The nodes that X has a value on, or that steps carry one to. */
static void find_reached(const Squarer *squarer)
{
    const Query *query = &squarer->work->query;
    Pattern pattern = query->pattern;
    bool *reached = squarer->reached, spreading = query->data.vectors;
    for (int node = 0; node < squarer->n; node++)
        for (int64_t column = 0; column < query->width && !reached[node]; column++)
            reached[node] = start_value(query, node, column);
    while (spreading) {
        spreading = false;
        for (int64_t edge = 0; edge < pattern.edges; edge++)
            if (reached[pattern.columns[edge]] && !reached[pattern.rows[edge]] &&
                edge_weight(query, 0, edge))
                spreading = reached[pattern.rows[edge]] = true;
    }
}

/* What the question does not reach is left out, however fast it grows. */
static void load_base(Squarer *squarer, int64_t matrix)
{
    const Query *query = &squarer->work->query;
    Longs *longs = &squarer->work->longs;
    Pattern pattern = query->pattern;
    Element weight = squarer->trace;
    clear(squarer->base.matrix);
    for (int64_t edge = 0; edge < pattern.edges; edge++) {
        set_long(weight,
                 squarer->reached[pattern.columns[edge]] * edge_weight(query, matrix, edge));
        add_product(longs, longs->one, weight,
                    *entry(squarer->base.matrix, pattern.rows[edge], pattern.columns[edge]));
    }
    measure(squarer, &squarer->base, 1);
}

/* A sum of powers still lacks the identity, which is added here. */
static bool store_answer(const Squarer *squarer, int result, int64_t matrix, Matrix power)
{
    Work *work = squarer->work;
    const Query *query = &work->query;
    bool adds_start = query->sums && squarer->k;
    for (int64_t column = 0; column < query->width; column++) {
        for (int node = 0; node < squarer->n; node++) {
            int64_t start = start_value(query, node, column);
            set_long(squarer->vector.entries[node], start);
            set_long(squarer->image.entries[node], adds_start * start);
            if (!query->data.vectors)
                add_product(&work->longs, work->longs.one, *entry(power, node, (int)column),
                            squarer->image.entries[node]);
        }
        if (query->data.vectors)
            matmul(&work->longs.algebra, power, squarer->vector, squarer->image);
        if (!store_column(work, result, matrix, column, squarer->image.entries))
            return false;
    }
    return true;
}

static bool raise_base(Squarer *squarer, int result, int64_t matrix)
{
    Work *work = squarer->work;
    const matpow_power_job *job = &work->query.order->job.power;
    uint64_t k = squarer->k = job->exponents[result];
    squarer->share = 1 / ((double)job->count * job->exponent_count);
    squarer->share_before = squarer->share * (double)(matrix * job->exponent_count + result);
    const Square *square = work->query.sums && k ? sum_of_powers(&work->arena, &squarer->monoid,
                                                                 add, &squarer->base, k)
                                                 : power(&squarer->monoid, &squarer->base, k);
    return square && store_answer(squarer, result, matrix, square->matrix);
}

bool take_squares(Work *work)
{
    const matpow_power_job *job = &work->query.order->job.power;
    int n = (int)job->size, threads = omp_get_max_threads();
    Squarer squarer = {{identity, multiply, .keep_base = true},
                       work,
                       n,
                       .turn_count = work->query.sums ? 4 : 2,
                       .base = {new_zeros(work, n, n)},
                       .vector = new_zeros(work, n, 1),
                       .image = new_zeros(work, n, 1),
                       .packed = new_zeros(work, n, 1),
                       .row_sums = new_longs(&work->longs, threads),
                       .slots = NEW(&work->arena, uint64_t, (size_t)threads * n * LONGEST_SLOT),
                       .trace = *new_longs(&work->longs, 1),
                       .reached = NEW(&work->arena, bool, n)};
    for (int i = 0; i < squarer.turn_count; i++)
        squarer.turns[i].matrix = new_zeros(work, n, n);
    find_reached(&squarer);
    for (int64_t matrix = 0; matrix < job->count; matrix++) {
        load_base(&squarer, matrix);
        for (int result = 0; result < job->exponent_count; result++)
            if (!raise_base(&squarer, result, matrix))
                return false;
    }
    return true;
}
