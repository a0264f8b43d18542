/* A term of a recurrence modulo anything. The characteristic polynomial f is monic, so no residue
 * is ever divided. A short square is made and reduced term by term, and a long one by transforms,
 * with two more products, as Barrett reduces integers. */
#include <stdckdint.h>
#include <string.h>

#include "base/integers.h"
#include "run/arrays.h"
#include "run/long/words.h"
#include "run/term/term.h"
#include "run/term/transform.h"

enum { LONGEST_BY_TERMS = 330 };

typedef struct {
    Remainder remainder;
    const Transformer *transformer;
    uint64_t modulus;
    int64_t order, half; /* a transform of length 2 half holds a square */
    uint64_t *rule;      /* [order + 1]: -f, lowest first */
    uint64_t *terms;     /* [order] */
    uint64_t *quotient;  /* [order] */

    /* Spectra: of -f wrapped to length half, of x^(2 order - 2) / f, and two for work. */
    uint64_t *divisor, *reciprocal, *square, *work;
} Residues;

static void set_monomial(Remainder *remainder, int64_t degree)
{
    Residues *residues = (Residues *)remainder;
    memset(residues->terms, 0, residues->order * sizeof(uint64_t));
    residues->terms[degree] = 1 % residues->modulus;
}

static void times_x(Remainder *remainder)
{
    Residues *residues = (Residues *)remainder;
    uint64_t *terms = residues->terms, top = terms[residues->order - 1];
    for (int64_t i = residues->order - 1; i >= 0; i--)
        terms[i] = ((TwoWords)top * residues->rule[i] + (i ? terms[i - 1] : 0)) % residues->modulus;
}

typedef struct {
    TwoWords low;
    uint64_t high;
} Sum;

/* Adds each a[i] b[-i]. Four products of residues fit in two words. */
static inline Sum add_products(Sum sum, const uint64_t *a, const uint64_t *b, int64_t count)
{
    for (; count >= 4; count -= 4, a += 4, b -= 4) {
        TwoWords four = (TwoWords)a[0] * b[0] + (TwoWords)a[1] * b[-1] + (TwoWords)a[2] * b[-2] +
                        (TwoWords)a[3] * b[-3];
        sum.high += ckd_add(&sum.low, sum.low, four);
    }
    TwoWords rest = 0;
    for (int64_t i = 0; i < count; i++)
        rest += (TwoWords)a[i] * b[-i];
    sum.high += ckd_add(&sum.low, sum.low, rest);
    return sum;
}

static inline uint64_t reduce_sum(Sum sum, uint64_t modulus)
{
    if (sum.high)
        sum.low = ((TwoWords)sum.high << 64 | sum.low >> 64) % modulus << 64 | (uint64_t)sum.low;
    return sum.low % modulus;
}

/* From the top down, each term gathers what the square has there, where two different terms meet
 * twice, and what the quotient's terms above it pass down. So it is reduced only once. */
static bool square_by_terms(Remainder *remainder)
{
    Residues *residues = (Residues *)remainder;
    int64_t order = residues->order;
    const uint64_t *terms = residues->terms;
    uint64_t *square = residues->work, *quotient = square + order;
    for (int64_t degree = 2 * order - 2; degree >= 0; degree--) {
        int64_t first = larger(0, degree - order + 1), last = smaller(degree, order - 2);
        Sum sum =
            add_products((Sum){}, terms + first, terms + degree - first, (degree + 1) / 2 - first);
        sum = (Sum){sum.low << 1, sum.high << 1 | (uint64_t)(sum.low >> 127)};
        sum = add_products(sum, terms + degree / 2, terms + degree / 2, degree % 2 == 0);
        sum =
            add_products(sum, quotient + first, residues->rule + degree - first, last - first + 1);
        square[degree] = reduce_sum(sum, residues->modulus);
    }
    memcpy(residues->terms, square, order * sizeof *square);
    return true;
}

