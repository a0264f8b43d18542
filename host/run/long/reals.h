/* Floats of any precision and of nearly any range, by GMP, as the elements of an Algebra. */
#pragma once

#include "algebra/matrix.h"

/* fraction 2^exponent, where the fraction is 0, or from 1/2 to 1 in magnitude. */
typedef struct {
    long double fraction;
    int64_t exponent;
} Scaled;

typedef struct Reals Reals;
struct Reals {
    Algebra algebra;
    Element *(*make)(Reals *reals, int64_t count, int64_t bits); /* zeros */
    void (*set)(const Reals *reals, Element x, double value);
    Scaled (*get)(const Reals *reals, Element x);
    void (*divide)(const Reals *reals, Element x, Element divisor);
    void (*shift)(const Reals *reals, Element x, int64_t bits); /* x = x 2^bits */
    Arena *arena;
    const struct Floats *gmp;
    struct RealBatch *batches;
};

/* False if there is no GMP. It must start zeroed, and be closed before its arena is freed, even
 * after a jump. Closing releases the numbers made so far; more can be made. */
bool open_reals(Reals *reals, Arena *arena);
void close_reals(Reals *reals);
