/* The monoid of the powers of x, modulo a polynomial. With `keep_base`, `power` only squares its
 * latest value or multiplies that by x, so one polynomial serves, and an element is its exponent.
 */
#include "run/term/term.h"

static void *one(Monoid *monoid)
{
    Remainder *remainder = (Remainder *)monoid;
    remainder->set_monomial(remainder, 0);
    remainder->exponent = 0;
    return &remainder->exponent;
}

/* A failure is null, which every later product passes on. */
static void *multiply(Monoid *monoid, void *a, void *b)
{
    Remainder *remainder = (Remainder *)monoid;
    if (!a || !b)
        return nullptr;
    uint64_t added = *(const uint64_t *)b, sum = remainder->exponent + added;
    if (sum < (uint64_t)remainder->order)
        remainder->set_monomial(remainder, (int64_t)sum);
    else if (added == 1)
        remainder->times_x(remainder);
    else if (remainder->square(remainder))
        remainder->products++;
    else
        return nullptr;
    remainder->exponent = sum;
    return &remainder->exponent;
}

bool raise_x(Remainder *remainder, uint64_t k)
{
    uint64_t x = 1;
    remainder->monoid = (Monoid){one, multiply, .keep_base = true};
    multiply(&remainder->monoid, one(&remainder->monoid), &x);
    return power(&remainder->monoid, &x, k);
}
