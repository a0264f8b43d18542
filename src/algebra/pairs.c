/* The monoid of pairs of a power and the sum of the powers up to it. */
#include "algebra/pairs.h"

typedef struct {
    void *power, *sum;
} Pair;

typedef struct {
    Monoid monoid;
    Arena *arena;
    Monoid *parts;
    void *(*add)(Monoid *monoid, void *a, void *b);
} Pairs;

static void *multiply(Monoid *monoid, void *left, void *right)
{
    const Pairs *pairs = (const Pairs *)monoid;
    Monoid *parts = pairs->parts;
    const Pair *a = left, *b = right;
    Pair *product = NEW(pairs->arena, Pair, 1);
    product->sum = pairs->add(parts, parts->multiply(parts, a->power, b->sum), a->sum);
    product->power = parts->multiply(parts, a->power, b->power);
    return product;
}

void *sum_of_powers(Arena *arena, Monoid *monoid, void *(*add)(Monoid *monoid, void *a, void *b),
                    void *x, uint64_t k)
{
    Pairs pairs = {{.multiply = multiply, .keep_base = monoid->keep_base}, arena, monoid, add};
    Pair base = {x, x};
    return ((const Pair *)power(&pairs.monoid, &base, k))->sum;
}
