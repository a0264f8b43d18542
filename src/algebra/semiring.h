/* Semirings of numbers: each is a row of formulas. Multiplication commutes in all of them. */
#pragma once

#include "stage/formula.h"

/* What planning may rely on. It never looks at a name. */
typedef struct {
    bool arithmetic; /* ordinary + and * on floats: tensor cores apply, and rows can sum to 1 */
    bool selective;  /* a + b is a or b, so it is idempotent, and each entry belongs to a path */
    bool boolean;    /* its only values are 0 and 1, so they pack into bits */
    bool tropical;   /* min and +, which some GPUs do at once on small integers */
} Qualities;

typedef struct {
    const char *name;
    double zero, one;
    double least, most; /* the values on which its laws hold */
    uint64_t modulus;
    Qualities is;
    Formula add, multiply; /* of a and b */
    Formula step;          /* add(c, multiply(a, b)): all that a product needs */
    int cost;              /* of a step, in instructions */
    const Formula *star;   /* 1 + a + a a + ..., where that converges; null if it is not known */

    /* If `span` is not 0, so many lazy steps may be taken before their sum `a` is closed. */
    int span;
    Formula lazy_step, close;
} Semiring;

/* `name` is a row of the table, a user's own formulas, or null for the real numbers. With a
 * modulus, those become its residues. */
const Semiring *find_semiring(Arena *arena, const char *name, uint64_t modulus, Error *error);

/* A let-list in which the semiring's formulas mean what they should. */
static inline Lets semiring_lets(Arena *arena, const Semiring *semiring, Type type)
{
    return (Lets){arena, {type, semiring->modulus}};
}

/* One of its formulas on numbers, in f64 or modulo its modulus. */
Scalar compute_formula(const Semiring *semiring, const Formula *formula, Scalar a, Scalar b,
                       Scalar c);

/* sum + a b. Ordinary arithmetic keeps a Scalar's digits, and so is exact on int64_t. */
static inline Scalar add_term(const Semiring *semiring, Scalar sum, Scalar a, Scalar b)
{
    return semiring->is.arithmetic ? sum + a * b
                                   : compute_formula(semiring, &semiring->step, a, b, sum);
}

/* A step so long that it hides all else, and that a compiler should not see many of. */
static inline bool is_costly(const Semiring *semiring)
{
    return semiring->cost > 8;
}

/* Within its range, or its zero or its one.
 */
static inline bool is_member(const Semiring *semiring, double x)
{
    return x == semiring->zero || x == semiring->one ||
           (x >= semiring->least && x <= semiring->most);
}

/* The residues below this multiply within a word, and so can be summed lazily. */
#define NARROW_MODULI (1ULL << 31)
