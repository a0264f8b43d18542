/* A term of a recurrence modulo anything. A square is reduced by two more products, as Barrett
 * reduces integers; the characteristic polynomial f is monic, so nothing is ever divided. */
#include <string.h>

#include "base/integers.h"
#include "run/arrays.h"
#include "run/long/words.h"
#include "run/term/term.h"
#include "run/term/transform.h"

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

/* The remainder is short, so it is not changed by being wrapped to half the length. */
static bool square(Remainder *remainder)
{
    Residues *residues = (Residues *)remainder;
    const Transformer *transformer = residues->transformer;
    int64_t order = residues->order, half = residues->half, length = 2 * half;
    uint64_t *quotient = residues->quotient, *work = residues->work;
    transform(transformer, residues->terms, order, work, length);
    multiply_spectra(transformer, work, work, NULL, residues->square, half);
    multiply_spectra(transformer, work, work, NULL, work, length);
    recover(transformer, work, length, order, quotient, order - 1);

    transform(transformer, quotient, order - 1, work, length);
    multiply_spectra(transformer, work, residues->reciprocal, NULL, work, length);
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
            multiply_spectra(transformer, work, residues->square, NULL, work, length);
            recover(transformer, work, length, pass ? 0 : known, series + known, known);
        }
    }
    return series;
}

static void prepare_divisor(Arena *arena, const Residues *residues, const int64_t *coefficients)
{
    int64_t order = residues->order, half = residues->half;
    for (int64_t i = 0; i <= order; i++)
        residues->rule[i] =
            residue(i < order ? coefficients[order - 1 - i] : -1, residues->modulus);
    transform(residues->transformer, residues->rule, order + 1, residues->divisor, 2 * half);
    transform(residues->transformer, reversed(arena, invert_rule(arena, residues), order - 1),
              order - 1, residues->reciprocal, 2 * half);
}

uint64_t find_modular_term(Search *search)
{
    Arena *arena = &search->arena;
    uint64_t modulus = search->recurrence.modulus, sum = 0;
    int64_t order = search->recurrence.order, half = 1;
    while (half < order)
        half *= 2;
    const Transformer *transformer = new_transformer(arena, modulus, 2 * half);
    Residues residues = {{.set_monomial = set_monomial, times_x, square, order},
                         transformer,
                         modulus,
                         order,
                         half,
                         .rule = NEW(arena, uint64_t, order + 1),
                         .terms = NEW(arena, uint64_t, order),
                         .quotient = NEW(arena, uint64_t, order),
                         .divisor = new_spectrum(arena, transformer),
                         .reciprocal = new_spectrum(arena, transformer),
                         .square = new_spectrum(arena, transformer),
                         .work = new_spectrum(arena, transformer)};
    prepare_divisor(arena, &residues, search->recurrence.coefficients);
    raise_x(&residues.remainder, search->k);
    search->term->products = residues.remainder.products;
    const int64_t *initial = search->recurrence.initial;
    for (int64_t i = 0; i < order; i++)
        sum = ((TwoWords)residues.terms[i] * residue(initial[i], modulus) + sum) % modulus;
    return sum;
}
