/* x = b + x A for a few vectors b and a large sparse A, where a sum is not one of its terms. */
#pragma once

#include "run/closure/graph.h"

typedef struct {
    const SparseJob *sparse;
    const Graph *graph; /* with its weights loaded */
    const Reach *reach;
    Data data;
    Watcher watcher;
} Equations;

typedef enum { SOLVED, GAVE_UP, FAILED } Verdict; /* only the last has set the error */

/* Both allocate from the arena, and give up after about so many multiplications. */

/* Sums the series, until what is left of it is provably below each entry's rounding. Quick where
 * paths soon die out. Adds its sweeps over the edges to `steps`. */
Verdict sum_series(Arena *arena, const Equations *equations, double work, int64_t *steps,
                   Error *error);

/* Eliminates the nodes, cheapest first. Quick on chains, trees and roads, however slowly paths die.
 */
Verdict eliminate_nodes(Arena *arena, const Equations *equations, double work, Error *error);

/* sum + a b. */
static inline double with_term(const Semiring *semiring, double sum, double a, double b)
{
    return semiring->is.arithmetic ? sum + a * b
                                   : (double)compute_formula(semiring, &semiring->step, a, b, sum);
}

/* What bounds a number's effect: its magnitude, where there are signs. */
static inline double size_of(const Semiring *semiring, double x)
{
    return semiring->is.arithmetic ? fabs(x) : x;
}
