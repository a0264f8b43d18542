/* x + x^2 + ... + x^k, by powering pairs: (p, s)(q, t) = (p q, s + p t). */
#pragma once

#include "algebra/power.h"
#include "base/arena.h"

/* `add` may change and return its first operand, which is always a fresh product. k is at least 1.
 */
void *sum_of_powers(Arena *arena, Monoid *monoid, void *(*add)(Monoid *monoid, void *a, void *b),
                    void *x, uint64_t k);
