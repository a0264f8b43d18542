/* A matrix obeys its characteristic polynomial (Cayley and Hamilton), so its powers are a linear
 * recurrence. With x^K = the sum of r_i x^i modulo that polynomial, A^K X is the sum of r_i A^i X.
 * A squaring then takes n^2 / 2 products of long numbers in place of n^3. */
#include <math.h>

#include "run/exact/exact.h"
#include "run/term/term.h"

typedef struct {
    Schoolbook book;
    Work *work;
    int64_t n, order;    /* which is one more for a sum, whose recurrence also has the root 1 */
    Element *rule;       /* [order + 1]: -1, and then the coefficients */
    Element *paths;      /* [order]: see take_node */
    Element *early;      /* [order][n]: the first results of one column */
    Element *remainders; /* [exponents][order] */
    Element *image;      /* [n] */
    uint64_t k;
    double share_before, share; /* of the run, for this power */
} Recurrer;

/* The roots that the question does not reach are raised too. */
static double remainder_bits(const Work *work)
{
    return work->query.order->job.question == MATPOW_WHOLE ? work->bits.most : work->crude_bits;
}

double recurrence_seconds(const Work *work)
{
    const Query *query = &work->query;
    const matpow_power_job *job = &query->order->job.power;
    double n = (double)job->size, bits = remainder_bits(work);
    double rate = bits / fmax(1, (double)query->last), words = 1 + n * rate / 64;
    if (!work->longs.gmp ||
        !check_room(n * (5 + job->exponent_count), 2 * bits + 64 * words, &(Error){}))
        return INFINITY;
    double seconds = n * (n / 2 + (double)query->width) * ((double)query->pattern.edges + 2 * n) *
                     product_seconds(n * rate / 2);
    for (int i = 0; i < job->exponent_count; i++) {
        double linear = 25e-9 + 0.6e-9 * words * rate * (double)job->exponents[i] / 64;
        seconds += n * (double)query->each * linear;
        for (uint64_t k = job->exponents[i]; k > 1; k /= 2, linear = 12e-9 + linear / 2)
            seconds += n * n * (product_seconds(rate * (double)k) / 2 + linear);
    }
    return seconds * (double)job->count;
}

static void clear_all(Element *x, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        set_long(x[i], 0);
}

/* Multiplies a rule of this order by the series 1 - paths[0] x - paths[1] x^2 - ... */
static void lengthen_rule(const Recurrer *recurrer, int64_t order)
{
    Longs *longs = &recurrer->work->longs;
    Element sum = recurrer->image[0], minus_one = recurrer->rule[0];
    for (int64_t i = order + 1; i > 0; i--) {
        set_long(sum, 0);
        for (int64_t j = 0; j < i; j++)
            add_product(longs, recurrer->paths[j], recurrer->rule[i - 1 - j], sum);
        add_product(longs, minus_one, sum, recurrer->rule[i]);
    }
}

/* Berkowitz's algorithm, which never divides, takes in a node at a time. paths[j] weighs the ways
 * from it and back in j + 1 steps, through earlier nodes. */
static void take_node(const Recurrer *recurrer, int64_t matrix, int64_t node)
{
    Longs *longs = &recurrer->work->longs;
    int64_t n = recurrer->n;
    Element *x = recurrer->early, *next = recurrer->image;
    clear_all(x, n);
    set_long(x[node], 1);
    for (int64_t j = 0; j <= node; j++) {
        clear_all(next, n);
        add_step(recurrer->work, matrix, x, next);
        set_long(recurrer->paths[j], 0);
        add_product(longs, longs->one, next[node], recurrer->paths[j]);
        clear_all(next + node, n - node);
        Element *earlier = x;
        x = next, next = earlier;
    }
    lengthen_rule(recurrer, node);
}

static void find_rule(const Recurrer *recurrer, int64_t matrix)
{
    clear_all(recurrer->rule, recurrer->order + 1);
    set_long(recurrer->rule[0], -1);
    for (int64_t node = 0; node < recurrer->n; node++)
        take_node(recurrer, matrix, node);
    if (recurrer->order == recurrer->n)
        return;
    clear_all(recurrer->paths, recurrer->order);
    set_long(recurrer->paths[0], 1);
    lengthen_rule(recurrer, recurrer->n);
}

static bool square(Remainder *remainder)
{
    Recurrer *recurrer = (Recurrer *)remainder;
    const Work *work = recurrer->work;
    square_long_terms(&recurrer->book);
    double done = 2 * (double)remainder->exponent / (double)recurrer->k;
    return tell_progress(work->plan->context->watcher,
                         recurrer->share_before + recurrer->share * done, work->error);
}

static bool find_remainders(Recurrer *recurrer, int64_t matrix)
{
    Longs *longs = &recurrer->work->longs;
    const matpow_power_job *job = &recurrer->work->query.order->job.power;
    recurrer->share = 1 / ((double)job->count * job->exponent_count);
    for (int result = 0; result < job->exponent_count; result++) {
        recurrer->share_before = recurrer->share * (double)(matrix * job->exponent_count + result);
        if (!raise_x(&recurrer->book.remainder, recurrer->k = job->exponents[result]))
            return false;
        Element *kept = recurrer->remainders + result * recurrer->order;
        clear_all(kept, recurrer->order);
        for (int64_t i = 0; i < recurrer->order; i++)
            add_product(longs, longs->one, recurrer->book.terms[i], kept[i]);
    }
    return true;
}

static bool answer_column(const Recurrer *recurrer, int64_t matrix, int64_t column)
{
    Work *work = recurrer->work;
    int n = (int)recurrer->n, order = (int)recurrer->order;
    Matrix early = {order, n, recurrer->early};
    for (int i = 0; i < order; i++) {
        begin_column(work, column, i == 0 || work->query.sums, entry(early, i, 0));
        if (i > 0)
            add_step(work, matrix, entry(early, i - 1, 0), entry(early, i, 0));
    }
    for (int result = 0; result < work->query.order->job.power.exponent_count; result++) {
        clear_all(recurrer->image, n);
        matmul(&work->longs.algebra, (Matrix){1, order, recurrer->remainders + result * order},
               early, (Matrix){1, n, recurrer->image});
        if (!store_column(work, result, matrix, column, recurrer->image))
            return false;
    }
    return true;
}

bool take_recurrence(Work *work)
{
    Longs *longs = &work->longs;
    const matpow_power_job *job = &work->query.order->job.power;
    int64_t n = job->size, order = n + work->query.sums;
    Element *rule = new_longs(longs, order + 1);
    Recurrer recurrer = {book_of_longs(longs, rule + 1, order, square),
                         work,
                         n,
                         order,
                         rule,
                         .paths = new_longs(longs, order),
                         .early = new_longs(longs, order * n),
                         .remainders = new_longs(longs, job->exponent_count * order),
                         .image = new_longs(longs, n)};
    for (int64_t matrix = 0; matrix < job->count; matrix++) {
        find_rule(&recurrer, matrix);
        if (!find_remainders(&recurrer, matrix))
            return false;
        for (int64_t column = 0; column < work->query.width; column++)
            if (!answer_column(&recurrer, matrix, column))
                return false;
    }
    work->outcome->products += recurrer.book.remainder.products / job->count;
    return true;
}