/* The remainder is short, so it is not changed by being wrapped to half the length. */
static bool square_by_transforms(Remainder *remainder)
{
    Residues *residues = (Residues *)remainder;
    const Transformer *transformer = residues->transformer;
    int64_t order = residues->order, half = residues->half, length = 2 * half;
    uint64_t *quotient = residues->quotient, *work = residues->work;
    transform(transformer, residues->terms, order, work, length);
    multiply_spectra(transformer, work, work, nullptr, residues->square, half);
    multiply_spectra(transformer, work, work, nullptr, work, length);
    recover(transformer, work, length, order, quotient, order - 1);

    transform(transformer, quotient, order - 1, work, length);
    multiply_spectra(transformer, work, residues->reciprocal, nullptr, work, length);
    recover(transformer, work, length, order - 2, quotient, order - 1);

    transform(transformer, quotient, order - 1, work, half);
    multiply_spectra(transformer, work, residues->divisor, residues->square, work, half);
    recover(transformer, work, half, 0, residues->terms, order);
    return true;
}

static uint64_t *reversed(Arena *arena, const uint64_t *values, int64_t count)
{
    uint64_t *backwards = NEW(arena, uint64_t, count);
    for (int64_t i = 0; i < count; i++)
        backwards[i] = values[count - 1 - i];
    return backwards;
}

/* The series 1 / (1 - c_0 x - c_1 x^2 - ...), by Newton's method. If h is its first terms, the next
 * as many are h times what h (-1 + c_0 x + ...) has there. */
static const uint64_t *invert_rule(Arena *arena, const Residues *residues)
{
    const Transformer *transformer = residues->transformer;
    const uint64_t *rule = reversed(arena, residues->rule, residues->order + 1);
    uint64_t *series = NEW(arena, uint64_t, residues->half), *work = residues->work;
    series[0] = 1 % residues->modulus;
    for (int64_t known = 1; known < residues->order - 1; known *= 2) {
        int64_t length = 2 * known;
        transform(transformer, series, known, residues->square, length);
        transform(transformer, rule, smaller(length, residues->order + 1), work, length);
        for (int pass = 0; pass < 2; pass++) {
            if (pass)
                transform(transformer, series + known, known, work, length);
            multiply_spectra(transformer, work, residues->square, nullptr, work, length);
            recover(transformer, work, length, pass ? 0 : known, series + known, known);
        }
    }
    return series;
}

static void prepare_transforms(Arena *arena, Residues *residues)
{
    int64_t order = residues->order, length = 2;
    while (length < 2 * order)
        length *= 2;
    const Transformer *transformer = new_transformer(arena, residues->modulus, length);
    residues->remainder.square = square_by_transforms;
    residues->transformer = transformer;
    residues->half = length / 2;
    residues->quotient = NEW(arena, uint64_t, order);
    residues->divisor = new_spectrum(arena, transformer);
    residues->reciprocal = new_spectrum(arena, transformer);
    residues->square = new_spectrum(arena, transformer);
    residues->work = new_spectrum(arena, transformer);
    transform(transformer, residues->rule, order + 1, residues->divisor, length);
    transform(transformer, reversed(arena, invert_rule(arena, residues), order - 1), order - 1,
              residues->reciprocal, length);
}

uint64_t find_modular_term(Search *search)
{
    Arena *arena = &search->arena;
    const int64_t *coefficients = search->recurrence.coefficients;
    const int64_t *initial = search->recurrence.initial, order = search->recurrence.order;
    uint64_t modulus = search->recurrence.modulus, sum = 0;
    Residues residues = {{.set_monomial = set_monomial, times_x, square_by_terms, order},
                         .modulus = modulus,
                         .order = order,
                         .rule = NEW(arena, uint64_t, order + 1),
                         .terms = NEW(arena, uint64_t, order)};
    for (int64_t i = 0; i <= order; i++)
        residues.rule[i] = residue(i < order ? coefficients[order - 1 - i] : -1, modulus);
    if (order > LONGEST_BY_TERMS)
        prepare_transforms(arena, &residues);
    else
        residues.work = NEW(arena, uint64_t, 2 * order);
    raise_x(&residues.remainder, search->k);
    search->term->products = residues.remainder.products;
    for (int64_t i = 0; i < order; i++)
        sum = ((TwoWords)residues.terms[i] * residue(initial[i], modulus) + sum) % modulus;
    return sum;
}
