/* Linear recurrences. If x^k is the sum of r_i x^i modulo the characteristic polynomial
 * x^order - c_0 x^(order-1) - ..., then a_k is the sum of r_i a_i. */
#pragma once

#include "algebra/matrix.h"
#include "algebra/power.h"
#include "base/error.h"
#include "run/long/longs.h"
#include "run/long/reals.h"

/* One call. It owns what it holds from the moment that is acquired, since its arena may jump. */
typedef struct {
    matpow_recurrence recurrence;
    uint64_t k; /* at least the order */
    matpow_term *term;
    Error *error;
    Arena arena;
    Longs longs;
    Reals reals;
} Search;

bool find_exact_term(Search *search);
bool find_real_term(Search *search);
uint64_t find_modular_term(Search *search);

/* Replaces an exact recurrence by a shorter one with the same terms, if it finds one. */
void shorten_recurrence(Search *search);

/* ---- remainder.c ---- */

/* A power of x modulo that polynomial, changed in place. An instance embeds this as its first
 * member. */
typedef struct Remainder Remainder;
struct Remainder {
    Monoid monoid;
    void (*set_monomial)(Remainder *remainder, int64_t degree); /* below the order */
    void (*times_x)(Remainder *remainder);
    bool (*square)(Remainder *remainder);
    int64_t order, products;
    uint64_t exponent;
};

bool raise_x(Remainder *remainder, uint64_t k);

/* ---- schoolbook.c ---- */

/* The same over any algebra whose elements are objects. An instance embeds this as its first
 * member, and its `square` calls square_terms. */
typedef struct {
    Remainder remainder;
    Algebra *algebra;
    void (*clear)(Algebra *algebra, Element x);
    Element one, *coefficients;
    Element *terms, *spare; /* [2 order] each, lowest first */
    bool threaded;
} Schoolbook;

void schoolbook_monomial(Remainder *remainder, int64_t degree);
void schoolbook_times_x(Remainder *remainder);
void square_terms(Schoolbook *book);

Schoolbook book_of_longs(Longs *longs, Element *coefficients, int64_t order,
                         bool (*square)(Remainder *remainder));
void square_long_terms(Schoolbook *book);

/* sum = the sum of a_i b_i, over the order. */
void dot_product(const Schoolbook *book, const Element *a, const Element *b, Element sum);
