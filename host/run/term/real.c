/* A term of a real recurrence. Roundings grow with k, faster where roots repeat, and the last sum
 * may cancel to any depth. So the precision is doubled until the answer stands clear of them. */
#include <float.h>
#include <math.h>

#include "base/integers.h"
#include "run/term/term.h"

enum { FIRST_PRECISION = 128, FIRST_CLEAR_BITS = 80, SAFE_BITS = 8, WORTH_THREADS = 100 };

/* Far past any f64, and far short of what GMP's exponents hold. */
#define WIDEST_EXPONENT (1LL << 40)

typedef struct {
    double value;
    int64_t size, largest_part; /* binary exponents of the sum and of what went into it */
} Estimate;

static int64_t exponent_of(const Reals *reals, Element x)
{
    Scaled scaled = reals->get(reals, x);
    return scaled.fraction == 0 ? -4 * WIDEST_EXPONENT : scaled.exponent;
}

static void clear(Algebra *algebra, Element x)
{
    const Reals *reals = (const Reals *)algebra;
    reals->set(reals, x, 0);
}

/* A power that has left the range of f64 for good is held at the edge of a wider one. Its direction
 * is kept, since the initial terms may make nothing of it. */
static bool square(Remainder *remainder)
{
    Schoolbook *book = (Schoolbook *)remainder;
    const Reals *reals = (const Reals *)book->algebra;
    int64_t order = remainder->order, largest = -4 * WIDEST_EXPONENT;
    book->threaded = order > WORTH_THREADS;
    square_terms(book);
    for (int64_t i = 0; i < order; i++)
        largest = larger(largest, exponent_of(reals, book->terms[i]));
    int64_t held = larger(-WIDEST_EXPONENT, smaller(largest, WIDEST_EXPONENT));
    for (int64_t i = 0; i < order && held != largest; i++)
        reals->shift(reals, book->terms[i], held - largest);
    return true;
}

/* As for a row of a stochastic matrix: an exact 1 beside other weights was typed that way. */
static bool is_average(const double *weights, int64_t count)
{
    long double sum = 0;
    for (int64_t i = 0; i < count; i++) {
        if (weights[i] < 0 || weights[i] == 1)
            return false;
        sum += weights[i];
    }
    return fabsl(sum - 1) <= (double)count * DBL_EPSILON;
}

static Element *reals_of(Search *search, const double *values, int64_t precision)
{
    Reals *reals = &search->reals;
    Element *elements = reals->make(reals, search->recurrence.order, precision);
    for (int64_t i = 0; i < search->recurrence.order; i++)
        reals->set(reals, elements[i], values[i]);
    return elements;
}

static void make_sum_one(Reals *reals, const Schoolbook *book, int64_t order, Element sum)
{
    for (int64_t i = 0; i < order; i++)
        reals->algebra.step(&reals->algebra, book->one, book->coefficients[i], sum);
    for (int64_t i = 0; i < order; i++)
        reals->divide(reals, book->coefficients[i], sum);
}

static Estimate estimate_term(Search *search, int64_t precision)
{
    Reals *reals = &search->reals;
    int64_t order = search->recurrence.order;
    Schoolbook book = {{.set_monomial = schoolbook_monomial, schoolbook_times_x, square, order},
                       &reals->algebra,
                       clear,
                       *reals->make(reals, 1, precision),
                       reals_of(search, search->recurrence.coefficients, precision),
                       reals->make(reals, 2 * order, precision),
                       reals->make(reals, 2 * order, precision)};
    Element *initial = reals_of(search, search->recurrence.initial, precision);
    Element sum = *reals->make(reals, 1, precision);
    reals->set(reals, book.one, 1);
    if (is_average(search->recurrence.coefficients, order))
        make_sum_one(reals, &book, order, sum);
    raise_x(&book.remainder, search->k);
    search->term->products += book.remainder.products;
    dot_product(&book, book.terms, initial, sum);
    Scaled scaled = reals->get(reals, sum);
    Estimate estimate = {(double)scalblnl(scaled.fraction, scaled.exponent),
                         exponent_of(reals, sum), -8 * WIDEST_EXPONENT};
    for (int64_t i = 0; i < order; i++)
        estimate.largest_part = larger(estimate.largest_part, exponent_of(reals, book.terms[i]) +
                                                                  exponent_of(reals, initial[i]));
    close_reals(reals);
    return estimate;
}

static bool are_close(double a, double b)
{
    return a == b || (isinf(a) && isinf(b)) || nextafter(a, b) == b;
}

/* With no negative coefficient nothing cancels in x^k, whose terms are then each within some
 * k order^2 roundings. Returns the bits that this costs, or 0 if there is no telling. */
static int64_t bits_lost(const Search *search)
{
    const double *coefficients = search->recurrence.coefficients;
    for (int64_t i = 0; i < search->recurrence.order; i++)
        if (coefficients[i] < 0)
            return 0;
    double order = (double)search->recurrence.order;
    return (int64_t)log2(8 * (double)search->k * order * order) + 1;
}

/* Where the loss is unknown, two precisions must agree. They may do so on a sum that has cancelled
 * to nothing in both. So the lower one must also have resolved the answer, or else the smallest
 * f64. */
bool find_real_term(Search *search)
{
    if (!open_reals(&search->reals, &search->arena))
        return refuse_without_gmp("a recurrence of floats needs", search->error);
    int64_t order = search->recurrence.order, most = larger(1 << 12, (1 << 21) / order);
    double earlier = NAN;
    int64_t lost = bits_lost(search), first = lost ? lost + FIRST_CLEAR_BITS : FIRST_PRECISION;
    for (int64_t precision = first; precision <= most; precision *= 2) {
        if (!check_room(12.0 * (double)order, (double)precision + 512, search->error))
            return false;
        Estimate estimate = estimate_term(search, precision);
        int64_t needed = estimate.largest_part + SAFE_BITS -
                         larger(estimate.size - DBL_MANT_DIG, DBL_MIN_EXP - DBL_MANT_DIG);
        if (lost ? needed + lost <= precision
                 : needed <= precision / 2 && are_close(estimate.value, earlier)) {
            search->term->real = estimate.value + 0.0; /* which is never -0 */
            return isfinite(estimate.value) ||
                   fail(search->error, MATPOW_NO_ANSWER, "the result overflows f64");
        }
        if (estimate.largest_part > most && precision > 1 << 12)
            break;
        earlier = estimate.value;
    }
    return fail(search->error, MATPOW_NO_ANSWER,
                "the parts of this term overflow f64 and cancel too far to be resolved");
}
